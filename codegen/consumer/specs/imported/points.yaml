format: points
imports: [shapes.yaml]
types:
  Point:
    fields:
      - x: u8
      - y: u8
    rules:
      on-the-page: { require: x < 200, doc: Rules come with their types. }
