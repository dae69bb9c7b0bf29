//! The tuned path against the plain one, on lists that span many windows.
//!
//! This is a program of its own, because the limit on instructions holds for all threads.

use fastrand::Rng;
use segspec_minilucene::raw::{Posting, PostingList, PostingListParams};
use segspec_runtime::{Codec, simd};

/// Increasing values, whose gaps take up to `bits` bits.
fn rising(rng: &mut Rng, count: usize, bits: u32) -> Vec<u64> {
    let mut value = 0;
    let mut next = || {
        let most = 1 << rng.u32(..=bits);
        value += rng.u64(1..=most);
        value
    };
    (0..count).map(|_| next()).collect()
}

fn random_list(rng: &mut Rng) -> Vec<Posting> {
    let bits = rng.choice([6, 13, 27, 27, 40]).unwrap();
    let (postings, most_positions) = rng.choice([(3000, 3), (400, 40), (4, 9000)]).unwrap();
    let posting = |doc_id| {
        let count = rng.usize(1..=most_positions);
        Posting { doc_id, term_frequency: count as u64, positions: rising(rng, count, bits) }
    };
    rising(&mut Rng::with_seed(bits.into()), postings, bits).into_iter().map(posting).collect()
}

fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    // Half of the changes fall near the end of the first window.
    let at =
        if rng.bool() { rng.usize(4080..4110) % bytes.len() } else { rng.usize(..bytes.len()) };
    match rng.u8(..5) {
        0 => bytes[at] = 0,
        1 => bytes[at] ^= 0x80,
        2 => bytes[at] = rng.u8(..),
        3 => bytes.truncate(at),
        _ => bytes.insert(at, rng.u8(..)),
    }
}

#[test]
fn every_instruction_set_gives_the_plain_parsers_verdict() {
    let (mut rng, mut accepted, mut refused) = (Rng::with_seed(1), 0, 0);
    for _ in 0..30 {
        let list = random_list(&mut rng);
        let max_doc = list.last().unwrap().doc_id + 1;
        let params = PostingListParams { max_doc, store_positions: Some(true) };
        let sound = PostingList::encode(&list, &params).unwrap();
        for round in 0..40 {
            let mut bytes = sound.clone();
            if round > 0 {
                damage(&mut rng, &mut bytes);
            }
            let plain = PostingList::decode(&bytes, &params).map(|it| it.len());
            *if plain.is_ok() { &mut accepted } else { &mut refused } += 1;
            for limit in simd::Limit::ALL {
                simd::limit_to(limit);
                let tuned = PostingList::validate(&bytes, &params).map(|it| it.len());
                assert_eq!(format!("{tuned:?}"), format!("{plain:?}"), "{limit:?}");
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}
