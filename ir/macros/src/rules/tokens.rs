//! From Rust's tokens to rules: unrolling `for`, and feeding the grammar.

use lalrpop_util::{ParseError, lalrpop_mod};
use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use syn::{Error, LitInt, Result};

use super::syntax::Rule;

lalrpop_mod!(grammar, "/rules/grammar.rs");

#[derive(Clone, Debug)]
pub enum Token {
    Name(Ident),
    Integer(i64, Span),
    Rust(TokenStream),
    /// The code from `if` up to `=>`.
    Guard(TokenStream),
    Open(Span),
    Underscore(Span),
    Mark(&'static str),
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn starts_with_pair(tokens: &[TokenTree], pair: [char; 2]) -> bool {
    matches!(tokens, [TokenTree::Punct(first), second, ..]
        if first.as_char() == pair[0] && first.spacing() == Spacing::Joint && is_mark(second, pair[1]))
}

fn split(stream: TokenStream, mark: char) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    tokens
        .split(|token| is_mark(token, mark))
        .filter(|it| !it.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

/// The items of `(a, b)`, or else the tokens as one item.
fn columns(tokens: Vec<TokenTree>) -> Vec<Vec<TokenTree>> {
    match &tokens[..] {
        [TokenTree::Group(row)] if row.delimiter() == Delimiter::Parenthesis => {
            split(row.stream(), ',')
        }
        _ => vec![tokens],
    }
}

fn substitute(
    stream: TokenStream,
    names: &[Vec<TokenTree>],
    row: &[Vec<TokenTree>],
) -> TokenStream {
    let replace = |token: TokenTree| match &token {
        TokenTree::Ident(ident) => {
            let column = names.iter().position(|name| *ident == name[0].to_string());
            column.map_or(vec![token], |column| row[column].clone())
        }
        TokenTree::Group(group) => {
            let mut replaced =
                Group::new(group.delimiter(), substitute(group.stream(), names, row));
            replaced.set_span(group.span());
            vec![replaced.into()]
        }
        _ => vec![token],
    };
    stream.into_iter().flat_map(replace).collect()
}

/// Reads rules, each with the span of its arrow. A `for` repeats its rules for each row.
pub(super) fn parse_rules(stream: TokenStream, rules: &mut Vec<(Span, Rule)>) -> Result<()> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        if !matches!(first, TokenTree::Ident(keyword) if keyword == "for") {
            let unfinished = || Error::new(first.span(), "this rule lacks its `;`");
            let end = rest.iter().position(|token| is_mark(token, ';')).ok_or_else(unfinished)?;
            let mut arrows = (0..end).filter(|&at| starts_with_pair(&rest[at..], ['=', '>']));
            let arrow = arrows.next();
            if let (Some(at), Some(_)) = (arrow, arrows.next()) {
                return Err(Error::new(rest[at].span(), "this rule lacks its `;`"));
            }
            rules.push((
                rest[arrow.unwrap_or(0)].span(),
                parse_rule(&rest[..end], rest[end].span())?,
            ));
            rest = &rest[end + 1..];
            continue;
        }
        let [
            _,
            names,
            TokenTree::Ident(_),
            TokenTree::Group(rows),
            TokenTree::Group(body),
            after @ ..,
        ] = rest
        else {
            return Err(Error::new(first.span(), "write `for (A, B) in [(a, b), ...] { rules }`"));
        };
        let names = columns(vec![names.clone()]);
        for row in split(rows.stream(), ',') {
            let (span, row) = (row[0].span(), columns(row));
            if row.len() != names.len() {
                return Err(Error::new(span, format!("each row needs {} items", names.len())));
            }
            parse_rules(substitute(body.stream(), &names, &row), rules)?;
        }
        rest = after;
    }
    Ok(())
}

/// A terminal of the grammar, for a message.
fn in_words(terminal: &str) -> String {
    if terminal.starts_with("\"a") { terminal.replace('"', "") } else { terminal.replace('"', "`") }
}

fn parse_rule(tokens: &[TokenTree], end: Span) -> Result<Rule> {
    let mut flat = Vec::new();
    flatten(tokens, &mut flat)?;
    let numbered = flat.iter().enumerate().map(|(at, (token, _))| Ok((at, token.clone(), at + 1)));
    grammar::RuleParser::new().parse(numbered).map_err(|error| {
        let (span, expected) = match error {
            ParseError::UnrecognizedToken { token: (at, ..), expected } => (flat[at].1, expected),
            ParseError::UnrecognizedEof { expected, .. } => (end, expected),
            _ => (end, Vec::new()),
        };
        let expected: Vec<String> = expected.iter().map(|it| in_words(it)).collect();
        Error::new(
            span,
            format!("the rule cannot go on like this; it needs {}", expected.join(" or ")),
        )
    })
}

fn flatten(mut rest: &[TokenTree], out: &mut Vec<(Token, Span)>) -> Result<()> {
    let integer = |literal: &proc_macro2::Literal| {
        let value = syn::parse2::<LitInt>(TokenTree::from(literal.clone()).into())?;
        value.base10_parse::<u64>().map(|bits| bits as i64)
    };
    while let Some(first) = rest.first() {
        let (token, length) = match (first, rest.get(1)) {
            _ if starts_with_pair(rest, ['=', '>']) => (Token::Mark("=>"), 2),
            _ if starts_with_pair(rest, [':', ':']) => (Token::Mark("::"), 2),
            (_, Some(TokenTree::Literal(digits))) if is_mark(first, '-') => {
                (Token::Integer(integer(digits)?.wrapping_neg(), first.span()), 2)
            }
            (TokenTree::Literal(digits), _) => (Token::Integer(integer(digits)?, first.span()), 1),
            (TokenTree::Ident(keyword), _) if keyword == "if" => {
                let length = (1..rest.len()).find(|&at| starts_with_pair(&rest[at..], ['=', '>']));
                let length = length.unwrap_or(rest.len());
                (Token::Guard(rest[1..length].iter().cloned().collect()), length)
            }
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Parenthesis => {
                out.push((Token::Open(group.span()), group.span_open()));
                flatten(&group.stream().into_iter().collect::<Vec<_>>(), out)?;
                (Token::Mark(")"), 1)
            }
            (TokenTree::Ident(name), _) if name == "_" => (Token::Underscore(name.span()), 1),
            (TokenTree::Group(_), _) => (Token::Rust(first.clone().into()), 1),
            _ => {
                let (text, marks) = (first.to_string(), [",", ":", "=", "@", "fn", "where"]);
                match (marks.into_iter().find(|&mark| mark == text), first) {
                    (Some(mark), _) => (Token::Mark(mark), 1),
                    (None, TokenTree::Ident(name)) => (Token::Name(name.clone()), 1),
                    _ => {
                        return Err(Error::new(
                            first.span(),
                            "put Rust code in braces: `{ a + b }`",
                        ));
                    }
                }
            }
        };
        out.push((token, first.span()));
        rest = &rest[length..];
    }
    Ok(())
}
