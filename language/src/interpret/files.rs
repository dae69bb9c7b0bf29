//! Reads the types that are made of files, going on after a fault.

use segspec_runtime::{Folder, Pool, Report};

use super::bytes::Around;
use super::needs::Need;
use super::{Part, Reader, Scope, Value};
use crate::model::{Check, File, Folders, Shape, TypeDef, TypeId};

impl<'s> Reader<'s> {
    pub(super) fn folder(
        &mut self,
        ty: TypeId,
        params: &[Value],
        folder: &Folder<'_>,
        report: &mut Report,
    ) -> Value {
        let def = &self.spec[ty];
        let mut fields = Vec::new();
        for (index, field) in def.fields.iter().enumerate() {
            let (name, scope) = (&field.name, Scope::new(self.spec, params, &fields));
            let around =
                Around { needed: self.needs.field(def, index, Need::Nothing), ..Around::default() };
            let value =
                self.within(Part::Field(field), Some(&field.shape), |reader| match &field.shape {
                    Shape::File(file) => report
                        .member(name, |report| reader.file(file, &scope, around, folder, report)),
                    Shape::Folders(each) => {
                        report.group(name, |report| reader.folders(each, &scope, folder, report))
                    }
                    Shape::Named(used) => Some(report.group(name, |report| {
                        reader.folder(used.ty, &scope.arguments(used), folder, report)
                    })),
                    _ => unreachable!("the checker allows only files in a folder"),
                });
            fields.push(value.unwrap_or_default());
            let scope = Scope::new(self.spec, params, &fields);
            for check in def.checks.iter().filter(|check| check.after == index) {
                self.check_between_files(check, Some(def), &scope, folder, report);
            }
        }
        Value::Record(fields)
    }

    fn file<'a>(
        &mut self,
        file: &'s File,
        scope: &Scope<'_>,
        around: Around<'_, 'a>,
        folder: &Folder<'a>,
        report: &mut Report,
    ) -> Option<Value>
    where
        's: 'a,
    {
        let name = scope.name(&file.name)?;
        let pools: Vec<Pool<'a>> =
            file.pools.iter().map(|pool| report.pool(folder, pool)).collect::<Option<_>>()?;
        let mut read = |reader: &mut Self| {
            reader.trace.iter_mut().for_each(|trace| trace.folder = folder.path(""));
            report.file(folder, &name, |contents| {
                let value = reader.in_file(&name, contents, |reader| {
                    reader.whole(contents, |reader, input| {
                        reader.shape(
                            &file.contents,
                            scope,
                            Around { pools: &pools, ..around },
                            input,
                        )
                    })
                })?;
                Ok((&[], value))
            })
        };
        let value = read(self)?;
        if file.has_notes && self.trace.is_none() {
            read(&mut self.note_seeker());
        }
        Some(value)
    }

    fn folders(
        &mut self,
        each: &'s Folders,
        scope: &Scope<'_>,
        parent: &Folder<'_>,
        report: &mut Report,
    ) -> Option<Value> {
        let entries = scope.eval(&each.over).ok()?;
        let items = entries.items().into_iter().enumerate().map(|(index, entry)| {
            let scope = scope.at_item(entry);
            let folder = parent.child(&scope.name(&each.name)?);
            if self.trace.as_ref().is_some_and(|it| !it.audience.wants_folder(&folder.path(""))) {
                return None;
            }
            Some(report.item(index, |report| {
                for check in &each.checks {
                    self.check_between_files(check, None, &scope, &folder, report);
                }
                let args = scope.arguments(&each.item);
                self.within(Part::Item(index), None, |reader| {
                    reader.folder(each.item.ty, &args, &folder, report)
                })
            }))
        });
        Some(Value::List(items.map(Option::unwrap_or_default).collect()))
    }

    fn check_between_files(
        &mut self,
        check: &Check,
        owner: Option<&TypeDef>,
        scope: &Scope<'_>,
        folder: &Folder<'_>,
        report: &mut Report,
    ) {
        if !self.checks_rules {
            return;
        }
        let names = check.files().filter_map(|name| scope.name(name));
        let files: Vec<_> =
            names.filter_map(|name| report.bytes(folder, &name).map(|it| (name, it))).collect();
        let outcome = self.evaluate(check, &Scope { files: &files, ..*scope }, &[]);
        // A note stops nothing here, so the first pass can report it.
        let seeks_notes = std::mem::replace(&mut self.seeks_notes, true);
        let outcome = self.judge(check, outcome);
        self.seeks_notes = seeks_notes;
        let file = check.blamed_file(owner).and_then(|name| scope.name(name)).unwrap_or_default();
        report.check(folder, &file, &check.blamed_path(owner), outcome);
    }
}
