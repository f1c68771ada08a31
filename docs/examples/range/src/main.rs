//! A compiler for `range`, a dialect of ranges of integers. `README.md` is its tutorial.

mod lowering;
mod meaning;
mod ops;
mod simplify;

use ropt::prelude::*;

static DIALECT: DialectDef = DialectDef {
    ops: &[ops::OPS],
    types: ops::TYPES,
    canonical: &[simplify::RULES],
    ..DialectDef::named("range")
};

fn main() -> std::process::ExitCode {
    let tool = Tool::new().named("range-opt", "1.0");
    tool.dialect(&DIALECT).lowering(&lowering::LOWERING).main()
}
