//! What a good engineer would write without a generator. Each checks the same rules, though none
//! says where or why one is broken. A test holds them to the published vectors.

pub mod binrw;
pub mod nom;
pub mod scalar;
pub mod writer;

#[test]
fn each_gives_the_verdict_and_the_bytes_of_every_vector() {
    use segspec_conformance::{Expect, VectorFile};
    use segspec_runtime::Data;

    let (_, text) = segspec_vectors::MINILUCENE_V1
        .iter()
        .find(|(name, _)| *name == "segment-data.json")
        .unwrap();
    for vector in VectorFile::from_json(text)
        .unwrap()
        .0
        .iter()
        .filter(|it| it.rule.as_deref() != Some("missing-file"))
    {
        let (Data::Files(files), is_valid) = (&vector.data, vector.expect == Expect::Accept) else {
            panic!("it has files")
        };
        assert_eq!(scalar::segment(files).is_some(), is_valid, "scalar: {}", vector.name);
        assert_eq!(
            nom::segment(files).and_then(|it| writer::segment(&it)).as_ref(),
            is_valid.then_some(files),
            "nom: {}",
            vector.name
        );
        if let Some(max_doc) = scalar::stored(&files["stored.bin"]) {
            let by_nom = nom::terms(&files["terms.bin"], &files["postings.bin"], max_doc);
            assert_eq!(
                binrw::terms(&files["terms.bin"], &files["postings.bin"], max_doc),
                by_nom,
                "binrw: {}",
                vector.name
            );
        }
    }
}
