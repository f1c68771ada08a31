//! The tokens and the tree of an assembly format.

use lalrpop_util::{ParseError, lalrpop_mod};

lalrpop_mod!(grammar, "/ops/format/grammar.rs");

#[derive(Clone, Debug)]
pub enum Token<'a> {
    Literal(&'a str),
    Variable(&'a str),
    /// The path of a custom directive.
    Name(&'a str),
    /// A directive's name or punctuation.
    Keyword(&'a str),
}

/// What `type(...)` is taken of.
pub enum Part<'a> {
    Named(&'a str),
    Operands,
    Results,
}

pub enum Element<'a> {
    Literal(&'a str),
    Variable(&'a str),
    AttrDict(bool),
    Types(Part<'a>),
    FunctionalType(Part<'a>, Part<'a>),
    Custom(&'a str, Vec<&'a str>),
    Anchor(Box<Element<'a>>),
    Optional(Vec<Element<'a>>),
    AnyOrder(Vec<Vec<Element<'a>>>),
}

fn tokens(format: &str) -> Result<Vec<(usize, Token<'_>, usize)>, String> {
    let word_length = |text: &str, marks: &str| {
        text.find(|c: char| !c.is_alphanumeric() && !marks.contains(c)).unwrap_or(text.len())
    };
    let (mut tokens, mut rest) = (Vec::new(), format.trim_start());
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first == '`' {
            let length = rest[1..].find('`').ok_or("a literal lacks its closing backtick")?;
            (Token::Literal(&rest[1..=length]), length + 2)
        } else if first == '$' {
            let length = word_length(&rest[1..], "_");
            (Token::Variable(&rest[1..=length]), length + 1)
        } else {
            let length = word_length(rest, "_-:").max(first.len_utf8());
            let is_name = matches!(tokens.last(), Some((_, Token::Keyword("<"), _)));
            (
                if is_name {
                    Token::Name(&rest[..length])
                } else {
                    Token::Keyword(&rest[..length])
                },
                length,
            )
        };
        let start = format.len() - rest.len();
        tokens.push((start, token, start + length));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

pub(super) fn parse(format: &str) -> Result<Vec<Element<'_>>, String> {
    grammar::FormatParser::new().parse(tokens(format)?.into_iter().map(Ok)).map_err(|error| {
        match error {
            ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
                let found = &format[start..end];
                if expected.iter().any(|it| it == "Literal") {
                    return format!("the format cannot have `{found}` here; put text in backticks, and `$` before a name");
                }
                let expected = expected.join(" or ").replace('"', "`").replace("Variable", "a `$name`");
                format!("the format has `{found}` where it needs {expected}")
            }
            _ => "the format ends too early".into(),
        }
    })
}
