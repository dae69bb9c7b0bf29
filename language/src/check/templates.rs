//! The names of files and folders.

use super::Checker;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::model::{Part, Template, Ty};
use crate::syntax::yaml::Word;

/// The most digits that a number can be padded to.
const MOST_DIGITS: usize = 20;

impl Checker<'_> {
    /// A name in which `{number}` or `{number:digits}` stands for an integer.
    pub(super) fn template(&mut self, name: &Word, scope: &Scope) -> Option<Template> {
        let (mut parts, mut example, mut done) = (Vec::new(), String::new(), 0);
        while let Some(open) = name.text[done..].find('{').map(|found| done + found) {
            let Some(close) = name.text[open..].find('}').map(|found| open + found) else {
                return self.fail(&name.span, "the `{` is never closed");
            };
            example += &name.text[done..open];
            example += "0";
            parts.push(Part::Text(name.text[done..open].to_owned()));
            parts.push(self.placeholder(&name.part(self.source, open + 1..close), scope)?);
            done = close + 1;
        }
        parts.push(Part::Text(name.text[done..].to_owned()));
        self.fixed_name(&Word { text: example + &name.text[done..], span: name.span.clone() })?;
        Some(Template { parts, text: name.text.clone() })
    }

    fn placeholder(&mut self, inside: &Word, scope: &Scope) -> Option<Part> {
        let (number, digits) = inside.text.split_once(':').unwrap_or((&inside.text, "1"));
        let Some(digits) = digits.parse().ok().filter(|digits| *digits <= MOST_DIGITS) else {
            return self.fail(
                &inside.span,
                format!("after `:` come the fewest digits, up to {MOST_DIGITS}"),
            );
        };
        let ast = self.parse(&inside.part(self.source, 0..number.len()))?;
        let value = self.typed(&ast, &Ty::UINT, scope)?;
        if value.root().is_none() {
            return self.fail(&inside.span, "a name takes its number from a field or parameter");
        }
        Some(Part::Number { value, digits })
    }

    /// A name that stays inside its folder on every system.
    pub(super) fn fixed_name(&mut self, name: &Word) -> Option<String> {
        let is_safe = |part: &str| {
            !part.trim_matches('.').is_empty()
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-+@".contains(c))
        };
        if !name.text.split('/').all(is_safe) {
            let error =
                Diagnostic::new(&name.span, "this is not the name of something in the folder");
            return self
                .report(error.help("use letters, digits and `._-+@`, with `/` between folders"));
        }
        Some(name.text.clone())
    }
}
