//! A spec's own text, made safe to put in Markdown.

/// `text` as one paragraph in which only code spans have a meaning.
pub fn inline(text: &str) -> String {
    let text: String = text.chars().map(|c| if is_disruptive(c) { ' ' } else { c }).collect();
    let parts: Vec<&str> = text.split('`').collect();
    let mut escaped = String::new();
    for (index, part) in parts.iter().enumerate() {
        let is_quoted = index % 2 == 1;
        // Two spans with nothing between them would fuse their backticks.
        if is_quoted && index + 1 < parts.len() && !part.is_empty() && !escaped.ends_with('`') {
            escaped += &format!("`{part}`");
        } else {
            escaped += &escape(&format!("{}{part}", if is_quoted { "`" } else { "" }));
        }
    }
    escape_start(escaped.trim())
}

/// `text` as a code span.
pub fn code(text: &str) -> String {
    let text = text.replace(is_disruptive, " ");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_<>[]&~#|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Keeps the start of a line from opening a list or underlining a heading.
fn escape_start(line: &str) -> String {
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let markers = if digits > 0 { [". ", ") ", ". "] } else { ["-", "+", "="] };
    let is_marked = markers.iter().any(|marker| line[digits..].starts_with(marker));
    format!("{}{}{}", &line[..digits], if is_marked { "\\" } else { "" }, &line[digits..])
}

/// Whether `c` could end a line, or change the direction in which the code after it is shown.
pub fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The paragraphs of `text`, escaped and wrapped to `width`, with an empty line between them.
pub fn lines(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.split("\n\n").filter(|paragraph| !paragraph.is_empty()) {
        lines.extend((!lines.is_empty()).then(String::new));
        let mut line = String::new();
        for word in inline(paragraph).split_whitespace() {
            // A line that starts with a letter cannot be taken for markup.
            if !line.is_empty()
                && line.len() + word.len() >= width
                && word.starts_with(char::is_alphabetic)
            {
                lines.push(std::mem::take(&mut line));
            }
            line += if line.is_empty() { "" } else { " " };
            line += word;
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_spans_keep_their_meaning() {
        assert_eq!(inline("`a[0]` <b> [x](y)"), r"`a[0]` \<b\> \[x\](y)");
        assert_eq!(inline("```rust"), r"\`\`rust");
        assert_eq!(inline("- one\r\u{202e}"), r"\- one");
        assert_eq!(inline("1. one `"), r"1\. one \`");
    }
}
