//! Expressions, before their names and types are known.

use super::yaml::Word;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Arithmetic, Comparison};

/// The most tokens in one expression. It also bounds how deep one can nest.
const MOST_TOKENS: usize = 200;

#[derive(Clone, Debug)]
pub struct Ast {
    pub kind: AstKind,
    /// The text of this part, and where it stands in the spec.
    pub word: Word,
}

#[derive(Clone, Debug)]
pub enum AstKind {
    Uint(u64),
    Text(String),
    Name(String),
    Member(Box<Ast>, Word),
    Index(Box<Ast>, Box<Ast>),
    Call(Word, Vec<Ast>),
    Not(Box<Ast>),
    Negative(Box<Ast>),
    Binary(Operator, Box<Ast>, Box<Ast>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

const NOT_PRECEDENCE: u8 = 3;

/// Each operator with its precedence. Where one spelling starts another, the longer comes first.
const OPERATORS: [(&str, Operator, u8); 18] = [
    ("or", Operator::Or, 1),
    ("and", Operator::And, 2),
    ("<<", Operator::Arithmetic(Arithmetic::ShiftLeft), 8),
    (">>", Operator::Arithmetic(Arithmetic::ShiftRight), 8),
    ("==", Operator::Compare(Comparison::Equal), 4),
    ("!=", Operator::Compare(Comparison::NotEqual), 4),
    ("<=", Operator::Compare(Comparison::LessOrEqual), 4),
    (">=", Operator::Compare(Comparison::GreaterOrEqual), 4),
    ("<", Operator::Compare(Comparison::Less), 4),
    (">", Operator::Compare(Comparison::Greater), 4),
    ("|", Operator::Arithmetic(Arithmetic::Or), 5),
    ("^", Operator::Arithmetic(Arithmetic::Xor), 6),
    ("&", Operator::Arithmetic(Arithmetic::And), 7),
    ("+", Operator::Arithmetic(Arithmetic::Add), 9),
    ("-", Operator::Arithmetic(Arithmetic::Subtract), 9),
    ("*", Operator::Arithmetic(Arithmetic::Multiply), 10),
    ("/", Operator::Arithmetic(Arithmetic::Divide), 10),
    ("%", Operator::Arithmetic(Arithmetic::Remainder), 10),
];

/// The words that an expression cannot use as names.
pub const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

impl Word {
    /// The `range` of this word's text. Its span is exact if `source` spells the text as it is.
    pub fn part(&self, source: &str, range: Span) -> Word {
        let spelled = source.get(self.span.clone()).and_then(|spelling| spelling.find(&self.text));
        let span = match spelled {
            Some(skip) => self.span.start + skip + range.start..self.span.start + skip + range.end,
            None => self.span.clone(),
        };
        Word { text: self.text[range].to_owned(), span }
    }
}

pub fn parse(source: &str, word: &Word) -> Result<Ast, Diagnostic> {
    let mut parser = Parser { source, word, tokens: Vec::new(), next: 0 };
    parser.tokenize()?;
    let ast = parser.expression(0)?;
    match parser.peek() {
        "" => Ok(ast),
        "=" => Err(parser.expected("an operator").help("equality is `==`")),
        "&&" | "||" => Err(parser.expected("an operator").help("write `and` or `or`")),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    source: &'a str,
    word: &'a Word,
    tokens: Vec<Span>,
    next: usize,
}

impl<'a> Parser<'a> {
    fn tokenize(&mut self) -> Result<(), Diagnostic> {
        let text = &self.word.text;
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let start = text.len() - rest.len();
            let length = match first {
                '"' | '\'' => match rest[1..].find(first) {
                    Some(inside) => inside + 2,
                    None => return Err(self.error(start..text.len(), "the string never ends")),
                },
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ if rest.starts_with("&&") || rest.starts_with("||") => 2,
                _ => {
                    let operator =
                        OPERATORS.iter().find(|(spelling, ..)| rest.starts_with(spelling));
                    operator.map_or(first.len_utf8(), |(spelling, ..)| spelling.len())
                }
            };
            self.tokens.push(start..start + length);
            rest = rest[length..].trim_start();
        }
        if self.tokens.len() > MOST_TOKENS {
            return Err(self
                .error(0..text.len(), format!("an expression has at most {MOST_TOKENS} tokens")));
        }
        Ok(())
    }

    fn error(&self, range: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.word.part(self.source, range).span, message)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.tokens.get(self.next) {
            Some(token) => {
                self.error(token.clone(), format!("expected {what}, found `{}`", self.peek()))
            }
            None => Diagnostic::new(
                &self.word.span,
                format!("expected {what}, but the expression ends"),
            ),
        }
    }

    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |token| &self.word.text[token.clone()])
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn close(&mut self, bracket: &str) -> Result<(), Diagnostic> {
        if self.eat(bracket) {
            return Ok(());
        }
        let error = self.expected(&format!("`{bracket}`"));
        Err(if self.peek().is_empty() {
            error.help("inside `{ }` or `[ ]`, YAML ends a value at a comma: put it in quotes")
        } else {
            error
        })
    }

