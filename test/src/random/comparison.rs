//! Running generated programs in several ways, and finding a small one for which two ways differ.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use libtest_mimic::{Failed, Trial};
use tempfile::TempDir;

use super::{Generator, MARK, edges, shrink};
use crate::test_file::TestFile;
use crate::{Row, trial_needing};

/// How many programs share one run of the tool, the assembler and the linker.
const BATCH: u64 = 100;
/// How many failures a process shrinks. One fault can fail every batch of a long run.
const MOST_SHRUNK: usize = 3;
static FAILURES: AtomicUsize = AtomicUsize::new(0);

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
    /// What must stay the same while a program shrinks: its error or how it ended, without the numbers.
    fn kind(&self) -> Option<String> {
        let Self::Stops(failure) = self else { return None };
        let error = failure.message()?.lines().find_map(|line| line.split_once("rror: "));
        let text = error.map(|it| it.1).or(failure.message()?.lines().last())?;
        Some(text.chars().filter(|it| !it.is_numeric()).take(30).collect())
    }

    /// The program that it shows in, if the output or a symbol tells.
    fn seed(&self, text: &str) -> Option<u64> {
        let number = |text: &str| text.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
        match self {
            Self::Prints { expected, found } => {
                let same = expected.lines().zip(found.lines()).take_while(|(a, b)| a == b).count();
                number(expected.lines().skip(same).find_map(|line| line.strip_prefix(MARK))?)
            }
            Self::Stops(failure) => {
                let line = failure.message()?.split("random.mlir:").find_map(number)? as usize;
                number(
                    text.lines()
                        .take(line)
                        .filter_map(|line| line.strip_prefix("memref.global @p"))
                        .last()?,
                )
            }
        }
    }
}

impl Comparison {
    /// A test for each batch of the seeds.
    pub fn trials(&self, seeds: Range<u64>) -> Vec<Trial> {
        let needs: Vec<String> = self.rows.iter().flat_map(Row::needs).collect();
        let batch = |first: u64| {
            let (this, seeds) = (self.clone(), first..seeds.end.min(first + BATCH));
            trial_needing(format!("seeds {seeds:?}"), &needs, move || this.check(seeds))
        };
        seeds.clone().step_by(BATCH as usize).map(batch).collect()
    }

    /// A test for each of some odd, wide and half types, in which every op meets edge values.
    /// Without [`Feature::Halves`](super::Feature::Halves), they have no floats at all.
    pub fn edge_trials(&self) -> Vec<Trial> {
        let needs: Vec<String> = self.rows.iter().flat_map(Row::needs).collect();
        let trial = |(name, text): (String, String)| {
            let this = self.clone();
            trial_needing(format!("edges of {name}"), &needs, move || {
                this.check_edges(&name, &text)
            })
        };
        edges::programs(self.generator.features.contains(&super::Feature::Halves))
            .into_iter()
            .map(trial)
            .collect()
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
        self.check_rows(seeds, &self.rows)
    }

    fn check_rows(&self, seeds: Range<u64>, rows: &[Row]) -> Result<(), Failed> {
        let (text, count) = (self.generator.module(seeds.clone()), seeds.end - seeds.start);
        let (row, difference) = match self.compare(&text, rows, 30 + 3 * count as u32) {
            Ok(None) => return Ok(()),
            Ok(Some((row, difference))) => (Some(row), difference),
            Err(failure) => (None, Difference::Stops(failure)),
        };
        if count > 1 {
            let (rows, middle) =
                (row.map_or(&[][..], std::slice::from_ref), seeds.start.midpoint(seeds.end));
            let suspect = difference.seed(&text).map(|seed| seed..seed + 1);
            for part in suspect.into_iter().chain([seeds.start..middle, middle..seeds.end]) {
                self.check_rows(part, rows)?;
            }
        }
        let (text, difference) = match row {
            Some(row) if FAILURES.fetch_add(1, Ordering::Relaxed) < MOST_SHRUNK => {
                self.shrink(&text, row, difference)
            }
            _ => (text, difference),
        };
        let (name, path) = (
            row.map_or("interpret", |row| &row.name),
            self.failures.join(format!("random-{}.mlir", seeds.start)),
        );
        let message = match difference {
            Difference::Stops(failure) => failure.message().unwrap_or("").into(),
            Difference::Prints { expected, found } => {
                let (old, new) = expected
                    .lines()
                    .zip(found.lines().chain([""]))
                    .find(|(a, b)| a != b)
                    .unwrap_or_default();
                format!("it prints `{new}` where the interpreter prints `{old}`")
            }
        };
        fs::create_dir_all(&self.failures)?;
        fs::write(&path, text)?;
        Err(format!(
            "ROPT_RANDOM={seeds:?} fails in the row {name}; see {}\n{message}",
            path.display()
        )
        .into())
    }

    /// A smaller program that fails in the same way, and what happens to it.
    fn shrink(&self, text: &str, row: &Row, mut difference: Difference) -> (String, Difference) {
        let kind = difference.kind();
        // An edit can make a loop endless, hence a time limit that is short for this machine.
        let (start, rows) = (Instant::now(), std::slice::from_ref(row));
        _ = self.compare(text, rows, 10);
        let limit = 2 + 2 * start.elapsed().as_secs().min(5) as u32;
        let text = shrink::shrink(text, |text| match self.compare(text, rows, limit) {
            Ok(Some((_, found))) if found.kind() == kind => {
                difference = found;
                true
            }
            _ => false,
        });
        (text, difference)
    }
}
