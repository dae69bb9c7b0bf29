format: lucene-terms
imports: [common.yaml]

types:
  # ---- .tmd ----

  TermsMetaStart:
    doc: >
      What follows the header of `.tmd`. For each field there is then its number as a `Count`, and
      `FieldTerms`. `TermsMetaEnd` is last.
    params:
      format: { type: uint, doc: The version in the file's header. }
      has_trie: { type: bool, doc: Whether the postings are of Lucene103 or later. }
    fields:
      - postings: Header
      - block_size: { type: uvarint, doc: The numbers in a block of postings. }
      - fields: uvarint
    rules:
      known-format:
        require: has_trie and format == 0 or not has_trie and format == 2

  Transducer:
    doc: What describes a terms index before Lucene 10.3.
    fields:
      - magic: { magic: 3f d7 6c 17 03 46 53 54, doc: 'That of a header, and "FST".' }
      - version: u32be
      - has_empty_output: { magic: "01" }
      - empty_output: { bytes: uvarint, doc: "The field's `root` as a `Blob`, backwards." }
      - labels_are_bytes: { magic: "00" }
      - start: { type: uvarint, doc: "The address of the first node, or 0 if there is none." }
      - size: uvarint
    rules:
      known-format: { require: [version >= 8, version <= 9] }

  Trie:
    doc: What describes a terms index from Lucene 10.3 on.
    fields:
      - root: { type: uvarint, doc: "The address of the first node, from `index_start`." }
      - end: { type: uvarint, doc: "Where its bytes end in `.tip`, after eight zeros." }

  FieldTerms:
    params: { has_frequencies: bool, has_trie: bool }
    fields:
      - terms: uvarint
      - root: { if: not has_trie, bytes: uvarint, doc: The `FstOutput` for the empty prefix. }
      - tokens: { if: has_frequencies, type: uvarint }
      - postings: uvarint
      - documents: uvarint
      - first: { bytes: uvarint, doc: The least term. }
      - last: { bytes: uvarint }
      - index_start: uvarint
      - trie: { if: has_trie, type: Trie }
      - transducer: { if: not has_trie, type: Transducer }
    rules:
      term-totals-match:
        checked-by: code
        doc: These totals, and the least and greatest term, are those of the field.

  TermsMetaEnd:
    fields:
      - index_size: { type: u64le, doc: That of `.tip`. }
      - blocks_size: { type: u64le, doc: That of `.tim`. }

  # ---- .tim ----

  BlockSize:
    in: uvarint
    bits:
      - is_last: 0
      - entries: 1-31

  SuffixCompression:
    enum: u8
    values: { none: 0, lowercase: 1, lz4: 2 }

  SuffixToken:
    in: uvarint
    bits:
      - compression: { bits: 0-1, type: SuffixCompression }
      - is_leaf: 2
      - length: 3-33

  LowercaseException:
    fields:
      - gap: { type: u8, doc: From the place of the one before. }
      - byte: u8

  Lowercase:
    doc: >
      Bytes in six bits each. The top two bits of the first three quarters hold the last quarter,
      most significant first. The 64 codes stand for 0x1f to 0x3e and 0x5f to 0x7e.
    params: [length]
    fields:
      - codes: { bytes: length - length / 4 }
      - exceptions: { list: LowercaseException, count: uvarint }

  TermBlock:
    doc: |
      The start of a block of entries that share a prefix. An entry is a term, or a longer prefix
      whose blocks lie earlier in the file. Unless `is_last`, the next block has more of the same prefix.

      If the suffixes are in LZ4, an `Lz4Block` follows. Then come `SuffixLengths`, a `Count` and so
      many bytes of `TermStatistics`, and a `Count` and so many bytes of `TermPointers`.
    fields:
      - size: BlockSize
      - token: SuffixToken
      - plain: { if: token.compression == "none", bytes: token.length, doc: "The suffixes, end to end." }
      - lowercase: { if: token.compression == "lowercase", type: Lowercase(token.length) }
    rules:
      block-has-entries:
        require: [size.entries > 0, size.entries <= token.length + 1]
        doc: A block has entries, by default at most 48. Only one of them can have an empty suffix.
      terms-sorted:
        checked-by: code
        doc: The terms of a field rise strictly in the order of their bytes, and have at most 32,766.
      blocks-tile:
        checked-by: code
        doc: The blocks fill `.tim`, each once and after those that it points to.

  SuffixLengthsToken:
    in: uvarint
    bits:
      - is_repeated: 0
      - size: 1-21

  SuffixLengths:
    doc: >
      It stands before `size` bytes, or for them. In a leaf they are a `Count` for each suffix, and in
      other blocks an `InnerEntry`.
    fields:
      - token: SuffixLengthsToken
      - each: { if: token.is_repeated, type: u8, doc: What all the bytes are. }

  InnerToken:
    in: uvarint
    bits:
      - is_prefix: 0
      - length: 1-31

  InnerEntry:
    fields:
      - token: InnerToken
      - distance: { if: token.is_prefix, type: uvarint, doc: How far its first block starts before this one. }

  StatisticsToken:
    in: uvarint
    bits:
      - is_run: { bits: 0, doc: Whether it stands for `number` + 1 terms that each occur once. }
      - number: { bits: 1-31, doc: Otherwise the documents that have the term. }

  TermStatistics:
    params: { has_frequencies: bool }
    fields:
      - token: StatisticsToken
      - repeats: { if: has_frequencies and not token.is_run, type: uvarint, doc: Its tokens less its documents. }
    rules:
      term-has-documents:
        require: token.is_run or token.number > 0
        doc: A term occurs somewhere.

  PointerToken:
    in: uvarint
    bits:
      - is_document_gap: { bits: 0, doc: "Whether this term and the one before are each in one document, and `gap` is between those in zigzag order." }
      - gap: { bits: 1-63, doc: Otherwise it is between their offsets in `.doc`. }

  TermPointers:
    doc: Where the postings of a term lie. Gaps are from the term before in the block, or from 0.
    params:
      is_single: { type: bool, doc: Whether one document has the term. It then has nothing in `.doc`. }
      has_positions: bool
      has_extras: { type: bool, doc: Whether the field has offsets or payloads. }
      has_late_tail: { type: bool, doc: Whether it has more positions than a block holds. }
      has_skip_list: { type: bool, doc: Whether it is in Lucene99 and has more documents than a block holds. }
    fields:
      - token: PointerToken
      - document: { if: is_single and not token.is_document_gap, type: uvarint }
      - positions_gap: { if: has_positions, type: uvarint, doc: In `.pos`. }
      - extras_gap: { if: has_extras, type: uvarint, doc: In `.pay`. }
      - position_tail: { if: has_late_tail, type: uvarint, doc: The bytes of its blocks in `.pos`. }
      - skip_list: { if: has_skip_list, type: uvarint, doc: The bytes of its blocks and tail in `.doc`. }
    rules:
      postings-tile:
        checked-by: code
        doc: The postings of each term start where those of the one before end, and all of them fill their files.
