//! A line on the terminal that says what a long run is doing.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ropt_ir::pass::{Observer, Pass};
use ropt_ir::{Ir, Op, Result};

const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);
/// The line must not wrap, or it could not be taken back.
const LONGEST_NAME: usize = 24;

/// Whether the line is on the screen. It changes only while standard error is locked.
static IS_SHOWN: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct State {
    /// What is being done; empty while the terminal belongs to something else.
    step: String,
    /// How many functions the module has.
    functions: usize,
    /// Each pass, and how many functions it has started on.
    started: Vec<(String, usize)>,
}

/// Off a terminal it does nothing. On one, a thread sleeps through the first second.
#[derive(Clone)]
pub(super) struct Progress(Option<Arc<Mutex<State>>>);

/// Takes the line off the screen. `out` is standard error, locked.
pub(super) fn clear(out: &mut impl Write) {
    if IS_SHOWN.swap(false, Ordering::Relaxed) {
        _ = out.write_all(b"\r\x1b[K");
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn function_count(ir: &Ir) -> usize {
    let has_body = |&op: &Op| ir.regions(op).iter().any(|&it| ir.entry_block(it).is_some());
    ir.ops(ir.body()).filter(has_body).count()
}

impl Progress {
    pub fn new() -> Self {
        let is_wanted =
            stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|it| it != "dumb");
        Self(is_wanted.then(Arc::default))
    }

    /// Starts the clock, once the input has been read.
    pub fn start(&self) {
        let Some(state) = self.0.clone() else { return };
        let start = Instant::now();
        _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(DELAY);
            loop {
                draw(&lock(&state), start.elapsed());
                std::thread::sleep(INTERVAL);
            }
        });
    }

    pub fn observer(&self) -> Option<Box<dyn Observer>> {
        self.0.is_some().then(|| Box::new(self.clone()) as _)
    }

    /// Runs `work`, which writes nothing to standard output, as a step of that name.
    pub fn during<T>(&self, step: &str, work: impl FnOnce() -> T) -> T {
        let Some(state) = &self.0 else { return work() };
        lock(state).step = step.into();
        let product = work();
        lock(state).step.clear();
        clear(&mut stderr().lock());
        product
    }

    /// Counts the functions that the passes are about to work on.
    pub fn expect(&self, ir: &Ir) {
        if let Some(state) = &self.0 {
            *lock(state) = State { functions: function_count(ir), ..State::default() };
        }
    }
}

fn draw(state: &State, elapsed: Duration) {
    if state.step.is_empty() {
        return;
    }
    let count = match state.started.iter().find(|(pass, _)| *pass == state.step) {
        Some(&(_, at)) if at > 0 => format!(", function {at} of {}", state.functions.max(at)),
        _ => String::new(),
    };
    let line = format!("\r{} s: {:.LONGEST_NAME$}{count}\x1b[K", elapsed.as_secs(), state.step);
    let mut out = stderr().lock();
    IS_SHOWN.store(true, Ordering::Relaxed);
    _ = out.write_all(line.as_bytes());
}

impl Observer for Progress {
    fn needs_whole_module(&self) -> bool {
        false
    }

    fn before(&self, pass: &dyn Pass, ir: &Ir, _: Op) -> Result {
        let Some(mut state) = self.0.as_deref().map(lock) else { return Ok(()) };
        let State { step, functions, started } = &mut *state;
        pass.name().clone_into(step);
        if !started.iter().any(|(known, _)| known == step) {
            started.push((step.clone(), 0));
        }
        let own =
            Some(function_count(ir)).filter(|&own| pass.is_local() && own < (*functions).max(2));
        for (_, count) in started.iter_mut().filter(|(known, _)| known == step) {
            // A pass may stand in a pipeline several times.
            *count = own.map_or(*count, |own| *count % (*functions).max(1) + own);
        }
        Ok(())
    }
}
