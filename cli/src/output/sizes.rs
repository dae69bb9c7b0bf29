//! Where the bytes of an index go, as tables and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indicatif::DecimalBytes;
use segspec_runtime::Sizes;
use serde_json::{Value as Json, json};

use super::{MARGIN, STRONG, printable};

/// The characters in a bar for all the bytes.
const BAR: u64 = 30;

/// What stands for the bytes that no one field has.
pub const SHARED: &str = "(all fields)";

pub struct Field<'s> {
    pub name: Option<&'s str>,
    pub bytes: u64,
    pub structures: Vec<(&'static str, u64)>,
    pub encodings: Vec<&'s str>,
}

fn largest_first(parts: BTreeMap<&'static str, u64>) -> Vec<(&'static str, u64)> {
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|it| Reverse(it.1));
    parts
}

/// From the largest.
pub fn fields(sizes: &Sizes) -> Vec<Field<'_>> {
    let fields = sizes.bytes.iter().map(|(name, structures)| {
        let encodings = name.as_ref().and_then(|it| sizes.encodings.get(it)).into_iter().flatten();
        Field {
            name: name.as_deref(),
            bytes: structures.values().sum(),
            structures: largest_first(structures.clone()),
            encodings: encodings.map(String::as_str).collect(),
        }
    });
    let mut fields = Vec::from_iter(fields);
    fields.sort_by_key(|it| Reverse(it.bytes));
    fields
}

/// From the largest.
pub fn structures(sizes: &Sizes) -> Vec<(&'static str, u64)> {
    let mut totals = BTreeMap::new();
    sizes
        .bytes
        .values()
        .flatten()
        .for_each(|(structure, bytes)| *totals.entry(*structure).or_default() += bytes);
    largest_first(totals)
}

pub fn total(sizes: &Sizes) -> u64 {
    sizes.bytes.values().flat_map(|it| it.values()).sum()
}

pub fn as_json(sizes: &Sizes) -> Json {
    let object = |parts: &[(&str, u64)]| parts.iter().copied().collect::<Json>();
    let fields = fields(sizes).into_iter().map(|it| {
        json!({ "field": it.name, "bytes": it.bytes, "structures": object(&it.structures), "encodings": it.encodings })
    });
    json!({ "bytes": total(sizes), "structures": object(&structures(sizes)), "fields": Vec::from_iter(fields) })
}

pub fn as_text(sizes: &Sizes) -> String {
    let total = total(sizes).max(1);
    let row = |name: &str, bytes: u64| {
        let (share, bar) = (
            bytes as f64 * 100.0 / total as f64,
            "\u{2588}".repeat((bytes * BAR / total) as usize),
        );
        let row = format!("{name:24} {:>10} {share:5.1}%", DecimalBytes(bytes).to_string());
        if bar.is_empty() { row } else { format!("{row}  {MARGIN}{bar}{MARGIN:#}") }
    };
    let mut lines = vec![format!("{STRONG}By structure{STRONG:#}")];
    lines.extend(
        structures(sizes).into_iter().map(|(name, bytes)| row(&format!("  {name}"), bytes)),
    );
    lines.push(format!("\n{STRONG}By field{STRONG:#}"));
    for field in fields(sizes) {
        lines.push(row(&format!("  {}", printable(field.name.unwrap_or(SHARED))), field.bytes));
        lines.extend(field.structures.iter().map(|(name, bytes)| {
            format!("    {name:20} {:>10}", DecimalBytes(*bytes).to_string())
        }));
        lines.extend(field.encodings.iter().map(|it| format!("    = {it}")));
    }
    lines.push(format!("\n{:24} {:>10}", "In all", DecimalBytes(self::total(sizes)).to_string()));
    lines.join("\n")
}
