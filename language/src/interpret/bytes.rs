//! Reads the types that are made of bytes.

use segspec_runtime::{Context, Extent, Fault, Parsed, Pool, Step, check, read, rule};

use super::checks::{ItemChecks, Places};
use super::{Reader, Role, Scope, Value};
use crate::model::{Delta, Int, List, ListKind, Shape, Slice, TypeDef, TypeId};

/// A list, part of the way through it.
struct Progress<'s, 'a, 'v> {
    list: &'s List,
    /// The scope around the list.
    scope: Scope<'v>,
    checks: ItemChecks<'s, 'a>,
    delta: check::Delta,
}

impl<'s> Reader<'s> {
    pub(super) fn named<'a>(
        &mut self,
        ty: TypeId,
        params: &[Value],
        pools: &[Pool<'a>],
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let def = &self.spec[ty];
        let Some(text) = &def.json else { return self.record(def, params, pools, None, input) };
        let (rest, bytes) = match text.length {
            Some(length) => self.sized(length, input)?,
            None => read::rest(input).inspect(|(_, all)| self.record_span(all, Role::Value))?,
        };
        Ok((rest, self.json_text(def, text, params, bytes)?))
    }

    /// Reads the fields of `def`. If it is an item of a `list`, that list's checks run in between.
    fn record<'a>(
        &mut self,
        def: &'s TypeDef,
        params: &[Value],
        pools: &[Pool<'a>],
        mut list: Option<&mut Progress<'s, 'a, '_>>,
        start: &'a [u8],
    ) -> Parsed<'a, Value> {
        let (mut input, mut fields, mut starts) = (start, Vec::new(), Vec::new());
        for (index, field) in def.fields.iter().enumerate() {
            let scope = Scope::new(self.spec, params, &fields);
            let name = (!def.is_alias).then_some(field.name.as_str());
            let (rest, mut value) = self.in_field(name, |reader| match &field.shape {
                Shape::Slice(slice) => {
                    let checks = list.as_mut().map(|list| (index, &mut list.checks));
                    reader.slice(slice, &scope, pools, checks, input)
                }
                shape => reader.shape(shape, &scope, pools, input),
            })?;
            if let Some(list) =
                list.as_mut().filter(|it| it.list.delta == Some(Delta::Field(index)))
            {
                value = Value::Uint(list.delta.value(value.uint()));
            }
            fields.push(value);
            starts.push(std::mem::replace(&mut input, rest));
            let places = Places { start, fields: &starts, owner: Some(def) };
            if let Some(list) = &mut list {
                let scope = Scope { item_fields: &fields, ..list.scope };
                self.check_item(&mut list.checks, Some(index), &scope, places)?;
            }
            self.check_fields(def, index, &Scope::new(self.spec, params, &fields), places)?;
        }
        Ok((input, if def.is_alias { fields.remove(0) } else { Value::Record(fields) }))
    }

    pub(super) fn shape<'a>(
        &mut self,
        shape: &'s Shape,
        scope: &Scope<'_>,
        pools: &[Pool<'a>],
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        match shape {
            Shape::Int(int) => {
                self.int(*int, Role::Value, input).map(|(rest, it)| (rest, Value::Uint(it)))
            }
            Shape::Bytes(length) => {
                self.sized(*length, input).map(|(rest, bytes)| (rest, Value::Bytes(bytes.to_vec())))
            }
            Shape::Text(length) => {
                let (rest, bytes) = self.sized(*length, input)?;
                let text = match read::utf8(bytes) {
                    Err(_) if self.overlooks(&rule::UTF8) => {
                        String::from_utf8_lossy(bytes).into_owned()
                    }
                    text => text?.to_owned(),
                };
                Ok((rest, Value::Text(text)))
            }
            Shape::List(list) => self.list(list, scope, pools, input),
            Shape::Named(used) => self.named(used.ty, &scope.arguments(used), pools, input),
            Shape::Slice(_)
            | Shape::Json(_)
            | Shape::Nullable(_)
            | Shape::File(_)
            | Shape::Folders(_) => {
                unreachable!("the checker allows no such shape here")
            }
        }
    }

    fn int<'a>(&mut self, int: Int, role: Role, input: &'a [u8]) -> Parsed<'a, u64> {
        let (rest, value) = match int.parse(input).map_err(Fault::from) {
            Err(fault) if *fault.rule() == rule::VARINT_MINIMAL && self.overlooks(fault.rule()) => {
                read::padded_uvarint(input)?
            }
            parsed => parsed?,
        };
        self.record_span(&input[..input.len() - rest.len()], role);
        Ok((rest, value))
    }

    fn sized<'a>(&mut self, length: Int, input: &'a [u8]) -> Parsed<'a, &'a [u8]> {
        let (rest, bytes) = read::bytes(input, |input| self.int(length, Role::Length, input))?;
        self.record_span(bytes, Role::Value);
        Ok((rest, bytes))
    }

    fn list<'a>(
        &mut self,
        list: &'s List,
        scope: &Scope<'_>,
        pools: &[Pool<'a>],
        input: &'a [u8],
    ) -> Parsed<'a, Value> {
        let ListKind::Counted(count) = list.kind else { unreachable!("JSON is read elsewhere") };
        let (mut input, count) = read::count(input, |input| self.int(count, Role::Count, input))?;
        let checks = self.item_checks(&list.checks, scope, pools);
        let mut progress = Progress { list, scope: *scope, checks, delta: check::Delta::default() };
        let args = list.item.used().map(|used| scope.arguments(used)).unwrap_or_default();
        let mut items = Vec::new();
        for index in 0..count {
            let read = |reader: &mut Self| reader.item(&mut progress, &args, pools, input);
            let (rest, item) = self.traced(|| Step::Item(index), read).item(index)?;
            items.push(item);
            input = rest;
        }
        self.check_tiling(&mut progress.checks, None)?;
        Ok((input, Value::List(items)))
    }

    fn item<'a>(
        &mut self,
        progress: &mut Progress<'s, 'a, '_>,
        args: &[Value],
        pools: &[Pool<'a>],
        start: &'a [u8],
    ) -> Parsed<'a, Value> {
        let (spec, list) = (self.spec, progress.list);
        if let Some(used) = spec.interleaved(list) {
            return self.record(&spec[used.ty], args, pools, Some(progress), start);
        }
        let (rest, mut item) = match &list.item {
            Shape::Named(used) => self.named(used.ty, args, pools, start)?,
            shape => self.shape(shape, &progress.scope, pools, start)?,
        };
        if list.delta == Some(Delta::Item) {
            item = Value::Uint(progress.delta.value(item.uint()));
        }
        let places = Places { start, fields: &[], owner: spec.item_record(list) };
        self.check_item(&mut progress.checks, None, &progress.scope.at_item(&item), places)?;
        Ok((rest, item))
    }

    /// Follows a slice. If it is a field of a list's item, `checks` has its index and the list's.
    fn slice<'a>(
        &mut self,
        slice: &'s Slice,
        scope: &Scope<'_>,
        pools: &[Pool<'a>],
        checks: Option<(usize, &mut ItemChecks<'s, 'a>)>,
        at: &'a [u8],
    ) -> Parsed<'a, Value> {
        let (input, offset) = self.int(slice.offset, Role::Offset, at)?;
        let (input, length) = self.int(slice.length, Role::Length, input)?;
        let extent = Extent { offset, length };
        if let Some((index, checks)) = checks {
            self.check_tiling(checks, Some((index, extent, at)))?;
        }
        let pool =
            pools.iter().find(|pool| pool.name == slice.pool).expect("its folder opens each pool");
        let value = self.in_file(pool.name, pool.bytes, |reader| {
            pool.follow(extent, at, |bytes| {
                let value = reader.whole(bytes, |reader, bytes| {
                    reader.shape(&slice.contents, scope, &[], bytes)
                })?;
                Ok((&[], value))
            })
        })?;
        Ok((input, value))
    }
}
