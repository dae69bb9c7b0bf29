//! Writes the types that are made of files.

use std::borrow::Cow;

use segspec_runtime::write::{Out, Written};
use segspec_runtime::{FolderWriter, Step};

use super::{Piece, Writer, place};
use crate::interpret::{Scope, Value};
use crate::model::{ExprKind, File, Fill, Folders, Shape, TypeDef, TypeId};

/// The value of the formula of `fill`, which may read the files that `folder` has by now.
fn derived(fill: &Fill, scope: &Scope<'_>, folder: &FolderWriter<'_>) -> Option<Value> {
    let names = fill.formula.descendants().into_iter().filter_map(|expr| match &expr.kind {
        ExprKind::File(name) => scope.name(name),
        _ => None,
    });
    let files: Vec<_> =
        names.filter_map(|name| folder.written(&name).map(|it| (name, it))).collect();
    Scope { files: &files, ..*scope }.derived(&fill.formula)
}

impl Writer<'_, '_> {
    /// Writes the files that hold nothing computed first, since the others may record them.
    pub(super) fn folder(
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
        for fill in &def.fills {
            let value = derived(fill, &Scope::new(self.spec, params, &fields), folder);
            self.fill(fill, value, fields.to_mut());
        }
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
        self.pools = file.pools.iter().map(|pool| (pool.clone(), Vec::new())).collect();
        let mut out = Out::default();
        self.shape(&file.contents, scope, value, None, &mut out)?;
        let bytes = out.bytes;
        let bytes = self.tampered(Piece::File(folder.path(&name)), bytes);
        folder.insert(&name, Out { bytes, is_doubted: true });
        for (name, bytes) in std::mem::take(&mut self.pools) {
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
                for fill in each.checks.iter().filter_map(Fill::of) {
                    let value = derived(&fill, &scope.at_item(entry), &folder);
                    if let Value::Record(fields) = entry {
                        writer.fill(&fill, value, fields);
                    }
                }
                Ok(())
            })
        })
    }
}
