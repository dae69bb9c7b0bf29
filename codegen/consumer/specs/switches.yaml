format: switches
types:
  Tagged:
    switch: u8
    cases:
      - nothing: { when: 0 }
      - number: { when: 1, type: u64le }
      - words: { when: 7, list: { text: u8 }, count: u8 }
  Kind: { enum: u8, values: { point: 1, line: 2, note: 3 } }
  Body:
    params: { kind: Kind }
    switch: kind
    cases:
      - shape: { when: [point, line], type: i16be }
      - text: { when: note, text: u8 }
  Extension:
    params: { name: string }
    switch: name
    cases:
      - width: { when: w, type: u8 }
      - unknown: { bytes: u8 }
  Record:
    fields:
      - kind: Kind
      - name: { text: 1 }
      - body: Body(kind)
      - extensions: { list: Extension(name), count: u8 }
