format: shapes
imports: [points.yaml]
types:
  Line:
    fields:
      - from: Point
      - to: Point
