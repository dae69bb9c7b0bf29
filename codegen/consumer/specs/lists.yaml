format: lists
types:
  Entry:
    fields:
      - id: uvarint
      - name: { text: uvarint }
    rules:
      name-not-empty: { require: len(name) > 0, doc: An entry has a name. }
  Entries:
    params: [limit]
    list: Entry
    count: uvarint
    delta: id
    rules:
      ids-increase: { increasing: id, doc: Each id occurs once. }
      names-unique: { unique: name, doc: Each name occurs once. }
      id-below-limit: { each: id < limit, doc: Ids are bounded. }
