//! Random specs, for testing the generator.
//!
//! A spec grows by one random edit at a time, and keeps each edit that the checker accepts.

mod expressions;
mod shapes;

use fastrand::Rng;
use segspec_language::Spec;
use segspec_language::model::{Medium, Ty, TypeDef};
use serde_json::{Value as Json, json};

use self::expressions::{Scope, pick};
use self::shapes::{CODINGS, PREFIXES, framed, list_rule, type_use};

const EDITS: usize = 110;
const MOST_TYPES: usize = 9;

/// Many of these are words of Rust, or names that generated code has a use for.
const TYPE_NAMES: &str = "A B C Node Box Some None Ok Err Iterator From Into Copy Clone Debug Error Value View Item Codec Fn Send Drop U8";
const NAMES: &str = "a b c n type self gen on fn match input out item index heap nesting word rest start starts at len key value other \
    delta counter number present selector read write check view rt u64 i128 folder report name crate super async";

struct Grower {
    rng: Rng,
    /// JSON, which is YAML.
    tree: Json,
    spec: Spec,
}

fn load(tree: &Json) -> Option<Spec> {
    Spec::load("random.yaml", &serde_json::to_string_pretty(tree).ok()?).ok()
}

/// The text of the spec that follows from `seed`.
pub fn spec(seed: u64) -> String {
    let tree = json!({ "format": format!("random-{seed}"), "types": { "Byte": "u8" } });
    let mut grower =
        Grower { rng: Rng::with_seed(seed), spec: load(&tree).expect("this is a spec"), tree };
    for edit in 0..EDITS {
        if let Some((tree, spec)) =
            grower.edited(edit).and_then(|tree| load(&tree).map(|spec| (tree, spec)))
        {
            (grower.tree, grower.spec) = (tree, spec);
        }
    }
    grower.spec.source
}

fn push(list: &mut Json, item: Json) -> Option<()> {
    list.as_array_mut().map(|items| items.push(item))
}

impl Grower {
    fn edited(&mut self, edit: usize) -> Option<Json> {
        let (rng, spec, mut tree) = (&mut self.rng, &self.spec, self.tree.clone());
        let def = rng.choice(&spec.types)?;
        let (name, body) = if spec.types.len() < MOST_TYPES && rng.u8(..4) == 0 {
            (pick(rng, TYPE_NAMES).to_owned(), new_type(rng, spec))
        } else {
            (def.name.clone(), grown(rng, spec, def, self.tree["types"][&def.name].clone(), edit)?)
        };
        tree["types"][name] = body;
        Some(tree)
    }
}

fn new_type(rng: &mut Rng, spec: &Spec) -> Json {
    let enums =
        spec.types.iter().filter(|def| def.as_enum().is_some()).map(|def| def.name.as_str());
    let kinds = ["uint uint bool string bytes uint?"]
        .into_iter()
        .chain(enums)
        .collect::<Vec<_>>()
        .join(" ");
    let (param, kind) = (pick(rng, NAMES), pick(rng, &kinds));
    let name = |rng: &mut Rng| pick(rng, NAMES);
    let mut body = match rng.u8(..12) {
        0 => {
            return json!({ "enum": pick(rng, CODINGS), "values": { name(rng): 0, name(rng): 1, name(rng): rng.u8(2..5) } });
        }
        1 => json!({ "in": pick(rng, PREFIXES), "bits": [{ name(rng): pick(rng, "0 0-0 1-3") }] }),
        2 => {
            json!({ "switch": pick(rng, PREFIXES), "cases": [{ name(rng): { "when": rng.u8(..3) } }] })
        }
        3 => {
            return json!({ "params": { param: kind }, "switch": param, "cases": [{ name(rng): { "when": selector(rng, spec, kind), "type": "u8" } }] });
        }
        4 | 5 => framed(rng, spec, &Scope::new(spec)),
        6 => json!({ "files": [{ name(rng): { "file": "first", "type": "u8" } }] }),
        _ => json!({ "fields": [{ name(rng): pick(rng, "u8 u8 uvarint uvarint i16le") }] }),
    };
    if rng.u8(..3) == 0 {
        body["params"] = json!({ param: kind });
    }
    if rng.u8(..5) == 0 && body.get("fields").or(body.get("switch")).is_some() {
        body["max-depth"] = rng.u8(1..6).into();
    }
    body
}

/// A value for a case of a switch on a parameter of this `kind`.
fn selector(rng: &mut Rng, spec: &Spec, kind: &str) -> Json {
    match (kind, spec.type_named(kind).and_then(|id| spec[id].as_enum())) {
        (_, Some(declared)) => rng.choice(&declared.variants).map(|it| it.name.clone()).into(),
        ("bool", _) => rng.bool().into(),
        ("bytes", _) => pick(rng, "61 00ff").into(),
        ("string", _) => pick(rng, "a b c").into(),
        _ => rng.u8(..5).into(),
    }
}

