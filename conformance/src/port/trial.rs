//! One vector, in one direction.

use std::fmt;

use segspec_runtime::{Data, Path, Step, wire};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Port;
use crate::{Payload, Subject, Vector};

/// Which way a port is asked to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From bytes to a value.
    Decode,
    /// From a value to bytes.
    Encode,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Decode { "decode" } else { "encode" })
    }
}

/// What came of a trial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The port did what the vector demands.
    Passed,
    /// The port does not claim this subject in this direction.
    Skipped,
    /// It did something else, which this describes.
    Failed(String),
}

/// One vector, in one direction.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The vector.
    pub vector: Vector,
    /// The direction.
    pub direction: Direction,
}

impl Trial {
    /// The trials that `vector` calls for.
    pub fn of(vector: Vector) -> Vec<Self> {
        let encode = (vector.value.is_some() && !vector.decode_only)
            .then(|| Self { vector: vector.clone(), direction: Direction::Encode });
        [Self { vector, direction: Direction::Decode }].into_iter().chain(encode).collect()
    }

    /// Asks `port`. The vector is one of `subject`.
    pub fn run(&self, subject: Subject<'_>, port: &mut Port) -> Outcome {
        if !port
            .supported()
            .get(&self.vector.subject)
            .is_some_and(|it| it.contains(&self.direction))
        {
            return Outcome::Skipped;
        }
        let value =
            self.vector.value.as_ref().and_then(|it| wire::parse::<Json>(it.get().as_bytes()).ok());
        let mut request = match self.direction {
            Direction::Decode => json!(Payload::from(self.vector.data.clone())),
            Direction::Encode => json!({ "value": value }),
        };
        request["op"] = self.direction.to_string().into();
        request["subject"] = self.vector.subject.clone().into();
        request["params"] = self.vector.params.clone().into();
        port.ask(request)
            .and_then(|reply| self.judge(subject, &reply, value))
            .map_or_else(Outcome::Failed, |()| Outcome::Passed)
    }

    fn judge(
        &self,
        subject: Subject<'_>,
        reply: &Json,
        expected: Option<Json>,
    ) -> Result<(), String> {
        match (reply.get("error").filter(|it| !it.is_null()), expected, self.direction) {
            (Some(_), None, _) => Ok(()),
            (Some(error), Some(_), _) => Err(format!("it refused this: {error}")),
            (None, _, Direction::Encode) => {
                let payload = Payload::deserialize(reply)
                    .map_err(|error| format!("its reply is malformed: {error}"))?;
                let written = payload
                    .into_data()
                    .ok_or("its reply needs one of `bytes`, `files` and `error`")?;
                data_difference(&self.vector.data, &written).map_or(Ok(()), Err)
            }
            (None, expected, Direction::Decode) => {
                let value = reply.get("value").ok_or("its reply needs `value` or `error`")?;
                let expected = expected
                    .ok_or_else(|| format!("it accepted this, as {:.200}", value.to_string()))?;
                // The same integer may be spelled as a number or as a string.
                let normal = subject
                    .value_from_json(value)
                    .map_err(|error| format!("its value has the wrong shape: {error}"))?;
                let normal =
                    wire::parse(subject.value_json(&normal).get().as_bytes()).unwrap_or_default();
                value_difference(&expected, &normal, &Path::default()).map_or(Ok(()), Err)
            }
        }
    }
}

fn value_difference(expected: &Json, found: &Json, path: &Path) -> Option<String> {
    match (expected, found) {
        _ if expected == found => None,
        (Json::Array(a), Json::Array(b)) if a.len() == b.len() => a
            .iter()
            .zip(b)
            .enumerate()
            .find_map(|(index, (a, b))| value_difference(a, b, &path.child(Step::Item(index)))),
        (Json::Object(a), Json::Object(b)) if a.keys().eq(b.keys()) => a
            .iter()
            .find_map(|(key, a)| value_difference(a, &b[key], &path.child(Step::field(key)))),
        _ => {
            let place = if path.0.is_empty() { "the value".to_owned() } else { path.to_string() };
            let [found, expected] =
                [found, expected].map(|it| segspec_runtime::json::ascii(&it.to_string()));
            Some(format!("it read {place} as {found:.200}, not {expected:.200}"))
        }
    }
}

fn data_difference(expected: &Data, found: &Data) -> Option<String> {
    let bytes = |what: &str, expected: &[u8], found: &[u8]| {
        let same = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
        let from_there = |bytes: &[u8]| {
            if same == bytes.len() {
                "the end".to_owned()
            } else {
                hex::encode(&bytes[same..bytes.len().min(same + 16)])
            }
        };
        (expected != found).then(|| {
            format!(
                "at offset {same} of {what} it wrote {}, not {}",
                from_there(found),
                from_there(expected)
            )
        })
    };
    match (expected, found) {
        (Data::Bytes(expected), Data::Bytes(found)) => bytes("the bytes", expected, found),
        (Data::Files(expected), Data::Files(found)) if expected.keys().eq(found.keys()) => {
            expected.iter().find_map(|(name, contents)| bytes(name, contents, &found[name]))
        }
        (Data::Files(expected), Data::Files(found)) => {
            Some(format!("it wrote the files {:?}, not {:?}", found.keys(), expected.keys()))
        }
        _ => Some("it mixed up `bytes` and `files`".to_owned()),
    }
}
