//! POSIX extended regular expressions, in the syntax of the `regex` crate.

use regex::escape;

/// The result has no capturing group, and matches no line break unless it names one.
pub(super) fn translate(posix: &str) -> String {
    let (mut out, mut rest) = (String::new(), posix);
    while let Some(c) = take(&mut rest) {
        match c {
            '\\' => out += &take(&mut rest).map_or("\\".into(), literal),
            '(' => out += "(?:",
            '[' => class(&mut rest, &mut out),
            '{' if !rest.starts_with(|c: char| c.is_ascii_digit()) => out += "\\{",
            _ => out.push(c),
        }
    }
    out
}

fn take(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn literal(c: char) -> String {
    escape(c.encode_utf8(&mut [0; 4]))
}

/// In brackets a backslash stands for itself, and so does `]` in the first place.
fn class(rest: &mut &str, out: &mut String) {
    let negated = rest.starts_with('^');
    *rest = &rest[usize::from(negated)..];
    *out += if negated { "[^\\n" } else { "[" };
    let mut is_first = true;
    while let Some(c) = take(rest) {
        match (c, rest.split_once(":]")) {
            (']', _) if !is_first => return out.push(']'),
            ('[', Some((name, after))) if name.starts_with(':') => {
                *out += &format!("[{name}:]");
                *rest = after;
            }
            ('-', _) if !is_first && !rest.starts_with(']') => out.push('-'),
            _ => *out += &literal(c),
        }
        is_first = false;
    }
}
