format: offsets
types:
  Name: { at: u8, text: u8 }
  Directory:
    fields:
      - names: { list: Name, count: u8 }
      - comment_at: u16le
      - comment: { if: comment_at != 0, at: comment_at, text: { terminator: "00" } }
      - data: { heap: full }
  Sparse:
    fields:
      - number: { at: uvarint, type: u16be }
      - data: { heap: sparse }
