//! The assembly text of a row.

pub(super) enum Part<'a> {
    Text(String),
    /// What stands between braces.
    Field(&'a str),
}

/// The text with or without what stands in angle brackets.
pub(super) fn of_form(text: &str, is_variant: bool) -> String {
    text.split(['<', '>']).step_by(if is_variant { 1 } else { 2 }).collect()
}

/// The text cut at each `{field}`. A doubled brace stands for itself, and `; ` starts a new line.
pub(super) fn parts(mut rest: &str) -> Option<Vec<Part<'_>>> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    while let Some(first) = rest.chars().next() {
        let (written, length) = match first {
            '{' | '}' if rest[1..].starts_with(first) => (&rest[..1], 2),
            ';' if rest.starts_with("; ") => ("\n\t", 2),
            '{' => {
                let end = rest.find('}')?;
                parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
                parts.push(Part::Field(&rest[1..end]));
                ("", end + 1)
            }
            _ => (&rest[..first.len_utf8()], first.len_utf8()),
        };
        text.push_str(written);
        rest = &rest[length..];
    }
    parts.extend((!text.is_empty()).then_some(Part::Text(text)));
    Some(parts)
}
