//! What a walk has read, and where: for `explain`, `dump` and `stats`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use segspec_runtime::serde::Serialize;

use crate::raw;

/// What a type of the spec is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(crate = "segspec_runtime::serde", untagged)]
pub enum Argument {
    /// A `uint`.
    Number(u64),
    /// A `bool`.
    Flag(bool),
    /// The name of an enum's value.
    Name(&'static str),
}

impl From<u64> for Argument {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Argument {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<raw::Generation> for Argument {
    fn from(generation: raw::Generation) -> Self {
        Self::Name(generation.name())
    }
}

/// How the bytes of a place are read.
#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// As they lie.
    Plain,
    /// From the last to the first.
    Reversed,
    /// They are these, at this offset of what was decompressed or put together. The place's
    /// range is empty, and lies where their source starts.
    Derived(usize, Vec<u8>),
}

/// Whose bytes they are.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The field, unless several share them.
    pub field: Option<Arc<str>>,
    /// The term, if they are just its own.
    pub term: Option<Arc<[u8]>>,
}

/// Bytes that hold one value of a type of the spec.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file's path in the index.
    pub file: Arc<str>,
    /// Where they lie in it.
    pub range: Range<usize>,
    /// How they are read.
    pub spelling: Spelling,
    /// The type.
    pub type_name: &'static str,
    /// A value for each of its parameters.
    pub arguments: Vec<Argument>,
    /// Whose they are.
    pub subject: Subject,
}

impl Place {
    /// The `places` of one `file` in order, each once. Those that are `Unclaimed` fill what lies
    /// between them in `window`.
    pub fn in_order(mut places: Vec<Self>, file: &str, window: Range<usize>) -> Vec<Self> {
        let key = |place: &Self| match place.spelling {
            Spelling::Derived(offset, _) => (place.range.start, Some(offset)),
            _ => (place.range.start, None),
        };
        places.retain(|it| key(it).1.is_some() || !it.range.is_empty());
        places.sort_by_key(key);
        places.dedup_by_key(|it| key(it));
        let unclaimed = |range: Range<usize>| {
            (!range.is_empty()).then(|| Self {
                file: file.into(),
                range,
                spelling: Spelling::Plain,
                type_name: "Unclaimed",
                arguments: Vec::new(),
                subject: Subject::default(),
            })
        };
        let (mut ordered, mut reached) = (Vec::with_capacity(places.len()), window.start);
        for place in places {
            ordered.extend(unclaimed(reached..place.range.start));
            reached = reached.max(place.range.end);
            ordered.push(place);
        }
        ordered.extend(unclaimed(reached..window.end));
        ordered
    }

    /// What its type reads, given the contents of its `file`.
    pub fn bytes<'b>(&'b self, file: &'b [u8]) -> Cow<'b, [u8]> {
        let stored = file.get(self.range.clone()).unwrap_or_default();
        match &self.spelling {
            Spelling::Plain => stored.into(),
            Spelling::Reversed => stored.iter().rev().copied().collect(),
            Spelling::Derived(_, bytes) => bytes.into(),
        }
    }
}

/// Gives a range of the file with some path.
type Window = dyn Fn(&str) -> Range<usize> + Send + Sync;

/// What a survey keeps.
#[derive(Default)]
pub struct Wanted {
    /// Whether it adds up the sizes of all places.
    pub sizes: bool,
    /// The window of each file. It keeps the places that touch that.
    pub places: Option<Box<Window>>,
}

impl Wanted {
    /// The places that touch the `window` of their file.
    pub fn places(window: impl Fn(&str) -> Range<usize> + Send + Sync + 'static) -> Self {
        Self { sizes: false, places: Some(Box::new(window)) }
    }
}

/// What a field has in one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share {
    /// The file's path in the index.
    pub file: Arc<str>,
    /// The field, unless several share the bytes.
    pub field: Option<Arc<str>>,
    /// The type of the spec that the bytes are values of.
    pub type_name: &'static str,
}

/// All that a survey has found.
#[derive(Debug, Default)]
pub struct Survey {
    /// The places that were wanted.
    pub places: Vec<Place>,
    /// The bytes of each share.
    pub sizes: BTreeMap<Share, u64>,
    /// For each field, the encodings that Lucene chose.
    pub encodings: BTreeMap<Arc<str>, BTreeSet<String>>,
}

