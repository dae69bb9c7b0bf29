format: lucene-vectors
imports: [common.yaml, numbers.yaml, blocks.yaml]

types:
  VectorDocuments:
    params: [count]
    fields:
      - set: DocumentSet
      - by_ordinal: { if: set.offset >= 0, type: Addresses(count), doc: The same ids once more. }

  VectorData:
    fields:
      - offset: uvarint
      - length: uvarint

  FlatVectors:
    doc: Vectors in `.vec`, each a `FloatVector` or a `Run` of signed bytes.
    fields:
      - data: VectorData
      - dimensions: uvarint
      - count: u32le
      - documents: VectorDocuments(count)
    rules:
      vectors-agree:
        checked-by: code
        doc: A field's vectors, their quantized copies and their graph are for the same documents.

  ScalarVectors:
    doc: >
      `ScalarVector`s in `.veq`. They have a byte for each dimension, or half of one if they are
      compressed and have at most four bits.
    params: [format]
    fields:
      - data: VectorData
      - dimensions: uvarint
      - count: u32le
      - confidence: { if: count > 0, type: f32le }
      - bits: { if: count > 0 and format >= 1, type: u8 }
      - is_compressed: { if: count > 0 and format >= 1, type: u8 }
      - least: { if: count > 0, type: f32le }
      - greatest: { if: count > 0, type: f32le }
      - documents: VectorDocuments(count)
    rules:
      scalar-bits:
        require: [bits >= 1, bits <= 8]
        doc: A dimension is quantized to at most a byte.

  Quantization:
    doc: The bits for each dimension. Two bits are stored as two planes of one.
    enum: uvarint
    otherwise: known-value
    values: { eight: 0, four: 1, seven: 2, one: 3, two: 4 }

  CenteredVectors:
    doc: >
      `CenteredVector`s. Those of Lucene102 lie in `.veb`, and have a bit for each dimension, in whole
      64-bit words. Those of Lucene104 lie in `.veq`.
    params: { is_lucene102: bool }
    fields:
      - dimensions: uvarint
      - data: VectorData
      - count: uvarint
      - quantization: { if: count > 0 and not is_lucene102, type: Quantization }
      - center: { if: count > 0, list: f32le, count: dimensions }
      - center_square: { if: count > 0, type: f32le }
      - documents: VectorDocuments(count)

  GraphLevel:
    fields:
      - count: uvarint
      - nodes:
          list: uvarint
          count: count
          delta: item
          rules:
            level-nodes-increase: { increasing: item, doc: A node is on a level once. }

  Graph:
    doc: >
      `Neighbours` in `.vex` for each node of each level, from the lowest, which has all nodes. From
      Lucene 10.4 on, a few vectors get no levels.
    fields:
      - data: VectorData
      - dimensions: uvarint
      - count: u32le
      - connections: { type: uvarint, doc: A node has at most twice so many neighbours. }
      - levels: uvarint
      - upper_levels: { list: GraphLevel, count: "max(levels, 1) - 1" }
      - starts: { if: levels > 0 and count > 0, type: Addresses(count + sum(upper_levels.count)) }
    rules:
      connections-in-range:
        require: [connections > 0, connections <= 512]
        doc: Lucene allows from 1 to 512.
      graph-sound:
        checked-by: code
        doc: >
          Each level has some of the nodes of the one below. A node's neighbours are on its level, in
          order, and where `starts` says. Only version 0 may have one twice. A node has no more than
          `connections` allows: a merge after that was lowered can write more, and Lucene fails to read them.

  VectorsLayout:
    params: { codec: string, format: uint }
    switch: codec
    otherwise: known-format
    cases:
      - flat: { when: Lucene99FlatVectorsFormatMeta, type: FlatVectors }
      - graph: { when: Lucene99HnswVectorsFormatMeta, type: Graph }
      - scalar: { when: Lucene99ScalarQuantizedVectorsFormatMeta, type: ScalarVectors(format) }
      - binary: { when: Lucene102BinaryQuantizedVectorsFormatMeta, type: CenteredVectors(true) }
      - centered: { when: Lucene104ScalarQuantizedVectorsFormatMeta, type: CenteredVectors(false) }

  VectorsEntry:
    params: { codec: string, format: uint }
    fields:
      - field: u32le
      - encoding: { type: u32le, doc: The number of its `VectorEncoding`. }
      - similarity: { type: u32le, doc: The number of its `Similarity`. }
      - layout: VectorsLayout(codec, format)

  VectorsMeta:
    doc: "`.vemf` for vectors as they were given, `.vemq` or `.vemb` for quantized copies, and `.vem` for graphs."
    fields:
      - header: Header
      - fields: { list: "VectorsEntry(header.codec, header.version)", terminator: ff ff ff ff }
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: >
          header.version == 0 or header.version == 1 and (header.codec == "Lucene99HnswVectorsFormatMeta"
          or header.codec == "Lucene99ScalarQuantizedVectorsFormatMeta")
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }

  FloatVector:
    params: [dimensions]
    list: f32le
    count: dimensions
    rules:
      vectors-finite:
        checked-by: code
        doc: No part of a vector is infinite, or not a number.

  ScalarVector:
    params: [length]
    fields:
      - codes: { bytes: length }
      - correction: f32le

  CenteredVector:
    params: { length: uint, is_lucene102: bool }
    fields:
      - codes: { bytes: length }
      - lower: f32le
      - upper: f32le
      - correction: f32le
      - short_total: { if: is_lucene102, type: u16le }
      - total: { if: not is_lucene102, type: u32le, doc: The sum of the codes. }
    rules:
      quantized-to-scale:
        checked-by: code
        doc: >
          A vector, its interval and the center are within a factor of 2^40 of what the others allow,
          as far as 32-bit floats reach. Otherwise scores overflow, and a search finds nothing.

  Neighbours:
    doc: The gaps between the neighbours of a node, the first from 0.
    params: [format]
    fields:
      - count: uvarint
      - plain: { if: format == 0, list: uvarint, count: count }
      - grouped: { if: format > 0, packed: group-varint, count: count }
