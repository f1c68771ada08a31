//! Taking one input through all that ropt does. It may be refused, but only by an error with a place.

use fastrand::Rng;
use ropt::check::compare_functions;
use ropt::pass::PassManager;
use ropt::passes::codegen::Options;
use ropt::print::{PrintOptions, print};
use ropt::{Context, Diagnostic, Ir, Loc, Tool};

/// What is wrong: a line that is the same for the same fault, and then the details.
pub type Verdict<T = ()> = Result<T, String>;

pub fn context(tool: &Tool) -> Context {
    let mut cx = tool.context();
    cx.allow_unregistered = true;
    cx
}

fn fault(cx: &Context, what: &str, error: &Diagnostic) -> String {
    format!("{what}: {}\n{}", error.message().text, error.render(cx, false))
}

/// Sorts an error into a refusal, which is right, and a fault.
fn judge<T>(cx: &Context, step: &str, outcome: ropt::Result<T>) -> Verdict<Option<T>> {
    let Err(error) = &outcome else { return Ok(outcome.ok()) };
    if error.message().text.contains("` panicked") {
        Err(fault(cx, step, error))
    } else if error.notes().iter().any(|note| note.text.ends_with("left it so")) {
        Err(fault(cx, &format!("{step} leaves invalid IR"), error))
    } else if error.message().loc == Loc::UNKNOWN {
        Err(fault(cx, &format!("{step} gives an error without a place"), error))
    } else {
        _ = error.render(cx, false);
        Ok(None)
    }
}

fn reads_back(ir: &Ir, generic: bool) -> Verdict {
    let text = print(ir, ir.root(), &PrintOptions { generic, ..PrintOptions::default() });
    let read = ropt::parse::parse_text(ir.cx(), &text).and_then(|ir| ropt::verify(&ir, ir.root()));
    read.map_err(|error| fault(ir.cx(), "what is printed cannot be read", &error))
}

/// Tells whether the input was valid.
pub fn exercise(tool: &Tool, rng: &mut Rng, text: &str) -> Verdict<bool> {
    let mut cx = context(tool);
    let source = cx.add_source("input", text);
    let (cx, manager) = (&cx, || PassManager {
        verify_each: true,
        single_threaded: true,
        ..PassManager::default()
    });
    let read = source
        .and_then(|source| ropt::parse::parse(cx, source))
        .and_then(|ir| ropt::verify(&ir, ir.root()).map(|()| ir));
    // The text itself may say that an op has no place.
    let Some(mut ir) = judge(cx, "reading", read)
        .or_else(|fault| if text.contains("loc(") { Ok(None) } else { Err(fault) })?
    else {
        return Ok(false);
    };
    let whole_file = ir.loc(ir.root());
    ir.map_locs(|loc| if loc == Loc::UNKNOWN { whole_file } else { loc });
    reads_back(&ir, rng.bool())?;
    let compared = rng.usize(..4 * ropt::passes::ALL.len());
    for (position, pass) in ropt::passes::ALL.iter().enumerate() {
        let (mut copy, mut manager) = (ir.duplicate(), manager());
        manager.passes.extend(
            pass.create(&[], &manager.settings)
                .map_err(|error| fault(cx, pass.name, &error))
                .map(Some)?,
        );
        if judge(cx, pass.name, manager.run(&mut copy, &mut Vec::new()))?.is_some()
            && position == compared
        {
            compare_functions(&ir, &copy).map_err(|error| {
                format!("{} changes a function\n{}", pass.name, error.render(cx, false))
            })?;
        }
    }
    let target = ropt::passes::TARGETS[rng.usize(..ropt::passes::TARGETS.len())];
    let options = Options {
        cpu: rng.choice(target.cpus()).map(|&it| it.into()),
        optimize: rng.bool(),
        explain: rng.u8(..8) == 0,
    };
    let (backend, mut manager) = (
        tool.backend(Some(target.names()[0]), &options)
            .map_err(|error| fault(cx, "setting up", &error))?,
        manager(),
    );
    backend.add_stages(&mut manager, None, None);
    let compiled = judge(cx, "compiling", backend.emit(&manager, &mut ir, &mut Vec::new()));
    compiled
        .map(|_| true)
        .map_err(|fault| format!("{fault}for {} with {options:?}", target.names()[0]))
}
