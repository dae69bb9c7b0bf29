format: lucene-live-docs
imports: [common.yaml]

types:
  LiveDocs:
    doc: "`.liv`: the documents of a segment that are not deleted."
    fields:
      - header: Header
      - words:
          list: u64le
          until: end
          doc: A bit for each document, from the least significant. It is set if the document is live.
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene90LiveDocs", header.version == 0]
      live-docs-match:
        checked-by: code
        doc: There is a bit for each document of the segment, and as many are clear as the commit has deletions.
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
