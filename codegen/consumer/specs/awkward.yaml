format: awkward
doc: |
  Every construct in an awkward place, under awkward names. */ "# <script> [link](x)

  ```rust
  compile_error!("doc text is not code");
  ```
types:
  Blob: { bytes: uvarint }
  Name:
    text: uvarint
    rules:
      name-short: { require: len(value) < 9, doc: "Ends a \"string\"\r and \u202e turns around." }
  Id: uvarint
  Ok: { type: Id, rules: { ok-even: { require: value % 2 == 0, doc: Even. } } }
  Some:
    fields: [{ none: uvarint }]
  Keywords:
    params: { match: string?, input: uint, unused: bool? }
    fields:
      - type: uvarint
      - self: { text: uvarint }
      - gen: Blob
      - on: Name
      - at: Ok
      - item: Some
      - read: uvarint
      - rules: { text: uvarint }
      - observer: uvarint
      - type_at: uvarint
    rules:
      keywords-agree:
        require:
          - self != match
          - not present(match) or type <= 5000000000
          - type + 1 > item.none / input
          - on != "" or gen == gen
        doc: Keywords work as names.
      digest-matches:
        computed: { rules: sha256(gen), read: at * 2 }
        doc: Two fields are derived.
      observer-small: { require: observer < 100, level: note, doc: Only a note. }
  Row:
    fields:
      - key: Name
      - index: Id
      - weight: uvarint
      - tags:
          list: Blob
          count: uvarint
          rules:
            tags-sorted: { non-decreasing: item, doc: In order. }
      - heap: { slice: heap.bin, offset: uvarint, length: uvarint, type: { text: uvarint } }
      - more: { slice: more.bin, offset: uvarint, length: uvarint, type: Names }
  Names:
    list: Name
    count: uvarint
    rules:
      names-unique: { unique: item, doc: Once each. }
  Table:
    fields:
      - names: Names
      - ids: { list: Id, count: uvarint, delta: item }
      - pairs:
          list: Some
          count: uvarint
          rules:
            pairs-known: { refers: none, to: ids, doc: A known id. }
      - chosen:
          list: { text: uvarint }
          count: uvarint
          rules:
            chosen-known: { refers: item, to: names, doc: A known name. }
            chosen-early: { increasing: item, level: note, doc: Only a note. }
      - total: uvarint
      - nested: { list: Names, count: uvarint }
      - words: { list: 'Keywords("x", total)', count: uvarint }
    rules:
      total-matches: { computed: { total: sum(pairs.none) }, doc: The sum. }
  Entry:
    object:
      - n: uint
      - size: uint?
      - "odd key!": { type: string?, may-be-omitted: true }
      - flags: { array: bool }
      - weights: { map: number? }
    rules:
      entry-flagged: { require: count(flags) <= n, doc: Few flags. }
  Catalog:
    json: { escape: minimal }
    object:
      - entries:
          array: Entry
          rules:
            entries-sorted: { increasing: n, doc: In order. }
      - labels:
          map: string
          rules:
            labels-known: { unique: [key, item], each: key != item, doc: Not itself. }
      - best: Entry?
      - ratio: number
    rules:
      catalog-canonical: { json: canonical, level: canonical, doc: One spelling. }
      best-positive: { require: "best.n > 0 and ratio >= best.n", doc: Positive. }
  Numbers:
    json: { length: uvarint, escape: ascii }
    array: uint
  Part:
    params: [n]
    files:
      - body: { file: "body-{n}.bin", type: Name }
      - numbers: { file: numbers.bin, list: Numbers, count: uvarint }
  Store:
    files:
      - catalog: { file: catalog.json, type: Catalog }
      - table: { file: table.bin, type: Table }
      - rows:
          file: rows.bin
          list: Row
          count: uvarint
          delta: index
          rules:
            rows-sorted: { increasing: [key, index], doc: In order. }
            heap-tiled: { tiles: heap, doc: No gaps. }
            more-tiled: { tiles: more, level: note, doc: Only a note. }
            rows-labelled: { each: 'catalog.labels[key] != heap', doc: Labelled. }
            rows-named: { refers: key, to: table.names, doc: Named. }
      - extra: { file: "extra/{catalog.best.n:3}.bin", bytes: uvarint }
      - parts:
          for: catalog.entries
          folder: part-{n}
          type: Part(n)
          rules:
            size-recorded: { computed: { size: 'len(file("body-{n}.bin"))' }, doc: Its size. }
    rules:
      parts-few: { require: len(parts) + sum(rows.weight) < 1000, doc: Not many. }
      table-small: { require: len(file("table.bin")) < 500, level: note, doc: Only a note. }
  Step:
    doc: It is written inside the loop of `Steps`, where its own list must still see its `size`.
    fields:
      - at: uvarint
      - size: u8
      - parts: { list: { bytes: size }, until: len(item) <= size }
  Steps: { list: Step, count: u8, delta: at }
