format: lucene-field-infos
imports: [common.yaml]

rules:
  field-marks:
    doc: One field at most marks soft deletes, and one other marks parents.

types:
  FieldFlags:
    in: u8
    bits:
      - has_term_vectors: 0
      - omits_norms: 1
      - has_payloads: 2
      - marks_soft_deletes: 3
      - marks_parents: 4

  IndexOptions:
    doc: What a field's postings hold. Each of the first five adds to the one before.
    enum: u8
    values: { none: 0, docs: 1, frequencies: 2, positions: 3, offsets: 4, custom_frequencies: 5 }

  DocValuesType:
    enum: u8
    values: { none: 0, numeric: 1, binary: 2, sorted: 3, sorted_set: 4, sorted_numeric: 5 }

  SkipIndex:
    enum: u8
    values: { none: 0, range: 1 }

  VectorEncoding:
    enum: u8
    otherwise: known-value
    values: { byte: 0, float32: 1 }

  Similarity:
    enum: u8
    values: { euclidean: 0, dot_product: 1, cosine: 2, maximum_inner_product: 3 }

  PointShape:
    fields:
      - indexed_dimensions: uvarint
      - bytes_per_dimension: uvarint

  FieldInfo:
    params:
      format: { type: uint, doc: The version in the file's header. }
    fields:
      - name: Text
      - number: { type: uvarint, doc: What the segment's other files call it. }
      - flags: FieldFlags
      - index_options: IndexOptions
      - doc_values: DocValuesType
      - skip_index: { if: format >= 2, type: SkipIndex }
      - doc_values_generation: { type: i64le, doc: "That of its last update, or -1." }
      - attributes: { type: Attributes, doc: They name the formats that hold the field. }
      - point_dimensions: uvarint
      - points: { if: point_dimensions > 0, type: PointShape }
      - vector_dimensions: uvarint
      - vector_encoding: VectorEncoding
      - vector_similarity: Similarity
    rules:
      payloads-need-positions:
        require: not flags.has_payloads or index_options != "docs" and index_options != "frequencies"
        doc: A payload belongs to a position.
      options-need-postings:
        require: index_options != "none" or not (flags.has_term_vectors or flags.omits_norms or flags.has_payloads)
        doc: Only an indexed field can have term vectors or payloads, or omit norms.
      updates-need-doc-values:
        require: doc_values_generation == -1 or doc_values_generation > 0 and doc_values != "none"
        doc: Only doc values can be updated.
      skip-index-needs-order:
        require: skip_index == "none" or doc_values != "none" and doc_values != "binary"
        doc: A skip index has ranges of numbers or of ordinals.
      point-shape-in-range:
        require:
          - points.indexed_dimensions >= 1 and points.indexed_dimensions <= min(point_dimensions, 8)
          - points.bytes_per_dimension >= 1 and points.bytes_per_dimension <= 16
          - point_dimensions <= 16
        doc: A point has up to 16 dimensions of up to 16 bytes, and up to 8 of them are indexed.
      field-marks:
        require:
          - not (flags.marks_parents and flags.marks_soft_deletes)
          - not flags.marks_parents or format >= 1
      field-in-range:
        require: [number < 0x7fffffff, vector_dimensions < 0x7fffffff]
        doc: Lucene keeps these in signed 32-bit integers.

  FieldInfos:
    doc: "`.fnm`: the fields of a segment. An update of doc values writes a new generation."
    fields:
      - header: Header
      - fields:
          list: FieldInfo(header.version)
          count: uvarint
          rules:
            field-names-unique: { unique: name, doc: A name stands for one field. }
            field-numbers-unique: { unique: number, doc: A number stands for one field. }
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene94FieldInfos", header.version <= 2]
      field-marks: { checked-by: code }
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
