//! The documents that are measured, and their indexes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use segspec_minilucene::{IndexWriter, Schema};
use segspec_runtime::{Directory, Files, functions};
use serde_json::json;

/// What the reference implementation writes for the dictionary.
const DICTIONARY_HASHES: [(&str, &str); 4] = [
    ("terms.bin", "02b209e1b81e2010d4aa1b557e5c48ef663e09e8931c4e054913b1777ba39f7c"),
    ("postings.bin", "1e8d93b4b36f80324cee7dee8c0b2bfa847417e13a6314a4867061c0196ca265"),
    ("stored.bin", "cfd5f96514cc59caf9ef361372adc63df4b7211c18d08e2fe0f40f16a32fa974"),
    ("norms.bin", "c39c20142ed649ff4be8ab9c6355930443d73346e5139c54537538663a34806e"),
];
const TINY_SEGMENTS: usize = 1000;
const DOCUMENTS_IN_A_TINY_SEGMENT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Corpus {
    /// The GNU Collaborative International Dictionary of English, one entry a document.
    Dictionary,
    /// Made-up words in Cyrillic, Greek and Chinese characters.
    NonLatin,
    /// 200 documents of 30,000 words.
    LongDocuments,
    /// Half a million documents of three keywords.
    Keywords,
    /// A thousand segments of five dictionary entries.
    TinySegments,
    /// Ten copies of the dictionary, in one segment.
    TenDictionaries,
}

pub struct Prepared {
    pub corpus: Corpus,
    /// Holds `documents.jsonl`, `schema.json` and `index`.
    pub folder: PathBuf,
}

impl Corpus {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .map(|it| it.get_name().to_owned())
            .unwrap_or_default()
    }

    /// Writes the documents under `cache`, unless they are there, and builds their index.
    pub fn prepare(self, cache: &Path, gcide: &Path) -> Result<Prepared> {
        let prepared = Prepared { corpus: self, folder: cache.join(self.name()) };
        let (documents, draft) =
            (prepared.folder.join("documents.jsonl"), prepared.folder.join("draft"));
        if !prepared.index().exists() {
            eprintln!("preparing {}", self.name());
            let kind = if self == Self::Keywords { "keyword" } else { "text" };
            let schema = json!({ "id": "keyword", "title": kind, "body": kind }).to_string();
            fs::create_dir_all(&prepared.folder)?;
            fs::write(prepared.folder.join("schema.json"), &schema)?;
            let mut out = BufWriter::new(File::create(&documents)?);
            for (number, (title, body)) in (1..).zip(self.titles_and_bodies(gcide)?) {
                writeln!(
                    out,
                    "{}",
                    json!({ "id": format!("e{number}"), "title": title, "body": body })
                )?;
            }
            out.flush()?;
            let _ = fs::remove_dir_all(&draft);
            self.build(&documents, Schema::from_json(schema.as_bytes())?, &draft)?;
            fs::rename(draft, prepared.index())?;
        }
        if self == Self::Dictionary {
            verify_dictionary(&prepared.index())?;
        }
        Ok(prepared)
    }

    fn build(self, documents: &Path, schema: Schema, index: &Path) -> Result<()> {
        let mut writer = IndexWriter::create(index, schema)?;
        if self != Self::TinySegments {
            writer.add_json_lines(BufReader::new(File::open(documents)?))?;
            return Ok(writer.commit().map(drop)?);
        }
        writer.commit()?;
        for lines in fs::read_to_string(documents)?
            .lines()
            .collect::<Vec<_>>()
            .chunks(DOCUMENTS_IN_A_TINY_SEGMENT)
        {
            let mut writer = IndexWriter::append(index)?;
            writer.add_json_lines(lines.join("\n").as_bytes())?;
            writer.commit()?;
        }
        Ok(())
    }

    fn titles_and_bodies(self, gcide: &Path) -> Result<Box<dyn Iterator<Item = (String, String)>>> {
        let made_up = |alphabets: &[(char, u32)],
                       documents,
                       title_words,
                       body_words: std::ops::Range<usize>| {
            let mut language = Language::new(alphabets);
            let texts = (0..documents).map(move |_| {
                let length = language.random.usize(body_words.clone());
                (language.text(title_words), language.text(length))
            });
            Box::new(texts)
        };
        Ok(match self {
            Self::Dictionary => Box::new(dictionary(gcide)?.into_iter()),
            Self::TinySegments => Box::new(
                dictionary(gcide)?
                    .into_iter()
                    .step_by(20)
                    .take(TINY_SEGMENTS * DOCUMENTS_IN_A_TINY_SEGMENT),
            ),
            Self::TenDictionaries => {
                Box::new(std::iter::repeat_n(dictionary(gcide)?, 10).flatten())
            }
            Self::NonLatin => made_up(&[('а', 32), ('α', 17), ('一', 3000)], 60_000, 3, 5..100),
            Self::LongDocuments => made_up(&[('a', 26)], 200, 5, 30_000..30_001),
            Self::Keywords => made_up(&[('a', 26)], 500_000, 1, 1..2),
        })
    }
}

