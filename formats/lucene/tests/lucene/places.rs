//! The places that walks read: they cover each file, and the interpreter agrees on them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use segspec_conformance::oracle::Oracle;
use segspec_conformance::random::entropy;
use segspec_language::interpret::{Reader, Value, Writer};
use segspec_language::model::{Spec, Ty};
use segspec_lucene::raw::{self, Generation};
use segspec_lucene::{Argument, Index, Options, Place, Spelling, Target, Wanted, blocks};
use segspec_runtime::{Codec, Data, Source};

use crate::all_indexes;

static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec::load("lucene.yaml", raw::SPEC).unwrap());

/// Visits each place of each file of an index, with the bytes that it reads.
fn each_place(index: &Path, mut visit: impl FnMut(&Place, &[u8])) {
    let target = Target::recognize(index).unwrap();
    let (checked, mut survey) =
        Index::survey(&target, Options::default(), Wanted::places(|_| 0..usize::MAX)).unwrap();
    let by_file = survey.take_by_file();
    let listed = checked.index.segments.iter().flat_map(|it| &it.files);
    assert!(listed.filter(|it| !it.ends_with(".cfs")).all(|it| by_file.contains_key(&**it)));
    for (file, places) in by_file.into_iter().filter(|it| !it.0.ends_with(".cfs")) {
        let (bytes, mut reached) = (checked.index.directory().read(&file).unwrap(), 0);
        for place in Place::in_order(places, &file, 0..bytes.len()) {
            assert!(place.range.start == reached || place.range.is_empty(), "{index:?}: {place:?}");
            reached += place.range.len();
            visit(&place, &place.bytes(bytes));
        }
        assert_eq!(reached, bytes.len());
    }
}

fn branches(ty: &Ty, value: &Value, reached: &mut BTreeSet<(usize, usize, bool)>) {
    let number = |id| SPEC.type_ids().position(|it| it == id).unwrap();
    match (ty.present(), value) {
        (Ty::List(item), Value::List(items)) if item.width().is_none() => {
            items.iter().for_each(|it| branches(item, it, reached))
        }
        (&Ty::Enum(id), Value::Variant(index, _)) => {
            reached.insert((number(id), *index, true));
        }
        (&Ty::Record(id), Value::Case(index, value)) => {
            reached.insert((number(id), *index, true));
            branches(&SPEC[id].fields[*index].ty, value, reached);
        }
        (&Ty::Record(id), Value::Record(values)) => {
            let own = number(id);
            for (index, (field, value)) in SPEC[id].fields.iter().zip(values).enumerate() {
                reached.insert((own, index, !matches!(value, Value::Absent | Value::Bool(false))));
                branches(&field.ty, value, reached);
            }
        }
        _ => {}
    }
}

/// Each case, each value of an enum, and both ways of each flag and each `if`.
fn all_branches() -> Vec<((usize, usize, bool), String)> {
    let mut all = Vec::new();
    for (number, def) in SPEC.types.iter().enumerate() {
        let variants = def.as_enum().into_iter().flat_map(|it| &it.variants).enumerate();
        all.extend(
            variants
                .map(|(index, it)| ((number, index, true), format!("{}.{}", def.name, it.name))),
        );
        for (index, field) in def.fields.iter().enumerate().filter(|_| !def.is_alias) {
            let name = format!("{}.{}", def.name, field.name);
            let has_two_ways = field.ty.is_optional() || field.ty == Ty::Bool;
            all.extend(
                (has_two_ways || def.switch.is_some())
                    .then(|| ((number, index, true), name.clone())),
            );
            all.extend(has_two_ways.then(|| ((number, index, false), format!("no {name}"))));
        }
    }
    all
}

/// The branches that only the oracle's huge index reaches.
const HUGE: &[&str] =
    &["Ids24.last", "Ids24.words", "LeafIds.width_32", "no Ids24.old", "no Ids24.old_last"];
/// Three that only writers before 9.9 take, and a block with neither terms nor longer prefixes.
const UNWRITTEN: &[&str] = &[
    "no CommittedSegment.state_id",
    "no SegmentInfo.has_blocks",
    "no SegmentInfo.oldest_source",
    "no LeafHead.has_terms",
];

