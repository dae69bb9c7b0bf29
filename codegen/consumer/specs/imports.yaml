format: imports
imports: [imported/shapes.yaml]
types:
  Drawing: { list: Line, count: u8 }
