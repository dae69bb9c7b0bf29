format: lucene-doc-values
imports: [common.yaml, numbers.yaml]

types:
  # ---- .dvm ----

  FieldNumber:
    doc: In `.dvm`, it stands before each `DocValuesEntry`, and -1 after the last.
    type: i32le

  ValuesKind:
    enum: u8
    values: { numeric: 0, binary: 1, sorted: 2, sorted_set: 3, sorted_numeric: 4 }

  SkipSummary:
    doc: A skip index, which is `SkipInterval`s in `.dvd`, or from version 1 on in `.dvs`.
    params: [format]
    fields:
      - intervals: Extent
      - greatest: i64le
      - least: i64le
      - documents: u32le
      - last_document: i32le
      - most_values: { if: format >= 2, type: u32le, doc: The most that one document has. }
    rules:
      skip-index-matches:
        checked-by: code
        doc: A skip index has the true bounds and counts of the values that it covers.

  NumbersEntry:
    doc: >
      Numbers in a `Direct`. Each is a place in `table` if there is one, and otherwise stands for
      `least` plus `factor` times itself. With a `width` of 0 they are all `least`. With a `layout`
      of 0xfffffff0, they lie in `NumberBlock`s of 16,384, and `NumberJumps` follow those.
    fields:
      - documents: { type: DocumentSet, doc: "It lies in `.dvd`, or from version 3 on in `.dvp`." }
      - count: u64le
      - layout: u32le
      - table: { if: layout <= 256, list: i64le, count: layout }
      - width: u8
      - least: i64le
      - factor: i64le
      - data: Extent
      - jumps_at: i64le
    rules:
      numbers-layout:
        require: layout <= 256 or layout == 0xffffffff or layout == 0xfffffff0
        doc: Numbers have a table of up to 256, or none, or lie in blocks.
      values-in-range:
        checked-by: code
        doc: >
          A number has its place in the table, and an ordinal in the terms, each of which is used.
          Addresses start at 0 and end with the data.
      values-sorted:
        checked-by: code
        doc: A document of the set has a value. Its numbers never fall, and its ordinals rise.

  BinaryEntry:
    fields:
      - data: { type: Extent, doc: "The values, end to end." }
      - documents: DocumentSet
      - count: u32le
      - shortest: u32le
      - longest: u32le
      - starts: { if: shortest < longest, type: Addresses(count + 1) }

  ValueCounts:
    params:
      values: { type: uint, doc: Those of all documents. }
    fields:
      - documents: u32le
      - starts: { if: documents != values, type: Addresses(documents + 1), doc: The place of each one's first value. }

  DictionaryEntry:
    doc: >
      The terms that ordinals stand for, in blocks of 64. A block has its first term as a `Blob`. If
      it has more, there is then a `Count` of their bytes, and an `Lz4Block` of `NextTerm`s with the
      first term as its dictionary.
    fields:
      - count: uvarint
      - shift: u32le
      - block_starts: Monotonic(ceil_div(count, 64), shift)
      - longest_term: u32le
      - longest_block: { type: u32le, doc: The greatest `Count`. }
      - blocks: Extent
      - block_starts_data: Extent
      - key_shift: { type: u32le, doc: A key is kept every two to this power terms. }
      - key_starts: Monotonic(1 + ceil_div(count, 1 << key_shift), shift)
      - keys: { type: Extent, doc: Each is the shortest start of its term that is above the term before. }
      - key_starts_data: Extent
    rules:
      dictionary-sound:
        checked-by: code
        doc: The terms rise strictly, and the starts, keys and greatest sizes are theirs.

  DocValuesEntry:
    params:
      format: { type: uint, doc: The version in the file's header. }
      has_skip_index: { type: bool, doc: What `.fnm` says. }
    fields:
      - kind: ValuesKind
      - skip_index: { if: has_skip_index, type: SkipSummary(format) }
      - is_multiple: { if: kind == "sorted_set", type: u8 }
      - binary: { if: kind == "binary", type: BinaryEntry }
      - numbers: { if: kind != "binary", type: NumbersEntry, doc: "The values, or their ordinals." }
      - counts:
          if: kind == "sorted_numeric" or kind == "sorted_set" and is_multiple == 1
          type: ValueCounts(numbers.count)
      - dictionary: { if: kind == "sorted" or kind == "sorted_set", type: DictionaryEntry }
    rules:
      known-format: { require: format <= 3 }
      multiple-marker:
        require: is_multiple <= 1
        doc: Some document has several values, or none has.

  # ---- .dvd and .dvs ----

  NumberBlock:
    params: [count]
    fields:
      - width: u8
      - least: i64le
      - numbers: { if: width > 0, size: u32le, type: "Direct(count, width)" }

  NumberJumps:
    doc: The offset of each block, and then of these.
    params: [blocks]
    list: u64le
    count: blocks + 1

  SharedLengths:
    in: u8
    bits:
      - prefix: 0-3
      - last_suffix_byte: 4-7

  NextTerm:
    doc: A term that starts like the one before.
    fields:
      - lengths: SharedLengths
      - more_prefix: { if: lengths.prefix == 15, type: uvarint }
      - suffix: { if: lengths.last_suffix_byte < 15, bytes: lengths.last_suffix_byte + 1 }
      - more_suffix: { if: lengths.last_suffix_byte == 15, type: uvarint }
      - long_suffix: { if: lengths.last_suffix_byte == 15, bytes: more_suffix + 16 }

  SkipRange:
    fields:
      - last_document: u32le
      - first_document: u32le
      - greatest: i64le
      - least: i64le
      - documents: u32le

  SkipInterval:
    doc: The last range is the interval's own. Each one before it covers eight times as many intervals.
    list: SkipRange
    count: u8
    rules:
      skip-levels:
        require: [len(value) >= 1, len(value) <= 4]
        doc: A skip index has up to four levels.
