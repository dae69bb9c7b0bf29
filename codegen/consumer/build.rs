//! Generates code as a user's build script would.

fn main() {
    segspec_codegen::build("../../spec/minilucene-v1.yaml");
    segspec_codegen::build("awkward.yaml");
}
