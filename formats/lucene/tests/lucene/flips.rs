//! One bit is flipped, and every checksum over it is mended.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use segspec_lucene::raw;
use segspec_runtime::{Codec, Status};

use crate::salvage::salvage;
use crate::{check, copy_of, inside, reseal, samples};

/// A file, or one that lies in a compound file.
struct Part {
    path: PathBuf,
    extension: String,
    range: Range<usize>,
}

fn parts(index: &Path) -> Vec<Part> {
    let mut parts = Vec::new();
    for path in inside(index) {
        let extension = path.extension().map_or("segments", |it| it.to_str().unwrap()).to_owned();
        if extension == "cfs" {
            let listing = fs::read(path.with_extension("cfe")).unwrap();
            for entry in raw::CompoundEntries::decode(&listing, &()).unwrap().entries {
                let extension = entry.name.rsplit('.').next().unwrap().to_owned();
                parts.push(Part {
                    path: path.clone(),
                    extension,
                    range: entry.offset as usize..(entry.offset + entry.length) as usize,
                });
            }
        }
        parts.push(Part { range: 0..path.metadata().unwrap().len() as usize, path, extension });
    }
    parts
}

impl Part {
    /// Runs `judge` while the bit with this `number` is flipped.
    fn with_flip<T>(&self, number: usize, judge: impl FnOnce() -> T) -> T {
        let sound = fs::read(&self.path).unwrap();
        let mut bytes = sound.clone();
        bytes[self.range.start + number / 8] ^= 1 << (number % 8);
        reseal(&mut bytes[self.range.clone()]);
        reseal(&mut bytes);
        fs::write(&self.path, bytes).unwrap();
        let verdict = judge();
        fs::write(&self.path, sound).unwrap();
        verdict
    }

    /// Any but those of the checksum. Most are after the header, which small files are mostly made of.
    fn random_bit(&self, random: &mut fastrand::Rng) -> usize {
        let (size, header) = (self.range.len(), 45);
        let is_in_body = random.usize(..8) > 0 && size > header + 16;
        random.usize(if is_in_body { 8 * header..8 * (size - 16) } else { 0..8 * (size - 8) })
    }
}

#[test]
fn every_rule_that_walks_verify_is_broken_by_some_flip() {
    let (mut random, mut broken) = (fastrand::Rng::with_seed(2), BTreeSet::new());
    for (sample, extensions, flips) in [
        ("10.6.0/plain", "segments si fnm fdm fdx fdt", 40),
        ("9.12.3/compound", "segments cfe liv", 60),
        ("10.6.0/sorted", "dvd si", 20),
        ("9.9.2/terms", "tip tim doc", 40),
        ("10.6.0/terms", "tmd tip tim doc pos pay nvd tvd", 40),
        ("10.6.0/values", "dvm dvd dvs dvp kdm kdi kdd vemf vec vex", 12),
        ("9.9.2/values", "dvm", 40),
        ("10.1.0/terms", "tim", 150),
    ] {
        let copy = copy_of(sample);
        for part in parts(copy.path())
            .iter()
            .filter(|it| extensions.split(' ').any(|wanted| wanted == it.extension))
        {
            for _ in 0..flips {
                part.with_flip(part.random_bit(&mut random), || {
                    broken.extend(
                        check(copy.path()).report.findings.into_iter().map(|it| it.rule.id),
                    );
                    sample.ends_with("plain").then(|| salvage(copy.path()));
                });
            }
        }
    }
    let by_walks = "chunks-as-indexed compression entries-apart file-name header-suffix known-format \
        live-docs-match segment-id files-agree fields-agree segment-agrees documents-sorted terms-sorted \
        terms-indexed index-nodes blocks-tile postings-tile term-totals-match documents-increase \
        frequencies-match positions-in-range skips-match impacts-match term-vector-sound \
        document-set-agrees values-in-range values-sorted dictionary-sound skip-index-matches \
        point-totals-match points-in-cell points-sorted vectors-agree graph-sound";
    let unbroken = Vec::from_iter(by_walks.split_whitespace().filter(|it| !broken.contains(*it)));
    assert!(unbroken.is_empty(), "{unbroken:?}");
}

