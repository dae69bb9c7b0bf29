format: lucene-segment-info
imports: [common.yaml]

rules:
  sort-options-in-range:
    doc: Each option of a sort is one that Lucene has.

types:
  SegmentRelease:
    doc: A version of Lucene.
    fields:
      - major: u32le
      - minor: u32le
      - bugfix: u32le
    rules:
      release-in-range: { require: "max(major, max(minor, bugfix)) <= 255" }

  Answer:
    enum: i8
    values: { "no": -1, "yes": 1 }

  Direction:
    enum: u32le
    values: { ascending: 0, descending: 1 }

  MissingPlace:
    doc: Where documents with no value go.
    enum: u32le
    values: { unstated: 0, first: 1, last: 2 }

  End:
    enum: u32le
    values: { last: 0, first: 1 }

  MissingValue:
    doc: What a document with no value is sorted as. A float is given as an integer of the same order.
    params: { type: string }
    switch: type
    otherwise: known-format
    cases:
      - narrow: { when: [INT, FLOAT], type: i32le }
      - wide: { when: [LONG, DOUBLE], type: i64le }
      - end: { when: STRING, type: End }

  ValueSort:
    doc: By a field with one value.
    fields:
      - field: Text
      - type: Text
      - direction: Direction
      - has_missing: u32le
      - missing: { if: has_missing == 1, type: MissingValue(type) }
    rules:
      sort-options-in-range: { require: has_missing <= 1 }

  NumbersSort:
    doc: By one of a field's numbers.
    fields:
      - field: Text
      - type: Text
      - direction: Direction
      - selector: { type: u32le, doc: "0 takes the least, and 1 the greatest." }
      - has_missing: u32le
      - missing: { if: has_missing == 1, type: MissingValue(type) }
    rules:
      sort-options-in-range: { require: [selector <= 1, has_missing <= 1] }

  TermsSort:
    doc: By one of a field's terms.
    fields:
      - field: Text
      - direction: Direction
      - selector: { type: u32le, doc: "0 takes the least, 1 the greatest, and 2 and 3 the lower and upper middle." }
      - missing: MissingPlace
    rules:
      sort-options-in-range: { require: selector <= 3 }

  BinarySort:
    doc: By a field's bytes.
    fields:
      - field: Text
      - direction: Direction
      - missing: MissingPlace

  SortOrder:
    params: { provider: string }
    switch: provider
    otherwise: known-format
    cases:
      - value: { when: SortField, type: ValueSort }
      - numbers: { when: SortedNumericSortField, type: NumbersSort }
      - terms: { when: SortedSetSortField, type: TermsSort }
      - binary: { when: BinarySortField, type: BinarySort }

  SortKey:
    doc: One key of the order of a segment's documents.
    fields:
      - provider: Text
      - order: SortOrder(provider)
    rules:
      documents-sorted:
        checked-by: code
        doc: The documents are in the order of these keys, or if there are blocks, their parents are.

  SegmentInfo:
    doc: "`.si`: what never changes about a segment."
    fields:
      - header: Header
      - written_by: SegmentRelease
      - has_oldest_source: u8
      - oldest_source:
          if: has_oldest_source == 1
          type: SegmentRelease
          doc: The oldest version that wrote a segment which was merged into this one.
      - documents: { type: u32le, doc: Deleted ones included. }
      - is_compound: Answer
      - has_blocks:
          if: written_by.major > 9 or written_by.minor >= 9
          type: Answer
          doc: Whether documents were added in blocks. It came with 9.9, under the same header.
      - diagnostics: Attributes
      - files: Texts
      - attributes: Attributes
      - sort: { list: SortKey, count: uvarint }
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene90SegmentInfo", header.version == 0]
      oldest-source-marker:
        require: has_oldest_source <= 1
        doc: The version is there or it is not.
      documents-in-range:
        require: [documents > 0, documents <= 2147483519]
        doc: A segment has a document, and an index at most 2^31 - 129 documents.
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