impl Prepared {
    pub fn index(&self) -> PathBuf {
        self.folder.join("index")
    }

    /// The data files of each segment.
    pub fn segments(&self) -> Result<Vec<Files>> {
        let segments = self.index().join("segments").read_dir()?.map(|entry| {
            let mut files = Directory::new(entry?.path()).read_all()?;
            files.remove("segment.json");
            Ok(files)
        });
        segments.collect()
    }
}

/// Checks that `index` has the bytes that the reference writes for the dictionary.
pub fn verify_dictionary(index: &Path) -> Result<()> {
    for (name, hash) in DICTIONARY_HASHES {
        let contents = fs::read(index.join("segments/seg_000001").join(name))?;
        ensure!(
            functions::sha256(&contents) == hash,
            "{name} of the dictionary is not what the reference writes"
        );
    }
    Ok(())
}

/// The headword and text of each entry. Of several headwords for one text, the first counts.
fn dictionary(gcide: &Path) -> Result<Vec<(String, String)>> {
    let missing = "install Debian's dict-gcide 0.48.5, or say where it is with --gcide";
    let (index, mut text) = (fs::read(gcide.join("gcide.index")).context(missing)?, Vec::new());
    flate2::read::GzDecoder::new(File::open(gcide.join("gcide.dict.dz")).context(missing)?)
        .read_to_end(&mut text)?;
    let number = |digits: &str| {
        let alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        digits.chars().try_fold(0, |value, digit| Some(value * 64 + alphabet.find(digit)?))
    };
    let (mut seen, mut entries) = (HashSet::new(), Vec::new());
    for line in String::from_utf8_lossy(&index).lines() {
        let [headword, offset, length] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        let (offset, length) =
            number(offset).zip(number(length)).context("gcide.index has a bad number")?;
        if seen.insert(offset) {
            entries.push((
                headword.to_owned(),
                String::from_utf8_lossy(&text[offset..offset + length]).into_owned(),
            ));
        }
    }
    Ok(entries)
}

/// Made-up words, which occur about as unevenly as real ones do.
struct Language {
    words: Vec<String>,
    random: fastrand::Rng,
}

impl Language {
    /// Each of `alphabets` is a first letter and the number of letters.
    fn new(alphabets: &[(char, u32)]) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let words = alphabets.iter().cycle().take(200_000).map(|&(first, letters)| {
            let length = random.usize(if letters > 100 { 1..4 } else { 2..11 });
            (0..length)
                .filter_map(|_| char::from_u32(u32::from(first) + random.u32(..letters)))
                .collect()
        });
        Self { words: words.collect(), random }
    }

    fn text(&mut self, words: usize) -> String {
        let mut text = String::new();
        for count in 0..words {
            let rank = (self.words.len() as f64).powf(self.random.f64()) as usize - 1;
            text += if count == 0 {
                ""
            } else if self.random.u8(..12) == 0 {
                ".\n"
            } else {
                " "
            };
            text += &self.words[rank];
        }
        text
    }
}
