//! Random programs whose output is fully defined, and a check that every row prints the same for them.
//!
//! A new kind of op is a method of the writer and a line in its table of statements. A new type is a
//! case of [`Scalar`], and a new target is a [`Row`].

mod arithmetic;
mod calls;
mod control;
mod edges;
mod graph;
mod memory;
mod shrink;
mod types;
mod writer;

use std::ops::Range;
use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};
use tempfile::TempDir;

pub use self::types::Scalar;
use self::writer::Writer;
use crate::test_file::TestFile;
use crate::{Row, trial_needing};

/// How many programs share one run of the tool, the assembler and the linker.
const BATCH: usize = 25;

/// Writes programs.
#[derive(Clone)]
pub struct Generator {
    /// The types that programs compute with, apart from `index`.
    pub scalars: Vec<Scalar>,
    /// The width of `index`.
    pub index_bits: u32,
}

impl Default for Generator {
    fn default() -> Self {
        let integers = [1, 8, 16, 32, 64].map(Scalar::Int);
        Self { scalars: [&integers[..], &[Scalar::F32, Scalar::F64]].concat(), index_bits: 64 }
    }
}

impl Generator {
    /// A module whose `@main` runs the program of each seed. A seed always gives the same program.
    pub fn module(&self, seeds: Range<u64>) -> String {
        let (mut text, mut calls) = (String::new(), String::new());
        for seed in seeds {
            let (mut rng, index) = (Rng::with_seed(seed), Scalar::Index(self.index_bits));
            // With few types, values of one class crowd each other out of the registers.
            let mut scalars = self.scalars.clone();
            rng.shuffle(&mut scalars);
            scalars.truncate(rng.usize(1..=scalars.len().max(1)));
            scalars.push(index);
            scalars.extend(Some(types::BOOL).filter(|it| !scalars.contains(it)));
            let mut writer = Writer::new(rng, format!("p{seed}"), scalars, index);
            writer.globals();
            (0..writer.rng.usize(1..=3)).for_each(|number| writer.function(number));
            calls += &format!("  func.call {}() : () -> ()\n", writer.entry());
            text += &writer.text;
        }
        format!("{text}func.func @main() {{\n{calls}  func.return\n}}\n")
    }
}

/// Runs generated programs in several ways, and compares each with the interpreter.
#[derive(Clone)]
pub struct Comparison {
    /// The tool.
    pub tool: PathBuf,
    /// What writes the programs.
    pub generator: Generator,
    /// The ways to compile and run them.
    pub rows: Vec<Row>,
    /// Where a failing program is left, once it is small.
    pub failures: PathBuf,
}

/// How a row falls short of the interpreter.
enum Difference {
    Stops(Failed),
    Prints { expected: String, found: String },
}

impl Difference {
    /// What must stay the same while a program shrinks: how it ended, without the numbers.
    fn kind(&self) -> Option<String> {
        let Self::Stops(failure) = self else { return None };
        Some(failure.message()?.lines().last()?.replace(char::is_numeric, ""))
    }
}

impl Comparison {
    /// A test for each batch of the seeds.
    pub fn trials(&self, seeds: Range<u64>) -> Vec<Trial> {
        let needs: Vec<String> = self.rows.iter().flat_map(Row::needs).collect();
        let batch = |first: u64| {
            let (this, seeds) = (self.clone(), first..seeds.end.min(first + BATCH as u64));
            trial_needing(format!("seeds {seeds:?}"), &needs, move || this.check(seeds))
        };
        seeds.clone().step_by(BATCH).map(batch).collect()
    }

    /// A test for each of some odd, wide and half types, in which every op meets edge values.
    pub fn edge_trials(&self) -> Vec<Trial> {
        let needs: Vec<String> = self.rows.iter().flat_map(Row::needs).collect();
        let trial = |(name, text): (String, String)| {
            let this = self.clone();
            trial_needing(format!("edges of {name}"), &needs, move || {
                this.check_edges(&name, &text)
            })
        };
        edges::programs().into_iter().map(trial).collect()
    }

