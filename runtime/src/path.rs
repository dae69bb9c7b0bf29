//! Where a value lies inside a larger one.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, none_of, one_of, usize};
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::{delimited, preceded};

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A field of a record, or a key of a map.
    Field(Cow<'static, str>),
    /// An item of a list.
    Item(usize),
}

impl Step {
    /// The step to the field or key `name`.
    pub fn field(name: &str) -> Self {
        Self::Field(name.to_owned().into())
    }
}

/// The way to a part of a value, shown as `rows[12].cells[3].width`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// This path, and then `step`.
    pub fn child(&self, step: Step) -> Self {
        self.0.iter().cloned().chain([step]).collect()
    }

    /// Whether `self` leads to `ancestor` or into it.
    pub fn starts_with(&self, ancestor: &Self) -> bool {
        self.0.starts_with(&ancestor.0)
    }

    pub(crate) fn prepend(&mut self, step: Step) {
        self.0.insert(0, step);
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                Step::Item(index) => write!(f, "[{index}]")?,
                Step::Field(name) if !is_plain(name) => write!(f, "[{name:?}]")?,
                Step::Field(name) if depth == 0 => f.write_str(name)?,
                Step::Field(name) => write!(f, ".{name}")?,
            }
        }
        Ok(())
    }
}

/// The inverse of how a path is shown. In a quoted key, only `\"` and `\\` are escapes.
impl FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = || take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_').map(Step::field);
        let letter = alt((preceded(char('\\'), one_of("\"\\")), none_of("\"")));
        let key = delimited(char('"'), many0(letter), char('"'))
            .map(|it| Step::field(&String::from_iter(it)));
        let step = alt((
            preceded(opt(char('.')), name()),
            delimited(char('['), alt((usize.map(Step::Item), key)), char(']')),
        ));
        let parsed: nom::IResult<_, _> = many0(step).parse(text);
        match parsed {
            Ok(("", steps)) => Ok(Self(steps)),
            _ => Err(r#"expected a path, such as rows[12].cells or files["a.bin"]"#.to_owned()),
        }
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_it_shows() {
        let text = r#"a[2].b["c.\"\\"].d"#;
        let steps = [
            Step::field("a"),
            Step::Item(2),
            Step::field("b"),
            Step::field("c.\"\\"),
            Step::field("d"),
        ];
        assert_eq!(
            (text.parse(), Path::from_iter(steps.clone()).to_string()),
            (Ok(Path(steps.into())), text.to_owned())
        );
        assert!("a[".parse::<Path>().is_err());
    }

    #[test]
    fn quotes_keys_that_are_no_identifiers() {
        let steps = [Step::field("a"), Step::Item(2), Step::field("b"), Step::field("c.\u{1b}")];
        assert_eq!(Path::from_iter(steps).to_string(), r#"a[2].b["c.\u{1b}"]"#);
    }
}
