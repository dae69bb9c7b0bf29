format: streams
types:
  Numbers: { list: u8, until: end }
  Zlib:
    fields:
      - numbers: { compressed: zlib, limit: 200, type: Numbers }
      - after: u8
  Framed:
    fields:
      - size: u32le
      - text: { size: size, compressed: deflate, text: rest }
  Gzip: { compressed: gzip, bytes: u8 }
