format: list-ends
types:
  Counted:
    fields:
      - count: u8
      - pairs: { list: u8, count: count * 2 }
      - corners: { list: u16le, count: 3 }
  CString: { text: { terminator: "00" } }
  Terminated: { list: CString, terminator: "00" }
  Step:
    fields:
      - is_more: u8
      - value: u8
  UpToLast: { list: Step, until: is_more == 0 }
  ToEnd:
    fields:
      - items:
          list: u16be
          until: end
          rules:
            first-is-low: { each: index > 0 or item < 10, doc: Items have numbers. }
      - trailer: u8
  Table:
    fields:
      - width: u8
      - rows: { list: { bytes: width }, count: u8 }
      - chosen: u8
    rules:
      width-small: { require: width < 50, doc: Rows are short. }
