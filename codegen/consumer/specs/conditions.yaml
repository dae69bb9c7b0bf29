format: conditions
types:
  Entry:
    params: { is_wide: bool }
    fields:
      - flags: u8
      - name: { if: flags & 1 == 1, text: u8 }
      - extra: { if: is_wide and present(name), type: u32le }
      - ids: { if: flags > 1, list: u8, count: u8 }
    rules:
      name-not-empty: { require: len(name) > 0, doc: It is skipped with no name. }
  Entries:
    fields:
      - version: u8
      - entries: { list: Entry(version > 1), count: u8 }
