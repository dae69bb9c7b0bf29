format: lucene-compound
imports: [common.yaml]

types:
  CompoundEntry:
    doc: A whole file, with its own header and footer, that lies in the `.cfs` file.
    fields:
      - name: { type: Text, doc: What its name has after that of the segment. }
      - offset: u64le
      - length: u64le

  CompoundEntries:
    doc: "`.cfe`: the contents of the `.cfs` file beside it."
    fields:
      - header: Header
      - entries:
          list: CompoundEntry
          count: uvarint
          rules:
            entries-unique: { unique: name, doc: A file is listed once. }
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene90CompoundEntries", header.version == 0]
      entries-apart:
        checked-by: code
        doc: No two files in a compound file share a byte.
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
