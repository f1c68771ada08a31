//! A compiler for `pixel`, a dialect of arithmetic on colour channels: unsigned integers that do not
//! wrap around. Try `cargo run -p pixel-opt -- --run docs/examples/pixel/tests/channels.mlir`.

use ropt::dialects::arith::{AddI, AndI, MaxUI, MinUI, ShRUI, SubI, XOrI};
use ropt::prelude::*;

ops! {
    dialect "pixel";

    template Mix <T: INTEGER> (lhs: T, rhs: T) -> (result: T) {
        traits: [PURE],
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
    }

    /// Adds, and stops at the brightest value.
    op Brighten = "brighten": Mix;

    /// Subtracts, and stops at zero.
    op Darken = "darken": Mix;

    /// The mean, rounded down.
    op Blend = "blend": Mix;

    /// The opposite brightness.
    op Invert = "invert" <T: INTEGER> (input: T) -> (result: T) {
        traits: [PURE],
        format: "$input attr-dict `:` type($result)",
    }
}

rules! {
    static SIMPLIFY;

    Invert(Invert(x)) => x;
    Blend(x, x) => x;
}

// A rule may make ops of any dialect that can be lowered, its own included.
rules! {
    static TO_ARITH;

    Invert(x) => XOrI(x, -1);
    Brighten(x, y) => AddI(x, MinUI(y, Invert(x)));
    Darken(x, y) => SubI(MaxUI(x, y), y);
    Blend(x, y) => AddI(AndI(x, y), ShRUI(XOrI(x, y), 1));
}

static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[SIMPLIFY], ..DialectDef::named("pixel") };

static LOWERING: Lowering = Lowering { patterns: &[TO_ARITH], ..Lowering::NONE };

fn main() -> std::process::ExitCode {
    Tool::new().dialect(&DIALECT).lowering(&LOWERING).main()
}