    fn check_edges(&self, name: &str, text: &str) -> Result<(), Failed> {
        let path = self.failures.join(format!("edges-{}.mlir", name.replace(' ', "-")));
        fs::create_dir_all(&self.failures)?;
        fs::write(&path, text)?;
        let (row, expected, found) = match self.compare(text, &self.rows, 60)? {
            None => return Ok(()),
            Some((_, Difference::Stops(failure))) => return Err(failure),
            Some((row, Difference::Prints { expected, found })) => (&row.name, expected, found),
        };
        let right = expected.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
        let ops =
            expected.lines().take(right).filter(|line| line.starts_with('%')).last().unwrap_or("");
        let [expected, found] =
            [&expected, &found].map(|it| it.lines().nth(right).unwrap_or("nothing"));
        Err(format!("{}: `{ops}` gives {found} in {row}, and not {expected}", path.display())
            .into())
    }

    /// The seeds that `ROPT_RANDOM` names, as a count or as `FIRST..END`, or else the first `count`.
    pub fn seeds(count: u64) -> Result<Range<u64>, String> {
        let Ok(text) = env::var("ROPT_RANDOM") else { return Ok(0..count) };
        let (first, end) = text.split_once("..").unwrap_or(("0", &text));
        let seeds = first.parse().and_then(|first| Ok(first..end.parse()?));
        let wrong = || format!("ROPT_RANDOM is `{text}`, not a count or a range such as 40..50");
        seeds.ok().filter(|seeds| !seeds.is_empty()).ok_or_else(wrong)
    }

    /// The first of `rows` that differs from the interpreter. It is an error if the interpreter stops.
    fn compare<'a>(
        &self,
        text: &str,
        rows: &'a [Row],
        time_limit: u32,
    ) -> Result<Option<(&'a Row, Difference)>, Failed> {
        let folder = TempDir::new()?;
        let file =
            TestFile { path: folder.path().join("random.mlir"), text: String::new(), time_limit };
        fs::write(&file.path, text)?;
        let expected = Row::interpreted().output(&self.tool, &file)?;
        Ok(rows.iter().find_map(|row| match row.output(&self.tool, &file) {
            Ok(found) if found == expected => None,
            Ok(found) => Some((row, Difference::Prints { expected: expected.clone(), found })),
            Err(failure) => Some((row, Difference::Stops(failure))),
        }))
    }

    /// Compares the programs of some seeds, and shrinks the first that fails.
    pub fn check(&self, seeds: Range<u64>) -> Result<(), Failed> {
        let text = self.generator.module(seeds.clone());
        let outcome = self.compare(&text, &self.rows, 5 + 2 * (seeds.end - seeds.start) as u32);
        if matches!(outcome, Ok(None)) {
            return Ok(());
        }
        if seeds.end - seeds.start > 1 {
            let middle = seeds.start.midpoint(seeds.end);
            self.check(seeds.start..middle)?;
            self.check(middle..seeds.end)?;
        }
        let (text, message) = match outcome {
            Ok(Some((row, difference))) => self.shrink(&text, row, difference),
            other => (
                text,
                other.err().and_then(|it| it.message().map(String::from)).unwrap_or_default(),
            ),
        };
        let path = self.failures.join(format!("random-{}.mlir", seeds.start));
        fs::create_dir_all(&self.failures)?;
        fs::write(&path, text)?;
        Err(format!("ROPT_RANDOM={seeds:?} fails; see {}\n{message}", path.display()).into())
    }

    /// A smaller program that fails in the same way, and what happens to it.
    fn shrink(&self, text: &str, row: &Row, mut difference: Difference) -> (String, String) {
        let kind = difference.kind();
        // An edit can make a loop endless, hence the short time limit.
        let text =
            shrink::shrink(text, |text| match self.compare(text, std::slice::from_ref(row), 1) {
                Ok(Some((_, found))) if found.kind() == kind => {
                    difference = found;
                    true
                }
                _ => false,
            });
        let message = match difference {
            Difference::Stops(failure) => failure.message().unwrap_or("").into(),
            Difference::Prints { expected, found } => {
                format!("the interpreter prints\n{expected}but {} prints\n{found}", row.name)
            }
        };
        (text, message)
    }
}
