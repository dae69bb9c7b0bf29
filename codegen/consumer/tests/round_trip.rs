//! Code from a build script and code from the macro read and write a real index.

use std::path::Path;

use segspec_consumer::{built, expanded};
use segspec_runtime::{Codec, Directory, Files, Source};

fn round_trip<C>()
where
    C: for<'a> Codec<Input<'a> = &'a dyn Source, Output = Files>,
{
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/minilucene/unicode/index");
    let value = C::decode(&Directory::new(&folder), &Default::default()).unwrap();
    let files = C::encode(&value, &Default::default()).unwrap();
    assert_eq!(files.len(), 7);
    for (name, contents) in files {
        assert_eq!(contents, std::fs::read(folder.join(&name)).unwrap(), "{name}");
    }
}

#[test]
fn from_a_build_script() {
    round_trip::<built::Index>();
}

#[test]
fn from_the_macro() {
    round_trip::<expanded::Index>();
}
