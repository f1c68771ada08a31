//! A compiler that puts a marker in for a run of ops. `README.md` is its tutorial.

mod hide;
mod lowering;
mod ops;

use ropt::prelude::*;

static DIALECT: DialectDef = DialectDef { ops: &[ops::OPS], ..DialectDef::named("hole") };

fn main() -> std::process::ExitCode {
    let tool = Tool::new().dialect(&DIALECT).lowering(&lowering::LOWERING);
    tool.pass(hide::HIDE).pass(hide::ERASE).main()
}
