format: minilucene-v1
version: 1.0.0
doc: |
  MiniLucene V1, a small inverted index. An index is a schema, a manifest and the segments
  that the manifest names. A segment is four data files and a record of their checksums.

# Rules that apply in several places. The others are explained where they apply.
rules:
  format-version:
    level: unsupported
    doc: This is version 1 of the format. Nothing is known about any other.
  generation-positive:
    doc: Segments and live-docs files are numbered from 1.
  schema-fingerprint:
    doc: |
      Each metadata file carries the SHA-256 of the schema's `fields`, taken over the spelling
      that writers use. It ties the file to the schema that it was written under.
  fingerprint-not-empty:
    doc: A schema fingerprint is never the empty string.
  file-checksum:
    doc: A file has the SHA-256 that was recorded for it, in lower-case hex.
  fields-match-schema:
    doc: |
      A segment holds what the schema asks for: norms for exactly the indexed fields, positions
      for exactly the fields with `store_positions`, and values of stored fields only.

types:
  # ---- Building blocks ----

  Uvarint:
    doc: Every integer in the binary files.
    type: uvarint

  Text:
    doc: A string, after its length in bytes.
    text: uvarint

  # ---- postings.bin ----

  Posting:
    doc: One document that holds a term.
    params:
      store_positions: { type: bool?, doc: Whether the term's field keeps positions. }
    fields:
      - doc_id: { type: uvarint, doc: "The document's number in its segment, from 0." }
      - term_frequency: { type: uvarint, doc: How often the term occurs in the document. }
      - positions:
          doc: The numbers of the tokens at which the term occurs, if the field keeps them.
          list: uvarint
          count: uvarint
          delta: item
          rules:
            positions-increase:
              increasing: item
              doc: |
                A position occurs once: no gap after the first is zero, and the gaps never add
                up past 2^64 - 1.
    rules:
      frequency-positive:
        require: term_frequency > 0
        doc: A document is listed only if it holds the term.
      positions-match-frequency:
        require: len(positions) == 0 or len(positions) == term_frequency
        doc: A posting has a position for every occurrence, or none at all.
      fields-match-schema:
        require: (len(positions) > 0) == store_positions

  PostingList:
    doc: The documents that hold one term. It may be empty.
    params:
      max_doc: { type: uint, doc: The number of documents in the segment. }
      store_positions: { type: bool?, doc: Whether the term's field keeps positions. }
    list: Posting(store_positions)
    count: uvarint
    delta: doc_id
    rules:
      doc-ids-increase:
        increasing: doc_id
        doc: |
          A document is listed once: no gap after the first is zero, and the gaps never add up
          past 2^64 - 1.
      doc-id-in-segment:
        each: doc_id < max_doc
        doc: A posting names a document that the segment holds.

  # ---- terms.bin ----

  Term:
    doc: One entry of the term dictionary.
    params:
      max_doc: { type: uint, doc: The number of documents in the segment. }
      fields: { type: Fields?, doc: The schema's fields. }
    fields:
      - field: { type: Text, doc: The name of the field that the term was found in. }
      - term: { type: Text, doc: The term. It may be empty. }
      - postings:
          doc: Where the term's posting list lies in `postings.bin`.
          slice: postings.bin
          offset: uvarint
          length: uvarint
          type: PostingList(max_doc, fields[field].store_positions)

  # ---- stored.bin ----

  Document:
    doc: The stored values of one document, as a JSON object after its length in bytes.
    params:
      fields: { type: Fields?, doc: The schema's fields. }
    json: { length: uvarint, escape: minimal }
    map: string
    rules:
      stored-json:
        json: well-formed
        doc: A document is one JSON object, and all its values are strings.
      stored-canonical:
        json: canonical
        level: canonical
        doc: |
          A document has one spelling: keys once each and in code point order, no spaces, and
          only the escapes that JSON cannot do without. A lone surrogate has no spelling.
      fields-match-schema:
        each: fields[key].stored

  Stored:
    doc: All of `stored.bin`. A document's place in this list is its id.
    params:
      fields: { type: Fields?, doc: The schema's fields. }
    list: Document(fields)
    count: uvarint

  # ---- norms.bin ----

  FieldNorms:
    doc: The length of every document in one indexed field.
    params:
      max_doc: { type: uint, doc: The number of documents in the segment. }
    fields:
      - field: { type: Text, doc: The field's name. }
      - lengths:
          doc: "How many tokens each document has in this field, by document id."
          list: uvarint
          count: uvarint
    rules:
      norms-cover-documents:
        require: len(lengths) == max_doc
        doc: A field has one length for each document, 0 if the document lacks the field.

  Norms:
    doc: All of `norms.bin`.
    params:
      max_doc: { type: uint, doc: The number of documents in the segment. }
      fields: { type: Fields?, doc: The schema's fields. }
    list: FieldNorms(max_doc)
    count: uvarint
    rules:
      norms-sorted:
        increasing: field
        doc: Each field occurs once, in code point order.
      fields-match-schema:
        each: fields[field].indexed
        require: len(value) == count(fields.indexed)

  # ---- The four data files together ----

  SegmentData:
    doc: The four data files of a segment.
    params:
      fields: { type: Fields?, doc: The schema's fields. }
    files:
      - stored: { file: stored.bin, type: Stored(fields), doc: The documents. }
      - norms:
          doc: The documents' lengths, by field.
          file: norms.bin
          type: Norms(len(stored), fields)
      - terms:
          doc: The term dictionary, which also gives `postings.bin` its structure.
          file: terms.bin
          list: Term(len(stored), fields)
          count: uvarint
          rules:
            terms-sorted:
              increasing: [field, term]
              doc: |
                Each term occurs once, ordered by field and then by term. Strings compare by
                code point, which is the order of their UTF-8 bytes and not that of UTF-16.
            postings-contiguous:
              tiles: postings
              doc: |
                The posting lists fill `postings.bin` in the order of their terms, with no gap,
                no overlap and no byte left over.
            norms-cover-fields:
              refers: field
              to: norms.field
              doc: A field that has terms has norms.

  # ---- live_N.bin ----

  LiveDocs:
    doc: Which documents of a segment have not been deleted.
    params:
      documents: { type: uint, doc: The number of documents in the segment. }
    fields:
      - max_doc: { type: uvarint, doc: The number of documents in the segment. }
      - bits:
          doc: Bit `id % 8` of byte `id / 8` is set if the document is live. Bit 0 is the lowest.
          bytes: uvarint
    rules:
      live-docs-match-segment:
        computed: { max_doc: documents }
        doc: A live-docs file covers the documents of its own segment.
      live-docs-length:
        require: len(bits) == ceil_div(max_doc, 8)
        doc: There is a bit for each document, in as few bytes as hold them.
      live-docs-padding:
        require: bit_length(bits) <= max_doc
        doc: The bits after the last document are zero.

  # ---- segment.json ----

  FileRecord:
    doc: What a data file was when it was written.
    object:
      - length: { type: uint, doc: Its size in bytes. }
      - sha256: { type: string, doc: "Its SHA-256, in lower-case hex." }
    other-keys: ignored

  FileRecords:
    doc: A record of each data file.
    object:
      - terms.bin: FileRecord
      - postings.bin: FileRecord
      - stored.bin: FileRecord
      - norms.bin: FileRecord

  SegmentMeta:
    doc: All of `segment.json`.
    params:
      folder_generation: { type: uint?, doc: The number in the folder's name. }
      fields: { type: Fields?, doc: The schema's fields. }
    json: { escape: ascii }
    object:
      - magic: { type: string, doc: Marks the file as a segment's. }
      - format_version: { type: uint, doc: The version of the format. }
      - codec: { type: string, doc: Names the layout of the data files. }
      - generation: { type: uint, doc: The segment's number. }
      - schema_fingerprint: { type: string, doc: The schema that the segment was written under. }
      - max_doc: { type: uint, doc: "The number of documents, deleted ones included." }
      - files: { type: FileRecords, doc: The length and checksum of each data file. }
    other-keys: ignored
    rules:
      segment-json:
        json: well-formed
        doc: "`segment.json` is one JSON object with the keys and types of `SegmentMeta`."
      segment-magic:
        require: magic == "MINILUCENE_SEGMENT"
        doc: A segment's record says that it is one.
      format-version:
        require: format_version == 1
      segment-codec:
        require: codec == "educational-v1"
        level: unsupported
        doc: The data files have the layout described here. Nothing is known about any other.
      generation-positive:
        require: generation > 0
      generation-matches-folder:
        computed: { generation: folder_generation }
        doc: A segment lies in the folder that has its number.
      fingerprint-not-empty:
        require: len(schema_fingerprint) > 0
      schema-fingerprint:
        computed: { schema_fingerprint: sha256(ascii_json(fields)) }

  Segment:
    doc: A segment's folder. Only its live-docs files ever change.
    params:
      generation: { type: uint?, doc: The number in the folder's name. }
      live_docs_generation: { type: uint?, doc: "The live-docs file in force, if any." }
      fields: { type: Fields?, doc: The schema's fields. }
    files:
      - meta:
          doc: What the segment is, and the checksums of its data.
          file: segment.json
          type: SegmentMeta(generation, fields)
      - data: { type: SegmentData(fields), doc: The four data files. }
      - live_docs:
          doc: The documents that are left, if the manifest records a deletion.
          file: live_{live_docs_generation:6}.bin
          type: LiveDocs(len(data.stored))
    rules:
      file-length:
        doc: A data file has the length that was recorded for it.
        computed:
          meta.files["terms.bin"].length: len(file("terms.bin"))
          meta.files["postings.bin"].length: len(file("postings.bin"))
          meta.files["stored.bin"].length: len(file("stored.bin"))
          meta.files["norms.bin"].length: len(file("norms.bin"))
      file-checksum:
        computed:
          meta.files["terms.bin"].sha256: sha256(file("terms.bin"))
          meta.files["postings.bin"].sha256: sha256(file("postings.bin"))
          meta.files["stored.bin"].sha256: sha256(file("stored.bin"))
          meta.files["norms.bin"].sha256: sha256(file("norms.bin"))
      max-doc-matches-stored:
        computed: { meta.max_doc: len(data.stored) }
        doc: "`max_doc` is the number of documents in `stored.bin`."
      norms-match-frequencies:
        checked-by: code
        level: note
        doc: |
          A document's length in a field is the sum of its term frequencies there. Writers keep
          to this, but no reader depends on it.

  # ---- schema.json ----

  FieldOptions:
    doc: How one field is indexed and stored.
    object:
      - indexed: { type: bool, doc: Whether the field has terms and norms. }
      - tokenized: { type: bool, doc: "Recorded, and of no effect." }
      - stored: { type: bool, doc: Whether the field's values are kept in `stored.bin`. }
      - store_positions: { type: bool, doc: Whether the field's postings have positions. }
      - boost: { type: number, doc: The field's weight in ranking. }
      - analyzer_name:
          type: string?
          doc: What turns a value into terms. Indexing needs `standard` or `keyword`.
    rules:
      positions-need-indexed:
        require: indexed or not store_positions
        doc: Only an indexed field can keep positions.
      boost-positive:
        require: boost > 0
        doc: A boost is greater than zero.

  Fields:
    doc: The fields of an index, by name.
    map: FieldOptions
    rules:
      field-name-not-empty:
        each: len(key) > 0
        doc: A field has a name.
      schema-has-fields:
        require: len(value) > 0
        doc: A schema has at least one field.

  Schema:
    doc: All of `schema.json`.
    json: { escape: ascii }
    object:
      - format_version: { type: uint, doc: The version of the format. }
      - fields: { type: Fields, doc: The fields that documents may have. }
      - fingerprint: { type: string, doc: Identifies the schema in the other metadata files. }
    other-keys: ignored
    rules:
      schema-json:
        json: well-formed
        doc: "`schema.json` is one JSON object with the keys and types of `Schema`."
      format-version:
        require: format_version == 1
      schema-fingerprint:
        computed: { fingerprint: sha256(ascii_json(fields)) }

  # ---- manifest.json ----

  SegmentEntry:
    doc: One segment of a commit.
    object:
      - segment_generation: { type: uint, doc: The segment's number. }
      - live_docs_generation:
          doc: The live-docs file in force, or null if nothing is deleted.
          type: uint?
          may-be-omitted: true
      - live_docs_checksum:
          doc: That file's SHA-256, in lower-case hex.
          type: string?
          may-be-omitted: true
    rules:
      generation-positive:
        require: [segment_generation > 0, live_docs_generation > 0]
      live-docs-paired:
        require:
          - present(live_docs_generation) == present(live_docs_checksum)
          - len(live_docs_checksum) > 0
        doc: An entry names a live-docs file and its checksum, or neither.

  Manifest:
    doc: All of `manifest.json`. Only what it names is part of the index.
    params:
      fields: { type: Fields?, doc: The schema's fields. }
    json: { escape: ascii }
    object:
      - format_version: { type: uint, doc: The version of the format. }
      - schema_fingerprint: { type: string, doc: The schema that the commit was made under. }
      - commit_generation: { type: uint, doc: "The commit's number, 0 in a new index." }
      - next_commit_generation: { type: uint, doc: The number that the next commit takes. }
      - next_segment_generation: { type: uint, doc: The lowest number that a new segment may take. }
      - segments:
          doc: The segments. Global document ids count through them in this order.
          array: SegmentEntry
          rules:
            segments-unique:
              unique: segment_generation
              doc: A commit lists a segment once.
            segment-generation-reserved:
              each: segment_generation < next_segment_generation
              doc: A new segment never takes the number of a listed one.
    rules:
      manifest-json:
        json: well-formed
        doc: "`manifest.json` is one JSON object with exactly the keys and types of `Manifest`."
      format-version:
        require: format_version == 1
      fingerprint-not-empty:
        require: len(schema_fingerprint) > 0
      schema-fingerprint:
        computed: { schema_fingerprint: sha256(ascii_json(fields)) }
      commit-generation-advances:
        require: next_commit_generation > commit_generation
        doc: The next commit has a higher number than this one.
      generation-positive:
        require: next_segment_generation > 0

  # ---- The whole ----

  Index:
    doc: An index's folder.
    files:
      - schema: { file: schema.json, type: Schema, doc: The fields. }
      - manifest: { file: manifest.json, type: Manifest(schema.fields), doc: The current commit. }
      - segments:
          doc: The segments that the manifest names, in its order.
          for: manifest.segments
          folder: segments/seg_{segment_generation:6}
          type: Segment(segment_generation, live_docs_generation, schema.fields)
          rules:
            file-checksum:
              computed:
                live_docs_checksum: sha256(file("live_{live_docs_generation:6}.bin"))
    rules:
      unreferenced-file:
        checked-by: code
        level: note
        doc: |
          Merges and crashes leave segments, older live-docs files, temporary files and a lock
          behind. They are no part of the index and do it no harm.
