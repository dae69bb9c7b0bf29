//! The writers of types that are made of files.

use proc_macro2::TokenStream;
use quote::quote;
use segspec_language::model::{File, Fill, Folders, Shape, Ty, TypeDef, Var};

use super::writer_of;
use crate::rust::checks::field_context;
use crate::rust::exprs::{attempted, some};
use crate::rust::function::{Env, Function, Place, Repr};
use crate::rust::printing::string;

impl<'s> Function<'_, 's> {
    /// Writes the files that hold nothing computed first, since the others may record them.
    pub fn write_folder(
        &mut self,
        def: &'s TypeDef,
        whole: &Place<'s>,
        mut env: Env<'s>,
    ) -> TokenStream {
        let mut body = self.take_fields(def, whole, &mut env);
        let (late, early): (Vec<usize>, Vec<usize>) =
            (0..def.fields.len()).partition(|&index| def.computes(index));
        let is_list = |&index: &usize| {
            matches!(
                (&def.fields[index].shape, &def.fields[index].ty),
                (Shape::File(_), Ty::List(_))
            )
        };
        let lists: Vec<_> = early
            .iter()
            .copied()
            .filter(is_list)
            .map(|index| env.vars[&Var::Field(index)].tokens.clone())
            .collect();
        let writers: Vec<_> =
            early.iter().map(|&index| self.write_member(def, index, &env)).collect();
        if lists.len() > 1
            && early.iter().all(|&index| matches!(def.fields[index].shape, Shape::File(_)))
        {
            body.extend(
                quote!(folder.each(#(#lists.len())+*, &[#(&|folder| { #writers Ok(()) }),*])?;),
            );
        } else {
            body.extend(writers);
        }
        body.extend(def.fills.iter().map(|fill| self.fill(fill, &env)));
        body.extend(
            late.into_iter()
                .map(|index| self.write_member(def, index, &env))
                .collect::<TokenStream>(),
        );
        let doubt = self.doubt_folder(def);
        quote!(#body #doubt Ok(()))
    }

    fn write_member(&mut self, def: &'s TypeDef, index: usize, env: &Env<'s>) -> TokenStream {
        let (field, place, context) =
            (&def.fields[index], &env.vars[&Var::Field(index)], field_context(def, index));
        match &field.shape {
            Shape::File(file) => self.write_file(file, place, &field.ty, env, &context),
            Shape::Folders(folders) => self.write_folders(folders, &place.tokens, env, &context),
            Shape::Named(used) => {
                let args = self.pass(used, env);
                let call = self.call_writer(used, &place.value(&field.ty), &quote!(folder), &args);
                quote!(#call #context?;)
            }
            _ => unreachable!("the checker allows only files in a folder"),
        }
    }

    fn write_file(
        &mut self,
        file: &'s File,
        place: &Place<'s>,
        ty: &Ty,
        env: &Env<'s>,
        context: &Option<TokenStream>,
    ) -> TokenStream {
        let (names, pools): (Vec<_>, Vec<_>) =
            file.pools.iter().map(|pool| (pool, self.pool(pool))).unzip();
        let write = |function: &mut Self, name: TokenStream, place: &Place<'s>| {
            let (setup, contents) = function.write(&file.contents, place, ty, env);
            let contents = writer_of(&quote!(#setup #contents));
            quote! {
                #(let #pools = &mut write::Out::default();)*
                folder.file(#name, #contents) #context?;
                #(folder.insert(#names, std::mem::take(#pools));)*
            }
        };
        if let Some(name) = file.name.constant() {
            return write(self, quote!(#name), place);
        }
        let (option, repr) = if place.optional {
            place.as_option(ty)
        } else {
            (
                some(place.value(ty)),
                if ty.is_key() || ty.is_scalar() { Repr::View } else { Repr::Borrowed },
            )
        };
        let (name, value, template) = (
            self.local("name"),
            self.local("contents"),
            attempted(some(self.owned_name(&file.name, env))),
        );
        let body = write(self, quote!(&#name), &Place::new(&value, repr, ty.present()));
        quote!(if let Some((#name, #value)) = rt::FolderWriter::named(#template, #option) #context? { #body })
    }

    fn write_folders(
        &mut self,
        folders: &'s Folders,
        items: &TokenStream,
        outer: &Env<'s>,
        context: &Option<TokenStream>,
    ) -> TokenStream {
        let Some(Place { tokens: entries, .. }) = self.place(&folders.over, outer) else {
            unreachable!("the checker allows only a path")
        };
        let (over, env) = (string(&folders.over.text), self.at_entry(folders, outer));
        let (name, args) = (self.name(&folders.name, &env), self.pass(&folders.item, &env));
        let (call, computed) = (
            self.call_writer(&folders.item, &quote!(item), &quote!(folder), &args),
            folders
                .checks
                .iter()
                .filter_map(Fill::of)
                .map(|fill| self.fill(&fill, &env))
                .collect::<TokenStream>(),
        );
        let body = quote! {
            let entry = &#entries[index];
            let folder = &mut folder.child(#name);
            #call.item(index) #context?;
        };
        let computed =
            (!computed.is_empty()).then(|| quote!(let entry = &mut #entries[index]; #computed));
        quote! {
            rt::FolderWriter::one_each(#over, #entries.len(), #items.len()) #context?;
            for (index, item) in #items.iter().enumerate() { #body #computed }
        }
    }
}
