format: checksums
types:
  Sums:
    fields:
      - crc: u32be
      - data: { bytes: 9 }
      - castagnoli: u32be
      - adler: u32be
    rules:
      sums-match:
        computed:
          crc: crc32(data)
          castagnoli: crc32c(bytes(data))
          adler: adler32(bytes(data))
        doc: A checksum can come before what it covers.
  Sealed:
    fields:
      - total: u8
      - text_at: u8
      - text: { text: uvarint }
      - digest: { bytes: 20 }
    rules:
      digest-matches: { computed: { digest: "sha1(bytes(total, text))" }, doc: It covers the sizes. }
      sizes-match:
        computed: { total: "size(total, digest)", text_at: offset(text) }
        doc: They are worked out before the digest.