#[derive(Default)]
struct Notes {
    survey: Survey,
    subject: Subject,
    /// For each file, a bit for each offset where a place starts. Walks read some twice.
    starts: HashMap<Arc<str>, Vec<u64>>,
}

/// The offsets of one file whose places are kept, and `all` that are looked at.
pub struct Interest {
    window: Range<usize>,
    all: Range<usize>,
}

/// Takes down a survey. The walk must be on one thread, so that each place has its subject.
pub struct Recorder {
    wanted: Wanted,
    only_in: Option<String>,
    notes: Mutex<Notes>,
}

impl Recorder {
    pub fn new(wanted: Wanted, only_in: Option<String>) -> Self {
        Self { wanted, only_in, notes: Mutex::default() }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is to be taken down of the file at `path`, if anything is.
    pub fn interest(&self, path: &str) -> Option<Interest> {
        let window = self.wanted.places.as_ref().map_or(0..0, |window| window(path));
        let all = if self.wanted.sizes { 0..usize::MAX } else { window.clone() };
        let is_meant = !all.is_empty() && self.only_in.as_ref().is_none_or(|it| it == path);
        is_meant.then_some(Interest { window, all })
    }

    pub fn record(
        &self,
        (file, Interest { window, all }): (&Arc<str>, &Interest),
        type_name: &'static str,
        range: Range<usize>,
        place: impl FnOnce(Subject) -> Place,
    ) {
        let touches = |window: &Range<usize>| range.start < window.end && range.end >= window.start;
        if !touches(all) {
            return;
        }
        let Notes { survey, subject, starts } = &mut *self.notes();
        if let Some(start) = range.start.checked_sub(all.start).filter(|_| !range.is_empty()) {
            let starts = starts.entry(file.clone()).or_default();
            starts.resize(starts.len().max(start / 64 + 1), 0);
            if starts[start / 64] >> (start % 64) & 1 == 1 {
                return;
            }
            starts[start / 64] |= 1 << (start % 64);
        }
        if touches(window) {
            survey.places.push(place(subject.clone()));
        }
        if self.wanted.sizes && !range.is_empty() {
            let share = Share { file: file.clone(), field: subject.field.clone(), type_name };
            *survey.sizes.entry(share).or_default() += range.len() as u64;
        }
    }

    pub fn turn_to_field(&self, field: Option<&str>) {
        self.notes().subject = Subject { field: field.map(Arc::from), term: None };
    }

    pub fn turn_to_term(&self, term: Option<&[u8]>) {
        self.notes().subject.term = term.map(Arc::from);
    }

    pub fn note_encoding(&self, encoding: String) {
        let Notes { survey, subject, .. } = &mut *self.notes();
        if let Some(field) = &subject.field {
            survey.encodings.entry(field.clone()).or_default().insert(encoding);
        }
    }

    /// What has been found since this was last called.
    pub fn take(&self) -> Survey {
        std::mem::take(&mut *self.notes()).survey
    }
}

impl Survey {
    /// The places of each file.
    pub fn take_by_file(&mut self) -> BTreeMap<Arc<str>, Vec<Place>> {
        let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.places.drain(..).for_each(|it| files.entry(it.file.clone()).or_default().push(it));
        files
    }
}

impl Share {
    /// What the bytes are a part of, in words.
    pub fn structure(&self) -> &'static str {
        match (self.file.rsplit('.').next().unwrap_or_default(), self.type_name) {
            (_, "Header" | "Seal") => "metadata",
            ("doc", "GapBlock" | "Grouped") => "postings",
            ("doc", "PatchedBlock" | "Varints") => "frequencies",
            ("doc", _) => "skip data",
            ("pos", _) => "positions",
            ("pay", _) => "offsets and payloads",
            ("tim", _) => "terms",
            ("tip", _) => "terms index",
            ("fdt" | "fdx", _) => "stored fields",
            ("tvd" | "tvx", _) => "term vectors",
            ("nvd", _) => "norms",
            ("dvd" | "dvs" | "dvp", _) => "doc values",
            ("kdd" | "kdi", _) => "points",
            ("vec", _) => "vectors",
            ("veq" | "veb", _) => "quantized vectors",
            ("vex", _) => "vector graph",
            ("liv", _) => "deletions",
            _ => "metadata",
        }
    }
}
