//! Prints the random programs that `ROPT_RANDOM` names, as one module.

use ropt_test::random::{Generator, seeds_from_env};

fn main() -> Result<(), String> {
    print!("{}", Generator::default().from_env()?.module(seeds_from_env()?.unwrap_or(0..1)));
    Ok(())
}
