//! Matching text against `CHECK` lines, in the language of LLVM's FileCheck.

mod command;
mod directive;
mod matcher;
mod pattern;
mod posix;
mod search;

pub use self::command::main;

/// How `CHECK` lines are read and matched.
#[derive(Clone, Default, Debug)]
pub struct FileCheck {
    /// What the directives start with; `CHECK` if empty.
    pub prefixes: Vec<String>,
    /// Patterns that may stand only where a directive matches.
    pub implicit_not: Vec<String>,
    /// Variables that have a value from the start.
    pub definitions: Vec<(String, String)>,
    /// Whether a pattern must cover its whole line.
    pub match_full_lines: bool,
    /// Whether runs of spaces and tabs differ from one space.
    pub strict_whitespace: bool,
    /// Whether a `-LABEL` forgets the variables whose names do not start with `$`.
    pub scope_variables: bool,
    /// Whether the input may be empty.
    pub allow_empty: bool,
    /// Whether a prefix may have no directive.
    pub allow_unused_prefixes: bool,
}

impl FileCheck {
    /// Matches `input` against the directives in `checks`, the text of the file `name`. An error shows
    /// the directive and the nearest line of the input.
    pub fn check(&self, name: &str, checks: &str, input: &str) -> Result<(), String> {
        let (checks, input) = (self.canonical(checks), self.canonical(input));
        let verdict = directive::read(self, &checks).and_then(|directives| {
            if input.is_empty() && !self.allow_empty {
                return Err(Failure { line: 0, text: "the input is empty".into() });
            }
            matcher::run(self, &directives, &input)
        });
        verdict.map_err(|Failure { line, text }| match line {
            0 => format!("{name}: error: {text}"),
            _ => format!("{name}:{line}: error: {text}"),
        })
    }

    fn canonical(&self, text: &str) -> String {
        let text = text.replace("\r\n", "\n");
        if self.strict_whitespace {
            return text;
        }
        let mut bytes = text.replace('\t', " ").into_bytes();
        bytes.dedup_by(|a, b| *a == b' ' && *b == b' ');
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// What is wrong at a line of the checks, or with 0 at none.
struct Failure {
    line: usize,
    text: String,
}
