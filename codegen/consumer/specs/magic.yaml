format: magic
rules:
  known-version: { level: unsupported, doc: Only version 1 is described. }
types:
  Header:
    fields:
      - signature: { magic: { text: RIFF } }
      - version: { magic: 00 01, otherwise: known-version }
      - flags: u8
