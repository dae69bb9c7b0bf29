//! The digests that the oracle takes through Lucene's API, taken through this crate's.

use std::collections::BTreeMap;

use segspec_lucene::{
    Detail, DocValue, Occurrence, Points, Postings, Reader, Terms, Vector, Vectors,
};

/// The oracle's choices.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.below(items.len())]
    }
}

#[derive(Default)]
struct Digest(crc32fast::Hasher);

impl Digest {
    fn add<const N: usize>(&mut self, numbers: [i64; N]) {
        numbers.iter().for_each(|it| self.0.update(&it.to_be_bytes()));
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        self.add([bytes.len() as i64]);
        self.0.update(bytes);
    }

    fn add_occurrence(&mut self, Occurrence { position, offsets, payload }: Occurrence<'_>) {
        let (start, end) = offsets.map_or((-1, -1), |it| (it.0.into(), it.1.into()));
        self.add([position.into(), start, end]);
        self.add_bytes(payload);
    }

    fn add_posting(&mut self, document: u32, postings: &mut Postings<'_>, with_occurrences: bool) {
        self.add([document.into(), postings.frequency().into()]);
        if with_occurrences {
            postings.occurrences(|it| self.add_occurrence(it)).unwrap();
        }
    }
}

pub fn of(reader: &Reader<'_>) -> BTreeMap<String, u32> {
    let mut digests = BTreeMap::new();
    let mut take = |name: String, walk: &dyn Fn(&mut Digest)| {
        let mut digest = Digest::default();
        walk(&mut digest);
        digests.insert(name, digest.0.finalize());
    };
    take("term vectors".to_owned(), &|digest| {
        let walked = reader.term_vectors(|it| {
            digest.add([it.document.into(), it.field.number as i64, it.frequency.into()]);
            digest.add_bytes(it.term);
            it.occurrences.iter().for_each(|it| digest.add_occurrence(*it));
        });
        walked.unwrap();
    });
    for field in reader.fields() {
        let mut take =
            |kind: &str, walk: &dyn Fn(&mut Digest)| take(format!("{}: {kind}", field.name), walk);
        if let Some(terms) = reader.terms(field).unwrap() {
            take("postings", &|digest| scan(&terms, digest));
            take("seeks", &|digest| seeks(&terms, digest));
            take("advances", &|digest| advances(&terms, digest));
        }
        if let Some(norms) = reader.norms(field).unwrap() {
            let all = || (0..reader.documents()).filter_map(|it| Some([it.into(), norms.get(it)?]));
            take("norms", &|digest| all().for_each(|it| digest.add(it)));
        }
        if let Some(values) = reader.doc_values(field).unwrap() {
            take("doc values", &|digest| {
                for (document, value) in
                    (0..reader.documents()).flat_map(|id| values.get(id).map(move |it| (id, it)))
                {
                    digest.add([document.into()]);
                    match value.unwrap() {
                        DocValue::Number(number) => digest.add([number]),
                        DocValue::Bytes(bytes) => digest.add_bytes(&bytes),
                    }
                }
            });
        }
        if let Some(all) = reader.points(field).unwrap() {
            take("points", &|digest| points(&all, digest));
        }
        if let Some(all) = reader.vectors(field).unwrap() {
            take("vectors", &|digest| vectors(&all, field.name.starts_with("quantized"), digest));
        }
    }
    digests
}

fn scan(terms: &Terms<'_>, digest: &mut Digest) {
    let (mut cursor, mut postings) = (terms.cursor(), terms.postings(Detail::Everything));
    while let Some(term) = cursor.next_term().unwrap() {
        digest.add_bytes(term);
        let info = cursor.info().unwrap();
        digest.add([info.documents.into(), info.tokens as i64]);
        postings.start(&info).unwrap();
        while let Some(document) = postings.next_document().unwrap() {
            digest.add_posting(document, &mut postings, true);
        }
        let (mut by_document, mut by_block) =
            (<[Vec<u32>; 3]>::default(), <[Vec<u32>; 3]>::default());
        postings.start(&info).unwrap();
        while let Some(document) = postings.next_document().unwrap() {
            by_document[0].push(document);
            by_document[1].push(postings.frequency());
            postings.occurrences(|it| by_document[2].push(it.position)).unwrap();
        }
        postings.start(&info).unwrap();
        while let Some(block) = postings.next_block().unwrap() {
            let parts = [block.documents, block.frequencies, block.positions];
            by_block.iter_mut().zip(parts).for_each(|(all, part)| all.extend(part));
        }
        assert_eq!(by_block, by_document);
    }
}

