format: lucene-points
imports: [common.yaml]

types:
  # ---- .kdm ----

  PointsEntry:
    doc: A tree of points. Each dimension of a point is bytes that sort as its number does.
    fields:
      - field: u32le
      - magic: { magic: 3f d7 6c 17 03 42 4b 44, doc: 'That of a header, and "BKD".' }
      - version: u32be
      - dimensions: uvarint
      - indexed_dimensions: uvarint
      - leaf_size: { type: uvarint, doc: The points in each leaf but the last. }
      - size: { type: uvarint, doc: The bytes of a dimension. }
      - leaves: uvarint
      - least: { bytes: indexed_dimensions * size }
      - greatest: { bytes: indexed_dimensions * size }
      - points: uvarint
      - documents: uvarint
      - index_length: uvarint
      - data_offset: u64le
      - index_offset: u64le
    rules:
      known-format: { require: [version >= 9, version <= 10] }
      leaf-size-in-range:
        require: [leaf_size > 0, leaf_size <= 0x7fffffff]
        doc: It is a positive 32-bit integer. Lucene's leaves have 512 points.
      leaves-hold-points:
        require: [leaves > 0, leaves <= 0x7fffffff, "leaves == ceil_div(points, leaf_size)"]
        doc: All leaves but the last are full.
      point-totals-match:
        checked-by: code
        doc: The leaves lie end to end, and have so many points in so many documents of the segment.
      points-in-cell:
        checked-by: code
        doc: A point lies within the bounds of its field, of each node above it, and of its leaf.
      points-sorted:
        checked-by: code
        doc: Points of one dimension are in order of value, and then of document.

  PointsMeta:
    doc: "`.kdm`, which describes the trees in `.kdi` and their leaves in `.kdd`."
    fields:
      - header: Header
      - fields: { list: PointsEntry, terminator: ff ff ff ff }
      - index_size: u64le
      - data_size: u64le
      - footer: Footer
      - checksum: u64be
    rules:
      known-format:
        require: [header.codec == "Lucene90PointsFormatMeta", header.version <= 1]
      checksum-matches: { computed: { checksum: "crc32(bytes(header, footer))" } }

  # ---- .kdi ----

  TreeNode:
    doc: |
      A node, which its left and then its right subtree follow. The tree is complete, with its deepest
      leaves on the left.

      `split` is (step × (`size` + 1) + shared) × `indexed_dimensions` + dimension. The node's value
      shares so many bytes with the last one above it in that dimension, or with zeros. Its next
      byte is a step further, or a step back if that one has this node on its left.
    params:
      is_left: bool
      leaves: { type: uint, doc: Those that it has under it. }
      indexed_dimensions: uint
      size: uint
    fields:
      - gap: { if: not is_left, type: uvarint, doc: "In `.kdd`, from the first leaf of its parent, or from 0." }
      - split: { if: leaves > 1, type: uvarint }
      - suffix: { if: leaves > 1, bytes: "max(size - split / indexed_dimensions % (size + 1), 1) - 1" }
      - left_length: { if: leaves > 2, type: uvarint, doc: The bytes of its left subtree. }

  # ---- .kdd ----

  IdBits:
    fields:
      - first_word: uvarint
      - words: { packed: low-first, count: uvarint, width: 64 }

  Ids16:
    params: [count]
    fields:
      - least: uvarint
      - above: { packed: interleaved, count: count / 2 * 2, width: 16 }
      - last: { if: count % 2 == 1, type: u16le }

  Word21:
    in: u32le
    bits:
      - part: 0-10
      - id: 11-31

  Triple21:
    in: u64le
    bits:
      - first: 0-20
      - second: 21-41
      - third: 42-62

  Ids21:
    doc: After the ids of `words` come those whose low parts are in its first half, and high parts in its second.
    params: [count]
    fields:
      - words: { list: Word21, count: count / 48 * 32 }
      - triples: { list: Triple21, count: count % 48 / 3 }
      - last: { list: u24le, count: count % 3 }

  Word24:
    in: u32le
    bits:
      - part: 0-7
      - id: 8-31

  OldId24:
    in: u24le
    bits:
      - high: 0-15
      - low: 16-23

  Ids24:
    doc: Likewise with three parts, from version 10 on.
    params: [count, format]
    fields:
      - words: { if: format >= 10, list: Word24, count: count / 4 * 3 }
      - last: { if: format >= 10, list: u24le, count: count % 4 }
      - old: { if: format < 10, packed: high-first, count: count / 8 * 8, width: 24, word: 64 }
      - old_last: { if: format < 10, list: OldId24, count: count % 8 }

  LeafIds:
    params: [count, format]
    switch: u8
    cases:
      - consecutive: { when: 254, type: uvarint, doc: The first of them. }
      - bit_set: { when: 255, type: IdBits }
      - width_16: { when: 16, type: Ids16(count) }
      - width_21: { when: 21, type: Ids21(count) }
      - width_24: { when: 24, type: "Ids24(count, format)" }
      - width_32: { when: 32, list: u32le, count: count }

  Leaf:
    doc: >
      The start of a leaf. With an `order` of 255, the prefixes are the whole of every point.
      Otherwise, if several dimensions are indexed, each of those has its least and then its greatest
      suffix as a `Run`. Then come `EqualPoints` with 254, and else `SortedPoints` by that dimension.
    params: [dimensions, format]
    fields:
      - count: uvarint
      - ids: LeafIds(count, format)
      - prefixes: { list: Blob, count: dimensions, doc: What all points start with in each dimension. }
      - order: u8
    rules:
      leaf-order:
        require: order >= 254 or order < dimensions
        doc: A leaf is sorted by one of its dimensions.

  EqualPoints:
    params:
      length: { type: uint, doc: The bytes of a point that the prefixes leave. }
    fields:
      - count: uvarint
      - suffixes: { bytes: length }

  SortedPoints:
    doc: Points that have the same next byte in the dimension that the leaf is sorted by.
    params:
      length: { type: uint, doc: The bytes of a point that the prefixes and that byte leave. }
    fields:
      - byte: u8
      - count: u8
      - suffixes: { bytes: count * length }
