//! Visits each firing of each check in a value, and knows where its operands came from.

use std::ops::ControlFlow;

use segspec_language::interpret::{Scope, Value};
use segspec_language::model::{Check, Expr, ExprKind, File, Folders, Shape, Ty, TypeId, Use, Var};

use super::{Address, Fix, Slot, resized};
use crate::subject::blank;
use crate::{Case, Subject};

/// What the names of an expression stand for, and where those values lie.
#[derive(Clone, Copy)]
pub struct Frame<'f> {
    pub subject: Subject<'f>,
    pub case: &'f Case,
    pub scope: Scope<'f>,
    /// The value of the type that the names belong to.
    own: &'f Address,
    is_alias: bool,
    /// The use of that type, which says what its parameters are. The subject has none.
    caller: Option<(&'f Frame<'f>, &'f Use)>,
    pub item: Option<&'f Address>,
}

/// An item of a list or map.
pub struct Entry<'f> {
    pub address: Address,
    pub index: usize,
    pub key: Option<Value>,
    pub value: &'f Value,
}

/// A check, at one record or item.
pub struct Firing<'f> {
    pub check: &'f Check,
    pub frame: Frame<'f>,
    /// For a check of a list: its items up to and including this one.
    pub so_far: &'f [Entry<'f>],
    /// For a check between an entry and its folder: the folder's value.
    folder: Option<&'f Address>,
}

pub enum Event<'f> {
    Check(&'f Firing<'f>),
    /// The value disagrees with what its layout says of it.
    Mismatch(Vec<Fix>),
    /// The layout reads this expression.
    Formula(&'f Frame<'f>, &'f Expr),
}

type Visit<'v, B> = &'v mut dyn FnMut(Event<'_>) -> ControlFlow<B>;

/// Visits the checks of `case` in field order.
pub fn walk<B>(subject: Subject<'_>, case: &Case, visit: Visit<'_, B>) -> ControlFlow<B> {
    let root = Address::default();
    let scope = Scope::new(subject.spec, &case.params, &[]);
    let frame =
        Frame { subject, case, scope, own: &root, is_alias: false, caller: None, item: None };
    frame.named(subject.ty, None, &case.value, &root, visit)
}

impl<'f> Firing<'f> {
    /// The record or item that the check is about.
    pub fn address(&self) -> &'f Address {
        self.frame.item.unwrap_or(self.frame.own)
    }

    /// Whether the check is about the value at `address`, or about the entry that names it.
    pub fn is_about(&self, address: &Address) -> bool {
        self.address() == address || self.folder == Some(address)
    }

    pub fn spot(&self) -> super::Spot {
        super::Spot { check: self.check.id, address: self.address().clone() }
    }

    pub fn is_at(&self, spot: &super::Spot) -> bool {
        self.check.id == spot.check && *self.address() == spot.address
    }
}

impl<'f> Frame<'f> {
    pub fn at(&self, entry: &'f Entry<'f>) -> Self {
        let index = Some(entry.index);
        let scope = Scope { key: entry.key.as_ref(), index, ..self.scope.at_item(entry.value) };
        Self { scope, item: Some(&entry.address), ..*self }
    }

    /// The expression in the caller's frame that `expr` stands for, if it is a parameter.
    pub fn argument(&self, expr: &Expr) -> Option<(&'f Frame<'f>, &'f Expr)> {
        let (ExprKind::Var(Var::Param(index)), (caller, used)) = (&expr.kind, self.caller?) else {
            return None;
        };
        Some((caller, used.args.get(*index)?))
    }

    /// Where the value of `expr` lies, if it is stored rather than worked out.
    pub fn locate(&self, expr: &Expr) -> Option<Address> {
        match &expr.kind {
            // Tests leave the subject's optional parameters out.
            ExprKind::Var(Var::Param(index)) if self.caller.is_none() => {
                (!expr.ty.is_optional()).then(|| Address::default().join(Slot::Param(*index)))
            }
            ExprKind::Var(Var::Param(_)) => {
                self.argument(expr).and_then(|(caller, arg)| caller.locate(arg))
            }
            ExprKind::Var(Var::Field(_)) if self.is_alias => Some(self.own.clone()),
            ExprKind::Var(Var::Field(index)) => Some(self.own.join(Slot::Field(*index))),
            ExprKind::Var(Var::Item) => self.item.cloned(),
            ExprKind::Var(Var::ItemField(index)) => Some(self.item?.join(Slot::Field(*index))),
            ExprKind::Member { record, index, .. } => {
                Some(self.locate(record)?.join(Slot::Field(*index)))
            }
            ExprKind::Element(list, index) => Some(
                self.locate(list)?.join(Slot::Item(self.scope.amount(index)?.try_into().ok()?)),
            ),
            ExprKind::Lookup(map, key) => match &*self.scope.eval(key).ok()? {
                Value::Text(key) => Some(self.locate(map)?.join(Slot::Key(key.clone()))),
                _ => None,
            },
            _ => None,
        }
    }