fn seeks(terms: &Terms<'_>, digest: &mut Digest) {
    let (mut cursor, mut dice) = (terms.cursor(), Dice(1));
    let all =
        Vec::from_iter(std::iter::from_fn(|| cursor.next_term().unwrap().map(<[u8]>::to_vec)));
    for round in 0..400 {
        let mut target = dice.pick(&all).clone();
        if round % 2 == 1 {
            let last = dice.below(target.len() + 1);
            target.resize(last + 1, 0);
            target[last] =
                target[last].wrapping_add(if round % 4 == 1 { dice.below(256) as u8 } else { 0 });
        }
        let is_found = cursor.seek_exact(&target).unwrap();
        digest.add([if is_found { cursor.info().unwrap().tokens as i64 } else { -1 }]);
        let mut is_at_term = cursor.seek_ceil(&target).unwrap().is_some();
        for _ in 0..=dice.below(60) {
            if is_at_term {
                digest.add_bytes(cursor.term());
                digest.add([cursor.info().unwrap().tokens as i64]);
                is_at_term = cursor.next_term().unwrap().is_some();
            }
        }
    }
}

fn advances(terms: &Terms<'_>, digest: &mut Digest) {
    let (mut cursor, mut dice) = (terms.cursor(), Dice(1));
    let mut readers = [Detail::Everything, Detail::Documents].map(|it| terms.postings(it));
    while cursor.next_term().unwrap().is_some() {
        let info = cursor.info().unwrap();
        for round in 0..if info.documents < 100 { 2 } else { 12 } {
            let (postings, longest, mut next) =
                (&mut readers[round % 2], 40 << (round / 2 * 5 / 2), 0);
            postings.start(&info).unwrap();
            while let Some(document) = postings.advance(next + dice.below(longest) as u32).unwrap()
            {
                digest.add_posting(document, postings, dice.below(2) == 0);
                next = document + 1;
            }
        }
    }
}

fn points(points: &Points<'_>, digest: &mut Digest) {
    let in_box = |least: &[u8], greatest: &[u8]| {
        let mut found = Vec::new();
        points
            .intersect(least, greatest, |document, point| found.push((document, point.to_vec())))
            .unwrap();
        found
    };
    let (all, mut dice) = (in_box(&points.summary.least, &points.summary.greatest), Dice(1));
    let boxes = (0..20).flat_map(|_| {
        let [a, b] = [(); 2].map(|()| dice.pick(&all).1.chunks(points.summary.size as usize));
        let (least, greatest): (Vec<_>, Vec<_>) =
            a.zip(b).map(|(a, b)| (a.min(b), a.max(b))).unzip();
        in_box(&least.concat(), &greatest.concat())
    });
    for (document, point) in all.iter().cloned().chain(boxes) {
        digest.add([document.into()]);
        digest.add_bytes(&point);
    }
}

fn vectors(vectors: &Vectors<'_>, with_codes: bool, digest: &mut Digest) {
    for document in vectors.documents() {
        digest.add([document.into()]);
        match vectors.get(document).unwrap().unwrap() {
            Vector::Floats(floats) => {
                floats.iter().for_each(|it| digest.add([(it.to_bits() as i32).into()]))
            }
            Vector::Bytes(bytes) => {
                digest.add_bytes(&Vec::from_iter(bytes.iter().map(|&it| it as u8)))
            }
        }
    }
    for (document, ordinal) in vectors.documents().zip(0..).filter(|_| with_codes) {
        digest.add([document.into()]);
        digest.add_bytes(vectors.quantized.as_ref().unwrap().get(ordinal).unwrap().0);
    }
    let graph = vectors.graph.as_ref().unwrap();
    for (level, node) in
        (0..graph.levels()).flat_map(|level| graph.nodes(level).map(move |it| (level, it)))
    {
        digest.add([level as i64, node.into()]);
        graph.neighbours(level, node).unwrap().into_iter().for_each(|it| digest.add([it.into()]));
    }
}
