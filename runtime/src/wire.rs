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

#[cfg(feature = "json")]
use crate::json::Strings;
use crate::packing::Packed;
use crate::view::{List, Skim};

/// The largest integer that every JSON parser keeps exactly.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// An integer: a number if that is safe, and otherwise a decimal string. It reads both.
#[derive(Clone, Copy, Debug)]
pub struct Int;

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl SerializeAs<$integer> for Int {
            #[inline]
            fn serialize_as<S: Serializer>(&value: &$integer, to: S) -> Result<S::Ok, S::Error> {
                if i128::from(value).unsigned_abs() > MAX_SAFE_INTEGER.into() {
                    to.collect_str(&value)
                } else {
                    to.serialize_i64(value as i64)
                }
            }
        }

        impl<'de> DeserializeAs<'de, $integer> for Int {
            fn deserialize_as<D: Deserializer<'de>>(from: D) -> Result<$integer, D::Error> {
                let range = Range(<$integer>::MIN.into(), <$integer>::MAX.into());
                from.deserialize_any(range).map(|value| value as $integer)
            }
        }
    )+};
}

integers!(u64, i64, i128);

/// Reads an integer from the first to the second, as [`Int`] does.
#[derive(Clone, Copy, Debug)]
pub struct Range(pub i128, pub i128);

impl Range {
    #[inline]
    fn holding<E: de::Error>(
        self,
        value: Option<i128>,
        found: de::Unexpected<'_>,
    ) -> Result<i128, E> {
        value
            .filter(|it| (self.0..=self.1).contains(it))
            .ok_or_else(|| E::invalid_value(found, &self))
    }
}

impl de::Visitor<'_> for Range {
    type Value = i128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an integer from {} to {}, as a number or a decimal string", self.0, self.1)
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, value: u64) -> Result<i128, E> {
        self.holding(Some(value.into()), de::Unexpected::Unsigned(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<i128, E> {
        self.holding(Some(value.into()), de::Unexpected::Signed(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<i128, E> {
        self.holding(text.parse().ok(), de::Unexpected::Str(text))
    }
}

/// A float: a number with its exact value if it is finite, and otherwise its bits in hex.
#[derive(Clone, Copy, Debug)]
pub struct Float;

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "a number, or the bits of a float in hex")]
enum Spelled {
    Number(f64),
    Bits(String),
}

macro_rules! floats {
    ($($float:ty, $bits:ty);+) => {$(
        impl SerializeAs<$float> for Float {
            fn serialize_as<S: Serializer>(&value: &$float, to: S) -> Result<S::Ok, S::Error> {
                if value.is_finite() {
                    to.serialize_f64(value.into())
                } else {
                    to.serialize_str(&hex::encode(value.to_be_bytes()))
                }
            }
        }

        impl<'de> DeserializeAs<'de, $float> for Float {
            fn deserialize_as<D: Deserializer<'de>>(from: D) -> Result<$float, D::Error> {
                match serde::Deserialize::deserialize(from)? {
                    Spelled::Number(number) if (number as $float).is_finite() => Ok(number as $float),
                    Spelled::Number(number) => Err(format!("{number:?} is too large for this float")),
                    Spelled::Bits(bits) => hex::FromHex::from_hex(bits)
                        .map(<$float>::from_be_bytes)
                        .map_err(|_| format!("expected a number, or {} bits in hex", <$bits>::BITS)),
                }
                .map_err(de::Error::custom)
            }
        }
    )+};
}

floats!(f32, u32; f64, u64);

/// How deep JSON may nest. No value of any spec is that deep.
#[cfg(feature = "json")]
const DEEPEST: usize = 1200;

/// A reader of `json`, which may nest deeper than serde_json allows by default.
#[cfg(feature = "json")]
pub fn reader(json: &[u8]) -> serde_json::Deserializer<serde_json::de::SliceRead<'_>> {
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    let is_shallow = json.iter().all(|&byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'"' => in_string = !in_string,
            b'\\' => is_escaped = true,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth <= DEEPEST
    });
    let mut reader = serde_json::Deserializer::from_slice(json);
    if is_shallow {
        reader.disable_recursion_limit();
    }
    reader
}

/// All of `json`, through [`reader`].
#[cfg(feature = "json")]
pub fn parse<T: de::DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    let mut reader = reader(json);
    T::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value))
}

/// Any JSON in which no object has a key twice. Most readers would silently drop one of the two.
#[derive(Clone, Copy, Debug)]
pub struct NoRepeats;

impl<'de> serde::Deserialize<'de> for NoRepeats {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self)
    }
}

macro_rules! visit_any {
    ($($method:ident($($scalar:ty)?)),+) => {$(
        fn $method<E>(self $(, _: $scalar)?) -> Result<Self, E> {
            Ok(self)
        }
    )+};
}

impl<'de> de::Visitor<'de> for NoRepeats {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON")
    }

    visit_any!(
        visit_unit(),
        visit_bool(bool),
        visit_u64(u64),
        visit_i64(i64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = std::collections::BTreeSet::new();
        while let Some((key, Self)) = entries.next_entry::<String, _>()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format!("the key {key:?} occurs twice")));
            }
        }
        Ok(self)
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

#[cfg(feature = "json")]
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

impl SerializeAs<Packed<'_>> for Vec<Int> {
    fn serialize_as<S: Serializer>(packed: &Packed<'_>, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize_as(&Vec::from_iter(packed.iter()), serializer)
    }
}
