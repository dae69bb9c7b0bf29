format: lucene-commit
imports: [common.yaml]

types:
  Release:
    doc: A version of Lucene.
    fields:
      - major: uvarint
      - minor: uvarint
      - bugfix: uvarint
    rules:
      release-in-range: { require: "max(major, max(minor, bugfix)) <= 255" }

  UpdateFiles:
    doc: The files that hold the updated doc values of one field.
    fields:
      - field: { type: u32be, doc: The field's number. }
      - files: Texts

  Overlay:
    doc: The generations that together give the doc values of one field.
    fields:
      - field: { type: u32be, doc: The field's number. }
      - base: i64be
      - deltas: { list: i64be, count: u32be }

  CommittedSegment:
    doc: A segment, with what has happened to it since it was written. A generation of -1 means none.
    params:
      format: { type: uint, doc: The version in the commit's header. }
    fields:
      - name: { type: Text, doc: What the names of its files start with. }
      - id: { bytes: 16 }
      - codec: Text
      - deletions_generation: { type: i64be, doc: That of the `.liv` file. }
      - deleted: u32be
      - field_infos_generation: { type: i64be, doc: That of the `.fnm` file which replaces the first. }
      - doc_values_generation: i64be
      - soft_deleted: u32be
      - has_state_id: u8
      - state_id: { if: has_state_id == 1, bytes: 16, doc: It changes with each deletion and update. }
      - field_infos_files: Texts
      - doc_values_files: { list: UpdateFiles, count: u32be }
      - overlays: { if: format >= 11, list: Overlay, count: u32be }
    rules:
      state-id-marker:
        require: has_state_id <= 1
        doc: The id is there or it is not.
      deletions-have-file:
        require: deleted == 0 or deletions_generation > 0
        doc: Only a `.liv` file can say which documents are deleted.
      generations-in-range:
        require:
          - deletions_generation == -1 or deletions_generation > 0
          - field_infos_generation == -1 or field_infos_generation > 0
        doc: Generations count from 1.
      segment-agrees:
        checked-by: code
        doc: >
          A segment has a number below `next_segment`, is no older than the commit says its segments
          are, and has the files that its `.si` calls for.
      soft-deletes-match:
        checked-by: code
        doc: So many documents have a value in the field that marks soft deletes, and are not deleted.
      deletions-in-segment:
        checked-by: code
        doc: No more documents are deleted, softly or not, than the segment has.
      file-name:
        checked-by: code
        doc: A segment is named `_` and a number in base 36. Its files start with that, and lie beside the commit.

  Commit:
    doc: "`segments_N`, where N is the generation in base 36. The highest is the current one."
    fields:
      - header: Header
      - written_by: Release
      - created_by: { type: uvarint, doc: The major version that made the index. }
      - changes: { type: u64be, doc: It rises with each change to the index. }
      - next_segment: { type: uvarint, doc: The number for the next segment's name. }
      - segment_count: u32be
      - oldest_segment: { if: segment_count > 0, type: Release }
      - segments:
          list: CommittedSegment(header.version)
          count: segment_count
          rules:
            segments-unique: { unique: name, doc: A commit lists a segment once. }
      - user_data: Attributes
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "segments", header.version >= 10, header.version <= 11]
      created-before-written:
        require: created_by <= written_by.major
        doc: No version of Lucene writes to an index that a later one made.
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
