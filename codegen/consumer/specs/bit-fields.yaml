format: bit-fields
types:
  Level: { enum: u8, values: { fast: 0, small: 2 } }
  Flags:
    in: u16be
    bits:
      - is_last: 15
      - level: { bits: 12-13, type: Level }
      - size: { bits: 0-9, doc: Ten bits. }
    rules:
      size-if-last: { require: size > 0 or not is_last, doc: The last has something in it. }
  Blocks:
    list: Flags
    until: is_last