    /// The text from the token at `first` to the last one taken.
    fn since(&self, first: usize) -> Word {
        self.word.part(self.source, self.tokens[first].start..self.tokens[self.next - 1].end)
    }

    fn expression(&mut self, weakest: u8) -> Result<Ast, Diagnostic> {
        let first = self.next;
        let mut left = if self.eat("not") {
            let operand = self.expression(NOT_PRECEDENCE)?;
            Ast { kind: AstKind::Not(operand.into()), word: self.since(first) }
        } else if self.eat("-") {
            let operand = self.expression(u8::MAX)?;
            Ast { kind: AstKind::Negative(operand.into()), word: self.since(first) }
        } else {
            self.postfix()?
        };
        while let Some(&(_, operator, precedence)) = OPERATORS
            .iter()
            .find(|&&(spelling, _, precedence)| spelling == self.peek() && precedence > weakest)
        {
            self.next += 1;
            let right = self.expression(precedence)?;
            let kind = AstKind::Binary(operator, left.into(), right.into());
            left = Ast { kind, word: self.since(first) };
        }
        Ok(left)
    }

    fn postfix(&mut self) -> Result<Ast, Diagnostic> {
        let first = self.next;
        let mut ast = self.atom()?;
        loop {
            let kind = if self.eat(".") {
                AstKind::Member(ast.into(), self.name("a field's name")?)
            } else if self.eat("[") {
                let key = self.expression(0)?;
                self.close("]")?;
                AstKind::Index(ast.into(), key.into())
            } else {
                return Ok(ast);
            };
            ast = Ast { kind, word: self.since(first) };
        }
    }

    fn name(&mut self, what: &str) -> Result<Word, Diagnostic> {
        if !crate::names::is_variable(self.peek()) {
            return Err(self.expected(what));
        }
        self.next += 1;
        Ok(self.since(self.next - 1))
    }

    fn atom(&mut self) -> Result<Ast, Diagnostic> {
        let (first, token) = (self.next, self.peek());
        let kind = if self.eat("(") {
            let inner = self.expression(0)?;
            self.close(")")?;
            return Ok(inner);
        } else if token.starts_with(['"', '\'']) {
            self.next += 1;
            AstKind::Text(token[1..token.len() - 1].to_owned())
        } else if token.starts_with(|c: char| c.is_ascii_digit()) {
            let digits = token.replace('_', "");
            let value = match digits.strip_prefix("0x") {
                Some(hex) => u64::from_str_radix(hex, 16),
                None => digits.parse(),
            };
            let value = value.map_err(|_| self.expected("an integer from 0 to 2^64 - 1"))?;
            self.next += 1;
            AstKind::Uint(value)
        } else {
            let name = self.name("a value")?;
            if self.eat("(") {
                AstKind::Call(name, self.arguments()?)
            } else {
                AstKind::Name(name.text)
            }
        };
        Ok(Ast { kind, word: self.since(first) })
    }

    fn arguments(&mut self) -> Result<Vec<Ast>, Diagnostic> {
        let mut arguments = Vec::new();
        while !matches!(self.peek(), ")" | "") {
            arguments.push(self.expression(0)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(")")?;
        Ok(arguments)
    }
}

fn spelling_of(operator: Operator) -> Option<&'static str> {
    OPERATORS.iter().find(|(_, it, _)| *it == operator).map(|(spelling, ..)| *spelling)
}

impl Comparison {
    /// Its operator.
    pub fn spelling(self) -> &'static str {
        spelling_of(Operator::Compare(self)).unwrap_or_default()
    }
}

impl Arithmetic {
    /// Its operator, or the name of its function.
    pub fn spelling(self) -> &'static str {
        spelling_of(Operator::Arithmetic(self)).unwrap_or(match self {
            Self::Min => "min",
            Self::Max => "max",
            Self::CeilDiv => "ceil_div",
            _ => "exact_div",
        })
    }
}
