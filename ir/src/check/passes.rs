//! Running a program after each pass, to find the first that changes what it does.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::functions::{compare_functions, lines_without_addresses};
use crate::interpret::{FaultKind, Halt, Interpreter, Precision};
use crate::parse::parse_text;
use crate::pass::{Observer, Pass};
use crate::print::{PrintOptions, print};
use crate::{Diagnostic, Ir, Loc, Op, Result, Severity};

/// A pass that multiplies the jumps and calls of a run by this much is taken to have made it endless.
const SLOWDOWN: u64 = 1000;

/// An [`Observer`] that interprets `@main` before the first pass and after each, and fails at the first
/// pass that changes its output or the way it ends. A module without `@main` has its functions
/// [compared](compare_functions) instead. Clones share their state.
#[derive(Clone, Default)]
pub struct PassChecker(Arc<Mutex<State>>);

#[derive(Default)]
enum State {
    #[default]
    Fresh,
    Expecting(Behaviour),
    /// There is no `@main`. This is the module as the last pass left it.
    Functions(String),
    /// Nothing more can be checked, as the remark says.
    Stopped(Diagnostic),
}

/// What a run did.
struct Behaviour {
    lines: Vec<String>,
    ending: Result<i32, Halt>,
    fuel_used: u64,
    precision: Precision,
    broken_promise: Option<Loc>,
}

impl Behaviour {
    fn of(ir: &Ir, fuel: u64) -> Result<Self> {
        let mut output = Vec::new();
        let mut interpreter = Interpreter::new(ir, &mut output);
        interpreter.fuel = fuel;
        let ending = match interpreter.run_main(Interpreter::find_main(ir)?) {
            Err(Halt { kind: FaultKind::Exited(status), .. }) => Ok(status),
            other => other,
        };
        let (fuel_used, precision) = (fuel - interpreter.fuel, interpreter.precision());
        let broken_promise = interpreter.broken_promise();
        drop(interpreter);
        let lines = lines_without_addresses(&output);
        Ok(Self { lines, ending, fuel_used, precision, broken_promise })
    }

    fn fault(&self) -> Option<FaultKind> {
        self.ending.as_ref().err().map(|halt| halt.kind)
    }

    /// What `after` does differently. Lowering turns the message of a failed assertion into output.
    fn difference(&self, after: &Behaviour) -> Option<String> {
        let show =
            |line: Option<&String>| line.map_or("nothing".into(), |line| format!("{line:?}"));
        let compared = if self.ending.is_ok() {
            self.lines.len().max(after.lines.len())
        } else {
            self.lines.len()
        };
        let line = (0..compared).find(|&at| self.lines.get(at) != after.lines.get(at));
        Some(match (&self.ending, &after.ending, line) {
            (_, Err(halt), _) if Some(halt.kind) != self.fault() => {
                "it no longer runs to its end".into()
            }
            (.., Some(at)) => {
                format!(
                    "line {} of its output was {}, and is now {}",
                    at + 1,
                    show(self.lines.get(at)),
                    show(after.lines.get(at))
                )
            }
            (Ok(old), Ok(new), _) if old != new => {
                format!("its result was {old}, and is now {new}")
            }
            (Err(_), Ok(_), _) => "it no longer aborts".into(),
            _ => return None,
        })
    }
}

/// Adds a halt's message and notes, as notes.
fn with_halt(diagnostic: Diagnostic, halt: &Halt) -> Diagnostic {
    let messages = [halt.diagnostic.message()].into_iter().chain(halt.diagnostic.notes());
    messages.fold(diagnostic, |diagnostic, message| diagnostic.note(message.loc, &message.text))
}

fn text_of(ir: &Ir) -> String {
    print(ir, ir.root(), &PrintOptions::default())
}

fn unchecked(pass: &dyn Pass, loc: Loc, reason: &str) -> State {
    let text = format!("the pass `{}` and those after it are not checked: {reason}", pass.name());
    State::Stopped(Diagnostic::new(Severity::Remark, loc, text))
}

fn blame(pass: &dyn Pass) -> impl Fn(Diagnostic) -> Diagnostic {
    |error| error.note(Loc::UNKNOWN, format!("the pass `{}` left it so", pass.name()))
}

fn after_functions(pass: &dyn Pass, before: &Ir, after: &Ir) -> Result<State> {
    crate::verify(after, after.root()).map_err(blame(pass))?;
    Ok(match compare_functions(before, after).map_err(blame(pass))?[..] {
        [] => unchecked(pass, Loc::UNKNOWN, "no function can be run both before and after it"),
        _ => State::Functions(text_of(after)),
    })
}

impl PassChecker {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gets ready for another module. If checking ended early, gives a remark that says where and why.
    pub fn finish(&self) -> Option<Diagnostic> {
        if let State::Stopped(remark) = std::mem::take(&mut *self.state()) {
            Some(remark)
        } else {
            None
        }
    }
}

impl Observer for PassChecker {
    fn before(&self, _: &dyn Pass, ir: &Ir, _: Op) -> Result {
        let mut state = self.state();
        if matches!(*state, State::Fresh) && Interpreter::find_main(ir).is_err() {
            *state = State::Functions(text_of(ir));
        } else if let State::Fresh = *state {
            let behaviour = Behaviour::of(ir, u64::MAX)?;
            match behaviour.ending {
                Err(halt) if halt.kind != FaultKind::Aborted => {
                    return Err(halt
                        .diagnostic
                        .note(Loc::UNKNOWN, "this is before any pass, so none can be checked"));
                }
                _ => *state = State::Expecting(behaviour),
            }
        }
        Ok(())
    }

    fn after(&self, pass: &dyn Pass, ir: &Ir, _: Op) -> Result {
        let mut state = self.state();
        if let State::Functions(text) = &*state {
            let next = after_functions(pass, &parse_text(ir.cx(), text)?, ir)?;
            *state = next;
        }
        let State::Expecting(before) = &*state else { return Ok(()) };
        if Interpreter::find_main(ir).is_err()
            && let Some(main) = ir.ops(ir.body()).find(|&op| ir.is_entry_point(op))
        {
            let reason = format!("`{}` cannot be interpreted", ir.name(main));
            *state = unchecked(pass, Loc::UNKNOWN, &reason);
            return Ok(());
        }
        let fuel = before.fuel_used.saturating_add(100_000).saturating_mul(SLOWDOWN);
        let after = Behaviour::of(ir, fuel).map_err(blame(pass))?;
        if let Err(halt @ Halt { kind: FaultKind::Unsupported, .. }) = &after.ending
            && after.fuel_used < fuel
        {
            *state = unchecked(pass, Loc::UNKNOWN, &halt.diagnostic.message().text);
            return Ok(());
        }
        let Some(difference) = before.difference(&after) else { return Ok(()) };
        if let Some(loc) = before.broken_promise {
            let reason =
                format!("this op breaks a promise that they may rely on, and {difference}");
            *state = unchecked(pass, loc, &reason);
            return Ok(());
        }
        let text = format!("the pass `{}` changes what `@main` does: {difference}", pass.name());
        let mut error = Diagnostic::error(ir.loc(Interpreter::find_main(ir)?), text);
        if let Err(halt) = &after.ending {
            error = with_halt(error, halt);
        } else if before.precision != Precision::Exact {
            error =
                error.note(Loc::UNKNOWN, "some of its floating-point results may rightly differ");
        }
        Err(error)
    }
}
