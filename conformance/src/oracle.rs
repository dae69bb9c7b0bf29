//! Holds generated code to the interpreter. Each function panics where the two part ways.

use std::marker::PhantomData;

use segspec_language::interpret::Value;
use segspec_language::model::{CheckKind, Spec, TypeDef};
use segspec_runtime::codec::Stored;
use segspec_runtime::{Codec, Data, Error, Finding};

use crate::random::Dice;
use crate::{Case, Expect, Subject, Vector};

/// Tests the generated type `C`.
pub struct Oracle<'s, C> {
    /// The same type, in the interpreter.
    pub subject: Subject<'s>,
    codec: PhantomData<fn() -> C>,
}

fn finding<T>(outcome: &Result<T, Error>) -> Option<&Finding> {
    outcome.as_ref().err().map(|error| error.finding().expect("data in memory can be read"))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("a value is always JSON")
}

/// Whether each value of `def` has just one spelling.
fn is_canonical(spec: &Spec, def: &TypeDef) -> bool {
    let has_free_slices = def.fields.iter().any(|field| {
        let pools = field.shape.used().map_or(0, |used| spec[used.ty].pools.len());
        let is_in_folder = def.medium == segspec_language::model::Medium::Files;
        let tilings = field
            .shape
            .item_checks()
            .iter()
            .filter(|it| it.is_tiling() && spec[it.rule].level != segspec_runtime::Level::Note);
        is_in_folder && pools > tilings.count()
    });
    def.json.as_ref().is_none_or(|text| text.canonical.is_some())
        && !has_free_slices
        && def
            .fields
            .iter()
            .filter_map(|field| field.shape.used())
            .all(|used| is_canonical(spec, &spec[used.ty]))
}

impl<'s, C: Codec> Oracle<'s, C> {
    /// An oracle for `C`, which was generated from `spec`.
    pub fn new(spec: &'s Spec) -> Self {
        let subject = Subject::named(spec, C::NAME).expect("the type comes from this spec");
        Self { subject, codec: PhantomData }
    }

    fn params(&self, params: &[Value]) -> C::Params {
        let json = if self.subject.def().params.is_empty() {
            serde_json::Value::Null
        } else {
            self.subject.params_json(params).into()
        };
        serde_json::from_value(json).expect("the parameters are those of the spec")
    }

    fn owned(&self, value: &Value) -> C::Value {
        let json = self.subject.value_json(value);
        C::deserialize_value(&mut serde_json::Deserializer::from_str(json.get()))
            .expect("the value is of this type")
    }

    /// The parser, `validate`, the view and the interpreter agree on `data`. If they accept it,
    /// it encodes back to the same bytes, or where the format allows others, to the same value.
    pub fn check_data(&self, params: &[Value], data: &Data) -> Option<Finding> {
        let (reading, typed_params) = (self.subject.read(params, data), self.params(params));
        let input = C::as_input(C::Output::from_data(data).expect("the data is of this kind"));
        let (decoded, view) = (C::decode(input, &typed_params), C::validate(input, &typed_params));
        let expected = reading.report.findings.first();
        assert_eq!(
            finding(&decoded),
            expected,
            "the parser and the interpreter differ on {data:02x?}"
        );
        assert_eq!(finding(&view), expected, "validate and the interpreter differ on {data:02x?}");
        let (Ok(value), Ok(view)) = (decoded, view) else { return expected.cloned() };

        let spelled = self.subject.value_json(&reading.value);
        assert_eq!(json(&C::serializable(&value)), spelled.get(), "the parser gives another value");
        assert_eq!(
            json(&C::serializable_view(&view)),
            spelled.get(),
            "the view gives another value"
        );
        let written =
            C::encode(&value, &typed_params).expect("what was read can be written").into_data();
        let case = Case { params: params.to_vec(), value: reading.value };
        assert_eq!(Some(&written), self.subject.write(&case).as_ref(), "the writers differ");
        if is_canonical(self.subject.spec, self.subject.def()) {
            match (&written, data) {
                // A folder may hold files that are no part of the value.
                (Data::Files(written), Data::Files(read)) => assert!(
                    written.iter().all(|(name, it)| read.get(name) == Some(it)),
                    "{written:02x?} were read as {read:02x?}"
                ),
                _ => assert_eq!(&written, data, "the bytes do not survive a round trip"),
            }
        }
        None
    }

    /// `vector` gets its verdict, under its rule.
    pub fn check_vector(&self, vector: &Vector) {
        let params = self
            .subject
            .params_from_json(&vector.params)
            .expect("the parameters are those of the spec");
        let rule =
            self.check_data(&params, &vector.data).map(|finding| finding.rule.id.into_owned());
        assert_eq!(
            (rule.is_none(), &rule),
            (vector.expect == Expect::Accept, &vector.rule),
            "{}",
            vector.name
        );
    }

    /// A random valid value survives a round trip. With one rule broken, the readers and the
    /// writer refuse it under that rule. With one piece changed, all readers still agree.
    ///
    /// It gives the id of the rule that it broke, if it got that far.
    pub fn check_random(&self, entropy: &[u8]) -> Option<&'s str> {
        let (for_damage, for_value) = entropy.split_at(entropy.len().min(24));
        let (mut damage, spec) = (Dice::new(for_damage), self.subject.spec);
        let (case, data) = Dice::new(for_value).valid(self.subject)?;
        let (value, params) = (self.owned(&case.value), self.params(&case.params));
        let written = C::encode(&value, &params).expect("a valid value can be written");
        assert_eq!(
            C::decode(C::as_input(&written), &params).expect("what was written can be read"),
            value
        );
        assert_eq!(self.check_data(&case.params, &data), None);
        if let Some(tampered) = damage.tampered(self.subject, &case) {
            self.check_data(&case.params, &tampered);
        }

        let (broken, data, check) = damage.broken(self.subject, &case)?;
        let check = spec.types.iter().flat_map(TypeDef::all_checks).find(|it| it.id == check)?;
        let rule = &spec[check.rule];
        assert_eq!(self.check_data(&broken.params, &data).map(|it| it.rule).as_ref(), Some(rule));
        // A writer mends a computed field instead of refusing it.
        let params = self.params(&broken.params);
        let written = C::encode(&self.owned(&broken.value), &params);
        if let Ok(written) = &written {
            C::decode(C::as_input(written), &params).expect("what was written can be read");
        }
        if !matches!(check.kind, CheckKind::Computed { .. })
            && self.subject.write(&broken) == Some(data)
        {
            assert_eq!(
                finding(&written).map(|it| &it.rule),
                Some(rule),
                "the writer lets {broken:?} through"
            );
        }
        Some(&rule.id)
    }
}