#[test]
fn places_cover_every_byte_and_reach_every_branch_and_are_written_back() {
    let (mut reached, mut known) = (BTreeSet::new(), BTreeSet::new());
    for index in all_indexes() {
        each_place(&index, |place, bytes| {
            let is_padding = bytes.len() < 64 && bytes.iter().all(|&it| it == 0);
            assert!(place.type_name != "Unclaimed" || is_padding, "{index:?}: {place:?}");
            if !known.insert((place.type_name, format!("{:?}", place.arguments), bytes.to_vec())) {
                return;
            }
            let ty = SPEC.type_named(place.type_name).unwrap();
            let params = SPEC[ty].params.iter().zip(&place.arguments).map(|(param, argument)| {
                Value::from_json(&SPEC, &param.ty, &serde_json::to_value(argument).unwrap())
                    .unwrap()
            });
            let params = Vec::from_iter(params);
            let reading = Reader::new(&SPEC).read_bytes(ty, &params, bytes);
            assert_eq!(reading.report.findings, [], "{index:?}: {place:?}");
            let written = Writer::new(&SPEC).write(ty, &params, &reading.value).unwrap();
            assert!(written == Data::Bytes(bytes.to_vec()), "{index:?}: {place:?}");
            branches(&SPEC[ty].ty, &reading.value, &mut reached);
            SPEC[ty]
                .params
                .iter()
                .zip(&params)
                .for_each(|(it, value)| branches(&it.ty, value, &mut reached));
        });
    }
    let (all, has_huge) = (all_branches(), all_indexes().iter().any(|it| it.ends_with("huge")));
    let unreached =
        BTreeSet::from_iter(all.iter().filter(|it| !reached.contains(&it.0)).map(|it| &*it.1));
    println!(
        "Lucene's files reach {} of {} branches, and not these: {unreached:?}",
        all.len() - unreached.len(),
        all.len()
    );
    assert_eq!(
        unreached,
        UNWRITTEN.iter().chain(if has_huge { &[] } else { HUGE }).copied().collect()
    );
}

#[test]
fn blocks_are_encoded_as_lucene_encodes_them() {
    let mut count = 0;
    for index in all_indexes().iter().filter(|it| it.ends_with("terms") || it.ends_with("large")) {
        let version = index.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let has_bit_sets = !["9.", "10.0", "10.1"].iter().any(|it| version.starts_with(it));
        each_place(index, |place, bytes| {
            let [Argument::Name(name)] = place.arguments[..] else { return };
            assert_eq!(place.spelling, Spelling::Plain);
            let generation: Generation = serde_json::from_value(name.into()).unwrap();
            let mut numbers = vec![0; blocks::size(generation)];
            let again = if place.type_name == raw::PatchedBlock::NAME {
                let block =
                    raw::PatchedBlock::validate(bytes, &raw::PatchedBlockParams { generation });
                blocks::decode_patched(&block.unwrap(), &mut numbers);
                blocks::encode_patched(generation, &numbers)
            } else {
                let block = raw::GapBlock::validate(bytes, &raw::GapBlockParams { generation });
                let mut ids = [0; _];
                blocks::decode_documents(&block.unwrap(), numbers.len(), -1, &mut ids).unwrap();
                let before = if generation == Generation::Lucene99 { 0 } else { u32::MAX };
                for (at, gap) in numbers.iter_mut().enumerate() {
                    *gap = ids[at].wrapping_sub(at.checked_sub(1).map_or(before, |it| ids[it]));
                }
                blocks::encode_gaps(generation, &numbers, has_bit_sets)
            };
            assert_eq!(again.unwrap(), bytes, "{index:?}: {place:?}");
            count += 1;
        });
    }
    assert!(count > 10_000);
}

#[test]
fn generated_code_and_the_interpreter_agree_on_vectors_and_random_values() {
    fn agree<C: Codec>() {
        let oracle = Oracle::<C>::new(&SPEC);
        let vectors = oracle.subject.vectors();
        assert!(!vectors.is_empty(), "{}", C::NAME);
        vectors.iter().for_each(|it| oracle.check_vector(it));
        for seed in 0..100 {
            oracle.check_random(&entropy(seed, 300));
        }
    }
    agree::<raw::Commit>();
    agree::<raw::SegmentInfo>();
    agree::<raw::FieldInfos>();
    agree::<raw::DocValuesEntry>();
    agree::<raw::PatchedBlock>();
    agree::<raw::TermBlock>();
    agree::<raw::TrieBranch>();
}
