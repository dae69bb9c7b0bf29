format: lucene-blocks
doc: The blocks that postings are made of, in each of their generations.

types:
  Generation:
    doc: What the codec of `.doc` starts with.
    enum: u8
    values: { lucene99: 0, lucene912: 1, lucene101: 2, lucene103: 3, lucene104: 4 }

  Gaps:
    doc: >
      The gaps between a block's documents. With a `width` of 0 they are all 1. From 128 on, it
      stands for 256 - `width` words, with a bit for each id after the block before.
    params: [count, word, narrow, medium]
    fields:
      - width: u8
      - gaps:
          if: width > 0 and width < 128
          packed: interleaved
          count: count
          width: width
          word: word
          narrow: narrow
          medium: medium
      - bit_set: { if: width >= 128, packed: low-first, count: 256 - width, width: 64 }

  GapBlock:
    params: { generation: Generation }
    switch: generation
    cases:
      - lucene99: { when: lucene99, type: "Gaps(128, 64, 8, 16)" }
      - lucene912: { when: lucene912, type: "Gaps(128, 64, 4, 11)" }
      - lucene101: { when: [lucene101, lucene103], type: "Gaps(128, 32, 3, 10)" }
      - lucene104: { when: lucene104, type: "Gaps(256, 32, 8, 16)" }

  PatchToken:
    in: u8
    bits:
      - width: 0-4
      - patches: 5-7

  Patch:
    fields:
      - place: u8
      - high: { type: u8, doc: The bits of the number there that lie above `width`. }

  Patched:
    doc: A block of numbers, of which up to seven are wider than the rest.
    params: [count, word]
    fields:
      - token: PatchToken
      - each: { if: token.width == 0, type: uvarint, doc: What they all are before patches. }
      - numbers: { if: token.width > 0, packed: interleaved, count: count, width: token.width, word: word }
      - patches:
          list: Patch
          count: token.patches
          rules:
            patch-in-block: { each: place < count, doc: A patch belongs to a number of its block. }
    rules:
      patched-in-range:
        require: [each <= 0x7fffffff, "max(patches.high) << token.width <= 0x7fffffff"]
        doc: Lucene keeps these in signed 32-bit integers.

  PatchedBlock:
    params: { generation: Generation }
    switch: generation
    cases:
      - lucene99: { when: [lucene99, lucene912], type: "Patched(128, 64)" }
      - lucene101: { when: [lucene101, lucene103], type: "Patched(128, 32)" }
      - lucene104: { when: lucene104, type: "Patched(256, 32)" }

  Grouped:
    doc: Group varints.
    params: [count]
    packed: group-varint
    count: count

  Varints:
    params: [count]
    packed: varint
    count: count
