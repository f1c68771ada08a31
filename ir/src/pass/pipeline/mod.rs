//! Pipelines as text: `builtin.module(func.func(cse, canonicalize{max-iterations=1}))`.

mod lexer;
lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/pass/pipeline/grammar.rs"
);

use std::fmt;

use lalrpop_util::ParseError;

use self::lexer::{MAX_DEPTH, Token, tokens};
use super::{Nested, Pass, PassDef, Settings};
use crate::def::Traits;
use crate::diagnostic::suggestion;
use crate::{Context, Diagnostic, Loc, Result};

type Options = Vec<(String, String)>;

const MODULE: &str = "builtin.module";

/// Names of passes to run on a module, with their options.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Pipeline(Vec<Step>);

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Step {
    Pass { name: String, options: Options },
    Nested { anchor: String, steps: Vec<Step> },
}

impl Pipeline {
    /// Reads a pipeline. The `builtin.module(...)` around it may be left out.
    pub fn parse(text: &str) -> Result<Self> {
        let mut depth = 0;
        for token in tokens(text).map_while(Result::ok) {
            match token.1 {
                Token::Punctuation('(') if depth == MAX_DEPTH => {
                    return Err(error(format!("a pipeline may nest only {MAX_DEPTH} levels")));
                }
                Token::Punctuation('(') => depth += 1,
                Token::Punctuation(')') => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        let parsed = grammar::StepsParser::new().parse(tokens(text));
        let mut steps = parsed.map_err(|it| syntax_error(text, it))?;
        if let [Step::Nested { anchor, steps: inner }] = &mut steps[..]
            && (anchor == MODULE || anchor == "any")
        {
            return Ok(Self(std::mem::take(inner)));
        }
        Ok(Self(steps))
    }

    /// Adds a pass at the end, with options such as `factor=4 full`.
    pub fn push(&mut self, name: &str, options: &str) -> Result {
        let parsed = grammar::PassOptionsParser::new().parse(tokens(options));
        let options = parsed.map_err(|it| syntax_error(options, it))?;
        self.0.push(Step::Pass { name: name.into(), options });
        Ok(())
    }

    /// Adds another pipeline at the end.
    pub fn append(&mut self, other: Pipeline) {
        self.0.extend(other.0);
    }

    /// Whether it runs the pass of a name, at any depth.
    pub fn has(&self, pass: &str) -> bool {
        self.0.iter().any(|step| step.has(pass))
    }

    /// Makes the passes, from those that are `known`.
    pub fn create(
        &self,
        cx: &Context,
        known: &[PassDef],
        settings: &Settings,
    ) -> Result<Vec<Box<dyn Pass>>> {
        self.0.iter().map(|step| step.create(cx, known, settings)).collect()
    }
}

impl Step {
    fn has(&self, pass: &str) -> bool {
        match self {
            Step::Pass { name, .. } => name == pass,
            Step::Nested { steps, .. } => steps.iter().any(|step| step.has(pass)),
        }
    }

    fn create(
        &self,
        cx: &Context,
        known: &[PassDef],
        settings: &Settings,
    ) -> Result<Box<dyn Pass>> {
        match self {
            Step::Pass { name, options } => match known.iter().find(|def| def.name == name) {
                Some(def) => def.create(options, settings),
                None => {
                    let hint = suggestion(name, known.iter().map(|def| def.name));
                    Err(error(format!("there is no pass `{name}`{hint}")))
                }
            },
            Step::Nested { anchor, steps } => {
                let anchors = || cx.op_defs().filter(|def| def.has(Traits::ISOLATED));
                if anchor != "any" && !anchors().any(|def| def.name == anchor) {
                    let hint = suggestion(anchor, anchors().map(|def| def.name));
                    return Err(error(format!(
                        "passes cannot nest in `{anchor}`, which is no op that is isolated from above{hint}"
                    )));
                }
                let passes = steps.iter().map(|step| step.create(cx, known, settings));
                Ok(Box::new(Nested {
                    anchor: anchor.clone(),
                    passes: passes.collect::<Result<_>>()?,
                }))
            }
        }
    }
}

fn error(text: String) -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, text)
}

fn syntax_error(text: &str, failure: ParseError<usize, Token, usize>) -> Diagnostic {
    let (at, problem) = match failure {
        ParseError::UnrecognizedEof { location: at, expected }
        | ParseError::UnrecognizedToken { token: (at, ..), expected } => {
            (at, format!("expected {}", expected.join(" or ").replace('"', "")))
        }
        ParseError::ExtraToken { token: (at, ..) } | ParseError::InvalidToken { location: at } => {
            (at, "expected the end".into())
        }
        ParseError::User { error: at } => (at, "a quote or brace is never closed".into()),
    };
    let column = text[..at].chars().count() + 1;
    error(format!("{problem} at character {column} of `{text}`"))
}

/// The text that [`Pipeline::parse`] reads.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_nested(f, MODULE, &self.0)
    }
}

fn write_nested(f: &mut fmt::Formatter, anchor: &str, steps: &[Step]) -> fmt::Result {
    write!(f, "{anchor}(")?;
    for (index, step) in steps.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { "," })?;
        match step {
            Step::Nested { anchor, steps } => write_nested(f, anchor, steps)?,
            Step::Pass { name, options } if options.is_empty() => f.write_str(name)?,
            Step::Pass { name, options } => {
                let options =
                    options.iter().map(|(name, value)| format!("{name}={}", quoted(value)));
                write!(f, "{name}{{{}}}", options.collect::<Vec<_>>().join(" "))?;
            }
        }
    }
    f.write_str(")")
}

fn quoted(value: &str) -> String {
    let is_bare = !value.starts_with(['"', '\'', '{'])
        && !value.contains(|c: char| c.is_whitespace() || c == '}');
    match ['"', '\''].into_iter().find(|&quote| !value.contains(quote)) {
        _ if is_bare => value.into(),
        Some(quote) => format!("{quote}{value}{quote}"),
        None => format!("{{{value}}}"),
    }
}
