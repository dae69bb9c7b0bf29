//! Random expressions.

use fastrand::Rng;
use segspec_language::model::{Spec, Ty};

/// The paths that an expression can use, with their types.
#[derive(Clone)]
pub struct Scope<'s> {
    spec: &'s Spec,
    paths: Vec<(String, Ty)>,
}

pub fn pick<'c>(rng: &mut Rng, choices: &'c str) -> &'c str {
    rng.choice(choices.split(' ').collect::<Vec<_>>()).unwrap_or_default()
}

impl<'s> Scope<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Self { spec, paths: Vec::new() }
    }

    pub fn with(mut self, name: &str, ty: &Ty) -> Self {
        self.paths.push((name.to_owned(), ty.clone()));
        if let Ty::Record(id) = ty.present() {
            let members = self.spec[*id].fields.iter().filter(|_| self.spec[*id].switch.is_none());
            self.paths.extend(members.map(|it| (format!("{name}.{}", it.name), it.ty.clone())));
        }
        self
    }

    /// This scope at an item of type `item`, and the paths that are new.
    pub fn at_item(&self, item: &Ty) -> (Self, Self) {
        let own = match item {
            Ty::Record(id) => self.spec[*id]
                .fields
                .iter()
                .fold(Self::new(self.spec), |scope, it| scope.with(&it.name, &it.ty)),
            _ => Self::new(self.spec).with("item", item),
        };
        // The item's own count twice, so that most rules are about it.
        (Self { paths: [&self.paths[..], &own.paths, &own.paths].concat(), ..*self }, own)
    }

    pub fn path(&self, rng: &mut Rng, is_wanted: impl Fn(&Ty) -> bool) -> Option<(String, Ty)> {
        rng.choice(
            self.paths
                .iter()
                .filter(|(_, ty)| is_wanted(ty.present()))
                .cloned()
                .collect::<Vec<_>>(),
        )
    }

    /// A list, or a field of its items.
    pub fn column(&self, rng: &mut Rng) -> Option<(String, Ty)> {
        let (list, ty) = self.path(rng, |it| matches!(it, Ty::List(_)))?;
        let Ty::List(item) = ty.present() else { return None };
        let Ty::Record(id) = **item else { return Some((list, (**item).clone())) };
        rng.choice(&self.spec[id].fields)
            .map(|field| (format!("{list}.{}", field.name), field.ty.clone()))
    }

    pub fn of(&self, rng: &mut Rng, ty: &Ty) -> String {
        let path =
            self.path(rng, |it| it == ty.present()).filter(|_| rng.bool()).map(|(path, _)| path);
        match ty.present() {
            Ty::Bool => self.condition(rng, 1),
            Ty::Enum(id) => path.unwrap_or_else(|| {
                format!(
                    "'{}'",
                    rng.choice(&self.spec.enum_of(*id).variants).map_or("", |it| &it.name)
                )
            }),
            Ty::Text => path.unwrap_or_else(|| pick(rng, "'a' 'b' ''").to_owned()),
            Ty::Bytes => path.unwrap_or_else(|| pick(rng, "'a' hex('00ff') ''").to_owned()),
            _ => self.integer(rng, 1),
        }
    }

    pub fn integer(&self, rng: &mut Rng, depth: u8) -> String {
        let has_length = |ty: &Ty| matches!(ty, Ty::Text | Ty::Bytes | Ty::List(_));
        let deeper = |rng: &mut Rng| self.integer(rng, depth - 1);
        let expression = match rng.u8(..if depth > 0 { 16 } else { 9 }) {
            0..=5 => self.path(rng, |it| it.width().is_some()).map(|(path, _)| path),
            6 => self.path(rng, has_length).map(|(path, _)| format!("len({path})")),
            7 | 8 => None,
            9 | 10 => Some(format!("({} {} {})", deeper(rng), pick(rng, "+ - *"), rng.u8(1..4))),
            11 => Some(format!(
                "({} {} {})",
                deeper(rng),
                pick(rng, "+ - * / % & | ^ << >>"),
                deeper(rng)
            )),
            12 => {
                Some(format!("{}({}, {})", pick(rng, "min max ceil_div"), deeper(rng), deeper(rng)))
            }
            13 => self.path(rng, has_length).map(|(path, _)| format!("{path}[{}]", deeper(rng))),
            14 => self.column(rng).map(|(column, ty)| {
                format!("{}({column})", if ty == Ty::Bool { "count" } else { pick(rng, "sum max") })
            }),
            15 if rng.bool() => self.column(rng).map(|(column, ty)| {
                format!(
                    "count({column} {} {})",
                    pick(rng, "== != <"),
                    Self::new(self.spec).of(rng, &ty)
                )
            }),
            _ => Some(format!("-{}", deeper(rng))),
        };
        expression.unwrap_or_else(|| pick(rng, "0 1 1 2 2 3 4 200 5000000000").to_owned())
    }

    pub fn condition(&self, rng: &mut Rng, depth: u8) -> String {
        let expression = match rng.u8(..if depth > 0 { 9 } else { 7 }) {
            0 => self.path(rng, |it| *it == Ty::Bool).map(|(path, _)| path),
            1 => self
                .paths
                .iter()
                .rfind(|(_, ty)| ty.is_optional())
                .map(|(path, _)| format!("present({path})")),
            2..=4 => self
                .path(rng, |it| {
                    it.is_scalar() && *it != Ty::Bool || matches!(it, Ty::Text | Ty::Bytes)
                })
                .map(|(path, ty)| {
                    format!("{path} {} {}", pick(rng, "== != != <= >= < >"), self.of(rng, &ty))
                }),
            5 | 6 => None,
            7 => Some(format!("not ({})", self.condition(rng, depth - 1))),
            _ => Some(format!(
                "({}) {} ({})",
                self.condition(rng, depth - 1),
                pick(rng, "and or or =="),
                self.condition(rng, depth - 1)
            )),
        };
        expression.unwrap_or_else(|| {
            format!(
                "{} {} {}",
                self.integer(rng, depth),
                pick(rng, "!= <= >= < > =="),
                self.integer(rng, 0)
            )
        })
    }
}
