//! Writes values of a spec, working out all that can be derived.

use std::borrow::Cow;
use std::collections::BTreeMap;

use segspec_runtime::write::{Out, Written};
use segspec_runtime::{Context, Data, Error, FolderWriter, Path, Step, check, codec, json};

use super::{Reader, Role, Scope, Typed, Value};
use crate::model::{
    Check, CheckId, CheckKind, Delta, Expr, ExprKind, File, Folders, Int, List, ListKind, Medium,
    Shape, Slice, Spec, TypeDef, TypeId,
};

/// What some bytes that are being written are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// An integer.
    Int(Int, Role),
    /// The bytes of a text.
    Text,
    /// A JSON text of this type.
    Json(TypeId),
    /// What lies between the last slice and this one, which is nothing.
    BeforeSlice,
    /// All of a slice.
    Slice,
    /// All of the input, for a type that is made of bytes.
    Input,
    /// All of the file with this path.
    File(String),
    /// All of the file with this path, which slices point into.
    Pool(String),
}

/// A piece, and the value that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The value, from the outermost.
    pub path: Path,
    /// What the bytes are to it.
    pub piece: Piece,
}

type Tamper<'t> = &'t mut dyn FnMut(Site, &mut Vec<u8>);
type Pools = BTreeMap<String, Vec<u8>>;

/// Writes values of a spec.
pub struct Writer<'s, 't> {
    spec: &'s Spec,
    held: Option<CheckId>,
    tamper: Option<Tamper<'t>>,
    path: Path,
}

