//! The readers of types that are made of files. They go on after a fault.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{
    Check, Expr, ExprKind, Field, File, Folders, Shape, Ty, TypeDef, Use, Var,
};
use segspec_runtime::Level;

use super::exprs::{attempted, has_question_mark, some};
use super::function::{Env, Function, Mode, Place, Repr, field_value};
use super::printing::mentions;
use super::{Generator, types};

impl<'s> Generator<'s> {
    pub fn folder_readers(&self, def: &'s TypeDef) -> TokenStream {
        [Mode::Parse, Mode::Scan]
            .into_iter()
            .map(|mode| self.function(mode).folder_reader(def))
            .collect()
    }

    /// Whether `def` has a list of folders in it, each of which gets its own observer.
    fn forks(&self, def: &TypeDef) -> bool {
        def.fields.iter().any(|field| match &field.shape {
            Shape::Named(used) => self.forks(&self.spec[used.ty]),
            shape => matches!(shape, Shape::Folders(_)),
        })
    }
}

impl<'s> Function<'_, 's> {
    fn folder_reader(mut self, def: &'s TypeDef) -> TokenStream {
        let mut env = self.take_arguments(def);
        self.add_argument("report", quote!(&mut rt::Report));
        let (mut body, mut values, mut asides) = (TokenStream::new(), Vec::new(), Vec::new());
        for (index, field) in def.fields.iter().enumerate() {
            let (name, mut value) = (self.local(&field.name), self.read_member(field, &env));
            if !asides.is_empty() {
                let asides = std::mem::take(&mut asides);
                value = quote!(report.beside(folder, &[#(#asides),*], |report| #value));
            }
            body.extend(quote!(let #name = #value;));
            let optional = self.mode == Mode::Parse || !matches!(field.shape, Shape::Named(_));
            let place = Place {
                tokens: quote!(#name),
                repr: self.repr(&field.shape),
                optional,
                shape: Some(&field.shape),
            };
            env.vars.insert(Var::Field(index), place);
            let due: Vec<&Check> = def.checks.iter().filter(|check| check.after == index).collect();
            // The checksums that come last can be taken while the next field is read.
            let checksums = due
                .iter()
                .rev()
                .take_while(|check| {
                    index + 1 < def.fields.len() && self.checksummed_file(check).is_some()
                })
                .count();
            for (number, check) in due.iter().enumerate() {
                let (file, statements) = (
                    self.checksummed_file(check),
                    self.check_between_files(check, Some(def), &env),
                );
                if number < due.len() - checksums {
                    body.extend(statements);
                } else {
                    asides.push(quote!((#file, &|report| { #statements })));
                }
            }
            let is_needed = self.mode == Mode::Parse && !field.ty.is_optional();
            let value = if is_needed { quote!(#name?) } else { quote!(#name) };
            values.push(field_value(&types::ident(&field.name), &value));
        }
        if self.mode == Mode::Parse {
            let signature = self.signature(&body);
            return quote! {
                /// Reads the owned value, checking every rule. It stands only if `report` stays clean.
                pub fn parse(folder: &rt::Folder<'_>, #signature) -> Option<Self> {
                    #body
                    Some(Self { #(#values),* })
                }
            };
        }
        let bound = if self.generator.forks(def) {
            quote!((impl Observer + rt::Fork))
        } else {
            quote!(impl Observer)
        };
        self.add_argument("observer", quote!(&mut #bound));
        let (local, name, event) =
            (self.local(&def.name), types::view_name(def), types::event(def));
        body.extend(
            quote!(let #local = #name { #(#values),* }; observer.#event(folder, &#local); #local),
        );
        let (signature, view, lifetime) =
            (self.signature(&body), self.generator.view_of(def), self.generator.view_lifetime(def));
        let folder = lifetime.clone().unwrap_or(quote!(<'_>));
        quote! {
            /// Checks every rule, going on after a fault, and gives a view of what is sound.
            pub fn scan #lifetime(folder: &rt::Folder #folder, #signature) -> #view { #body }
        }
    }

    /// The file that `check` takes a checksum of, unless its outcome decides what is read next.
    fn checksummed_file(&self, check: &'s Check) -> Option<&'s str> {
        let is_checksum = check
            .exprs()
            .into_iter()
            .flat_map(Expr::descendants)
            .any(|it| matches!(it.kind, ExprKind::Call(function, _) if function.is_checksum()));
        check
            .files()
            .next()?
            .constant()
            .filter(|_| is_checksum && self.spec[check.rule].level != Level::Unsupported)
    }

    fn read_member(&mut self, field: &'s Field, env: &Env<'s>) -> TokenStream {
        let name = &field.name;
        let (method, body) = match &field.shape {
            Shape::File(file) => (quote!(member), self.read_file(file, env)),
            Shape::Folders(folders) => (quote!(group), self.read_folders(folders, env)),
            Shape::Named(used) => (quote!(group), self.read_folder(used, env)),
            _ => unreachable!("the checker allows only files in a folder"),
        };
        quote!(report.#method(#name, |report| { #body }))
    }

    fn read_folder(&mut self, used: &Use, env: &Env<'s>) -> TokenStream {
        let (name, function, args) =
            (types::name(&self.spec[used.ty]), self.reader_name(), self.pass(used, env));
        let observer = (self.mode == Mode::Scan).then(|| quote!(, observer));
        quote!(#name::#function(folder #(, #args)*, report #observer))
    }

    fn read_file(&mut self, file: &'s File, env: &Env<'s>) -> TokenStream {
        let (mut name, mut code) = (self.name(&file.name, env), TokenStream::new());
        if file.name.constant().is_none() {
            let local = self.local("name");
            code.extend(quote!(let #local = #name;));
            name = quote!(#local);
        }
        for pool in &file.pools {
            let local = self.pool(pool);
            code.extend(quote!(let #local = report.pool(folder, #pool)?;));
        }
        let parser =
            self.read_whole(&file.contents, env, &quote!(&mut rt::Lanes::over(input))).parser();
        let read = quote!(report.file(folder, #name, #parser));
        if file.has_notes && mentions(&read, "observer") {
            return quote! {
                #code
                let item = #read?;
                let observer = &mut rt::NoteSeeker;
                #read;
                Some(item)
            };
        }
        quote!(#code #read)
    }

    /// `env`, with the local `entry` as the current entry of `folders`.
    pub fn at_entry(&self, folders: &Folders, env: &Env<'s>) -> Env<'s> {
        let Ty::List(entry) = &folders.over.ty else {
            unreachable!("the checker allows only a list")
        };
        let record = if let Ty::Record(id) = **entry { Some(&self.spec[id]) } else { None };
        let place = if entry.is_optional() {
            Place::new(quote!((*entry)), Repr::Owned, entry)
        } else {
            Place::new(quote!(entry), Repr::Borrowed, entry)
        };
        self.with_item(env, place, record)
    }

    fn read_folders(&mut self, folders: &'s Folders, outer: &Env<'s>) -> TokenStream {
        let (entries, env) = (self.value(&folders.over, outer), self.at_entry(folders, outer));
        let name = self.name(&folders.name, &env);
        let checks: TokenStream =
            folders.checks.iter().map(|it| self.check_between_files(it, None, &env)).collect();
        let item = self.read_folder(&folders.item, &env);
        let folder = quote!(let folder = &folder.child(#name););
        if self.mode == Mode::Parse {
            quote!(report.each(#entries, &mut rt::Unobserved, |report, entry, _| { #folder #checks #item }))
        } else {
            quote!(report.each(#entries, observer, |report, entry, observer| { #folder #checks Some(#item) }))
        }
    }

    fn check_between_files(
        &mut self,
        check: &'s Check,
        owner: Option<&'s TypeDef>,
        env: &Env<'s>,
    ) -> TokenStream {
        let path = check.blamed_path(owner);
        let (file, naming) = match check.blamed_file(owner) {
            None => (quote!(""), None),
            Some(name) if !has_question_mark(&self.name(name, env)) => (self.name(name, env), None),
            Some(name) => {
                let (local, name) =
                    (self.local("name"), attempted(some(self.owned_name(name, env))));
                (quote!(&#local), Some(quote!(let #local = #name.unwrap_or_default();)))
            }
        };
        let statement = self.when_present(&check.exprs(), env, None, |function, env| {
            let outcome = function.outcome(check, env, &quote!(&[]));
            quote!(report.check(folder, #file, &[#(#path),*], #outcome);)
        });
        quote!(#naming #statement)
    }
}