    fn named<B>(
        &self,
        ty: TypeId,
        used: Option<&Use>,
        value: &Value,
        address: &Address,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        let def = &self.subject.spec[ty];
        let params =
            used.map_or_else(|| self.case.params.clone(), |used| self.scope.arguments(used));
        let fields = if def.is_alias { std::slice::from_ref(value) } else { value.fields() };
        let frame = Frame {
            scope: Scope::new(self.subject.spec, &params, fields),
            own: address,
            is_alias: def.is_alias,
            caller: used.map(|used| (self, used)),
            item: None,
            ..*self
        };
        if let (Some(switch), Value::Case(index, contents)) = (&def.switch, value) {
            def.selector()
                .map_or(ControlFlow::Continue(()), |it| visit(Event::Formula(&frame, it)))?;
            if let Some(fixes) = frame.wrong_case(def, switch, *index, address) {
                return visit(Event::Mismatch(fixes));
            }
            return frame.shape(
                &def.fields[*index].shape,
                contents,
                &address.join(Slot::Field(*index)),
                visit,
            );
        }
        for (index, (field, value)) in def.fields.iter().zip(fields).enumerate() {
            let shape = self.subject.spec.plain(&field.shape);
            let is_free = shape.formula().is_none() && shape.terminator().is_none();
            if !(is_free
                && matches!(
                    shape,
                    Shape::Int(_) | Shape::Text(_) | Shape::Bytes(_) | Shape::Json(_)
                ))
            {
                let address =
                    if def.is_alias { address.clone() } else { address.join(Slot::Field(index)) };
                frame.shape(&field.shape, value, &address, visit)?;
            }
            for check in def.checks.iter().filter(|check| check.after == index) {
                visit(Event::Check(&Firing { check, frame, so_far: &[], folder: None }))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn shape<B>(
        &self,
        shape: &Shape,
        value: &Value,
        address: &Address,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        shape.formula().map_or(ControlFlow::Continue(()), |it| visit(Event::Formula(self, it)))?;
        if let Some(fixes) = self.mismatch(shape, value, address) {
            return visit(Event::Mismatch(fixes));
        }
        match shape {
            Shape::Wrapped(_, inner) if *value != Value::Absent => {
                self.shape(inner, value, address, visit)?;
                self.misfit(shape, value, address)
                    .map_or(ControlFlow::Continue(()), |it| visit(Event::Mismatch(it)))
            }
            Shape::Named(used) => self.named(used.ty, Some(used), value, address, visit),
            Shape::Slice(slice) => self.shape(&slice.contents, value, address, visit),
            Shape::Nullable(inner) if *value != Value::Absent => {
                self.shape(inner, value, address, visit)
            }
            Shape::File(file) => self.file(file, value, address, visit),
            Shape::Folders(folders) => self.folders(folders, value, address, visit),
            Shape::List(list) => {
                let entries = entries(value, address);
                entries.iter().enumerate().try_for_each(|(index, entry)| {
                    self.shape(&list.item, entry.value, &entry.address, visit)?;
                    if let Some(fixes) = self.stray_item(list, &entries, index, address) {
                        return visit(Event::Mismatch(fixes));
                    }
                    self.at(entry).fire(&list.checks, &entries[..=index], None, visit)
                })
            }
            _ => ControlFlow::Continue(()),
        }
    }

    fn fire<B>(
        self,
        checks: &'f [Check],
        so_far: &'f [Entry<'f>],
        folder: Option<&'f Address>,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        checks.iter().try_for_each(|check| {
            visit(Event::Check(&Firing { check, frame: self, so_far, folder }))
        })
    }

    fn file<B>(
        &self,
        file: &File,
        value: &Value,
        address: &Address,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        let set = |value| Fix::new("", address.clone(), value);
        match (self.scope.name(&file.name).is_some(), *value != Value::Absent) {
            (true, true) => self.shape(&file.contents, value, address, visit),
            (true, false) => {
                let contents = blank(self.subject.spec, address.ty(self.subject).present());
                visit(Event::Mismatch(vec![set(contents)]))
            }
            (false, true) => {
                let absent = file.name.exprs().filter(|number| self.scope.eval(number).is_err());
                let naming = absent.flat_map(|number| self.assign(number, &Value::Int(1), ""));
                visit(Event::Mismatch([set(Value::Absent)].into_iter().chain(naming).collect()))
            }
            (false, false) => ControlFlow::Continue(()),
        }
    }

    fn folders<B>(
        &self,
        folders: &Folders,
        value: &Value,
        address: &Address,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        let Some((over, over_address)) =
            self.scope.eval(&folders.over).ok().zip(self.locate(&folders.over))
        else {
            return ControlFlow::Continue(());
        };
        if over.length() != value.length() {
            let resize = |address: &Address, value, length| {
                let ty: &Ty = address.ty(self.subject);
                Some(Fix::new("", address.clone(), resized(self.subject.spec, ty, value, length)?))
            };
            let fixes = [
                resize(address, value, over.length()),
                resize(&over_address, &over, value.length()),
            ];
            return visit(Event::Mismatch(fixes.into_iter().flatten().collect()));
        }
        let (entries, items) = (entries(&over, &over_address), entries(value, address));
        entries.iter().zip(items).try_for_each(|(entry, item)| {
            let frame = self.at(entry);
            frame.fire(&folders.checks, &[], Some(&item.address), visit)?;
            frame.named(folders.item.ty, Some(&folders.item), item.value, &item.address, visit)
        })
    }
}

pub fn entries<'v>(list: &'v Value, address: &Address) -> Vec<Entry<'v>> {
    match list {
        Value::Map(entries) => {
            let entry = |(index, (key, value)): (usize, (&String, _))| Entry {
                index,
                address: address.join(Slot::Key(key.clone())),
                key: Some(Value::Text(key.clone())),
                value,
            };
            entries.iter().enumerate().map(entry).collect()
        }
        _ => {
            let entry = |(index, value)| Entry {
                address: address.join(Slot::Item(index)),
                index,
                key: None,
                value,
            };
            list.items().into_iter().enumerate().map(entry).collect()
        }
    }
}
