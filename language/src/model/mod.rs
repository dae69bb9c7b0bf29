//! A spec that has passed the checker: every name resolved and every expression typed.

mod expr;
mod numbers;
mod rules;
mod shape;
mod traits;
mod types;

use std::collections::BTreeSet;
use std::ops::Index;

pub use expr::{
    Aggregate, Arithmetic, Column, Comparison, Expr, ExprKind, Function, Part, Template, Ty, Var,
};
pub use numbers::{Int, Width};
pub use rules::{Check, CheckId, CheckKind, RuleId};
use segspec_runtime::{Rule, json, rule};
pub use shape::{
    Amount, Bits, Delta, Enum, File, Folders, JsonScalar, Length, List, ListKind, Packing, Shape,
    Slice, Use, Variant, Wrapper,
};
pub use traits::Traits;
pub use types::{Field, Fill, JsonText, Medium, Param, Switch, TypeDef};

/// A format.
#[derive(Clone, Debug)]
pub struct Spec {
    /// Its name, in kebab case.
    pub format: String,
    /// The version of its vectors.
    pub version: String,
    /// What it is.
    pub doc: String,
    /// Its types, in the order of the source.
    pub types: Vec<TypeDef>,
    /// How many of them are not imported. Those come first.
    pub own_types: usize,
    /// The rules that it declares.
    pub rules: Vec<Rule>,
    /// The vectors that its author has added.
    pub examples: Vec<Example>,
    /// Its YAML, followed by that of all it imports. [`Spec::load`] takes this as it is.
    pub source: String,
    /// The files that it was loaded from.
    pub files: Vec<std::path::PathBuf>,
}

/// Input that a spec gives as an example of a type.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its name, in kebab case.
    pub name: String,
    /// What it shows.
    pub doc: String,
    /// The type that it is read as.
    pub ty: TypeId,
    /// A value for each parameter of that type.
    pub params: Vec<crate::interpret::Value>,
    /// The input.
    pub data: ExampleData,
    /// The rule that it breaks, unless it is valid.
    pub breaks: Option<String>,
}

/// Where the input of an [`Example`] is.
#[derive(Clone, Debug)]
pub enum ExampleData {
    /// In the spec.
    Inline(segspec_runtime::Data),
    /// In a file or folder, at this path from the spec's folder.
    Path(String),
}

/// A place in [`Spec::types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

