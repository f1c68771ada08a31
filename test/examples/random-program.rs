//! Prints the random programs that `ROPT_RANDOM` names, as one module.

use ropt_test::random::{Comparison, Generator};

fn main() -> Result<(), String> {
    print!("{}", Generator::default().module(Comparison::seeds(1)?));
    Ok(())
}
