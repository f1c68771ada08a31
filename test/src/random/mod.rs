//! Random programs whose output is fully defined, and a check that every row prints the same for them.
//!
//! A new kind of op is a method of the writer and a line in its table of statements. A new target is a
//! [`Row`](crate::Row).

mod arithmetic;
mod arrays;
mod calls;
mod comparison;
mod control;
mod edges;
mod features;
mod flags;
mod graph;
mod lanes;
mod literals;
mod memory;
mod nests;
mod reductions;
mod shrink;
mod transfers;
mod types;
mod writer;

use std::env;
use std::ops::Range;

use fastrand::Rng;

pub use self::comparison::Comparison;
pub use self::features::Feature;
use self::features::Palette;
use self::types::Scalar;
use self::writer::Writer;

/// What is printed after each program, with its seed.
const MARK: &str = "end of ";

/// Writes programs.
#[derive(Clone)]
pub struct Generator {
    /// What programs may hold. Each has some of these.
    pub features: Vec<Feature>,
    /// The width of `index`.
    pub index_bits: u32,
}

impl Default for Generator {
    fn default() -> Self {
        Self { features: Feature::ALL.into(), index_bits: 64 }
    }
}

impl Generator {
    /// Takes the features that `ROPT_RANDOM_FEATURES` lists, if it is set.
    pub fn from_env(mut self) -> Result<Self, String> {
        if let Ok(names) = env::var("ROPT_RANDOM_FEATURES") {
            self.features = names
                .split(',')
                .filter(|it| !it.is_empty())
                .map(str::parse)
                .collect::<Result<_, _>>()?;
        }
        Ok(self)
    }

    /// A module whose `@main` runs the program of each seed. With the same features, a seed always gives the
    /// same program.
    pub fn module(&self, seeds: Range<u64>) -> String {
        let (mut text, mut calls) = (String::new(), String::new());
        for seed in seeds {
            let (mut rng, index) = (Rng::with_seed(seed), Scalar::Index(self.index_bits));
            let palette = Palette::new(&mut rng, &self.features, index);
            let mut writer = Writer::new(rng, format!("p{seed}"), palette, index);
            writer.globals();
            (0..writer.rng.usize(1..=3)).for_each(|number| writer.function(number));
            calls += &format!(
                "  func.call {}() : () -> ()\n  vector.print str \"{MARK}{seed}\\n\"\n",
                writer.entry()
            );
            text += &writer.text;
        }
        format!("{text}func.func @main() {{\n{calls}  func.return\n}}\n")
    }
}

/// The seeds that `ROPT_RANDOM` names, as a count or as `FIRST..END`, if it is set.
pub fn seeds_from_env() -> Result<Option<Range<u64>>, String> {
    let Ok(text) = env::var("ROPT_RANDOM") else { return Ok(None) };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    let seeds = first.parse().and_then(|first| Ok(first..end.parse()?));
    let wrong = || format!("ROPT_RANDOM is `{text}`, not a count or a range such as 40..50");
    seeds.ok().filter(|seeds| !seeds.is_empty()).map(Some).ok_or_else(wrong)
}
