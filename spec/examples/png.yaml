format: png
doc: >
  The chunk layer of PNG: the signature, each chunk's frame and checksum, the header, and the order
  of the first and last chunks. Image data stays as its bytes, since one compressed stream runs
  through all the `IDAT` chunks.

types:
  ColourType:
    doc: What the samples of a pixel are.
    enum: u8
    values:
      greyscale: 0
      truecolour: 2
      indexed: { value: 3, doc: A pixel is a place in the palette. }
      greyscale_alpha: 4
      truecolour_alpha: 6

  Interlace:
    doc: The order of the pixels.
    enum: u8
    values: { none: 0, adam7: 1 }

  Header:
    doc: What every decoder must know first.
    fields:
      - width: { type: u32be, doc: In pixels. }
      - height: { type: u32be, doc: In pixels. }
      - bit_depth: { type: u8, doc: The bits of a sample or of a palette index. }
      - colour_type: ColourType
      - compression: { magic: "00", doc: The one method is zlib. }
      - filter: { magic: "00", doc: There is one method. }
      - interlace: Interlace
    rules:
      size-in-range:
        require: [width > 0, width <= 2147483647, height > 0, height <= 2147483647]
        doc: An image has pixels, and each side fits a signed 32-bit integer.
      depth-suits-colour:
        require: >
          bit_depth == 8
          or bit_depth == 16 and colour_type != "indexed"
          or (bit_depth == 1 or bit_depth == 2 or bit_depth == 4)
          and (colour_type == "greyscale" or colour_type == "indexed")
        doc: Only pixels of one sample are packed into bytes, and a palette has at most 256 entries.

  Colour:
    doc: An entry of the palette.
    fields:
      - red: u8
      - green: u8
      - blue: u8

  Palette:
    list: Colour
    until: end
    rules:
      palette-size:
        require: len(value) >= 1 and len(value) <= 256
        doc: A byte can name each entry, and there is one.

  ChunkData:
    doc: What a chunk holds.
    params:
      type: { type: string, doc: The chunk's type. }
    switch: type
    cases:
      - header: { when: IHDR, type: Header }
      - palette: { when: PLTE, type: Palette }
      - end: { when: IEND }
      - other: { bytes: rest, doc: "Image data, or a chunk that this spec does not look into." }

  Chunk:
    fields:
      - length: { type: u32be, doc: The bytes of `data`. }
      - type: { text: 4, doc: Four ASCII letters. }
      - data: { size: length, type: ChunkData(type) }
      - crc: u32be
    rules:
      length-in-range:
        require: length <= 2147483647
        doc: A length fits a signed 32-bit integer.
      type-is-letters:
        require:
          - type[0] | 32 >= 97 and type[0] | 32 <= 122
          - type[1] | 32 >= 97 and type[1] | 32 <= 122
          - type[2] | 32 >= 97 and type[2] | 32 <= 122
          - type[3] | 32 >= 97 and type[3] | 32 <= 122
        doc: A type is four letters, whose cases say how to treat a chunk that is not known.
      crc-matches:
        computed: { crc: "crc32(bytes(type, data))" }
        doc: The checksum covers the type and the data, but not the length.

  Png:
    doc: A whole file.
    fields:
      - signature:
          magic: 89 50 4e 47 0d 0a 1a 0a
          doc: It shows a transfer that has dropped the top bit or changed line ends.
      - chunks:
          list: Chunk
          until: type == "IEND"
          rules:
            header-first:
              each: (index == 0) == (type == "IHDR")
              doc: The header is the first chunk, and no other is a header.
    rules:
      has-image-data:
        require: count(chunks.type == "IDAT") > 0
        doc: An image has at least one chunk of data.
