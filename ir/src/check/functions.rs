//! Running the functions of two modules on the same random arguments.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashSet;

use super::refinement::{Run, show};
use super::world::World;
use crate::def::FunctionLike;
use crate::interpret::{self, Datum, FaultKind, Interpreter, Precision};
use crate::{
    Attr, AttrKind, Context, Diagnostic, Ident, Ir, Loc, Op, Result, SymbolTable, Type, Visibility,
};

/// How many lists of arguments a function with arguments gets.
const RUNS: u64 = 24;
/// After this many runs that could not be finished, a function is left alone.
const MAX_UNFINISHED: usize = 3;
/// The jumps and calls after which a run is given up.
const FUEL: u64 = 5000;
/// A run that allocates more bytes is left out.
const MAX_MEMORY: u64 = 64 << 20;

/// Runs each function that both modules define with one signature, on seeded arguments, and fails at the
/// first for which `after` does not refine `before`: in its results, in what it prints, in the memrefs that
/// it is given, or in what it passes to unknown ops and to functions without a body. A private function that
/// others name is run only through them, since a pass may rely on how they call it.
///
/// Gives the names of the functions for which a run of `before` was defined, kept its promises and could be finished.
pub fn compare_functions(before: &Ir, after: &Ir) -> Result<Vec<Ident>> {
    let (cx, symbols, mut compared) =
        (before.cx(), SymbolTable::new(after, after.root())?, Vec::new());
    let named: HashSet<Attr> =
        before.walk(before.root()).flat_map(|op| before.symbol_references(op)).collect();
    let is_inner = |op: Op| {
        before.visibility(op) == Visibility::Private
            && before
                .symbol_name(op)
                .is_some_and(|it| named.contains(&Attr::new(cx, AttrKind::Symbol(it))))
    };
    for old in before.ops(before.body()).filter(|&op| !is_inner(op)) {
        let Some((name, new)) =
            before.symbol_name(old).and_then(|name| Some((name, symbols.get(name)?)))
        else {
            continue;
        };
        let Some(inputs) = signature(before, old)
            .filter(|&it| Some(it) == signature(after, new))
            .map(|it| &it.inputs)
        else {
            continue;
        };
        let (mut is_compared, mut failures) = (false, 0);
        for seed in 0..if inputs.is_empty() { 2 } else { RUNS } {
            let Some(expected) = Trace::of(before, old, seed) else { break };
            if !expected.is_defined() {
                failures += usize::from(expected.run.is_unsupported());
                if failures == MAX_UNFINISHED {
                    break;
                }
                continue;
            }
            let Some(found) = Trace::of(after, new, seed).filter(|it| !it.run.is_unsupported())
            else {
                continue;
            };
            if let Some(difference) = expected.difference(&found, cx) {
                let arguments = show(cx, &expected.arguments, inputs);
                let text = format!(
                    "`@{}` does something else for the arguments {arguments}",
                    name.text(cx)
                );
                return Err(Diagnostic::error(after.loc(new), text).note(Loc::UNKNOWN, difference));
            }
            is_compared = true;
        }
        compared.extend(is_compared.then_some(name));
    }
    Ok(compared)
}

/// That of a function with a body.
fn signature<'c>(ir: &Ir<'c>, op: Op) -> Option<&'c crate::FunctionType> {
    ir.entry_block(*ir.regions(op).first()?)?;
    Some(ir.def(op).interface::<FunctionLike>()?.signature(ir, op))
}

/// The lines of what a run printed. A pass may move an allocation, so addresses do not count.
pub(super) fn lines_without_addresses(output: &[u8]) -> Vec<String> {
    let masked = |line: &str| {
        let words = line
            .split(' ')
            .map(|word| if word.starts_with("0x") && word.len() > 10 { "ADDRESS" } else { word });
        words.collect::<Vec<_>>().join(" ")
    };
    String::from_utf8_lossy(output).split_inclusive('\n').map(masked).collect()
}

/// All that can be seen of one run. The run's results are the numbers that left the function.
struct Trace {
    arguments: Vec<Datum>,
    run: Run,
    types: Vec<Type>,
    output: String,
    keeps_promises: bool,
}

impl Trace {
    fn of(ir: &Ir, function: Op, seed: u64) -> Option<Self> {
        let (cx, signature, mut output) = (ir.cx(), signature(ir, function)?, Vec::new());
        let world = Rc::new(RefCell::new(World::new(seed)));
        let shared = world.clone();
        let mut interpreter = Interpreter::new(ir, &mut output).with_stand_in(Rc::new(
            move |machine, inputs, types| {
                let (cx, mut world) = (machine.cx(), shared.borrow_mut());
                inputs
                    .iter()
                    .for_each(|(value, ty)| world.observe(cx, &machine.memory, value, *ty));
                types.iter().map(|&ty| world.make(cx, &mut machine.memory, ty)).collect()
            },
        ));
        interpreter.memory().limit = Some(MAX_MEMORY);
        let arguments = signature
            .inputs
            .iter()
            .map(|&ty| world.borrow_mut().make(cx, interpreter.memory(), ty));
        let arguments = arguments.collect::<interpret::Run<Vec<_>>>().ok()?;
        interpreter.fuel = FUEL;
        let ending = interpreter.call(function, &arguments);
        let mut world = world.borrow_mut();
        let buffers = std::mem::take(&mut world.buffers);
        let results = ending.iter().flatten().zip(&signature.results);
        for (value, &ty) in results.chain(buffers.iter().map(|(value, ty)| (value, ty))) {
            world.observe(cx, interpreter.memory(), value, ty);
        }
        let (seen, types) = world.seen.drain(..).unzip();
        let run = Run { results: ending.map(|_| seen), precision: interpreter.precision() };
        let keeps_promises = interpreter.broken_promise().is_none();
        drop(interpreter);
        let output = lines_without_addresses(&output).concat();
        Some(Self { arguments, run, types, output, keeps_promises })
    }

    /// A value that is one of several could lead anywhere.
    fn is_defined(&self) -> bool {
        let stops = |kind| matches!(kind, FaultKind::Undefined | FaultKind::Unsupported);
        self.keeps_promises
            && self.run.precision == Precision::Exact
            && !self.run.results.as_ref().is_err_and(|halt| stops(halt.kind))
    }

    fn difference(&self, new: &Trace, cx: &Context) -> Option<String> {
        let (Ok(old_values), Ok(new_values)) = (&self.run.results, &new.run.results) else {
            let ending = |it: &Trace| {
                it.run
                    .results
                    .as_ref()
                    .map_or_else(|_| it.run.show(cx, &[]), |_| "it returns".into())
            };
            return (!self.run.allows(&new.run, cx, &[]))
                .then(|| format!("before, {}; now, {}", ending(self), ending(new)));
        };
        if self.output != new.output {
            let (old, new) = (&self.output, &new.output);
            return Some(format!("it printed {old:?}, and now prints {new:?}"));
        } else if self.types != new.types {
            return Some("it makes other calls, or gives a memref of another size".into());
        }
        old_values.iter().zip(new_values).zip(&self.types).find_map(|((old, new), &ty)| {
            let alone = |value: &Datum| Run {
                results: Ok(vec![value.clone()]),
                precision: Precision::Exact,
            };
            let is_allowed = alone(old).allows(&alone(new), cx, &[ty]);
            (!is_allowed).then(|| {
                format!(
                    "a value that was {} is now {}",
                    old.show(ty.lane(cx)),
                    new.show(ty.lane(cx))
                )
            })
        })
    }
}
