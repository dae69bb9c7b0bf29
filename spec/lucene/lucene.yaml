format: lucene
version: 0.1.0
doc: |
  The files of an Apache Lucene index, from 9.9 to 10.6: commits, segment metadata, compound files,
  deletions and stored documents. Of every other file, this gives the header and the footer.

  Headers, footers and commits are big-endian, and the rest is little-endian. Lucene's `VInt` and
  `VLong` are `uvarint`.

imports:
  - common.yaml
  - commit.yaml
  - segment-info.yaml
  - field-infos.yaml
  - compound.yaml
  - live-docs.yaml
  - stored-fields.yaml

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
