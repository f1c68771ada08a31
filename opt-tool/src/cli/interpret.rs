//! `--interpret`.

use std::io::{BufWriter, stdout};

use ropt_ir::interpret::{FaultKind, Halt, Interpreter};
use ropt_ir::{Ir, Result};

/// Runs `@main`, and gives its exit status: the low byte of an integer result, as in C, or else 0.
pub(super) fn run(ir: &Ir) -> Result<u8> {
    let main = Interpreter::find_main(ir)?;
    match Interpreter::new(ir, BufWriter::new(stdout().lock())).run_main(main) {
        Ok(status) | Err(Halt { kind: FaultKind::Exited(status), .. }) => Ok(status as u8),
        Err(halt) => Err(halt.diagnostic),
    }
}
