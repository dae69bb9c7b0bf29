format: lucene-terms-index
doc: "`.tip` maps the prefix of each block of terms to its offset in `.tim`."
imports: [common.yaml]

types:
  FloorToken:
    in: uvarint
    bits:
      - has_terms: 0
      - distance: { bits: 1-63, doc: From the first block of the prefix. }

  Floor:
    doc: A further block of one prefix. They stand in order, after a `Count` of them.
    fields:
      - label: { type: u8, doc: The first byte of its first suffix. }
      - token: FloorToken
    rules:
      terms-indexed:
        checked-by: code
        doc: The index has each block of terms under its prefix, and nothing else.
      index-nodes:
        checked-by: code
        doc: The nodes of the index form a tree. Each lies after its children, whose labels rise.

  # ---- the transducer, whose bytes are all read backwards ----

  FstDigit:
    in: u8
    bits:
      - digit: 0-6
      - has_more: 7

  FstOutput:
    doc: >
      What the outputs on the way to a prefix spell together: a number with its most significant
      digit first. It is a `BlockPointer`.
    list: FstDigit
    until: not has_more

  BlockPointer:
    doc: Where the first block of a prefix lies. If it has more, `Floor`s follow.
    in: u64le
    bits:
      - has_floors: 0
      - has_terms: 1
      - offset: 2-63

  FstLayout:
    doc: A node that starts with none of these is a list of `FstArc`s with labels.
    enum: u8
    values:
      searched: { value: 32, doc: Its arcs have labels. }
      direct: { value: 64, doc: It has an arc for each bit of `presence`. }
      continuous: { value: 96, doc: It has an arc for each label of a range. }

  FstTable:
    doc: The start of a node whose arcs are `FstSlot`s.
    fields:
      - layout: FstLayout
      - labels: { type: uvarint, doc: "Its arcs, or if it is direct, the size of their range." }
      - stride: uvarint
      - presence: { if: layout == "direct", bytes: "ceil_div(labels, 8)" }
      - first_label: { if: layout != "searched", type: u8 }
    rules:
      fst-table-size:
        require: [labels > 0, labels <= 256, stride <= 0x10000]
        doc: A table has from 1 to 256 labels, and slots of at most 64 KiB.

  FstFlags:
    in: u8
    bits:
      - is_final: { bits: 0, doc: Whether the labels so far are a prefix of the index. }
      - is_last: 1
      - leads_to_next: { bits: 2, doc: Whether its target is the node that is read next after this one. }
      - leads_nowhere: 3
      - has_output: 4
      - has_final_output: 5

  FstArc:
    params: { has_label: bool }
    fields:
      - flags: FstFlags
      - label: { if: has_label, type: u8 }
      - output: { if: flags.has_output, bytes: uvarint }
      - final_output: { if: flags.has_final_output, bytes: uvarint, doc: Added only if the prefix ends here. }
      - target:
          if: not flags.leads_to_next and not flags.leads_nowhere
          type: uvarint
          doc: The address of the node's first byte to be read.

  FstSlot:
    doc: An arc that fills the stride of its table.
    params: { has_label: bool }
    fields:
      - arc: FstArc(has_label)
      - unused: { bytes: rest }

  # ---- the trie ----

  TrieKind:
    doc: The low two bits of a node's first byte.
    enum: u8
    values: { leaf: 0, link_with_block: 1, link: 2, branch: 3 }

  LeafHead:
    in: u8
    bits:
      - kind: { bits: 0-1, type: TrieKind }
      - last_byte: 2-4
      - has_terms: 5
      - has_floors: 6

  TrieLeaf:
    doc: A node with no children. If it has floors, they follow.
    fields:
      - head: LeafHead
      - offset: { packed: low-first, count: 1, width: 8 * head.last_byte + 8, doc: That of its first block. }

  LinkHead:
    in: u8
    bits:
      - kind: { bits: 0-1, type: TrieKind }
      - last_distance_byte: 2-4
      - last_block_byte: 5-7

  TrieLink:
    doc: A node with one child.
    fields:
      - head: LinkHead
      - label: u8
      - distance: { packed: low-first, count: 1, width: 8 * head.last_distance_byte + 8, doc: Back to the child. }
      - block:
          if: head.kind == "link_with_block"
          packed: low-first
          count: 1
          width: 8 * head.last_block_byte + 8
          doc: A `BlockPointer`.

  TrieStrategy:
    enum: u8
    values:
      absent: { value: 0, doc: "The greatest label, and then those below it that are not there." }
      present: { value: 1, doc: The labels after the first. }
      bits: { value: 2, doc: "A bit for each label, from the first." }

  BranchHead:
    in: u24le
    bits:
      - kind: { bits: 0-1, type: TrieKind }
      - last_distance_byte: 2-4
      - has_block: 5
      - last_block_byte: 6-8
      - strategy: { bits: 9-10, type: TrieStrategy }
      - last_label_byte: 11-15
      - first_label: 16-23

  TrieBranch:
    doc: A node with several children. `TrieDistances` follow, and then its floors if it has any.
    fields:
      - head: BranchHead
      - block:
          if: head.has_block
          packed: low-first
          count: 1
          width: 8 * head.last_block_byte + 8
          doc: A `BlockPointer`.
      - last_child: { if: "head.has_block and block[0] & 1 == 1", type: u8, doc: "Its children, less one." }
      - labels: { bytes: head.last_label_byte + 1 }

  TrieDistances:
    doc: How far before a branch each of its children starts.
    params: [count, size]
    packed: low-first
    count: count
    width: 8 * size
