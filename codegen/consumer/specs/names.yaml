format: names
doc: "Text that would end a comment: */ \"# ]] \\ ```rust\r\n panic!() <script>"
types:
  Box:
    max-depth: 3
    fields:
      - type: u8
      - self: { if: type == 1, type: Box }
      - gen: Some
      - on: { size: u8, type: Iterator }
      - heap: u8
      - out: { bytes: heap }
  Some: { enum: u8, values: { self: 0, value: 1, None: 2, input: 3 }, doc: "*/ }" }
  Iterator:
    switch: u8
    cases:
      - self: { when: 0, doc: "\n#[cfg(any())]" }
      - value: { when: 1, type: u8 }
      - output: { when: 2, type: From }
  From:
    in: u8
    bits:
      - word: 0-3
      - rest: 4
      - u64: 5-7
