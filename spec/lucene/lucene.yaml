format: lucene
version: 0.1.0
doc: |
  The files of an Apache Lucene index, from 9.9 to 10.6.

  Headers, footers and commits are big-endian, and the rest is little-endian. Lucene's `VInt` and
  `VLong` are `uvarint`.

  A metadata file is one type. The others are a `Header`, then parts that lie where the metadata or
  other parts say, and a `Seal`. The description of a part says what follows it.

imports:
  - common.yaml
  - numbers.yaml
  - commit.yaml
  - segment-info.yaml
  - field-infos.yaml
  - compound.yaml
  - live-docs.yaml
  - stored-fields.yaml
  - term-vectors.yaml
  - norms.yaml
  - terms.yaml
  - terms-index.yaml
  - blocks.yaml
  - postings.yaml
  - doc-values.yaml
  - points.yaml
  - vectors.yaml

types:
  CodecFile:
    doc: Any file that Lucene writes.
    fields:
      - header: Header
      - body: { bytes: rest, doc: What the header's codec has written. }
      - footer: Footer
      - checksum: u64be
    rules:
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
      segment-id:
        checked-by: code
        doc: Each file of a segment bears the id that the commit gives that segment.
      header-suffix:
        checked-by: code
        doc: A header repeats what the file's name has between its segment and its extension.
      files-agree:
        checked-by: code
        doc: Metadata gives the true size of the files that it describes, and points inside them.
      fields-agree:
        checked-by: code
        doc: A file has an entry for just those fields that `.fnm` gives it, and says the same of them.
      within-limits:
        checked-by: code
        level: unsupported
        doc: >
          A chunk, a leaf of points and a block of terms have at most 65,536 items, and at most 32 MiB of
          documents are compressed together. A codec may choose more, which is not read.
      not-decoded:
        checked-by: code
        level: unsupported
        doc: The checksum holds, but nothing is known of the rules inside the file.

  SealedFile:
    doc: Any file of an index. Those of plugins may lack a header.
    fields:
      - body: { bytes: rest }
      - footer: Footer
      - checksum: u64be
    rules:
      checksum-matches: { computed: { checksum: "crc32(bytes(body, footer))" } }

  Seal:
    doc: The last 16 bytes of a file.
    fields:
      - footer: Footer
      - checksum: u64be

  Unclaimed:
    doc: Bytes that no walk has reached. In a sound index, they are zeros that align what follows.
    bytes: rest
