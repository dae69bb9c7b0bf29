//! Holds generated code to the interpreter. Each function panics where the two part ways.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use segspec_language::interpret::{Reader, Span, Value, Writer};
use segspec_language::model::{CheckKind, Spec, TypeDef};
use segspec_runtime::codec::Stored;
use segspec_runtime::{Codec, Data, Error, Finding, wire};

use crate::random::Dice;
use crate::{Expect, Subject, Vector};

/// Tests the generated type `C`.
pub struct Oracle<'s, C> {
    /// The same type, in the interpreter.
    pub subject: Subject<'s>,
    is_canonical: bool,
    codec: PhantomData<fn() -> C>,
}

fn finding<T>(outcome: &Result<T, Error>) -> Option<&Finding> {
    outcome.as_ref().err().map(|error| error.finding().expect("data in memory can be read"))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("a value is always JSON")
}

/// Whether a file of `def` has slices that no rule makes fill their own file.
fn has_free_slices(spec: &Spec, def: &TypeDef) -> bool {
    def.fields.iter().any(|field| {
        let pools = field.shape.used().map_or(0, |used| spec[used.ty].pools.len());
        let is_in_folder = def.medium == segspec_language::model::Medium::Files;
        let tilings = field
            .shape
            .item_checks()
            .iter()
            .filter(|it| it.is_tiling() && spec[it.rule].level != segspec_runtime::Level::Note);
        is_in_folder && pools > tilings.count()
    })
}

/// Whether each value of `def` has just one spelling, short of the types in it.
fn is_canonical(spec: &Spec, def: &TypeDef) -> bool {
    def.json.as_ref().is_none_or(|text| text.canonical.is_some())
        && !has_free_slices(spec, def)
        && !is_laid_out_anew(def)
}

/// Whether a writer chooses sizes or offsets of its own in `def`, which may not fit where others did.
fn is_laid_out_anew(def: &TypeDef) -> bool {
    def.traits.has_heap || def.traits.has_compression
}

impl<'s, C: Codec> Oracle<'s, C> {
    /// An oracle for `C`, which was generated from `spec`.
    pub fn new(spec: &'s Spec) -> Self {
        let subject = Subject::named(spec, C::NAME).expect("the type comes from this spec");
        let is_canonical = subject.types().all(|def| is_canonical(spec, def));
        Self { subject, is_canonical, codec: PhantomData }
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
        C::deserialize_value(&mut wire::reader(json.get().as_bytes()))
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
        self.check_spans(params, data, expected);
        let (Ok(value), Ok(view)) = (decoded, view) else { return expected.cloned() };

        let spelled = self.subject.value_json(&reading.value);
        assert_eq!(json(&C::serializable(&value)), spelled.get(), "the parser gives another value");
        assert_eq!(
            json(&C::serializable_view(&view)),
            spelled.get(),
            "the view gives another value"
        );
        let written = C::encode(&value, &typed_params).map(Stored::into_data);
        let expected =
            Writer::new(self.subject.spec).write(self.subject.ty, params, &reading.value);
        assert_eq!(written.as_ref().ok(), expected.as_ref().ok(), "the writers differ");
        if written.is_err() && is_laid_out_anew(self.subject.def()) {
            return None;
        }
        let written = written.expect("what was read can be written");
        if self.is_canonical {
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

    /// A reader that keeps little gives the same `verdict`. Its spans cover each byte of sound data
    /// once, unless slices are free to overlap or to leave gaps.
    fn check_spans(&self, params: &[Value], data: &Data, verdict: Option<&Finding>) {
        let mut covered: BTreeMap<String, Vec<_>> = BTreeMap::new();
        let mut record = |span: &Span<'_>| {
            let ranges = covered.entry(span.file.to_owned()).or_default();
            ranges.extend(Some(span.range()).filter(|it| span.stream.is_none() && !it.is_empty()));
        };
        let reader = Reader::new(self.subject.spec).eliding().telling(&mut record);
        let report = reader.read(self.subject.ty, params, data).report;
        assert_eq!(report.findings.first(), verdict, "eliding changes the verdict on {data:02x?}");
        if verdict.is_some()
            || self.subject.types().any(|def| has_free_slices(self.subject.spec, def))
        {
            return;
        }
        for (file, mut ranges) in covered {
            ranges.sort_by_key(|range| range.start);
            let end =
                ranges.iter().try_fold(0, |end, range| (range.start == end).then_some(range.end));
            let size = if let Data::Files(files) = data { files[&file].len() } else { data.size() };
            assert_eq!(end, Some(size), "the spans {ranges:?} do not cover {file} in {data:02x?}");
        }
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
        let read = C::decode(C::as_input(&written), &params).expect("what was written can be read");
        // As JSON, a NaN equals itself.
        assert_eq!(json(&C::serializable(&read)), json(&C::serializable(&value)));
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
