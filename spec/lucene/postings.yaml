format: lucene-postings
imports: [common.yaml, blocks.yaml]

types:
  PostingsMeta:
    doc: |
      `.psm`, from Lucene912 on.

      In `.doc`, a term has a `GapBlock` for each full block of documents, with a `PatchedBlock` of
      frequencies if the field has those. The other gaps are `Grouped`. With frequencies, each is
      doubled, plus one for a frequency of 1, and the other frequencies follow as `Varints`. The
      first gap is from -1, or in Lucene99 from 0.

      In `.pos`, it has a `PatchedBlock` of gaps for each full block of positions. Gaps start anew in
      each document. The others are `Varints`, or with offsets or payloads a `TailPosition` each.

      For each full block, `.pay` has a `PatchedBlock` of payload sizes and a `Blob` of payloads, and
      then `PatchedBlock`s of gaps between start offsets and of lengths, as far as the field has those.
    fields:
      - header: Header
      - most_block_impacts: u32le
      - most_block_impact_bytes: u32le
      - most_group_impacts: u32le
      - most_group_impact_bytes: u32le
      - sizes: { list: u64le, until: end, doc: "Those of `.doc`, `.pos` and `.pay`, as far as the segment has them." }
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: >
          header.codec == "Lucene101PostingsWriterMeta" and header.version <= 1
          or header.version == 0 and (header.codec == "Lucene912PostingsWriterMeta"
          or header.codec == "Lucene103PostingsWriterMeta" or header.codec == "Lucene104PostingsWriterMeta")
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }
      documents-increase:
        checked-by: code
        doc: The documents of a term rise strictly, and lie in the segment.
      frequencies-match:
        checked-by: code
        doc: Each frequency is at least 1, and a term's add up to its tokens.
      positions-in-range:
        checked-by: code
        doc: A position is at most 2^31 - 129, and an offset at most 2^31 - 1. A block's payloads fill its bytes.

  Flagged:
    doc: A gap, and whether the size that goes with it differs from the one before.
    in: uvarint
    bits:
      - has_new_size: 0
      - gap: 1-31

  TailPosition:
    params:
      has_payloads: bool
      has_offsets: bool
      payload_size: { type: uint, doc: That of the position before. }
    fields:
      - gap: { if: not has_payloads, type: uvarint }
      - flagged: { if: has_payloads, type: Flagged }
      - payload: { if: has_payloads and flagged.has_new_size, bytes: uvarint }
      - same_size_payload: { if: has_payloads and not flagged.has_new_size, bytes: payload_size }
      - start: { if: has_offsets, type: Flagged }
      - length: { if: has_offsets and start.has_new_size, type: uvarint }

  ImpactToken:
    in: uvarint
    bits:
      - has_norm_gap: 0
      - frequency_gap: 1-31

  Impact:
    doc: >
      A frequency and a norm that no document of some blocks beats, with more of the first and less of
      the second. Each gap is less one, and from the impact before or from 0.
    fields:
      - token: ImpactToken
      - norm_gap: { if: token.has_norm_gap, type: svarint }
    rules:
      impacts-match:
        checked-by: code
        doc: The impacts are just the unbeaten pairs of their blocks, and `.psm` has their greatest number and size.

  ShortHead:
    in: u16le
    bits:
      - low: 0-14
      - has_high: 15

  ShortNumber:
    fields:
      - head: ShortHead
      - high: { if: head.has_high, type: uvarint }

  BlockSkip:
    doc: >
      From Lucene912 on, it stands before each full block. With frequencies, a `Count` and so many
      bytes of `Impact`s follow, and with positions a `PositionSkip`.
    fields:
      - skip_size: { type: uvarint, doc: The bytes from here to the `GapBlock`. }
      - gap: { type: ShortNumber, doc: From the last document of the block before to that of this one. }
      - size: { type: ShortNumber, doc: The bytes from here to the end of the block. }
    rules:
      skips-match:
        checked-by: code
        doc: A skip entry gives the state that a reader has after the blocks that it skips.

  GroupSkip:
    doc: Likewise before each full group of 32 blocks. With frequencies, `GroupSizes` follow.
    fields:
      - gap: uvarint
      - size: uvarint

  GroupSizes:
    doc: It stands before a group's `Impact`s and its `PositionSkip`.
    fields:
      - skip_size: { type: u16le, doc: The bytes from here to the first `BlockSkip`. }
      - impacts_size: u16le

  PositionSkip:
    doc: Where the positions go on after what is skipped. Gaps are from the entry before on its level.
    params: { has_extras: bool }
    fields:
      - positions_gap: uvarint
      - used_positions: { type: u8, doc: Those of the block there that belong to skipped documents. }
      - extras_gap: { if: has_extras, type: uvarint }
      - used_payload_bytes: { if: has_extras, type: uvarint }

  ListSkip:
    doc: |
      In Lucene99, skip entries follow the postings, in levels. The lowest has an entry for each
      block that has documents after it, and each other one for every eight of the level below. The
      highest is first, and all but the lowest have their size in front, as a `Count`.

      After an entry come a `Count` and so many bytes of `Impact`s. Above the lowest level, there
      is then a `Count` of the bytes in the level below up to the end of the same entry's impacts.
    params: { has_positions: bool, has_payloads: bool, has_extras: bool }
    fields:
      - gap: uvarint
      - documents_gap: { type: uvarint, doc: In `.doc`. }
      - positions_gap: { if: has_positions, type: uvarint }
      - used_positions: { if: has_positions, type: uvarint }
      - used_payload_bytes: { if: has_payloads, type: uvarint }
      - extras_gap: { if: has_extras, type: uvarint }
