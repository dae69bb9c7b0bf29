format: packed
types:
  Low:
    fields:
      - width: u8
      - numbers: { packed: low-first, count: u8, width: width }
    rules:
      small-total: { require: sum(numbers) < 5000, doc: Expressions can read them. }
  High:
    fields:
      - bytes: { packed: high-first, count: 3, width: 3 }
      - words: { packed: high-first, count: 4, width: 12, word: 16 }
  Lanes:
    fields:
      - count: u8
      - numbers: { packed: interleaved, count: count, width: 12, narrow: 4 }
  Groups: { packed: group-varint, count: uvarint }
  Plain: { packed: varint, count: u8 }
