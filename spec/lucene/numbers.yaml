format: lucene-numbers
doc: Sequences of numbers, and sets of documents, that several formats use.

rules:
  packed-width:
    doc: Numbers are packed in one of the widths that Lucene reads.

types:
  Slack:
    doc: Zeros that let a reader load the last packed number as a whole word.
    params: [width]
    switch: width
    otherwise: packed-width
    cases:
      - none: { when: [1, 2, 4, 8, 16, 32, 64] }
      - one: { when: [12, 24, 28, 56], bytes: 1 }
      - two: { when: [20, 48], bytes: 2 }
      - three: { when: 40, bytes: 3 }

  Direct:
    doc: Numbers of one width, any of which can be read by itself.
    params: [count, width]
    fields:
      - numbers: { packed: low-first, count: count, width: width }
      - slack: Slack(width)

  MonotonicBlock:
    doc: >
      Numbers near a line. Number `n` of the block is `first`, plus `slope` times `n` in 32-bit
      floats and cut to an integer, plus the `n`th number of a `Direct`.
    fields:
      - first: i64le
      - slope: f32le
      - offset: { type: u64le, doc: Where the `Direct` lies in the sequence's data. }
      - width: { type: u8, doc: "That of the `Direct`. With 0 there is none." }

  Monotonic:
    doc: A rising sequence whose data lies in another file.
    params:
      count: { type: uint, doc: The numbers in it. }
      shift: { type: uint, doc: A block has two to this power. }
    list: MonotonicBlock
    count: ceil_div(count, 1 << shift)
    rules:
      block-shift-in-range:
        require: [shift >= 2, shift <= 22]
        doc: A block of a rising sequence has from 4 to 2^22 numbers.

  Addresses:
    doc: A rising sequence, and where its data lies.
    params: [count]
    fields:
      - offset: u64le
      - shift: uvarint
      - blocks: Monotonic(count, shift)
      - length: u64le

  ChunkIndex:
    doc: How an index file gives the first document and the offset of each chunk in a data file.
    fields:
      - documents: u32le
      - shift: u32le
      - boundaries: { type: u32le, doc: One for each chunk and one for the end. }
      - first_documents_at: u64le
      - first_documents: Monotonic(boundaries, shift)
      - offsets_at: u64le
      - offsets: Monotonic(boundaries, shift)
      - index_end: { type: u64le, doc: Where the footer of the index file starts. }
      - data_end: { type: u64le, doc: Where the footer of the data file starts. }
      - chunks: uvarint
      - dirty_chunks: { type: uvarint, doc: Those that were written before they were full. }
      - dirty_documents: uvarint
    rules:
      chunk-counts-agree:
        require:
          - chunks + 1 == boundaries
          - chunks <= documents
          - dirty_chunks <= min(chunks, dirty_documents)
          - dirty_chunks > 0 or dirty_documents == 0
        doc: Each chunk has a boundary and a document.
      chunk-parts-in-order:
        require: [first_documents_at <= offsets_at, offsets_at <= index_end]
        doc: In the index file, the first documents come before the offsets, and both before the footer.
      chunks-as-indexed:
        checked-by: code
        doc: The chunks fill their file, hold each document of the segment once, and lie where the index says.

  DocumentSet:
    doc: >
      The documents that have a value. In the data file, there is a `DocumentBlock` for each 65,536
      ids of which any is in the set, then one with just the id 2^31 - 1, and then `DocumentJumps`.
    fields:
      - offset: { type: i64le, doc: "-1 stands for all documents, and -2 for none." }
      - length: u64le
      - jumps: u16le
      - rank_shift: { type: u8, doc: "A rank is stored every two to this power ids, or with 255, never." }
    rules:
      document-set-form:
        require: [offset >= -2, rank_shift == 255 or rank_shift >= 7 and rank_shift <= 15]
        doc: A set is empty, full or stored, and has a rank every 128 to 32,768 ids if it has any.
      document-set-agrees:
        checked-by: code
        doc: A set has as many documents as it is said to, all in the segment, and true ranks and jumps.

  DocumentBlock:
    doc: The ids that share their top 16 bits. A full block has nothing after `last`.
    params: [rank_shift]
    fields:
      - number: u16le
      - last: { type: u16le, doc: "How many there are, less one." }
      - sparse: { if: last < 4095, packed: low-first, count: last + 1, width: 16 }
      - ranks:
          if: last >= 4095 and last < 65535 and rank_shift != 255
          list: u16be
          count: 65536 >> rank_shift
          doc: The ids of the block that come before each stretch.
      - dense:
          if: last >= 4095 and last < 65535
          packed: low-first
          count: 1024
          width: 64
          doc: A bit for each id.

  DocumentJump:
    fields:
      - before: { type: u32le, doc: The ids in the blocks before it. }
      - offset: { type: u32le, doc: "Where it starts, or else the next block that is stored." }

  DocumentJumps:
    doc: An entry for each block up to the last, and one for the end. A set of just block 0 has none.
    params: [count]
    list: DocumentJump
    count: count
