//! Damage to integers, text and whole regions.

use segspec_language::interpret::Role;
use segspec_language::model::Int;
use segspec_runtime::compression::Method;
use segspec_runtime::rule::{
    COMPRESSION, INFLATE_LIMIT, TRAILING_BYTES, TRUNCATED, UTF8, VARINT_MINIMAL, VARINT_OVERFLOW,
};

use super::Intent::{Breaks, Destroys};
use super::{Change, Intent, replacing};

/// The longest region that is cut at every byte.
const CUT_EVERYWHERE: usize = 10;

/// A change that stores another number in the same coding.
pub fn renumber<'r>(
    int: Int,
    way: &str,
    comment: &str,
    intent: Intent<'r>,
    change: impl Fn(u64) -> Option<u64> + 'static,
) -> Change<'r> {
    Change::new(way, comment, intent, move |bytes| {
        int.encode(change(int.decode(bytes)? as u64)?.into())
    })
}

/// A varint that goes on with zero bits, to `length` bytes of which the last is `last`.
fn padded(varint: &[u8], length: usize, last: u8) -> Option<Vec<u8>> {
    let mut bytes: Vec<u8> = varint.iter().map(|byte| byte | 0x80).collect();
    (bytes.len() < length).then(|| {
        bytes.resize(length - 1, 0x80);
        bytes.push(last);
        bytes
    })
}

pub fn integer(int: Int, role: Role) -> Vec<Change<'static>> {
    let mut changes = match int {
        Int::Fixed(..) => Vec::new(),
        Int::Sleb128 => vec![
            Change::new("padded", "has a needless last byte", Breaks(&VARINT_MINIMAL), |it| {
                let sign = if it.last()? & 0x40 == 0 { 0 } else { 0x7f };
                padded(it, it.len() + 1, sign)
            }),
            Change::new(
                "bit-63",
                "is positive with bit 63 set",
                Destroys(&VARINT_OVERFLOW),
                |it| padded(it, 10, 1),
            ),
        ],
        Int::Uvarint | Int::Svarint => vec![
            Change::new("padded", "has a needless zero byte", Breaks(&VARINT_MINIMAL), |it| {
                padded(it, it.len() + 1, 0)
            }),
            Change::new("padded-to-ten", "is padded to ten bytes", Breaks(&VARINT_MINIMAL), |it| {
                padded(it, 10, 0)
            })
            .once(),
            Change::new(
                "bit-64",
                "has bit 64 set, which a 64-bit shift drops",
                Destroys(&VARINT_OVERFLOW),
                |it| padded(it, 10, 2),
            ),
            Change::new("bit-69", "has 0x40 as its tenth byte", Destroys(&VARINT_OVERFLOW), |it| {
                padded(it, 10, 0x40)
            })
            .once(),
            Change::new("eleven-bytes", "has eleven bytes", Destroys(&VARINT_OVERFLOW), |it| {
                padded(it, 11, 1)
            })
            .once(),
            Change::new(
                "unfinished",
                "announces a byte that is not there",
                Destroys(&TRUNCATED),
                |it| Some(it.iter().map(|byte| byte | 0x80).collect()),
            )
            .once(),
        ],
    };
    if (int, role) == (Int::Uvarint, Role::Value) {
        changes.push(Change::new(
            "bits-63-and-64",
            "has 3 as its tenth byte",
            Destroys(&VARINT_OVERFLOW),
            |it| padded(it, 10, 3),
        ));
    }
    if matches!(role, Role::Count | Role::Length) {
        changes.extend([
            renumber(int, "one-too-many", "is one too high", Destroys(&TRUNCATED), |it| {
                it.checked_add(1)
            }),
            renumber(int, "one-too-few", "is one too low", Breaks(&TRAILING_BYTES), |it| {
                it.checked_sub(1)
            }),
            renumber(
                int,
                "2-to-the-32-too-many",
                "is right only in its low 32 bits",
                Destroys(&TRUNCATED),
                |it| it.checked_add(1 << 32),
            ),
            renumber(int, "largest", "is as high as it can be", Destroys(&TRUNCATED), move |_| {
                Some(int.width().largest() as u64)
            })
            .once(),
        ]);
    }
    changes
}

