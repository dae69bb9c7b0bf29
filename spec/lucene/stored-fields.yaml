format: lucene-stored-fields
imports: [common.yaml, numbers.yaml]

rules:
  dictionary-fits:
    doc: The dictionary is the start of the slice, and blocks hold the rest.

types:
  StoredMeta:
    doc: "`.fdm`, which describes the chunks of `.fdt` and their index in `.fdx`."
    fields:
      - header: Header
      - chunk_size: { type: uvarint, doc: The bytes of documents after which a chunk is full. }
      - chunks: ChunkIndex
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require:
          - header.codec == "Lucene90FieldsIndexMeta"
          - header.version <= 1
      chunk-size-in-range:
        require: [chunk_size > 0, chunk_size <= 0x7fffffff]
        doc: It is a positive 32-bit integer. Lucene's chunks have 80 or 480 KiB.
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }

  # ---- .fdt: chunks, each a ChunkHead and then its slices ----

  ChunkFlags:
    in: uvarint
    bits:
      - is_sliced: 0
      - is_dirty: 1
      - documents: 2-31

  PackedBlock:
    params: [width]
    packed: interleaved
    count: 128
    width: width
    word: 64

  PackedNumbers:
    params: [count]
    fields:
      - width: { type: u8, doc: The bits of each number. }
      - each: { if: width == 0, type: uvarint, doc: What they all are. }
      - blocks: { if: width > 0, list: PackedBlock(width), count: count / 128 }
      - tail: { if: width > 0, packed: low-first, count: count % 128, width: width }
    rules:
      whole-bytes:
        require: width == 0 or width == 8 or width == 16 or width == 32
        doc: A number has no bytes, or one, two or four.

  ChunkNumbers:
    doc: A number for each document of a chunk.
    params: [count]
    fields:
      - only: { if: count == 1, type: uvarint }
      - several: { if: count != 1, type: PackedNumbers(count) }

  ChunkHead:
    doc: >
      The start of a chunk. The bytes of its documents follow as one slice, or if it is sliced, as
      one for every `chunk_size` bytes.
    fields:
      - first_document: uvarint
      - flags: ChunkFlags
      - field_counts: ChunkNumbers(flags.documents)
      - lengths: { type: ChunkNumbers(flags.documents), doc: The bytes of each document. }
    rules:
      chunk-has-documents:
        require: flags.documents > 0
        doc: A chunk has at least one document. Lucene ends it at 1,024 or 4,096.
      sliced-if-large:
        checked-by: code
        doc: A chunk of twice `chunk_size` or more is sliced.

  Lz4Slice:
    doc: >
      Bytes in a file whose codec is `Lucene90StoredFieldsFastData`. The first stream holds the
      dictionary, and each other one a block that is compressed against it.
    params:
      length: { type: uint, doc: The bytes that it holds. }
    fields:
      - dictionary_length: uvarint
      - block_length: uvarint
      - sizes: { list: uvarint, count: "1 + ceil_div(length - dictionary_length, max(block_length, 1))" }
      - streams: { bytes: sum(sizes), doc: "LZ4 blocks of those sizes, end to end." }
    rules:
      dictionary-fits: { require: dictionary_length <= length }

  DeflateSlice:
    doc: Likewise for the codec `Lucene90StoredFieldsHighData`. An empty stream holds nothing.
    params:
      length: { type: uint, doc: The bytes that it holds. }
    fields:
      - dictionary_length: uvarint
      - block_length: uvarint
      - streams:
          list: { bytes: uvarint }
          count: 1 + ceil_div(length - dictionary_length, max(block_length, 1))
    rules:
      dictionary-fits: { require: dictionary_length <= length }

  # ---- a document, once it is decompressed ----

  ShortFloat:
    doc: With a `head` from 0x80 to 0xfe, it is the integer `head` - 0x81.
    fields:
      - head: { type: u8, doc: "Below 0x80, the top bits of a positive float." }
      - middle: { if: head < 0x80, type: u16le }
      - low: { if: head < 0x80, type: u8 }
      - whole: { if: head == 0xff, type: f32le }

  ShortDouble:
    doc: With a `head` from 0x80 to 0xfd, it is the integer `head` - 0x81.
    fields:
      - head: { type: u8, doc: "Below 0x80, the top bits of a positive double." }
      - high: { if: head < 0x80, type: u32le }
      - middle: { if: head < 0x80, type: u16le }
      - low: { if: head < 0x80, type: u8 }
      - narrow: { if: head == 0xfe, type: f32le }
      - whole: { if: head == 0xff, type: f64le }

  TimeUnit:
    doc: What a long is a multiple of, if it is taken for milliseconds.
    enum: u8
    values: { millisecond: 0, second: 1, hour: 2, day: 3 }

  ShortLongHead:
    in: u8
    bits:
      - low: 0-4
      - has_high: 5
      - unit: { bits: 6-7, type: TimeUnit }

  ShortLong:
    doc: A number of units in zigzag order, whose lowest five bits are in the head.
    fields:
      - head: ShortLongHead
      - high: { if: head.has_high, type: uvarint }

  StoredKind:
    enum: u8
    values: { text: 0, binary: 1, int: 2, float: 3, long: 4, double: 5 }

  StoredKey:
    in: uvarint
    bits:
      - kind: { bits: 0-2, type: StoredKind }
      - field: 3-33

  StoredValue:
    params: { kind: StoredKind }
    switch: kind
    cases:
      - text: { when: text, text: uvarint }
      - binary: { when: binary, bytes: uvarint }
      - int: { when: int, type: svarint }
      - float: { when: float, type: ShortFloat }
      - long: { when: long, type: ShortLong }
      - double: { when: double, type: ShortDouble }

  StoredField:
    doc: A document is as many of these as the `field_counts` of its chunk says.
    fields:
      - key: StoredKey
      - value: StoredValue(key.kind)
    rules:
      stored-field-known:
        checked-by: code
        doc: A stored value belongs to a field of the segment.
