format: alignment
types:
  Padded:
    fields:
      - name: { text: u8 }
      - padding: { align: 4 }
      - number: u8
  Many: { list: Padded, count: u8 }
  Body:
    params: { id: bytes }
    switch: id
    cases:
      - data: { when: "64617461", bytes: rest }
      - empty: {}
  Chunk:
    fields:
      - id: { bytes: 4 }
      - body: { size: u8, type: Body(id) }
      - padding: { align: 2 }
  Chunks:
    list: Chunk
    until: end
    rules:
      little-data: { require: count(value.id == "data") < 2, doc: There is at most one. }