/// `FLIPS` for each version, from `SEED`. It needs Maven and a JDK.
#[test]
#[ignore = "it is a campaign of .ci/full"]
fn whatever_check_index_calls_broken_is_not_sound() {
    let setting =
        |name: &str, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (mut random, flips) = (fastrand::Rng::with_seed(setting("SEED", 1)), setting("FLIPS", 600));
    let (mut table, mut missed, mut slowest) =
        (BTreeMap::<String, [u32; 5]>::new(), Vec::new(), Duration::ZERO);
    for version in inside(&samples()).iter().map(|it| it.file_name().unwrap().to_str().unwrap()) {
        let start_oracle = || {
            let mut command = Command::new(samples().join("../../oracle/run"));
            command
                .args([version, "judge", "/"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            command.spawn().unwrap()
        };
        let kinds = ["plain", "compound", "sorted", "terms", "values", "large"];
        let copies = kinds.map(|kind| (kind, copy_of(&format!("{version}/{kind}"))));
        let mut by_extension: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (kind, copy) in &copies {
            for part in parts(copy.path()) {
                by_extension.entry(part.extension.clone()).or_default().push((
                    kind,
                    copy.path(),
                    part,
                ));
            }
        }
        let mut oracle = start_oracle();
        for (extension, parts) in by_extension.iter().cycle().take(flips as usize) {
            // Of two, the larger has more to offer.
            let pair = [(); 2].map(|()| &parts[random.usize(..parts.len())]);
            let (kind, index, part) = pair.into_iter().max_by_key(|it| it.2.range.len()).unwrap();
            let bit = part.random_bit(&mut random);
            let (checked, theirs) = part.with_flip(bit, || {
                writeln!(oracle.stdin.as_ref().unwrap(), "{}", index.display()).unwrap();
                let (start, checked, mut theirs) = (Instant::now(), check(index), String::new());
                slowest = slowest.max(start.elapsed());
                BufReader::new(oracle.stdout.as_mut().unwrap()).read_line(&mut theirs).unwrap();
                (checked, theirs)
            });
            if theirs == "hung\n" || theirs.is_empty() {
                oracle.wait().unwrap();
                oracle = start_oracle();
            }
            let column = match (theirs == "clean\n", checked.report.status()) {
                (false, Status::Damaged) => 0,
                (false, Status::Unsupported) => 1,
                (false, Status::Sound) => 2,
                (true, Status::Sound) => 4,
                (true, _) => 3,
            };
            table.entry(extension.clone()).or_default()[column] += 1;
            if column == 2 || column == 1 && !names_a_format(part, bit) {
                let name = part.path.file_name().unwrap().display();
                missed.push(format!(
                    "{version}/{kind}/{name} (.{extension}), bit {bit}: {:?}",
                    checked.report.findings.first()
                ));
            }
        }
        drop(oracle.stdin.take());
        oracle.wait().unwrap();
    }
    let total =
        table.values().fold([0; 5], |total, row| std::array::from_fn(|at| total[at] + row[at]));
    println!("| File | Both | CheckIndex, and exit 3 | Only CheckIndex | Only segspec | Neither |");
    for (extension, row) in table.iter().chain([(&"all".to_owned(), &total)]) {
        println!("| {extension} | {} |", row.map(|it| it.to_string()).join(" | "));
    }
    println!("The slowest check took {slowest:?}.");
    assert!(missed.is_empty(), "{missed:#?}");
    assert!(total[0] > 0 && total[4] > 0, "the oracle gave only one verdict");
}

/// Whether the bit with this `number` lies in the name of a format, or in the four bytes after it.
fn names_a_format(part: &Part, number: usize) -> bool {
    let bytes = &fs::read(&part.path).unwrap()[part.range.clone()];
    let starts = [
        "Lucene",
        "BlockTree",
        "segments",
        "BKD",
        "FST",
        "Sort",
        "BinarySort",
        "INT",
        "LONG",
        "FLOAT",
        "DOUBLE",
        "STRING",
    ];
    let is_named = |at: &usize| starts.iter().any(|it| bytes[at + 1..].starts_with(it.as_bytes()));
    let has_it = |at: usize| (at..at + 5 + usize::from(bytes[at])).contains(&(number / 8));
    (0..bytes.len()).filter(is_named).any(has_it)
}
