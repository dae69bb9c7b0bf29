//! What the names of an index's files say.

use std::ops::RangeInclusive;

use crate::reader::Stem;

/// The major and minor versions of Lucene whose layouts are known.
pub const RELEASES: RangeInclusive<(u32, u32)> = (9, 9)..=(10, 6);

/// The extensions that Lucene itself gives, whose files all have a header.
const STOCK: &str = "si fnm cfe cfs liv fdm fdx fdt tvm tvx tvd nvm nvd dvm dvd dvs dvp tmd tip tim \
    psm doc pos pay kdm kdi kdd vem vemf vec vex vemq veq vemb veb";

/// The per-field formats of Lucene 9.9 to 10.6.
const FORMATS: &str = "Lucene99 Lucene912 Lucene101 Lucene103 Lucene104 Lucene90 \
    Lucene99HnswVectorsFormat Lucene99HnswScalarQuantizedVectorsFormat \
    Lucene99ScalarQuantizedVectorsFormat Lucene102BinaryQuantizedVectorsFormat \
    Lucene102HnswBinaryQuantizedVectorsFormat Lucene104ScalarQuantizedVectorsFormat \
    Lucene104HnswBinaryQuantizedVectorsFormat";

pub fn is_stock_format(name: &str) -> bool {
    FORMATS.split(' ').any(|it| it == name)
}

/// The name of the default codec of a version of Lucene.
pub fn stock_codec(major: u32, minor: u32) -> &'static str {
    match (major, minor) {
        (..=9, ..=11) => "Lucene99",
        (..=9, _) => "Lucene912",
        (10, 0) => "Lucene100",
        (10, 1 | 2) => "Lucene101",
        (10, 3) => "Lucene103",
        _ => "Lucene104",
    }
}

fn from_base_36(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 36).ok().filter(|&number| base_36(number) == digits)
}

fn base_36(number: u64) -> String {
    let digit = char::from_digit((number % 36) as u32, 36).unwrap_or_default();
    if number < 36 { digit.into() } else { format!("{}{digit}", base_36(number / 36)) }
}

/// The generation of the commit in the file `name`.
pub fn commit_generation(name: &str) -> Option<u64> {
    from_base_36(name.strip_prefix("segments_")?)
}

/// The number in a segment's name.
pub fn segment_number(segment: &str) -> Option<u64> {
    from_base_36(segment.strip_prefix('_')?)
}

/// The name of a segment's file.
pub fn of_file(segment: &str, generation: Option<u64>, suffix: &str, extension: &str) -> String {
    let generation = generation.map(base_36).unwrap_or_default();
    let parts = [segment, &generation, suffix].into_iter().filter(|it| !it.is_empty());
    format!("{}.{extension}", parts.collect::<Vec<_>>().join("_"))
}

/// The path of the file `name` inside the compound file of `segment`.
pub fn in_compound(segment: &str, name: &str) -> String {
    format!("{segment}.cfs/{name}")
}

/// The name of a segment's file, taken apart.
pub struct Name<'n> {
    pub segment: &'n str,
    pub suffix: &'n str,
    pub extension: &'n str,
}

impl<'n> Name<'n> {
    /// Refuses any name that could lead out of a folder.
    pub fn parse(name: &'n str) -> Option<Self> {
        let (stem, extension) =
            name.rsplit_once('.').filter(|_| !name.contains(['/', '\\', ':', '\0']))?;
        let (segment, suffix) =
            stem.split_at(stem.get(1..)?.find(['_', '.']).map_or(stem.len(), |end| end + 1));
        segment_number(segment).map(|_| Self {
            segment,
            suffix: suffix.get(1..).unwrap_or(""),
            extension,
        })
    }

    /// The name at the end of `path`, which may lie in a compound file.
    pub fn at(path: &'n str) -> Option<Self> {
        Self::parse(path.rsplit('/').next()?)
    }

    pub fn generation(&self) -> Option<u64> {
        from_base_36(self.suffix)
    }

    /// A suffix of three parts starts with a generation.
    pub fn stem(&self) -> Stem {
        let (first, rest) = self.suffix.split_once('_').unwrap_or((self.suffix, ""));
        match from_base_36(first).filter(|_| rest.contains('_')) {
            Some(generation) => Stem { generation: Some(generation), suffix: rest.to_owned() },
            None => Stem { generation: None, suffix: self.suffix.to_owned() },
        }
    }

    /// Whether the file is one that a segment can be made out from.
    pub fn starts_a_segment(&self) -> bool {
        matches!(self.extension, "si" | "fnm" | "cfe" | "cfs" | "fdt")
    }

    pub fn has_header(&self) -> bool {
        STOCK.split(' ').any(|it| it == self.extension)
    }
}

/// What the header of the file at `path` must have as its suffix, if it must have a header.
pub fn header_suffix(path: &str) -> Option<&str> {
    let of_segment = || Name::at(path).filter(Name::has_header).map(|name| name.suffix);
    path.strip_prefix("segments_").or_else(of_segment)
}
