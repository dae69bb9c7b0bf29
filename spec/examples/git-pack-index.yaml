format: git-pack-index
doc: >
  Version 2 of the `.idx` file beside a Git pack, in a repository that names objects by SHA-1. It
  maps each object's name to its place in the pack.

rules:
  version-2:
    level: unsupported
    doc: Later versions have other layouts.

types:
  PackIndex:
    doc: A whole file. The lists of names, checksums and offsets have the objects in one order.
    fields:
      - signature:
          magic: ff 74 4f 63
          doc: As the first count of version 1, which has no signature, this would be too high.
      - version: { magic: 00 00 00 02, otherwise: version-2 }
      - fanout:
          doc: For each byte, how many names start with that byte or a lower one.
          list: u32be
          count: 256
          rules:
            fanout-sorted: { non-decreasing: item, doc: Each count includes those before it. }
      - names:
          doc: The SHA-1 of each object.
          list: { bytes: 20 }
          count: fanout[255]
          rules:
            names-sorted: { non-decreasing: item, doc: "Readers search the names by halving." }
            names-match-fanout:
              each:
                - index < fanout[item[0]]
                - item[0] == 0 or index >= fanout[item[0] - 1]
              doc: A reader looks for a name only in the range that the fanout gives for its first byte.
      - crcs:
          doc: The CRC-32 of each object, as the pack stores it.
          list: u32be
          count: len(names)
      - offsets:
          doc: >
            Where each object starts in the pack. From 2^31 up, what is beyond that is a place in
            `large_offsets` instead.
          list: u32be
          count: len(names)
      - large_offsets:
          doc: The offsets that need more than 31 bits.
          list: u64be
          until: end
      - pack_checksum: { bytes: 20, doc: The SHA-1 that the pack ends in. }
      - checksum: { bytes: 20 }
    rules:
      large-offsets-exist:
        require: max(offsets) < 0x80000000 + len(large_offsets)
        doc: An offset with its top bit set names one of the large offsets.
      large-offsets-few:
        require: len(large_offsets) == 0 or len(large_offsets) < len(names)
        doc: The first object follows the pack's header, so its offset is never large.
      checksum-matches:
        computed: { checksum: "sha1(bytes(signature, pack_checksum))" }
        doc: The file ends in the SHA-1 of all before it.
