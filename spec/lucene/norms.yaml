format: lucene-norms
imports: [common.yaml, numbers.yaml]

types:
  NormsEntry:
    fields:
      - field: u32le
      - documents: DocumentSet
      - count: u32le
      - size: { type: u8, doc: The bytes of each norm. }
      - constant: { if: size == 0, type: i64le, doc: What they all are. }
      - offset: { if: size > 0, type: u64le, doc: Where its `NormValues` lie in `.nvd`. }
    rules:
      norm-size:
        require: size <= 2 or size == 4 or size == 8
        doc: A norm has no bytes, or one, two, four or eight.
      norms-match-postings:
        checked-by: code
        doc: A live document has a norm other than 0 just if it has a term in the field.

  NormsMeta:
    doc: "`.nvm`: where `.nvd` has each field's norms, which mostly stand for its length in each document."
    fields:
      - header: Header
      - fields: { list: NormsEntry, terminator: ff ff ff ff }
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene90NormsMetadata", header.version == 0]
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }

  NormValues:
    doc: A norm for each document of the set, in two's complement.
    params: [count, size]
    packed: low-first
    count: count
    width: size * 8
