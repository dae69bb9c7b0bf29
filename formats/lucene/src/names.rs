//! What the names of an index's files say.

/// The extensions of the files whose rules are checked.
const DECODED: &str = "si fnm cfe cfs liv fdm fdx fdt";

/// The others that Lucene itself gives, whose files all have a header.
const STOCK: &str = "tvm tvx tvd nvm nvd dvm dvd dvs dvp tmd tip tim psm doc pos pay kdm kdi kdd \
    vem vemf vec vex vemq veq vemb veb";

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

/// The name of a segment's file from a later generation.
pub fn of_generation(segment: &str, generation: u64, extension: &str) -> String {
    format!("{segment}_{}.{extension}", base_36(generation))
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

    pub fn is_decoded(&self) -> bool {
        DECODED.split(' ').any(|it| it == self.extension)
    }

    pub fn has_header(&self) -> bool {
        self.is_decoded() || STOCK.split(' ').any(|it| it == self.extension)
    }
}

/// What the header of the file at `path` must have as its suffix, if it must have a header.
pub fn header_suffix(path: &str) -> Option<&str> {
    let of_segment = || Name::at(path).filter(Name::has_header).map(|name| name.suffix);
    path.strip_prefix("segments_").or_else(of_segment)
}
