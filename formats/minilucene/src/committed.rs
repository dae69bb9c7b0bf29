//! A segment's value, with the one thing that its files need from the manifest.

use std::fmt;

use segspec_runtime::wire::{As, Int};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess};
use serde::{Deserialize, Serialize};

use crate::raw;

/// A segment, and the number of its live-docs file. In JSON that is one more key of the segment.
#[derive(Debug, Serialize)]
pub struct Committed<S> {
    /// Absent if nothing is deleted, or if no manifest names the segment.
    #[serde(skip_serializing_if = "Option::is_none", with = "As::<Option<Int>>")]
    pub live_docs_generation: Option<u64>,
    /// The segment.
    #[serde(flatten)]
    pub segment: S,
}

// A derived `flatten` would buffer the whole segment, and lose the paths of errors.
impl<'de> Deserialize<'de> for Committed<raw::Segment> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Splitter)
    }
}

struct Splitter;

impl<'de> de::Visitor<'de> for Splitter {
    type Value = Committed<raw::Segment>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a segment")
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        let mut rest = OtherKeys { entries, generation: None };
        let segment = raw::Segment::deserialize(MapAccessDeserializer::new(&mut rest))?;
        Ok(Committed { live_docs_generation: rest.generation, segment })
    }
}

/// Keeps the generation, and passes on all other entries.
struct OtherKeys<A> {
    entries: A,
    generation: Option<u64>,
}

#[derive(Deserialize)]
struct Generation(#[serde(with = "As::<Option<Int>>")] Option<u64>);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OtherKeys<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.entries.next_key::<String>()? {
            if key != "live_docs_generation" {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.generation = self.entries.next_value::<Generation>()?.0;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.entries.next_value_seed(seed)
    }
}
