format: lucene-term-vectors
imports: [common.yaml, numbers.yaml]

types:
  TermVectorsMeta:
    doc: "`.tvm`, which describes the chunks of `.tvd` and their index in `.tvx`."
    fields:
      - header: Header
      - packing_version: { magic: "02", otherwise: known-value }
      - chunk_size: { type: uvarint, doc: The bytes of terms and payloads after which a chunk is full. }
      - chunks: ChunkIndex
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene90TermVectorsIndexMeta", header.version == 0]
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }

  ColumnToken:
    in: u8
    bits:
      - is_from_zero: 0
      - width: 1-7

  ColumnBlock:
    doc: A column of numbers is one of these for every 64, and one for the rest.
    params: [count]
    fields:
      - token: ColumnToken
      - least:
          if: not token.is_from_zero
          type: uvarint
          doc: "What is added to each: its place in zigzag order, less one."
      - numbers: { if: token.width > 0, packed: high-first, count: count, width: token.width }

  TermChunkSize:
    in: uvarint
    bits:
      - is_dirty: 0
      - documents: 1-31

  TermChunkHead:
    doc: |
      The start of a chunk of term vectors. Unless it has one document, a column of their numbers of
      fields follows. If there are any fields, there are then:

      `TermChunkNumbers` and `TermChunkFields`. Three columns with a number for each term: the bytes
      that it shares with the one before, its other bytes, and its frequency less one. A column of
      position gaps. If any field has offsets, `OffsetSlopes`, a column of gaps between start
      offsets less what the slope gives, and one of lengths less that of the term. A column of
      payload sizes. Last, an `Lz4Block` that has each document's term bytes and then its payloads.
    fields:
      - first_document: uvarint
      - size: TermChunkSize
      - only: { if: size.documents == 1, type: uvarint, doc: The fields of the one document. }
    rules:
      term-chunk-has-documents:
        require: size.documents > 0
        doc: A chunk has at least one document. Lucene ends it at 128.
      term-vector-sound:
        checked-by: code
        doc: >
          A document's fields are in order of name, and their terms in order of bytes. Positions and
          start offsets never fall, and no length is negative.

  TermChunkToken:
    in: u8
    bits:
      - width: 0-4
      - last: 5-7

  TermChunkNumbers:
    doc: The numbers of the fields that occur in a chunk.
    fields:
      - token: TermChunkToken
      - few: { if: token.last < 7, packed: high-first, count: token.last + 1, width: token.width }
      - more: { if: token.last == 7, type: uvarint }
      - many: { if: token.last == 7, packed: high-first, count: more + 8, width: token.width }

  TermVectorFlags:
    in: u8
    bits:
      - has_positions: 0
      - has_offsets: 1
      - has_payloads: 2

  TermChunkFields:
    doc: The fields of each document of a chunk, end to end.
    params:
      count: { type: uint, doc: How many there are. }
      distinct: { type: uint, doc: How many `TermChunkNumbers` has. }
      slot_width: { type: uint, doc: The least width of a `Direct` that holds `distinct` - 1. }
    fields:
      - slots: { size: uvarint, type: "Direct(count, slot_width)", doc: Places in `TermChunkNumbers`. }
      - flags_vary: u8
      - flags_by_slot: { if: flags_vary == 0, size: uvarint, type: "Direct(distinct, 4)" }
      - flags: { if: flags_vary != 0, size: uvarint, type: "Direct(count, 4)", doc: Each is `TermVectorFlags`. }
      - width: uvarint
      - term_counts: { size: uvarint, type: "Direct(count, width)" }
    rules:
      flags-vary-marker:
        require: flags_vary <= 1
        doc: A field has the same flags all through a chunk, or it does not.

  OffsetSlopes:
    doc: For each slot, what a position gap is multiplied by and cut to an integer, to guess a gap in offsets.
    params: [count]
    list: f32le
    count: count
