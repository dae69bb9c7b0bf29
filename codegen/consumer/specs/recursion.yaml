format: recursion
types:
  Tree:
    max-depth: 20
    fields:
      - label: u8
      - children:
          list: Tree
          count: u8
          rules:
            labels-sorted: { increasing: label, doc: Siblings are in order. }
  Expression:
    max-depth: 100
    switch: u8
    cases:
      - sum: { when: 1, type: Sum }
      - negation: { when: 2, type: Expression }
      - number: { when: 0, type: i8 }
  Sum:
    fields:
      - left: Expression
      - right: Expression
  Forest: { list: Tree, until: end }
