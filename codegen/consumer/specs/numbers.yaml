format: numbers
types:
  Unsigned:
    fields:
      - a: u8
      - b: u16be
      - c: u24le
      - d: u32le
      - e: u64be
  Signed:
    fields:
      - a: i8
      - b: i16le
      - c: i24be
      - d: i64le
      - zigzag: svarint
      - leb: sleb128
    rules:
      in-range: { require: a >= -100 and a + b < 1000, doc: Signed operands have signed sums. }
  Floats:
    fields:
      - single: f32be
      - double: f64le
    rules:
      not-negative: { require: double >= 0, doc: A NaN fails this too. }
  Masked:
    fields:
      - word: u16le
      - shift: u8
    rules:
      masked:
        require: [word & 0x0f != 7, word >> 8 < 200, "min(shift, 9) < 9", 1 << shift != 16]
        doc: Each operator on bits.
  Steps:
    list: i16be
    count: u8
    delta: item
    rules:
      steps-sorted: { non-decreasing: item, doc: Gaps may be signed. }
