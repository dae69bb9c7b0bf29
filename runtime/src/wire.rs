//! How values are spelled in JSON: integers beyond 2^53 - 1 as decimal strings, bytes as hex.
//!
//! These are [`serde_with`] adapters, which generated types name field by field.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::{Deserializer, Serializer, de};
use serde_with::ser::SerializeAsWrap;
pub use serde_with::{As, Same, hex::Hex};
use serde_with::{DeserializeAs, MapPreventDuplicates, SerializeAs};

use crate::json::Strings;
use crate::view::{List, Skim};

/// The largest integer that every JSON parser keeps exactly.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// An integer: a number if that is safe, and otherwise a decimal string. It reads both.
#[derive(Clone, Copy, Debug)]
pub struct Int;

impl SerializeAs<u64> for Int {
    #[inline]
    fn serialize_as<S: Serializer>(&value: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        if value > MAX_SAFE_INTEGER {
            serializer.collect_str(&value)
        } else {
            serializer.serialize_u64(value)
        }
    }
}

impl<'de> DeserializeAs<'de, u64> for Int {
    fn deserialize_as<D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_any(Int)
    }
}

impl de::Visitor<'_> for Int {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer from 0 to 2^64 - 1, as a number or a decimal string")
    }

    fn visit_u64<E>(self, value: u64) -> Result<u64, E> {
        Ok(value)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// A map, whose values `A` spells. A key that occurs twice is refused, since one value would be lost.
#[derive(Clone, Copy, Debug)]
pub struct Map<A = Same>(PhantomData<A>);

impl<T, A: SerializeAs<T>> SerializeAs<BTreeMap<String, T>> for Map<A> {
    fn serialize_as<S: Serializer>(map: &BTreeMap<String, T>, to: S) -> Result<S::Ok, S::Error> {
        BTreeMap::<Same, A>::serialize_as(map, to)
    }
}

impl SerializeAs<Strings<'_>> for Map {
    fn serialize_as<S: Serializer>(view: &Strings<'_>, to: S) -> Result<S::Ok, S::Error> {
        Same::serialize_as(view, to)
    }
}

impl<'de, T, A: DeserializeAs<'de, T>> DeserializeAs<'de, BTreeMap<String, T>> for Map<A> {
    fn deserialize_as<D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, T>, D::Error> {
        MapPreventDuplicates::<Same, A>::deserialize_as(from)
    }
}

impl<'a, K: Skim<'a>, A: SerializeAs<K::Item>> SerializeAs<List<'a, K>> for Vec<A> {
    fn serialize_as<S: Serializer>(list: &List<'a, K>, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut items = serializer.serialize_seq(Some(list.len()))?;
        for item in list {
            items.serialize_element(&SerializeAsWrap::<_, A>::new(&item))?;
        }
        items.end()
    }
}

impl<'a, K: Skim<'a, Item: serde::Serialize>> serde::Serialize for List<'a, K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}
