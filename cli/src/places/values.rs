//! Places as the value that `dump` prints and `encode` takes.

use anyhow::{Context, Result};
use segspec_language::interpret::{Reader, Typed, Value, Writer};
use segspec_language::model::Spec;
use segspec_lucene::{Place, SEAL, Spelling, raw};
use segspec_runtime::{Codec, Data, Source, wire};
use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value as Json};

use super::{Places, spec, type_named};

impl Places {
    /// The value of the places of one file, as `dump` prints it.
    pub fn value<'p>(&'p self, places: &'p [Place]) -> impl Serialize {
        FileValue(self, places)
    }

    /// Likewise for each file, by its name.
    pub fn values(&self) -> impl Serialize {
        let files = self.places.chunk_by(|a, b| a.file == b.file);
        InOrder(files.map(|places| (&*places[0].file, self.value(places))).collect::<Vec<_>>())
    }
}

struct InOrder<'k, V>(Vec<(&'k str, V)>);

impl<V: Serialize> Serialize for InOrder<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

struct FileValue<'p>(&'p Places, &'p [Place]);

struct PartValue<'p> {
    all: &'p Places,
    place: &'p Place,
    is_bare: bool,
}

impl Serialize for FileValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let part = |place, is_bare| PartValue { all: self.0, place, is_bare };
        match self.1 {
            [whole] if whole.type_name != "Unclaimed" => part(whole, true).serialize(serializer),
            parts => {
                InOrder(vec![("parts", Vec::from_iter(parts.iter().map(|it| part(it, false))))])
                    .serialize(serializer)
            }
        }
    }
}

impl Serialize for PartValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Places { spec, directory, .. }, place) = (self.all, self.place);
        let (ty, params) = self.all.typed(place).map_err(S::Error::custom)?;
        let file = directory.read(&place.file).map_err(S::Error::custom)?;
        let reading = Reader::new(spec).read_bytes(ty, &params, &place.bytes(file));
        let value = Typed { spec, ty: &spec[ty].ty, value: &reading.value };
        if self.is_bare {
            return value.serialize(serializer);
        }
        let mut part = serializer.serialize_map(None)?;
        part.serialize_entry("offset", &place.range.start)?;
        match place.spelling {
            Spelling::Plain => {}
            Spelling::Reversed => part.serialize_entry("reversed", &true)?,
            Spelling::Derived(offset, _) => part.serialize_entry("unpacked_at", &offset)?,
        }
        place.subject.field.iter().try_for_each(|it| part.serialize_entry("field", &**it))?;
        place.subject.term.iter().try_for_each(|it| match str::from_utf8(it) {
            Ok(text) => part.serialize_entry("term", text),
            Err(_) => part.serialize_entry("term_hex", &hex::encode(it)),
        })?;
        part.serialize_entry("type", place.type_name)?;
        if !params.is_empty() {
            let named = spec[ty]
                .params
                .iter()
                .zip(&params)
                .map(|(it, value)| (&*it.name, Typed { spec, ty: &it.ty, value }));
            part.serialize_entry("params", &InOrder(named.collect()))?;
        }
        part.serialize_entry("value", &value)?;
        part.end()
    }
}

/// The value of a file that is walked part by part.
#[derive(Deserialize)]
pub struct Parts {
    parts: Vec<StoredPart>,
}

#[derive(Deserialize)]
struct StoredPart {
    #[serde(rename = "type")]
    type_name: String,
    #[serde(default)]
    params: Map<String, Json>,
    #[serde(default)]
    reversed: bool,
    unpacked_at: Option<usize>,
    value: Json,
}

impl Parts {
    pub fn parse(json: &[u8]) -> Option<Self> {
        wire::parse::<wire::NoRepeats>(json).and_then(|_| wire::parse(json)).ok()
    }

    /// The parts end to end, with a fresh checksum.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let (spec, mut body) = (spec()?, Vec::new());
        for (number, part) in self.parts.iter().enumerate().filter(|it| it.1.unpacked_at.is_none())
        {
            body.extend(part.encode(&spec).with_context(|| format!("parts[{number}]"))?);
        }
        body.truncate(body.len().saturating_sub(SEAL));
        Ok(raw::SealedFile::encode(&raw::SealedFile { body, ..Default::default() }, &())?)
    }
}

impl StoredPart {
    fn encode(&self, spec: &Spec) -> Result<Vec<u8>> {
        let ty = type_named(spec, &self.type_name)?;
        let params = spec[ty].params.iter().map(|param| {
            let given = self
                .params
                .get(&param.name)
                .with_context(|| format!("it lacks the parameter `{}`", param.name))?;
            Ok(Value::from_json(spec, &param.ty, given)?)
        });
        let (params, value) = (
            params.collect::<Result<Vec<_>>>()?,
            Value::from_json(spec, &spec[ty].ty, &self.value)?,
        );
        let Data::Bytes(mut bytes) = Writer::new(spec).write(ty, &params, &value)? else {
            anyhow::bail!("it is not made of bytes")
        };
        self.reversed.then(|| bytes.reverse());
        Ok(bytes)
    }
}
