//! The files that are mutated. They are small, so that many can be tried.

use std::{env, io};

use fastrand::Rng;
use ropt::parse::parse_text;
use ropt::print::{PrintOptions, print};
use ropt::{Context, Ir, Mapping, Op, Symbols};

use crate::common::files_under;
use crate::mutate::mutate;

const MAX_BYTES: usize = 4000;

pub struct Inputs(Vec<String>);

/// A top-level op with the symbols that it names, in the custom and the generic form.
fn alone(ir: &Ir, symbols: &Symbols, op: Op) -> [String; 2] {
    let (mut needed, mut position) = (vec![op], 0);
    while let Some(&next) = needed.get(position) {
        for inner in [next].into_iter().chain(ir.walk(next)) {
            for found in ir
                .symbol_references(inner)
                .into_iter()
                .filter_map(|it| symbols.resolve(ir, inner, it))
            {
                needed.extend(
                    Some(found)
                        .filter(|it| !needed.contains(it) && ir.parent(*it) == Some(ir.root())),
                );
            }
        }
        position += 1;
    }
    let mut piece = Ir::new(ir.cx());
    needed.into_iter().for_each(|op| _ = piece.import(ir, op, &mut Mapping::default()));
    [false, true].map(|generic| {
        print(&piece, piece.root(), &PrintOptions { generic, ..PrintOptions::default() })
    })
}

impl Inputs {
    /// The valid parts and the functions of the files under `test/mlir`, or under `ROPT_FAULTS_FOLDER`.
    pub fn load(cx: &Context) -> io::Result<Self> {
        let mut texts = Vec::new();
        for (_, text) in files_under(&env::var("ROPT_FAULTS_FOLDER").unwrap_or("mlir".into()))? {
            for part in text.split("// -----") {
                let Some(ir) =
                    parse_text(cx, part).ok().filter(|ir| ropt::verify(ir, ir.root()).is_ok())
                else {
                    continue;
                };
                let code = part
                    .lines()
                    .filter(|line| !line.trim_start().starts_with("//") && !line.is_empty());
                texts.push(code.map(|line| format!("{line}\n")).collect());
                let symbols = Symbols::new(&ir, ir.root()).unwrap_or_default();
                // Where values flow between the top-level ops, one cannot stand alone.
                let are_apart = ir.ops(ir.body()).all(|op| ir.results(op).is_empty());
                let functions = ir
                    .ops(ir.body())
                    .filter(|&op| are_apart && ir.has(op, ropt::def::Traits::ISOLATED));
                texts.extend(functions.flat_map(|op| alone(&ir, &symbols, op)));
            }
        }
        texts.retain(|text: &String| (1..=MAX_BYTES).contains(&text.len()));
        if texts.is_empty() {
            Err(io::Error::other("there is no file to mutate"))
        } else {
            Ok(Self(texts))
        }
    }

    /// With the same files, a seed always gives the same text.
    pub fn mutated(&self, rng: &mut Rng) -> String {
        let [text, other] = [(); 2].map(|()| &self.0[rng.usize(..self.0.len())]);
        let changes = [1, 1, 1, 1, 2, 2, 3][rng.usize(..7)];
        (0..changes).fold(text.clone(), |text, _| {
            (0..5).find_map(|_| mutate(rng, &text, other)).unwrap_or(text)
        })
    }
}
