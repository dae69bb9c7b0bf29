//! Generates code as a user's build script would, and one copy whose checks can be switched off.

use std::fmt::Write;
use std::path::PathBuf;

use quote::ToTokens;
use segspec_language::Spec;
use syn::visit_mut::{self, VisitMut};

const V1: &str = "../../spec/minilucene-v1.yaml";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `cargo package --workspace` builds this crate too, away from the specs that it tests.
    println!("cargo::rustc-check-cfg=cfg(packaged)");
    if std::fs::exists("Cargo.toml.orig")? {
        println!("cargo::rustc-cfg=packaged");
        return Ok(());
    }
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    segspec_codegen::build(V1);
    std::fs::write(out.join("switchable.rs"), switchable(&Spec::load_file(V1.as_ref())?)?)?;

    let paths = test_specs()?;
    let (mut modules, mut visits) = (String::new(), String::new());
    for path in paths {
        segspec_codegen::build(&path);
        let spec = Spec::load_file(&path)?;
        let module = segspec_codegen::module_name(&spec);
        writeln!(
            modules,
            "/// From its spec.\npub mod {module} {{ include!(concat!(env!(\"OUT_DIR\"), \"/{module}.rs\")); }}"
        )?;
        visits += &visits_of(&spec, &module);
    }
    let v1_visits = |module| {
        Ok::<_, segspec_language::Diagnostics>(visits_of(&Spec::load_file(V1.as_ref())?, module))
    };
    for (name, body) in [
        ("test_specs", visits),
        ("built", v1_visits("built")?),
        ("switchable", v1_visits("switchable")?),
    ] {
        writeln!(
            modules,
            "/// Visits each type that stands alone.\npub fn visit_{name}(visitor: &mut impl Visitor) {{ {body} }}"
        )?;
    }
    Ok(std::fs::write(out.join("modules.rs"), modules)?)
}

/// The specs of this crate and the examples, or those in the folder that `SEGSPEC_TEST_SPECS` names.
fn test_specs() -> std::io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-env-changed=SEGSPEC_TEST_SPECS");
    let own = vec!["specs".to_owned(), "../../spec/examples".to_owned()];
    let mut paths = Vec::new();
    for folder in std::env::var("SEGSPEC_TEST_SPECS").map_or(own, |folder| vec![folder]) {
        println!("cargo::rerun-if-changed={folder}");
        for entry in std::fs::read_dir(folder)? {
            paths.push(entry?.path());
        }
    }
    paths.retain(|path| path.extension().is_some_and(|it| it == "yaml"));
    paths.sort();
    Ok(paths)
}

fn visits_of(spec: &Spec, module: &str) -> String {
    let subjects = spec.types.iter().filter(|def| def.stands_alone());
    subjects
        .map(|def| format!("visitor.visit::<{module}::{}>({module}::SPEC);\n", def.name))
        .collect()
}

/// The code for `spec`, with a switch on each statement that checks a rule.
fn switchable(spec: &Spec) -> syn::Result<String> {
    let (mut file, mut switches) =
        (syn::parse_file(&segspec_codegen::rust_items(spec))?, Switches::default());
    switches.visit_file_mut(&mut file);
    let checks = format!("{:?}", switches.checks);
    Ok(format!(
        "{}\n/// The function and the statement behind each switch.\npub const CHECKS: &[&str] = &{checks};",
        file.to_token_stream()
    ))
}

/// Copies of one check in functions of one name share a switch.
#[derive(Default)]
struct Switches {
    function: String,
    checks: Vec<String>,
}

impl VisitMut for Switches {
    fn visit_impl_item_fn_mut(&mut self, function: &mut syn::ImplItemFn) {
        self.function = function.sig.ident.to_string();
        visit_mut::visit_impl_item_fn_mut(self, function);
    }

    fn visit_stmt_mut(&mut self, statement: &mut syn::Stmt) {
        let text = statement.to_token_stream().to_string().replace(' ', "");
        let call = text.split('(').next().unwrap_or_default();
        let is_check = call.starts_with("check::")
            || [".check", ".finish", ".no_other_keys"].iter().any(|it| call.ends_with(it));
        if !is_check || !matches!(statement, syn::Stmt::Expr(_, Some(_))) {
            return visit_mut::visit_stmt_mut(self, statement);
        }
        let check = format!("{}: {text}", self.function);
        let number =
            self.checks.iter().position(|known| *known == check).unwrap_or(self.checks.len());
        self.checks.extend((number == self.checks.len()).then_some(check));
        // The call may keep state that another check needs, so only its verdict is dropped.
        let unheeded = match &*statement {
            syn::Stmt::Expr(syn::Expr::Try(syn::ExprTry { expr, .. }), _) => {
                Some(quote::quote!(let _ = #expr;))
            }
            _ => None,
        };
        let switch = quote::quote!(crate::SWITCHED_OFF.load(std::sync::atomic::Ordering::Relaxed));
        *statement = syn::parse_quote!(if #switch == #number { #unheeded } else { #statement });
    }
}
