//! Numbers whose spelling matters, because a checksum covers it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A finite JSON number in its one written spelling, which is Python's.
///
/// An integer stays one. Any other number gets the shortest digits that identify its `f64`, with
/// a fraction, or with a two-digit exponent below 1e-4 and from 1e16.
///
/// ```
/// # use segspec_runtime::json::Number;
/// let spell = |text: &str| text.parse::<Number>().unwrap().to_string();
/// assert_eq!([spell("2"), spell("2.00"), spell("1e-5")], ["2", "2.0", "1e-05"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(String);

impl Number {
    /// The nearest `f64`.
    pub fn as_f64(&self) -> f64 {
        self.0.parse().unwrap_or_default()
    }

    /// The spelling.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Number {
    fn default() -> Self {
        Self("0".to_owned())
    }
}

impl FromStr for Number {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_json = serde_json::from_str::<de::IgnoredAny>(text).is_ok();
        let value: f64 = text.parse().ok().filter(|_| is_json).ok_or("expected a number")?;
        if !value.is_finite() {
            return Err("the number is too large for a 64-bit float");
        }
        Ok(Self(match text {
            "-0" => "0".to_owned(),
            _ if text.contains(['.', 'e', 'E']) => spell_float(value),
            _ => text.to_owned(),
        }))
    }
}

/// Rust's `{:?}` chooses the same digits and thresholds. Only its exponent differs.
fn spell_float(value: f64) -> String {
    let spelling = format!("{value:?}");
    match spelling.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => spelling,
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A string in a dumped value, since JSON tools respell numbers.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right-hand sides are what Python's `json.dumps(json.loads(text))` prints.
    #[test]
    fn spells_as_python_does() {
        for (text, python) in [
            ("0.0001", "0.0001"),
            ("0.00009", "9e-05"),
            ("1E2", "100.0"),
            ("9999999999999998.0", "9999999999999998.0"),
            ("1e16", "1e+16"),
            ("1.5e300", "1.5e+300"),
            ("5e-324", "5e-324"),
            ("1e-999", "0.0"),
            ("-0", "0"),
            ("-0.0", "-0.0"),
            ("123456789012345678901234567890", "123456789012345678901234567890"),
        ] {
            assert_eq!(text.parse::<Number>().unwrap().as_str(), python);
        }
    }

    #[test]
    fn refuses_what_is_no_finite_json_number() {
        for text in ["1e999", "NaN", "inf", "+1", "01", "1.", " 1", "\"1\"", ""] {
            assert!(text.parse::<Number>().is_err(), "{text}");
        }
    }
}
