format: lucene-common
doc: What the files of every Lucene version share.

rules:
  checksum-matches:
    doc: A file ends in the CRC-32 of all before it.
  footer-present:
    doc: A file ends in a footer. One without it was cut short, added to or overwritten.
  release-in-range:
    doc: Each part of a version of Lucene is at most 255.
  known-format:
    level: unsupported
    doc: Other versions of Lucene, and its plugins, have other layouts.
  known-value:
    level: unsupported
    doc: A later Lucene may have more of these. In a segment of 10.6 or before, `segment-agrees` is broken.

types:
  Text:
    doc: A string, after its length in bytes.
    text: uvarint

  Texts:
    doc: A set of strings.
    list: Text
    count: uvarint

  Attribute:
    fields:
      - key: Text
      - value: Text

  Attributes:
    doc: A map of strings, in no particular order.
    list: Attribute
    count: uvarint

  Header:
    doc: How a file starts. Its codec and version decide the layout of the rest.
    fields:
      - magic: { magic: 3f d7 6c 17 }
      - codec: Text
      - version: u32be
      - id: { bytes: 16, doc: "The id of the segment, or of the commit." }
      - suffix: { text: u8, doc: The generation or per-field format that the file's name has too. }

  Footer:
    doc: What comes before a file's checksum.
    fields:
      - magic: { magic: c0 28 93 e8, otherwise: footer-present }
      - algorithm: { magic: 00 00 00 00, otherwise: footer-present, doc: Zero stands for CRC-32. }

  Count:
    doc: A number that stands between other parts. Mostly it is the size of what follows.
    type: uvarint

  Blob:
    doc: Bytes, after their number.
    bytes: uvarint

  Run:
    doc: Bytes whose number is known from elsewhere.
    params: [length]
    bytes: length

  Lz4Block:
    doc: An LZ4 block. It ends with the sequence that completes what it is known to hold.
    params: [length]
    bytes: length

  Extent:
    doc: A range of another file.
    fields:
      - offset: u64le
      - length: u64le
