//! From a field's value to its terms.

use unicode_general_category::get_general_category;

const STOP_WORD: &str = "the";

/// What turns a value into terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Analyzer {
    /// The whole value is one term, unless it is empty.
    Keyword,
    /// Each run of letters, numbers and `_` is a term, in lower case. `the` leaves only a gap.
    Standard,
}

impl Analyzer {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "keyword" => Some(Self::Keyword),
            "standard" => Some(Self::Standard),
            _ => None,
        }
    }

    /// Calls `emit` with each term of `value` and its position. `scratch` only saves allocations.
    #[inline]
    pub fn analyze(self, value: &str, scratch: &mut String, mut emit: impl FnMut(&str, u32)) {
        if self == Self::Keyword {
            return Some(value)
                .filter(|it| !it.is_empty())
                .into_iter()
                .for_each(|term| emit(term, 0));
        }
        // Lower-casing all ASCII at once is faster, and changes no character's class.
        scratch.clear();
        scratch.push_str(value);
        scratch.make_ascii_lowercase();
        let tokens = scratch.split(|c| !is_word_character(c)).filter(|token| !token.is_empty());
        for (position, token) in (0..).zip(tokens) {
            if !token.is_ascii() {
                emit(&token.to_lowercase(), position);
            } else if token != STOP_WORD {
                emit(token, position);
            }
        }
    }
}

/// `char::is_alphanumeric` would also take many marks, which must split tokens.
#[inline(always)]
fn is_word_character(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || c == '_'
    } else {
        get_general_category(c).abbreviation().starts_with(['L', 'N'])
    }
}

#[test]
fn marks_split_tokens_and_the_stop_word_leaves_a_gap() {
    let mut terms = Vec::new();
    let text = "THE ΟΔΟΣ nai\u{308}ve x² İ_1";
    Analyzer::Standard
        .analyze(text, &mut String::new(), |term, at| terms.push(format!("{at}:{term}")));
    assert_eq!(terms, ["1:οδος", "2:nai", "3:ve", "4:x²", "5:i\u{307}_1"]);
}