impl<'s, 't> Writer<'s, 't> {
    /// A writer that works out all that can be derived.
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, held: None, tamper: None, path: Path::default() }
    }

    /// Leaves the field that `check` computes as the value has it.
    pub fn holding(self, check: Option<CheckId>) -> Self {
        Self { held: check, ..self }
    }

    /// Lets `tamper` change each piece before the lengths, offsets and checksums around it are
    /// worked out.
    pub fn tampering(self, tamper: Tamper<'t>) -> Self {
        Self { tamper: Some(tamper), ..self }
    }

    /// Writes `value`, unless it breaks a rule.
    pub fn write(self, ty: TypeId, params: &[Value], value: &Value) -> Result<Data, Error> {
        let spec = self.spec;
        let data = self.write_unchecked(ty, params, value)?;
        Reader::new(spec).read(ty, params, &data).report.into_result().map(|()| data)
    }

    /// Writes `value`, whatever rules it breaks.
    pub fn write_unchecked(
        mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
    ) -> Result<Data, Error> {
        if self.spec[ty].medium == Medium::Files {
            Ok(Data::Files(
                codec::write_files(|folder| self.folder(ty, params, value, folder))?.output,
            ))
        } else {
            let bytes =
                codec::write_bytes(|out| self.named(ty, params, value, &mut Pools::new(), out))?;
            Ok(Data::Bytes(self.tampered(Piece::Input, bytes.output)))
        }
    }

    fn within(&mut self, step: Option<Step>, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let Some(step) = step else { return write(self) };
        self.path.0.push(step);
        let written = write(self);
        match self.path.0.pop() {
            Some(Step::Field(name)) => written.key(&name),
            Some(Step::Item(index)) => written.item(index),
            None => written,
        }
    }

    fn tampered(&mut self, piece: Piece, mut bytes: Vec<u8>) -> Vec<u8> {
        if let Some(tamper) = &mut self.tamper {
            tamper(Site { path: self.path.clone(), piece }, &mut bytes);
        }
        bytes
    }

    /// The field that `check` computes and its new value, unless the formula has none.
    fn derive<'c>(
        &self,
        check: &'c Check,
        scope: &Scope<'_>,
        folder: Option<&FolderWriter<'_>>,
    ) -> Option<(&'c Expr, Value)> {
        let CheckKind::Computed { target, formula } = &check.kind else { return None };
        let names = check.files().filter_map(|name| scope.name(name));
        let files: Vec<_> =
            names.filter_map(|name| folder?.written(&name).map(|it| (name, it))).collect();
        let value = Scope { files: &files, ..*scope }.eval(formula).ok()?.into_owned();
        (self.held != Some(check.id)).then_some((target, value))
    }

    /// Sets the fields that the checks of `def` compute.
    fn compute(
        &self,
        def: &TypeDef,
        params: &[Value],
        fields: &mut Cow<'_, [Value]>,
        folder: Option<&FolderWriter<'_>>,
    ) {
        for check in &def.checks {
            if let Some((target, value)) =
                self.derive(check, &Scope::new(self.spec, params, fields), folder)
            {
                *place(fields.to_mut(), target) = value;
            }
        }
    }

    fn named(
        &mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
        pools: &mut Pools,
        out: &mut Vec<u8>,
    ) -> Written {
        self.record(ty, params, value, None, pools, out)
    }

    /// Writes the fields of `ty`. With a `delta`, the field at its index is stored as a gap.
    fn record(
        &mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
        mut delta: Option<(usize, &mut check::Delta)>,
        pools: &mut Pools,
        out: &mut Vec<u8>,
    ) -> Written {
        let def = &self.spec[ty];
        let mut fields =
            Cow::from(if def.is_alias { std::slice::from_ref(value) } else { value.fields() });
        self.compute(def, params, &mut fields, None);
        if let Some(text) = &def.json {
            let value =
                if def.is_alias { fields[0].clone() } else { Value::Record(fields.into_owned()) };
            let mut bytes = Vec::new();
            json::write(
                &mut bytes,
                text.escape,
                &Typed { spec: self.spec, ty: &def.ty, value: &value },
            );
            let bytes = self.tampered(Piece::Json(ty), bytes);
            return self.sized(text.length, &bytes, out);
        }
        let scope = Scope::new(self.spec, params, &fields);
        for (index, (field, value)) in def.fields.iter().zip(fields.iter()).enumerate() {
            let gap = delta
                .as_mut()
                .filter(|(at, _)| *at == index)
                .map(|(_, delta)| Value::Uint(delta.gap(value.uint())));
            let step = (!def.is_alias).then(|| Step::field(&field.name));
            self.within(step, |writer| {
                writer.shape(&field.shape, &scope, gap.as_ref().unwrap_or(value), pools, out)
            })?;
        }
        Ok(())
    }

    fn shape(
        &mut self,
        shape: &Shape,
        scope: &Scope<'_>,
        value: &Value,
        pools: &mut Pools,
        out: &mut Vec<u8>,
    ) -> Written {
        match shape {
            Shape::Int(int) => self.int(*int, Role::Value, value.uint(), out),
            Shape::Bytes(length) => self.sized(Some(*length), value.bytes(), out),
            Shape::Text(length) => {
                let bytes = self.tampered(Piece::Text, value.bytes().to_vec());
                self.sized(Some(*length), &bytes, out)
            }
            Shape::List(list) => self.list(list, scope, value, pools, out),
            Shape::Named(used) => self.named(used.ty, &scope.arguments(used), value, pools, out),
            Shape::Slice(slice) => self.slice(slice, scope, value, pools, out),
            _ => unreachable!("the checker allows no such shape here"),
        }
    }

    fn int(&mut self, int: Int, role: Role, value: u64, out: &mut Vec<u8>) -> Written {
        let mut bytes = Vec::new();
        int.write(&mut bytes, value)?;
        out.extend(self.tampered(Piece::Int(int, role), bytes));
        Ok(())
    }

    fn sized(&mut self, length: Option<Int>, bytes: &[u8], out: &mut Vec<u8>) -> Written {
        if let Some(length) = length {
            self.int(length, Role::Length, bytes.len() as u64, out)?;
        }
        out.extend_from_slice(bytes);
        Ok(())
    }

    fn list(
        &mut self,
        list: &List,
        scope: &Scope<'_>,
        value: &Value,
        pools: &mut Pools,
        out: &mut Vec<u8>,
    ) -> Written {
        let ListKind::Counted(count) = list.kind else { unreachable!("JSON is written whole") };
        self.int(count, Role::Count, value.length() as u64, out)?;
        let args = list.item.used().map(|used| scope.arguments(used)).unwrap_or_default();
        let mut delta = check::Delta::default();
        value.items().into_iter().enumerate().try_for_each(|(index, item)| {
            self.within(Some(Step::Item(index)), |writer| match (list.delta, &list.item) {
                (Some(Delta::Item), shape) => {
                    writer.shape(shape, scope, &Value::Uint(delta.gap(item.uint())), pools, out)
                }
                (Some(Delta::Field(at)), Shape::Named(used)) => {
                    writer.record(used.ty, &args, item, Some((at, &mut delta)), pools, out)
                }
                (_, Shape::Named(used)) => writer.named(used.ty, &args, item, pools, out),
                (_, shape) => writer.shape(shape, scope, item, pools, out),
            })
        })
    }

    fn slice(
        &mut self,
        slice: &Slice,
        scope: &Scope<'_>,
        value: &Value,
        pools: &mut Pools,
        out: &mut Vec<u8>,
    ) -> Written {
        let mut bytes = Vec::new();
        self.shape(&slice.contents, scope, value, pools, &mut bytes)?;
        let bytes = self.tampered(Piece::Slice, bytes);
        let pool = pools.entry(slice.pool.clone()).or_default();
        pool.extend(self.tampered(Piece::BeforeSlice, Vec::new()));
        self.int(slice.offset, Role::Offset, pool.len() as u64, out)?;
        pool.extend_from_slice(&bytes);
        self.int(slice.length, Role::Length, bytes.len() as u64, out)
    }

    /// Writes the files that hold nothing computed first, since the others may record them.
    fn folder(
        &mut self,
        ty: TypeId,
        params: &[Value],
        value: &Value,
        folder: &mut FolderWriter<'_>,
    ) -> Written {
        let def = &self.spec[ty];
        let mut fields = Cow::from(value.fields());
        let (late, early): (Vec<usize>, Vec<usize>) =
            (0..def.fields.len()).partition(|&index| def.computes(index));
        early
            .into_iter()
            .try_for_each(|index| self.member(def, index, params, &mut fields, folder))?;
        self.compute(def, params, &mut fields, Some(folder));
        late.into_iter().try_for_each(|index| self.member(def, index, params, &mut fields, folder))
    }

    fn member(
        &mut self,
        def: &TypeDef,
        index: usize,
        params: &[Value],
        fields: &mut Cow<'_, [Value]>,
        folder: &mut FolderWriter<'_>,
    ) -> Written {
        let field = &def.fields[index];
        self.within(Some(Step::field(&field.name)), |writer| {
            let (scope, value) = (Scope::new(writer.spec, params, fields), &fields[index]);
            match &field.shape {
                Shape::File(file) => writer.file(file, &scope, value, folder),
                Shape::Named(used) => writer.folder(used.ty, &scope.arguments(used), value, folder),
                Shape::Folders(each) => {
                    let mut entries =
                        scope.eval(&each.over).map(Cow::into_owned).unwrap_or_default();
                    writer.folders(each, &scope, &mut entries, value, folder)?;
                    *place(fields.to_mut(), &each.over) = entries;
                    Ok(())
                }
                _ => unreachable!("the checker allows only files in a folder"),
            }
        })
    }

    fn file(
        &mut self,
        file: &File,
        scope: &Scope<'_>,
        value: &Value,
        folder: &mut FolderWriter<'_>,
    ) -> Written {
        let value = Some(value).filter(|value| **value != Value::Absent);
        let Some((name, value)) = FolderWriter::named(scope.name(&file.name), value)? else {
            return Ok(());
        };
        let mut pools: Pools = file.pools.iter().map(|pool| (pool.clone(), Vec::new())).collect();
        let mut bytes = Vec::new();
        self.shape(&file.contents, scope, value, &mut pools, &mut bytes)?;
        let bytes = self.tampered(Piece::File(folder.path(&name)), bytes);
        folder.insert(&name, Out { bytes, is_doubted: true });
        for (name, bytes) in pools {
            let bytes = self.tampered(Piece::Pool(folder.path(&name)), bytes);
            folder.insert(&name, Out { bytes, is_doubted: true });
        }
        Ok(())
    }

    fn folders(
        &mut self,
        each: &Folders,
        scope: &Scope<'_>,
        entries: &mut Value,
        value: &Value,
        parent: &mut FolderWriter<'_>,
    ) -> Written {
        FolderWriter::one_each(&each.over.text, entries.length(), value.length())?;
        let Value::List(entries) = entries else { return Ok(()) };
        entries.iter_mut().zip(value.items()).enumerate().try_for_each(|(index, (entry, item))| {
            self.within(Some(Step::Item(index)), |writer| {
                let mut folder =
                    parent.child(&scope.at_item(entry).name(&each.name).unwrap_or_default());
                writer.folder(
                    each.item.ty,
                    &scope.at_item(entry).arguments(&each.item),
                    item,
                    &mut folder,
                )?;
                for check in &each.checks {
                    if let Some((target, value)) =
                        writer.derive(check, &scope.at_item(entry), Some(&folder))
                        && let Value::Record(fields) = entry
                    {
                        *place(fields, target) = value;
                    }
                }
                Ok(())
            })
        })
    }
}

/// The value at `path`, which starts at one of `fields`.
fn place<'v>(fields: &'v mut [Value], path: &Expr) -> &'v mut Value {
    use crate::model::Var::{Field, ItemField};
    match &path.kind {
        ExprKind::Var(Field(index) | ItemField(index)) => &mut fields[*index],
        ExprKind::Member { record, index, .. } => match place(fields, record) {
            Value::Record(fields) => &mut fields[*index],
            other => other,
        },
        _ => unreachable!("the checker allows only a path here"),
    }
}