impl Spec {
    /// The ids of all types.
    pub fn type_ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId)
    }

    /// The type called `name`, as in the spec or in kebab case.
    pub fn type_named(&self, name: &str) -> Option<TypeId> {
        let exact = self.type_ids().find(|&id| self[id].name == name);
        exact.or_else(|| self.type_ids().find(|&id| self[id].subject() == name))
    }

    /// The rule called `id`, be it declared or built in.
    pub fn rule_named(&self, id: &str) -> Option<&Rule> {
        let built_in = rule::BUILT_IN.iter().copied();
        self.rules.iter().chain(built_in).find(|rule| rule.id == id)
    }

    /// Every shape in every type.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.types.iter().flat_map(TypeDef::shapes)
    }

    /// The coding of every integer in bytes, be it a value or a prefix.
    pub fn ints(&self) -> impl Iterator<Item = Int> {
        let of_shapes = self.shapes().flat_map(|shape| match shape {
            Shape::Int(int) => vec![*int],
            Shape::Enum(declared) => vec![declared.int],
            Shape::Slice(slice) => vec![slice.offset, slice.length],
            _ => shape.amount().and_then(|(amount, _)| amount.prefix()).into_iter().collect(),
        });
        let of_types = self.types.iter().filter_map(|def| {
            let tag = def.switch.as_ref().and_then(|switch| switch.on.prefix());
            def.word.or(tag).or_else(|| def.json.as_ref()?.length)
        });
        of_shapes.chain(of_types)
    }

    /// The enum that the type `id` declares.
    pub fn enum_of(&self, id: TypeId) -> &Enum {
        self[id].as_enum().expect("only an enum gives its values this type")
    }

    /// The rule that the spec has `named` for some fault, or else the `built_in` one.
    pub fn rule_or<'s>(&'s self, named: Option<RuleId>, built_in: &'s Rule) -> &'s Rule {
        named.map_or(built_in, |id| &self[id])
    }

    /// What follows from the layout `shape`.
    pub fn traits(&self, shape: &Shape) -> Traits {
        Traits::of(shape, &self.types)
    }

    /// The type of the values of `shape`, which is made of bytes and is no enum or bit field.
    pub fn ty_of(&self, shape: &Shape) -> Ty {
        match shape {
            Shape::Int(int) => Ty::Int(int.width()),
            Shape::Float(bits) => Ty::Float(bits.width().bits),
            Shape::Bytes(_) => Ty::Bytes,
            Shape::Text(_) => Ty::Text,
            Shape::List(list) => Ty::List(self.ty_of(&list.item).into()),
            Shape::Named(used) => self[used.ty].ty.clone(),
            Shape::Wrapped(wrapper, inner) if matches!(**wrapper, Wrapper::If(_)) => {
                Ty::Optional(self.ty_of(inner).into())
            }
            _ => shape.inner().map_or(Ty::Unit, |inner| self.ty_of(inner)),
        }
    }

    /// The first of the cases of `def` that have the least in them.
    pub fn plainest_case(&self, def: &TypeDef) -> usize {
        let depth = |&index: &usize| self.traits(&def.fields[index].shape).least_depth;
        (0..def.fields.len()).min_by_key(depth).unwrap_or_default()
    }

    /// The expressions without which `shape` cannot be read.
    pub fn layout_of<'s>(&self, shape: &'s Shape) -> Vec<&'s Expr> {
        let args = shape.used().into_iter().flat_map(|used| {
            let given = used.args.iter().zip(&self[used.ty].params);
            given.filter_map(|(arg, param)| param.affects_layout.then_some(arg))
        });
        shape.formulas().chain(args).collect()
    }

    /// The type `id`, and all that lie in it.
    pub fn types_in(&self, id: TypeId) -> BTreeSet<TypeId> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                let (fields, params) = (self[id].fields.iter(), self[id].params.iter());
                pending.extend(fields.clone().filter_map(|it| it.shape.used()).map(|it| it.ty));
                // A bit field or a parameter has an enum with no shape that leads to it.
                let types = fields.map(|it| &it.ty).chain(params.map(|it| it.ty.present()));
                pending.extend(
                    types.filter_map(|ty| if let Ty::Enum(id) = ty { Some(*id) } else { None }),
                );
            }
        }
        found
    }

    /// The types that lie in no other, short of those that they themselves contain. Imports have none.
    pub fn outermost_types(&self) -> Vec<TypeId> {
        let mut inner = BTreeSet::new();
        let mut outermost: Vec<TypeId> = Vec::new();
        // Of types that contain each other, the one with the limit stands for all.
        let mut candidates: Vec<TypeId> =
            self.type_ids().take(self.own_types).filter(|&id| self[id].stands_alone()).collect();
        candidates.sort_by_key(|&id| self[id].max_depth.is_none());
        for id in candidates {
            if !inner.contains(&id) {
                let within = self.types_in(id);
                outermost.retain(|other| !within.contains(other));
                outermost.push(id);
                inner.extend(within);
            }
        }
        // A spare name for a number is no file, unless the spec has nothing else.
        let is_number = |id: &TypeId| self[*id].is_alias && self[*id].ty.width().is_some();
        if !outermost.iter().all(is_number) {
            outermost.retain(|id| !is_number(id));
        }
        outermost.sort();
        outermost
    }

    /// The built-in rules that input of this format can break.
    pub fn built_in_rules(&self) -> impl Iterator<Item = &Rule> {
        use rule::*;
        let any_type = |test: &dyn Fn(&TypeDef) -> bool| self.types.iter().any(test);
        let any_shape = |test: &dyn Fn(&Shape) -> bool| self.shapes().any(test);
        let has_varints = self.ints().any(|int| int.size().is_none());
        let has_packing = any_shape(&|it| it.packing().is_some());
        let has_compression = any_type(&|def| def.traits.has_compression);
        let lacks_a_case =
            |it: &Switch| it.otherwise.is_none() && !it.selectors.contains(&Vec::new());
        let may_lack_value = |expr: &Expr| expr.may_fail() || expr.may_be_absent();
        let has_free_bits =
            |def: &TypeDef| def.word.is_some_and(|it| it.width().largest() != def.mask().into());
        let rules = [
            (&TRUNCATED, true),
            (&TRAILING_BYTES, true),
            (&VARINT_OVERFLOW, has_varints),
            (&VARINT_MINIMAL, has_varints),
            (
                &UTF8,
                any_type(&|def| def.json.is_some())
                    || any_shape(&|it| matches!(it, Shape::Text(_))),
            ),
            (&MAGIC, any_shape(&|it| matches!(it, Shape::Magic(bytes, None) if !bytes.is_empty()))),
            (
                &UNKNOWN_VALUE,
                any_type(&|def| {
                    def.switch.as_ref().is_some_and(lacks_a_case)
                        || def.as_enum().is_some_and(|it| it.otherwise.is_none())
                }),
            ),
            (&RESERVED_BITS, any_type(&has_free_bits)),
            (&PADDING, any_shape(&|it| matches!(it, Shape::Align(_))) || has_packing),
            (&PACKING, has_packing),
            (
                &NO_VALUE,
                any_shape(&|it| it.formula().is_some_and(may_lack_value))
                    || any_type(&|def| def.selector().is_some_and(may_lack_value)),
            ),
            (
                &EMPTY_ITEM,
                any_shape(&|it| matches!(it, Shape::List(list) if self.may_have_empty_items(list))),
            ),
            (&OVERLAP, any_type(&|def| def.traits.points_out || def.ends_in_heap())),
            (&TOO_DEEP, any_type(&|def| def.nests)),
            (&COMPRESSION, has_compression),
            (&INFLATE_LIMIT, has_compression),
            (&MISSING_FILE, any_type(&|def| def.medium == Medium::Files)),
            (&JSON, any_type(&|def| def.json.as_ref().is_some_and(|it| it.well_formed.is_none()))),
        ];
        rules.into_iter().filter_map(|(rule, applies)| applies.then_some(rule))
    }

    /// Whether data could make an item of `list` take no bytes.
    pub fn may_have_empty_items(&self, list: &List) -> bool {
        !list.is_json() && self.traits(&list.item).least_size == 0
    }

    /// `shape`, or the primitive that it is just another name for.
    pub fn plain<'s>(&'s self, shape: &'s Shape) -> &'s Shape {
        match shape {
            Shape::Named(used) => self[used.ty].synonym().map_or(shape, |inner| self.plain(inner)),
            _ => shape,
        }
    }

    /// What the values of `shape` are made of, seen through aliases, wrappers, slices and files.
    pub fn contents<'s>(&'s self, shape: &'s Shape) -> &'s Shape {
        match shape {
            Shape::Named(used) if self[used.ty].is_alias => {
                self.contents(&self[used.ty].fields[0].shape)
            }
            Shape::Slice(slice) => self.contents(&slice.contents),
            Shape::File(file) => self.contents(&file.contents),
            Shape::Wrapped(_, inner) => self.contents(inner),
            _ => shape,
        }
    }

    /// The record whose fields are read one by one between the checks of `list`, if there is one.
    pub fn interleaved<'s>(&self, list: &'s List) -> Option<&'s Use> {
        match &list.item {
            Shape::Named(used) if self[used.ty].is_flat_record() => Some(used),
            _ => None,
        }
    }

    /// The record that each item of `list` is, if it is one.
    pub fn item_record(&self, list: &List) -> Option<&TypeDef> {
        let Shape::Named(used) = &list.item else { return None };
        if let Ty::Record(id) = self[used.ty].ty {
            Some(&self[id]).filter(|it| it.switch.is_none())
        } else {
            None
        }
    }

    /// The runtime's description of a JSON text.
    pub fn json_text(&self, text: &JsonText) -> json::Text<'_> {
        json::Text {
            escape: text.escape,
            well_formed: self.rule_or(text.well_formed, &rule::JSON),
            canonical: text.canonical.map(|id| &self[id]),
        }
    }
}

impl Index<TypeId> for Spec {
    type Output = TypeDef;

    fn index(&self, id: TypeId) -> &TypeDef {
        &self.types[id.0]
    }
}

impl Index<RuleId> for Spec {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.0]
    }
}
