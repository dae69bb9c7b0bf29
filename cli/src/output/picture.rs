//! Where the bytes of an index go, as bars on a page.

use indicatif::DecimalBytes;
use segspec_runtime::Sizes;

use super::explain::STYLE;
use super::printable;
use super::sizes::{self, SHARED};

/// Hues that are this many degrees apart stay apart, however many there are.
const HUE_STEP: usize = 137;

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// One bar for the whole and one for each field, each cut into its structures.
pub fn figure(sizes: &Sizes) -> String {
    let (structures, fields) = (sizes::structures(sizes), sizes::fields(sizes));
    let colour = |name: &str| {
        let rank = structures.iter().position(|it| it.0 == name).unwrap_or_default();
        format!("--hue:{};--light:{}%", (250 + rank * HUE_STEP) % 360, [62, 76][rank / 3 % 2])
    };
    let stack = |parts: &[(&str, u64)], width: f64| {
        let parts = parts.iter().map(|&(name, bytes)| {
            format!(
                r#"<span style="flex:{bytes};{}" title="{name}: {}"></span>"#,
                colour(name),
                DecimalBytes(bytes)
            )
        });
        format!(
            r#"<div class="stack" style="width:{width:.2}%">{}</div>"#,
            parts.collect::<String>()
        )
    };
    let keys = structures.iter().map(|&(name, bytes)| {
        format!(
            r#"<li><span class="key" style="{}"></span>{name} <span class="amount">{}</span></li>"#,
            colour(name),
            DecimalBytes(bytes)
        )
    });
    let largest = fields.first().map_or(1, |it| it.bytes) as f64;
    let rows = fields.iter().map(|field| {
        format!(
            r#"<tr><th scope="row">{}</th><td class="amount">{}</td><td>{}<small>{}</small></td></tr>"#,
            escaped(field.name.unwrap_or(SHARED)),
            DecimalBytes(field.bytes),
            stack(&field.structures, field.bytes as f64 * 100.0 / largest),
            escaped(&field.encodings.join("; ")),
        )
    });
    let (whole, keys, rows) =
        (stack(&structures, 100.0), keys.collect::<String>(), rows.collect::<String>());
    format!(r#"<figure class="sizes">{whole}<ul>{keys}</ul><table>{rows}</table></figure>"#)
}

/// A page of just that.
pub fn page(title: &str, sizes: &Sizes) -> String {
    let (title, total, figure) = (escaped(title), DecimalBytes(sizes::total(sizes)), figure(sizes));
    format!(
        r#"<!doctype html><!-- {} -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>segspec stats</title>
<style>{STYLE}</style>
<header><h1>{title}</h1><span id="format">{total}</span></header>
{figure}
</html>
"#,
        segspec_codegen::MARK
    )
}
