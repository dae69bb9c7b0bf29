//! The files of a postings format, and what one field has in them.

use segspec_runtime::Error;

use super::blocks;
use crate::input::Input;
use crate::raw::{FieldInfo, Generation, IndexOptions};
use crate::reader::{Reader, Stem};

/// Each generation, what its codecs start with, and its last version.
const GENERATIONS: [(Generation, &str, u32); 5] = [
    (Generation::Lucene99, "Lucene99PostingsWriter", 0),
    (Generation::Lucene912, "Lucene912PostingsWriter", 0),
    (Generation::Lucene101, "Lucene101PostingsWriter", 1),
    (Generation::Lucene103, "Lucene103PostingsWriter", 0),
    (Generation::Lucene104, "Lucene104PostingsWriter", 0),
];

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub generation: Generation,
    pub codec: &'static str,
    pub version: u32,
    /// The bodies of `.doc`, `.pos` and `.pay`. The first stands in for those that are not there.
    pub bodies: [Input<'a>; 3],
    /// How many of them are there.
    pub count: usize,
}

/// What the postings of a field hold.
#[derive(Clone, Copy)]
pub struct Features {
    pub has_frequencies: bool,
    pub has_positions: bool,
    pub has_offsets: bool,
    pub has_payloads: bool,
    /// Whether it has either of those two, and so a part in `.pay`.
    pub has_extras: bool,
}

impl Features {
    pub fn of(field: &FieldInfo) -> Self {
        let (options, has_payloads) = (field.index_options, field.flags.has_payloads);
        let has_offsets = options == IndexOptions::Offsets;
        Self {
            has_frequencies: !matches!(options, IndexOptions::None | IndexOptions::Docs),
            has_positions: has_offsets || options == IndexOptions::Positions,
            has_offsets,
            has_payloads,
            has_extras: has_offsets || has_payloads,
        }
    }

    /// How many of `.doc`, `.pos` and `.pay` it has a part in.
    pub fn files(self) -> usize {
        1 + usize::from(self.has_positions) + usize::from(self.has_positions && self.has_extras)
    }
}

impl<'a> Files<'a> {
    pub fn open(reader: &Reader<'a>, stem: &Stem) -> Result<Self, Error> {
        let (doc, (generation, codec, version)) =
            reader.identified(stem, "doc", |codec, version| {
                let known = GENERATIONS
                    .iter()
                    .find(|it| codec.strip_prefix(it.1) == Some("Doc") && version <= it.2);
                known.map(|it| (it.0, it.1, version))
            })?;
        // Lucene writes a file if any field of the segment needs it, whatever format that has.
        let count = reader.fields().map(|it| Features::of(it).files()).max().unwrap_or(1);
        let mut bodies = [doc; 3];
        for (index, extension, name) in [(1, "pos", "Pos"), (2, "pay", "Pay")] {
            if index < count {
                bodies[index] =
                    reader.data(stem, extension, (&format!("{codec}{name}"), version))?;
            }
        }
        Ok(Self { generation, codec, version, bodies, count })
    }

    pub fn has_trie(&self) -> bool {
        matches!(self.generation, Generation::Lucene103 | Generation::Lucene104)
    }
}

/// All that it takes to read the postings of one field.
#[derive(Clone, Copy)]
pub struct Format<'a> {
    pub files: Files<'a>,
    pub features: Features,
    pub generation: Generation,
    /// The numbers in a full block.
    pub block: usize,
    /// The documents of the segment.
    pub documents: u32,
}

impl<'a> Format<'a> {
    pub fn new(files: Files<'a>, field: &FieldInfo, documents: u32) -> Self {
        let (generation, features) = (files.generation, Features::of(field));
        Self { files, features, generation, block: blocks::size(generation), documents }
    }

    /// Whether skip entries follow the postings, and do not stand between the blocks.
    pub fn has_skip_lists(&self) -> bool {
        self.generation == Generation::Lucene99
    }
}
