//! Matching directives in order.

use std::ops::Range;

use super::directive::{Directive, Kind};
use super::pattern::{Pattern, Piece};
use super::search::{Variables, find, fixed_text};
use super::{Failure, FileCheck};

/// How many lines are searched for one that resembles a pattern which is missing.
const LINES_COMPARED: usize = 500;

pub(super) fn run(options: &FileCheck, all: &[Directive], input: &str) -> Result<(), Failure> {
    let implicit = options.implicit_not.iter().map(|text| {
        let pattern = Pattern::parse(text.trim(), 0).map_err(|text| Failure { line: 0, text })?;
        Ok(Directive { kind: Kind::Not, line: 0, text: format!("implicit NOT: {text}"), pattern })
    });
    let implicit = implicit.collect::<Result<Vec<_>, _>>()?;
    let variables = options.definitions.iter().cloned().collect();
    let mut matcher = Matcher { input, variables, at: 0, end: 0, forbidden: Vec::new() };
    matcher.forbidden.extend(&implicit);
    for section in all.split_inclusive(|it| it.kind == Kind::Label) {
        matcher.end = input.len();
        if let Some(label) = section.last().filter(|it| it.kind == Kind::Label) {
            matcher.end = matcher.require(label, matcher.at)?.end;
        }
        for group in section.chunk_by(|a, b| a.kind == Kind::Dag && b.kind == Kind::Dag) {
            match group[0].kind {
                Kind::Not => matcher.forbidden.push(&group[0]),
                Kind::Dag => matcher.unordered(group)?,
                _ => {
                    matcher.ordered(&group[0])?;
                    matcher.forbidden.extend(&implicit);
                }
            }
        }
        if options.scope_variables && matcher.end < input.len() {
            matcher.variables.retain(|name, _| name.starts_with('$'));
        }
    }
    matcher.advance_over(input.len()..input.len())
}

struct Matcher<'a> {
    input: &'a str,
    variables: Variables,
    /// The end of the last match.
    at: usize,
    /// The end of the next label.
    end: usize,
    /// The `-NOT`s since the last match.
    forbidden: Vec<&'a Directive>,
}

impl Matcher<'_> {
    fn ordered(&mut self, directive: &Directive) -> Result<(), Failure> {
        let mut span = self.require(directive, self.at)?;
        match directive.kind {
            Kind::Empty => span.start += 1,
            Kind::Plain(count) => {
                for _ in 1..count {
                    span.end = self.require(directive, span.end)?.end;
                }
            }
            _ => {}
        }
        let problem = match (directive.kind, self.input[self.at..span.start].matches('\n').count())
        {
            (Kind::Next | Kind::Empty, 0 | 2..) => "this does not match on the next line",
            (Kind::Same, 1..) => "this does not match on the same line",
            _ => return self.advance_over(span),
        };
        Err(self.failure(directive, problem, &[("last match", self.at), ("found", span.start)]))
    }

    /// Matches a run of `-DAG`s, no two of which may overlap.
    fn unordered(&mut self, group: &[Directive]) -> Result<(), Failure> {
        let (mut taken, mut all) = (Vec::<Range<usize>>::new(), self.end..self.at);
        for directive in group {
            let mut span = self.require(directive, self.at)?;
            while let Some(other) =
                taken.iter().find(|it| it.start < span.end && span.start < it.end)
            {
                span = self.require(directive, other.end)?;
            }
            all = all.start.min(span.start)..all.end.max(span.end);
            taken.insert(taken.partition_point(|it| it.end <= span.start), span);
        }
        self.advance_over(all)
    }

    fn advance_over(&mut self, span: Range<usize>) -> Result<(), Failure> {
        for directive in std::mem::take(&mut self.forbidden) {
            if let Some(found) = self.search(directive, self.at..span.start)? {
                return Err(self.failure(
                    directive,
                    "this must not match",
                    &[("found", found.start)],
                ));
            }
        }
        self.at = span.end;
        Ok(())
    }

    fn search(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Option<Range<usize>>, Failure> {
        let found = find(&directive.pattern, &self.input[within.clone()], &mut self.variables);
        let found = found.map_err(|problem| self.failure(directive, &problem, &[]))?;
        Ok(found.map(|span| within.start + span.start..within.start + span.end))
    }

    fn require(&mut self, directive: &Directive, from: usize) -> Result<Range<usize>, Failure> {
        self.search(directive, from..self.end)?.ok_or_else(|| {
            let places = [("searched from", from), ("nearest", self.nearest(directive, from))];
            self.failure(directive, "this matches nothing", &places)
        })
    }

    /// The start of the line that looks most like a pattern.
    fn nearest(&self, directive: &Directive, from: usize) -> usize {
        let wanted = fixed_text(&directive.pattern, &self.variables);
        let (mut best, mut at) = ((0.0, from), from);
        for line in self.input[from..self.end].split_inclusive('\n').take(LINES_COMPARED) {
            let likeness = strsim::sorensen_dice(&wanted, line);
            best = if likeness > best.0 { (likeness, at) } else { best };
            at += line.len();
        }
        best.1
    }

    fn failure(&self, directive: &Directive, problem: &str, places: &[(&str, usize)]) -> Failure {
        let mut text = format!("{problem}\n  {}", directive.text);
        for piece in &directive.pattern.0 {
            if let Piece::Use(name) = piece
                && let Some(value) = self.variables.get(name)
            {
                text += &format!("\n  with {name} = {value}");
            }
        }
        for (what, offset) in places {
            let before = self.input[..*offset].matches('\n').count();
            let line = self.input.lines().nth(before).unwrap_or("");
            text += &format!("\n  {what}, input line {}: {}", before + 1, line.trim_start());
        }
        Failure { line: directive.line, text }
    }
}