/// `body`, which is that of `def`, with another field, case or rule.
fn grown(rng: &mut Rng, spec: &Spec, def: &TypeDef, mut body: Json, edit: usize) -> Option<Json> {
    body.as_object()?;
    let params = def.params.iter().fold(Scope::new(spec), |scope, it| scope.with(&it.name, &it.ty));
    let scope = def.fields.iter().fold(params.clone(), |scope, it| scope.with(&it.name, &it.ty));
    let (name, id) = (pick(rng, NAMES), format!("rule-{edit}"));
    if def.switch.is_some() {
        let kind = body["params"]
            .as_object()
            .and_then(|it| it.values().next()?.as_str())
            .filter(|_| def.selector().is_some());
        let (when, mut case) =
            (selector(rng, spec, kind.unwrap_or_default()), framed(rng, spec, &params));
        if rng.u8(..5) > 0 {
            case["when"] = when;
        }
        push(&mut body["cases"], json!({ name: case }))?;
    } else if def.is_alias && rng.bool() {
        let declared = body.as_object_mut()?.remove("params");
        body = framed(rng, spec, &params);
        body.as_object_mut()?.extend(declared.map(|it| ("params".to_owned(), it)));
    } else if rng.u8(..5) == 0 {
        let index = rng.usize(..def.fields.len());
        let field = &def.fields[index];
        let earlier =
            def.fields[..index].iter().fold(params, |scope, it| scope.with(&it.name, &it.ty));
        let Ty::List(item) = field.ty.present() else { return None };
        let key = ["fields", "files"].into_iter().find(|key| body.get(key).is_some());
        let target = match key {
            Some(key) => &mut body[key][index][&field.name],
            None => &mut body,
        };
        list_rule(rng, &earlier, item, target.as_object_mut()?, id);
    } else if def.is_alias || rng.u8(..5) == 0 {
        body["rules"][id] = whole_rule(rng, def, &scope)?;
    } else if def.word.is_some() {
        let (low, enums) = (rng.u8(..8), spec.types.iter().filter(|def| def.as_enum().is_some()));
        let mut field = json!({ "bits": if rng.bool() { low.to_string() } else { format!("{low}-{}", low + rng.u8(..9)) } });
        field.as_object_mut()?.extend(
            rng.choice(enums.collect::<Vec<_>>())
                .filter(|_| rng.bool())
                .map(|it| ("type".to_owned(), it.name.clone().into())),
        );
        push(&mut body["bits"], json!({ name: field }))?;
    } else if def.medium == Medium::Files {
        let mut file = framed(rng, spec, &scope);
        file["file"] = format!("file-{edit}").into();
        let field = if rng.u8(..6) == 0 { type_use(rng, spec, &scope).into() } else { file };
        push(&mut body["files"], json!({ name: field }))?;
    } else {
        let field = match rng.u8(..16) {
            0 => json!({ "magic": pick(rng, "00 ff01") }),
            1 => {
                json!({ "align": if rng.bool() { "4".to_owned() } else { scope.integer(rng, 0) } })
            }
            2 | 6 if def.traits.points_out => json!({ "heap": pick(rng, "full sparse") }),
            3 => {
                json!({ "slice": "pool", "offset": pick(rng, PREFIXES), "length": pick(rng, PREFIXES), "type": type_use(rng, spec, &scope) })
            }
            4 | 5 => pick(rng, "u8 uvarint").into(),

            _ => framed(rng, spec, &scope),
        };
        push(&mut body["fields"], json!({ name: field }))?;
    }
    Some(body)
}

fn whole_rule(rng: &mut Rng, def: &TypeDef, scope: &Scope<'_>) -> Option<Json> {
    let [first, last] = [(); 2].map(|()| &def.fields[rng.usize(..def.fields.len())].name);
    let (target, ty) = scope.path(rng, Ty::is_key)?;
    let mut rule = match rng.u8(..8) {
        0 => json!({ "computed": { target: scope.of(rng, &ty) } }),
        1 if ty == Ty::Bytes => {
            json!({ "computed": { target: format!("sha1(bytes({first}, {last}))") } })
        }
        1 => {
            json!({ "computed": { target: format!("{}(bytes({first}, {last})) % 100", pick(rng, "crc32 crc32c adler32")) } })
        }
        2 => {
            json!({ "computed": { target: pick(rng, "size(F,L) offset(L)").replace('F', first).replace('L', last) } })
        }
        3 => json!({ "require": format!("size({first}, {last}) != 3") }),
        _ => json!({ "require": scope.condition(rng, 1) }),
    };
    rule["doc"] = "A rule.".into();
    rule["level"] = pick(rng, "required required required required canonical note").into();
    Some(rule)
}

/// Compiling them takes too long for here; the campaign `random-specs` does that.
#[test]
fn each_gives_rust_a_manual_and_values_that_survive_a_round_trip() {
    use segspec_conformance::random::{Dice, entropy};
    let mut values = 0;
    for seed in 0..12 {
        let spec = Spec::load("random.yaml", &spec(seed)).unwrap();
        assert!(segspec_codegen::rust(&spec).contains("impl rt::Codec for Byte"));
        assert!(segspec_codegen::manual(&spec, &[].into()).contains("### Byte"));
        for (subject, choices) in segspec_conformance::Subject::all(&spec).zip(0..) {
            let Some((case, data)) = Dice::new(&entropy(choices, 200)).valid(subject) else {
                continue;
            };
            assert_eq!(subject.completed(&case), Some((case, data)));
            values += 1;
        }
    }
    assert!(values > 40, "{values}");
}
