format: sizes
types:
  Words: { list: u16be, until: end }
  Prefixed:
    fields:
      - words: { size: uvarint, type: Words }
      - after: u8
  Measured:
    fields:
      - total: u16le
      - kind: u8
      - words: { size: total - 3, type: Words }
    rules:
      total-small: { require: total < 60000, doc: No real value comes near this. }
  Payload:
    params: [length]
    bytes: length
  Passed:
    fields:
      - length: i8
      - payload: Payload(length - 1)
  Either:
    fields:
      - is_text: u8
      - size: u8
      - text: { if: is_text == 1, size: size, text: rest }
      - words: { if: is_text != 1, size: size, type: Words }
