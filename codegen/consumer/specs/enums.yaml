format: enums
rules:
  known-sign: { doc: There are three signs. }
types:
  Colour:
    enum: u16le
    values:
      red: 1
      green: { value: 0x200, doc: The second. }
      blue: 7
  Sign: { enum: i8, values: { minus: -1, none: 0, plus: 1 }, otherwise: known-sign }
  Palette:
    list: Colour
    count: u8
    rules:
      colours-unique: { unique: item, doc: A colour occurs once. }
      no-blue: { each: item != "blue", doc: An enum is compared with its names. }
