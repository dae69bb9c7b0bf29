//! Reads what says where a value lies, where it ends, and whether it is there.

use segspec_runtime::{Fault, Parsed, compression, read, rule};

use super::bytes::Around;
use super::trace::{Gloss, Trace};
use super::{Meaning, Reader, Role, Scope, Value};
use crate::model::{Amount, Expr, Length, Shape, Width, Wrapper};

impl<'s> Reader<'s> {
    pub(super) fn amount<'a>(
        &mut self,
        amount: &Amount,
        role: Role,
        scope: &Scope<'_>,
        input: &'a [u8],
    ) -> Parsed<'a, u64> {
        match amount {
            Amount::Prefix(int) => self.prefix(*int, role, input),
            Amount::Formula(expr) | Amount::Measured(expr) => {
                read::formula(&expr.text, scope.amount(expr))(input)
            }
        }
    }

    /// What `contents` makes of the bytes that `length` marks off.
    pub(super) fn framed<'a>(
        &mut self,
        length: &Length,
        scope: &Scope<'_>,
        input: &'a [u8],
        contents: impl FnOnce(&mut Self, &'a [u8]) -> Result<Value, Fault>,
    ) -> Parsed<'a, Value> {
        let (rest, bytes) = match length {
            Length::Amount(amount) => {
                read::bytes(input, |input| self.amount(amount, Role::Length, scope, input))?
            }
            Length::Rest => read::rest(input)?,
            Length::Terminator(terminator) => read::terminated(input, terminator)?,
        };
        let value = contents(self, bytes)?;
        if let Length::Terminator(_) = length {
            self.tell(read::between(&input[bytes.len()..], rest), Role::Terminator, Meaning::Bytes);
        }
        Ok((rest, value))
    }

    pub(super) fn wrapped<'a>(
        &mut self,
        wrapper: &Wrapper,
        inner: &'s Shape,
        scope: &Scope<'_>,
        around: Around<'_, 'a>,
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        match wrapper {
            Wrapper::If(condition) => {
                let condition = read::formula(&condition.text, scope.holds(condition).ok());
                let parsed =
                    read::when(input, condition, |input| self.shape(inner, scope, around, input));
                parsed.map(|(rest, value)| (rest, value.unwrap_or_default()))
            }
            Wrapper::Provided(arg) => {
                let arg = read::formula(&arg.text, scope.eval(arg).ok());
                read::provided(input, arg, |input| self.shape(inner, scope, around, input))
            }
            Wrapper::At(offset) => {
                let heap =
                    around.heap.expect("a type with an offset is only read inside one with a heap");
                let (is_in_front, gloss) =
                    (offset.prefix().is_some(), Gloss::Heap(heap.record().as_ptr().addr()));
                self.gloss(if is_in_front { gloss } else { Gloss::Plain });
                let (rest, offset) = self.amount(offset, Role::Offset, scope, input)?;
                if let Some(trace) = self.trace.as_mut().filter(|_| !is_in_front) {
                    trace.gloss = gloss;
                    trace.tell_number(&input[..0], Role::Offset, offset.into(), Width::UINT);
                }
                let followed = heap.follow(input, read::given(offset), |there| {
                    self.shape(inner, scope, around, there)
                });
                Ok((rest, followed?.1))
            }
            Wrapper::Sized(length) => self.framed(length, scope, input, |reader, bytes| {
                reader.filling(inner, scope, around, bytes).map_err(|fault| fault.bounded_by(bytes))
            }),
            Wrapper::AllBut(spared) => {
                let (rest, bytes) = read::bytes(input, read::all_but(*spared))?;
                Ok((
                    rest,
                    self.filling(inner, scope, around, bytes)
                        .map_err(|fault| fault.bounded_by(bytes))?,
                ))
            }
            Wrapper::Compressed(method, limit) => {
                let inflated = self.trace.as_ref().and_then(|_| method.inflate(input, *limit).ok());
                let stream = inflated.map_or(&input[..0], |(rest, _)| read::between(input, rest));
                if !stream.is_empty() {
                    self.tell(stream, Role::Compressed, Meaning::Bytes);
                }
                let (nesting, needed) = (around.nesting, around.needed);
                compression::read(input, *method, *limit, |contents| {
                    let around = Around { nesting, needed, ..Around::default() };
                    let place = |trace: &Trace<'_>| {
                        (trace.origin.file.clone(), Some(trace.range_of(stream)))
                    };
                    Ok((
                        &[],
                        self.counting_from(contents, place, |reader| {
                            reader.filling(inner, scope, around, contents)
                        })?,
                    ))
                })
            }
        }
    }

    pub(super) fn padding<'a>(
        &mut self,
        alignment: &Expr,
        scope: &Scope<'_>,
        input: &'a [u8],
    ) -> Parsed<'a, ()> {
        let (start, value) = (scope.starts[0], scope.amount(alignment));
        match read::padding(input, start, read::formula(&alignment.text, value))
            .map_err(Fault::from)
        {
            Err(fault) if *fault.rule() == rule::PADDING && self.overlooks(fault.rule()) => Ok((
                &input[read::padding_size(start.len() - input.len(), value.unwrap_or_default())..],
                (),
            )),
            parsed => Ok(parsed?),
        }
    }

    pub(super) fn heap<'a>(
        &mut self,
        around: Around<'_, 'a>,
        is_full: bool,
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let heap = around.heap.expect("a record that ends in a heap has opened it");
        let unused = heap.unused(input);
        let is_full = is_full && (unused.is_empty() || !self.overlooks(&rule::TRAILING_BYTES));
        let (rest, ()) = heap.finish(input, is_full)?;
        unused.into_iter().for_each(|bytes| self.tell(bytes, Role::Unused, Meaning::Bytes));
        Ok((rest, Value::Unit))
    }
}
