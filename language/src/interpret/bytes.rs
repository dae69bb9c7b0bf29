//! Reads the types that are made of bytes.

use segspec_runtime::read::{self, Heap, Nesting};
use segspec_runtime::{Extent, Fault, Parsed, Pool, rule};

use super::checks::{ItemChecks, Places};
use super::lists::Progress;
use super::needs::{Need, Needed};
use super::trace::Gloss;
use super::{Meaning, Reader, Role, Scope, Value};
use crate::model::{Amount, Bits, Delta, Int, Shape, Slice, Switch, Ty, TypeDef, TypeId};

/// What lies round the value that is being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Around<'r, 'a> {
    /// The files that slices point into.
    pub pools: &'r [Pool<'a>],
    /// The heap that offsets lead into.
    pub heap: Option<&'r Heap<'a>>,
    pub nesting: Nesting,
    /// What expressions need of it.
    pub needed: Needed,
}

impl Around<'_, '_> {
    pub fn needing(self, whole: Need) -> Self {
        Self { needed: Needed { whole, ..self.needed }, ..self }
    }
}

impl<'s> Reader<'s> {
    pub(super) fn named<'a>(
        &mut self,
        ty: TypeId,
        params: &[Value],
        mut around: Around<'_, 'a>,
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let def = &self.spec[ty];
        if let Some(limit) = def.max_depth {
            around.nesting = around.nesting.deeper(limit, input)?;
        }
        if let Some(switch) = &def.switch {
            return self.switch(def, switch, params, around, input);
        }
        if def.ends_in_heap() {
            return self.record(
                def,
                params,
                Around { heap: Some(&Heap::of(input)), ..around },
                None,
                input,
            );
        }
        let Some(text) = &def.json else { return self.record(def, params, around, None, input) };
        let (rest, bytes) = match text.length {
            Some(length) => read::bytes(input, |input| self.prefix(length, Role::Length, input))?,
            None => read::rest(input)?,
        };
        if text.length.is_some() && self.passes_over(bytes, around.needed.whole) {
            return Ok((rest, Value::Unit));
        }
        self.trace.iter_mut().for_each(|trace| trace.tell_json(self.spec, def, bytes));
        Ok((rest, self.json_text(def, text, params, bytes)?))
    }

    /// Reads the fields of `def`. If it is an item of a `list`, that list's checks run in between.
    pub(super) fn record<'a>(
        &mut self,
        def: &'s TypeDef,
        params: &[Value],
        around: Around<'_, 'a>,
        mut list: Option<&mut Progress<'s, 'a, '_>>,
        start: &'a [u8],
    ) -> Parsed<'a, Value> {
        let (mut input, mut fields, mut starts) =
            (start, Vec::with_capacity(def.fields.len()), vec![start]);
        let packed =
            |int| read::packed(start, |input| self.prefix(int, Role::Value, input), def.mask());
        let (after_word, word) = def.word.map(packed).transpose()?.unzip();
        for (index, field) in def.fields.iter().enumerate() {
            let scope = Scope { starts: &starts, ..Scope::new(self.spec, params, &fields) };
            let around =
                Around { needed: self.needs.field(def, index, around.needed.whole), ..around };
            let gaps = list.as_ref().filter(|it| it.list.delta == Some(Delta::Field(index)));
            if let Some(list) = gaps {
                self.gloss(Gloss::Gap(list.sum_of_gaps));
            }
            let (rest, mut value) =
                self.in_field((!def.is_alias).then_some(field), |reader| match &field.shape {
                    Shape::Slice(slice) => {
                        let checks = list.as_mut().map(|list| (index, &mut list.checks));
                        reader.slice(slice, &scope, around, checks, input)
                    }
                    Shape::Bits(bits) => {
                        reader.bits(*bits, &field.ty, word.unwrap_or_default(), input)
                    }
                    Shape::Enum(declared) => {
                        let Ty::Enum(id) = def.ty else {
                            unreachable!("an enum is a type of its own")
                        };
                        reader.gloss(Gloss::Enum(declared));
                        let (rest, number) = reader.int(declared.int, Role::Value, input)?;
                        Ok((rest, reader.variant(id, number, input)?.1))
                    }
                    shape => reader.shape(shape, &scope, around, input),
                })?;
            if let Some(list) =
                list.as_mut().filter(|it| it.list.delta == Some(Delta::Field(index)))
            {
                value = list.sum(&value, &field.ty);
            }
            fields.push(value);
            starts.push(rest);
            input = rest;

            let places = Places { start, fields: &starts[..=index], owner: Some(def) };
            if let Some(list) = &mut list {
                let scope = Scope { item_fields: &fields, ..list.scope };
                self.check_item(&mut list.checks, Some(index), &scope, places)?;
            }
            let scope = Scope { starts: &starts, ..Scope::new(self.spec, params, &fields) };
            self.check_fields(def, index, &scope, places)?;
        }
        let value = if def.is_alias { fields.remove(0) } else { Value::Record(fields) };
        Ok((after_word.unwrap_or(input), value))
    }

    fn switch<'a>(
        &mut self,
        def: &'s TypeDef,
        switch: &Switch,
        params: &[Value],
        around: Around<'_, 'a>,
        start: &'a [u8],
    ) -> Parsed<'a, Value> {
        let scope = Scope::new(self.spec, params, &[]);
        let (input, selector) = match &switch.on {
            Amount::Prefix(int) => {
                self.int(*int, Role::Tag, start).map(|(rest, it)| (rest, Value::Int(it)))?
            }
            Amount::Formula(expr) | Amount::Measured(expr) => {
                read::formula(&expr.text, scope.eval(expr).ok().map(|it| it.into_owned()))(start)?
            }
        };
        let Some(index) = switch.case_for(&selector) else {
            let rule = self.spec.rule_or(switch.otherwise, &rule::UNKNOWN_VALUE);
            return read::no_case(start, (&def.name, rule), selector);
        };
        let case = &def.fields[index];
        let around = Around { needed: self.needs.field(def, index, Need::Nothing), ..around };
        let read = |reader: &mut Self| reader.shape(&case.shape, &scope, around, input);
        let (rest, value) = self.in_field(Some(case), read)?;
        Ok((rest, Value::Case(index, value.into())))
    }

    pub(super) fn shape<'a>(
        &mut self,
        shape: &'s Shape,
        scope: &Scope<'_>,
        around: Around<'_, 'a>,
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let parsed = match shape {
            Shape::Int(int) => {
                return self.int(*int, Role::Value, input).map(|(rest, it)| (rest, Value::Int(it)));
            }
            Shape::Float(int) => {
                self.gloss(Gloss::Float);
                let (rest, bits) = self.prefix(*int, Role::Value, input)?;
                return Ok((rest, Value::Float(bits, int.width().bits)));
            }
            Shape::Bytes(length) | Shape::Text(length) => {
                let is_text = matches!(shape, Shape::Text(_));
                return self.framed(length, scope, input, |reader, bytes| {
                    reader.run(bytes, is_text, around.needed.whole)
                });
            }
            Shape::List(list) => return self.list(list, scope, around, input),
            Shape::Named(used) => {
                return self.named(used.ty, &scope.arguments(used), around, input);
            }
            Shape::Wrapped(wrapper, inner) => {
                return self.wrapped(wrapper, inner, scope, around, input);
            }
            Shape::Heap { is_full } => return self.heap(around, *is_full, input),
            Shape::Magic(bytes, named) => {
                read::magic(input, bytes, self.spec.rule_or(*named, &rule::MAGIC))
            }
            Shape::Align(alignment) => self.padding(alignment, scope, input),
            _ => unreachable!("the checker allows no such shape here"),
        };
        self.spanning(input, Role::Value, parsed).map(|(rest, ())| (rest, Value::Unit))
    }

    /// All of `bytes`, as text or as they are.
    fn run(&mut self, bytes: &[u8], is_text: bool, needed: Need) -> Result<Value, Fault> {
        self.tell(bytes, Role::Value, if is_text { Meaning::Text } else { Meaning::Bytes });
        match is_text.then(|| read::utf8(bytes)) {
            Some(Err(_)) if self.overlooks(&rule::UTF8) => {
                Ok(Value::Text(String::from_utf8_lossy(bytes).into_owned()))
            }
            Some(Err(fault)) => Err(fault),
            _ if needed < Need::All => Ok(Value::Elided(bytes.len())),
            Some(Ok(text)) => Ok(Value::Text(text.to_owned())),
            None => Ok(Value::Bytes(bytes.to_vec())),
        }
    }

    fn int<'a>(&mut self, int: Int, role: Role, input: &'a [u8]) -> Parsed<'a, i128> {
        let parsed = match int.parse(input).map_err(Fault::from) {
            Err(fault) if *fault.rule() == rule::VARINT_MINIMAL && self.overlooks(fault.rule()) => {
                int.parse_padded(input)
            }
            parsed => parsed.map_err(Into::into),
        };
        match (&mut self.trace, &parsed) {
            (Some(trace), Ok((rest, value))) => {
                trace.tell_number(read::between(input, rest), role, *value, int.width())
            }
            _ => self.gloss(Gloss::Plain),
        }
        parsed
    }

    /// An integer that cannot be negative.
    pub(super) fn prefix<'a>(&mut self, int: Int, role: Role, input: &'a [u8]) -> Parsed<'a, u64> {
        self.int(int, role, input).map(|(rest, value)| (rest, value as u64))
    }

    /// The value of the enum `id` for `number`, which lies at `input`.
    fn variant<'a>(&self, id: TypeId, number: i128, input: &'a [u8]) -> Parsed<'a, Value> {
        let (spec, declared) = (self.spec, self.spec.enum_of(id));
        let rule = spec.rule_or(declared.otherwise, &rule::UNKNOWN_VALUE);
        read::named(input, read::given(number), (&spec[id].name, rule), |number| {
            let index = declared.variants.binary_search_by_key(&number, |it| it.number).ok()?;
            Some(Value::variant(spec, id, index))
        })
    }

    fn bits<'a>(
        &mut self,
        Bits { low, high }: Bits,
        ty: &Ty,
        word: u64,
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let number = read::bits(word, low, high);
        let value = match ty {
            Ty::Enum(id) => self.variant(*id, number.into(), input)?.1,
            Ty::Bool => Value::Bool(number == 1),
            _ => number.into(),
        };
        let meaning = match &value {
            Value::Variant(_, name) => Meaning::Name(number.into(), name),
            Value::Bool(flag) => Meaning::Bool(*flag),
            _ => Meaning::Int(number.into()),
        };
        self.tell(&input[..0], Role::Value, meaning);
        Ok((input, value))
    }

    /// Follows a slice. If it is a field of a list's item, `checks` has its index and the list's.
    fn slice<'a>(
        &mut self,
        slice: &'s Slice,
        scope: &Scope<'_>,
        around: Around<'_, 'a>,
        checks: Option<(usize, &mut ItemChecks<'s, 'a>)>,
        at: &'a [u8],
    ) -> Parsed<'a, Value> {
        self.gloss(Gloss::Slice(&slice.pool));
        let (input, offset) = self.prefix(slice.offset, Role::Offset, at)?;
        let (input, length) = self.prefix(slice.length, Role::Length, input)?;
        let extent = Extent { offset, length };
        if let Some((index, checks)) = checks {
            self.check_tiling(checks, Some((index, extent, at)))?;
        }
        let pool = around.pools.iter().find(|pool| pool.name == slice.pool);
        let pool = pool.expect("its folder opens each pool");
        let value = self.in_file(pool.name, pool.bytes, |reader| {
            pool.follow(extent, at, |bytes| {
                Ok((&[], reader.filling(&slice.contents, scope, around, bytes)?))
            })
        })?;
        Ok((input, value))
    }

    /// Reads a value that must fill `bytes`.
    pub(super) fn filling<'a>(
        &mut self,
        shape: &'s Shape,
        scope: &Scope<'_>,
        around: Around<'_, 'a>,
        bytes: &'a [u8],
    ) -> Result<Value, Fault> {
        // Slices in it would lead to other bytes, as offsets would.
        let is_closed = || {
            shape.used().is_none_or(|used| self.spec[used.ty].pools.is_empty())
                && (around.heap.is_none() || !self.spec.traits(shape).points_out)
        };
        if self.passes_over(bytes, around.needed.whole) && is_closed() {
            return Ok(Value::Unit);
        }
        self.whole(bytes, |reader, bytes| reader.shape(shape, scope, around, bytes))
    }
}
