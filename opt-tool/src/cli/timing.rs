//! `--mlir-timing`.

use std::cell::Cell;
use std::fmt::Write;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ropt_ir::pass::{Observer, Pass};
use ropt_ir::{Ir, Op, Result};

/// The time that steps and passes take, summed over functions and threads. Clones share it.
#[derive(Clone)]
pub struct Timing {
    start: Instant,
    totals: Arc<Mutex<Vec<(String, Duration)>>>,
}

thread_local! {
    static PASS_START: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Default for Timing {
    fn default() -> Self {
        Self { start: Instant::now(), totals: Arc::default() }
    }
}

impl Timing {
    /// Runs `work`, and counts its time under `name`.
    pub fn step<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let product = work();
        self.add(name, start.elapsed());
        product
    }

    /// Each name and its time, in the order in which they first ran.
    pub fn totals(&self) -> Vec<(String, Duration)> {
        self.totals.lock().map(|totals| totals.clone()).unwrap_or_default()
    }

    fn add(&self, name: &str, time: Duration) {
        let Ok(mut totals) = self.totals.lock() else { return };
        match totals.iter_mut().find(|(known, _)| known == name) {
            Some((_, total)) => *total += time,
            None => totals.push((name.into(), time)),
        }
    }

    pub(super) fn report(&self) -> String {
        let mut text = String::from("Execution time report (a pass is summed over threads)\n");
        let wall = self.start.elapsed();
        for (name, time) in self.totals().into_iter().chain([("total".into(), wall)]) {
            let (milliseconds, share) =
                (1e3 * time.as_secs_f64(), 100.0 * time.div_duration_f64(wall));
            _ = writeln!(text, "{milliseconds:10.3} ms {share:6.1}%  {name}");
        }
        text
    }
}

impl Observer for Timing {
    fn needs_whole_module(&self) -> bool {
        false
    }

    fn before(&self, _: &dyn Pass, _: &Ir, _: Op) -> Result {
        PASS_START.set(Some(Instant::now()));
        Ok(())
    }

    fn after(&self, pass: &dyn Pass, _: &Ir, _: Op) -> Result {
        PASS_START.take().inspect(|start| self.add(pass.name(), start.elapsed()));
        Ok(())
    }
}