/// Bytes that are no UTF-8, each in the place of what a lossy decoder makes of them.
pub fn text() -> Vec<Change<'static>> {
    let cases: [(&str, &[u8], &str); 7] = [
        ("invalid-byte", b"\xff", "has a byte that UTF-8 never uses"),
        ("surrogate", b"\xed\xa0\x80", "has an encoded surrogate"),
        (
            "surrogate-pair",
            b"\xed\xa0\xbd\xed\xb8\x80",
            "has a pair of encoded surrogates, as in CESU-8",
        ),
        ("overlong", b"\xc0\x80", "has the overlong NUL of Java's modified UTF-8"),
        ("overlong-three-bytes", b"\xe0\x80\xaf", "has a slash in three bytes"),
        ("beyond-unicode", b"\xf4\x90\x80\x80", "has U+110000"),
        ("cut-character", b"\xe2\x82", "ends inside a character"),
    ];
    let changes = cases.into_iter().enumerate().map(|(index, (way, bytes, comment))| {
        let lossy = String::from_utf8_lossy(bytes);
        let change =
            Change::new(way, comment, Breaks(&UTF8), replacing(&*lossy, bytes)).needing(&lossy);
        if index < 2 { change } else { change.once() }
    });
    changes.collect()
}

/// Cuts and additions, for a region of `length` bytes that a value must fill.
pub fn region(length: usize) -> Vec<Change<'static>> {
    let kept =
        (0..length).filter(|&kept| length <= CUT_EVERYWHERE || kept == 0 || kept == length - 1);
    let cuts = kept.map(|kept| {
        let comment = format!("is cut to {kept} of its {length} bytes");
        Change::new(&format!("cut-to-{kept}"), &comment, Destroys(&TRUNCATED), move |it| {
            Some(it.get(..kept)?.to_vec())
        })
    });
    let extra = appending("extra-byte", "has a zero byte after the value", Breaks(&TRAILING_BYTES));
    [extra].into_iter().chain(cuts).collect()
}

/// A change that puts a zero byte after some bytes.
pub fn appending<'r>(way: &str, comment: &str, intent: Intent<'r>) -> Change<'r> {
    Change::new(way, comment, intent, |it| Some([it, &[0]].concat()))
}

/// A change that keeps only the first `kept` bytes.
pub fn keeping<'r>(
    intent: Intent<'r>,
    kept: impl Fn(usize) -> Option<usize> + 'static,
) -> Change<'r> {
    Change::new("", "", intent, move |it| Some(it.get(..kept(it.len())?)?.to_vec()))
}

/// A change that stores `number` in the place of the bits of `mask`.
pub fn storing<'r>(
    int: Int,
    (number, mask): (i128, i128),
    way: &str,
    comment: &str,
    intent: Intent<'r>,
) -> Change<'r> {
    Change::new(way, comment, intent, move |bytes| int.encode(int.decode(bytes)? & !mask | number))
}

/// Changes to the first and the last of some bytes, which keep their number.
pub fn flips(intent: Intent<'_>) -> Vec<Change<'_>> {
    let flip = |bytes: &[u8], at: usize, mask: u8| {
        let mut bytes = bytes.to_vec();
        *bytes.get_mut(at)? ^= mask;
        Some(bytes)
    };
    vec![
        Change::new("first-byte", "has another first byte", intent, move |it| flip(it, 0, 0x86)),
        Change::new("last-byte", "has another last byte", intent, move |it| {
            flip(it, it.len().checked_sub(1)?, 0x80)
        }),
    ]
}

pub fn left_out(way: &str, comment: &str) -> Change<'static> {
    Change::new(way, comment, Destroys(&TRUNCATED), |_| Some(Vec::new()))
}

pub fn stream(method: Method) -> Vec<Change<'static>> {
    let stored =
        Change::new("stored", "is not compressed within its stream", Intent::Harmless, move |it| {
            let mut stream = Vec::new();
            method.deflate(&mut stream, &method.inflate(it, u32::MAX.into()).ok()?.1, 0);
            Some(stream)
        });
    let cut = Change::new(
        "stream-cut",
        "lacks the last byte of its stream",
        Destroys(&TRUNCATED),
        |it| Some(it.split_last()?.1.to_vec()),
    );
    [stored, cut].into_iter().chain(flips(Destroys(&COMPRESSION))).collect()
}

/// A change that makes the contents of a stream a byte longer than its `limit`, if that is small.
pub fn beyond(limit: u64) -> Change<'static> {
    Change::new(
        "beyond-limit",
        "is a byte longer than its limit",
        Destroys(&INFLATE_LIMIT),
        move |_| (limit <= 1 << 20).then(|| vec![0; limit as usize + 1]),
    )
}

/// A byte more and a byte less, for bytes that a value must fill.
pub fn ends() -> Vec<Change<'static>> {
    vec![
        appending(
            "extra-byte",
            "has a zero byte after it, within its bounds",
            Breaks(&TRAILING_BYTES),
        ),
        Change::new("last-byte-cut", "lacks its last byte", Destroys(&TRUNCATED), |it| {
            Some(it.split_last()?.1.to_vec())
        }),
    ]
}
