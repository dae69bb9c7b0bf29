//! The names that an expression can use.

use crate::model::{Ty, Var};

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub name: String,
    pub var: Var,
    /// `None` if its declaration has a mistake.
    pub ty: Option<Ty>,
}

/// Of two bindings with one name, the later hides the earlier.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub bindings: Vec<Binding>,
    /// Fields that are declared further down, for the error that says so.
    pub later_fields: Vec<String>,
    /// Whether `file()` may be called.
    pub reads_files: bool,
    /// Whether the fields are files, which are absent when they are damaged.
    pub fields_are_files: bool,
    /// Whether the fields follow each other in bytes, so that `bytes()` can name them.
    pub fields_are_stored: bool,
}

impl Scope {
    pub fn bind(&mut self, name: &str, var: Var, ty: Option<Ty>) {
        self.bindings.push(Binding { name: name.to_owned(), var, ty });
    }

    /// This scope for a layout or an item, which cannot ask for the bytes of fields.
    pub fn of_values(&self) -> Self {
        Self { fields_are_stored: false, ..self.clone() }
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().rev().find(|binding| binding.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bindings.iter().map(|binding| binding.name.as_str())
    }
}
