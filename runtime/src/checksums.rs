//! The checksums of the expression language.

use sha2::Digest;

/// The CRC-32 of zlib, PNG and Lucene.
pub fn crc32(bytes: &[u8]) -> u32 {
    crc32fast::hash(bytes)
}

/// The CRC-32 with Castagnoli's polynomial.
pub fn crc32c(bytes: &[u8]) -> u32 {
    crc32c::crc32c(bytes)
}

/// The Adler-32 of zlib.
pub fn adler32(bytes: &[u8]) -> u32 {
    adler2::adler32_slice(bytes)
}

/// The 20 bytes of SHA-1.
pub fn sha1(bytes: &[u8]) -> Vec<u8> {
    sha1::Sha1::digest(bytes).to_vec()
}

/// The 32 bytes of SHA-256.
pub fn sha256(bytes: &[u8]) -> Vec<u8> {
    sha2::Sha256::digest(bytes).to_vec()
}

/// The check values that catalogues of CRCs give, and the first example of FIPS 180.
#[test]
fn each_gives_its_published_value() {
    let sums = [crc32, crc32c, adler32].map(|sum| sum(b"123456789"));
    assert_eq!(sums, [0xcbf4_3926, 0xe306_9283, 0x091e_01de]);
    assert_eq!(hex::encode(sha1(b"abc")), "a9993e364706816aba3e25717850c26c9cd0d89d");
    assert!(hex::encode(sha256(b"abc")).starts_with("ba7816bf8f01cfea414140de5dae2223"));
}
