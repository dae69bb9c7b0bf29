//! Where the bits of each packed number lie.

/// A way to pack numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// One after another, filling each byte from its least significant bit.
    LowFirst,
    /// One after another, filling each little-endian word from its most significant bit.
    HighFirst,
    /// Dealt into the lanes of little-endian words, so that many can be unpacked at once.
    Interleaved,
    /// In fours, after a byte that gives their sizes.
    GroupVarint,
    /// Each as a varint.
    Varint,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 5] =
        [Self::LowFirst, Self::HighFirst, Self::Interleaved, Self::GroupVarint, Self::Varint];

    /// Its name in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::LowFirst => "low-first",
            Self::HighFirst => "high-first",
            Self::Interleaved => "interleaved",
            Self::GroupVarint => "group-varint",
            Self::Varint => "varint",
        }
    }

    /// The keys that it takes in a spec, each with its default if it has one.
    pub fn settings(self) -> &'static [(&'static str, Option<u64>)] {
        match self {
            Self::LowFirst => &[("width", None)],
            Self::HighFirst => &[("width", None), ("word", Some(8))],
            Self::Interleaved => {
                &[("width", None), ("word", Some(32)), ("narrow", Some(8)), ("medium", Some(16))]
            }
            Self::GroupVarint | Self::Varint => &[],
        }
    }

    /// If numbers vary in size, how many groups of four stand before the plain varints.
    #[inline(always)]
    pub(super) fn groups(self, count: usize) -> Option<usize> {
        match self {
            Self::GroupVarint => Some(count / 4),
            Self::Varint => Some(0),
            _ => None,
        }
    }
}

/// A method, with settings that can work. All sizes are in bits.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub(crate) method: Method,
    /// What a number takes, or with varints, the least that it does.
    pub(crate) width: u8,
    pub(crate) word: u8,
    pub(crate) lane: u8,
}

impl Layout {
    /// The layout of `count` numbers, if they can have it.
    #[inline(always)]
    pub fn new(method: Method, settings: &[Option<u64>], count: u64) -> Option<Self> {
        let setting = |index: usize| settings.get(index).copied().flatten();
        let (width, word, lane) = match method {
            Method::GroupVarint | Method::Varint => (8, 8, 64),
            Method::LowFirst => (setting(0)?, 8, 64),
            Method::HighFirst => (setting(0)?, setting(1)?, 64),
            Method::Interleaved => {
                let (width, narrow, medium) = (setting(0)?, setting(2)?, setting(3)?);
                let lane = [(narrow, 8), (medium, 16)].into_iter().find(|it| width <= it.0);
                (width, setting(1)?, lane.map_or(32, |it| it.1))
            }
        };
        let is_sound = (1..=lane).contains(&width)
            && match (method, word) {
                (Method::Interleaved, 32 | 64) => {
                    count.wrapping_mul(width) & (word - 1) == 0
                        && count.wrapping_mul(lane) & (word - 1) == 0
                }
                (Method::HighFirst, 16 | 32 | 64) => count.wrapping_mul(width) & (word - 1) == 0,
                _ => word == 8 && method != Method::Interleaved,
            };
        is_sound.then_some(Self { method, width: width as u8, word: word as u8, lane: lane as u8 })
    }

    /// The largest number that fits.
    #[inline(always)]
    pub fn largest(self) -> u64 {
        match self.method {
            Method::GroupVarint | Method::Varint => u32::MAX.into(),
            _ => u64::MAX >> (64 - self.width),
        }
    }

    /// The mask of what is left of the last byte, after so many `bits`.
    #[inline(always)]
    pub(super) fn spare_bits(self, bits: u64) -> u8 {
        if self.method == Method::LowFirst { 0xff << (bits % 8) } else { 0xff >> (bits % 8) }
    }

    /// The definition of the layout: where each bit of the number at `index` lies, from its most
    /// significant. Places count from the least significant bit of the first byte.
    pub(super) fn bits_of(self, index: usize, count: usize) -> impl Iterator<Item = usize> {
        let [width, word, lane] = [self.width, self.word, self.lane].map(usize::from);
        let from_top = move |at: usize| at ^ (word - 1);
        (0..width).map(move |bit| match self.method {
            Method::LowFirst | Method::GroupVarint | Method::Varint => {
                index * width + width - 1 - bit
            }
            Method::HighFirst => from_top(index * width + bit),
            Method::Interleaved => {
                let (words, per_lane) = (count * width / word, count * lane / word);
                let (lane_start, place) = (index / per_lane * lane, index % per_lane);
                let (rounds, spare) = (lane / width, lane % width);
                let (number, in_lane) = match place.checked_sub(rounds * words) {
                    None => (place % words, place / words * width + bit),
                    Some(late) => {
                        let at = late * width + bit;
                        (at / spare, rounds * width + at % spare)
                    }
                };
                from_top(number * word + lane_start + in_lane)
            }
        })
    }

    /// The number at `index` of a list that is packed low-first, and known to have it.
    #[inline(always)]
    pub(super) fn low_first(self, input: &[u8], index: usize) -> u64 {
        let at = index * usize::from(self.width);
        let (bytes, shift) = (&input[at / 8..], at % 8);
        let word = match bytes.first_chunk() {
            Some(word) if shift + usize::from(self.width) <= 64 => {
                u64::from_le_bytes(*word) >> shift
            }
            _ => {
                let bytes = bytes.iter().take(9);
                (bytes.rfold(0, |word: u128, &byte| word << 8 | u128::from(byte)) >> shift) as u64
            }
        };
        word & u64::MAX >> (64 - self.width)
    }

    /// Likewise for one that is packed high-first.
    #[inline]
    pub(super) fn high_first(self, input: &[u8], index: usize) -> u64 {
        let [width, word] = [self.width, self.word].map(usize::from);
        let (start, end) = (index * width, (index + 1) * width);
        let places = (start & !(word - 1)) / 8..end.next_multiple_of(word) / 8;
        let words =
            places.fold(0, |words: u128, at| words << 8 | u128::from(input[at ^ (word / 8 - 1)]));
        (words >> (end.wrapping_neg() & (word - 1))) as u64 & u64::MAX >> (64 - width)
    }
}
