//! Building IR, and taking a dialect of one's own through each step, on one thread.

use std::error::Error;

use ropt::dialects::{arith, func};
use ropt::prelude::*;
use ropt::print::{PrintOptions, print};
use ropt::{Timing, Tool};

const FUNCTIONS: usize = 500;
const OPS_PER_FUNCTION: usize = 100;

static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("own") };

ops! {
    dialect "own";

    /// The sum of two numbers, wrapped.
    op Sum = "sum" (lhs: i64, rhs: i64) -> (result: i64) {
        traits: [PURE],
        format: "$lhs `,` $rhs attr-dict",
    }
}

rules! {
    static RULES;

    Sum(a, b) => arith::AddI(a, b);
}

static LOWERING: Lowering = Lowering { patterns: &[RULES], ..Lowering::NONE };

fn build(cx: &Context) -> Ir<'_> {
    let mut ir = Ir::new(cx);
    for number in 0..FUNCTIONS {
        func::Func::with_body(
            &mut ir,
            &format!("f{number}"),
            &[Type::I64],
            &[Type::I64],
            |ir, args| {
                let last =
                    (0..OPS_PER_FUNCTION).fold(args[0], |sum, _| Sum::build(ir, sum, args[0]));
                Values::from_slice(&[last])
            },
        );
    }
    ir
}

fn round() -> Result<Timing> {
    let (tool, steps) = (Tool::new().dialect(&DIALECT).lowering(&LOWERING), Timing::default());
    let cx = tool.context();
    let mut ir = steps.step("build", || build(&cx));
    steps.step("verify", || ropt::verify(&ir, ir.root()))?;
    let text = steps.step("print", || print(&ir, ir.root(), &PrintOptions::default()));
    steps.step("parse", || ropt::parse::parse_text(&cx, &text))?;
    steps
        .step("`run_passes` with `lower`", || tool.run_passes(&mut ir, "lower", &mut Vec::new()))?;
    Ok(steps)
}

pub fn table() -> Result<(), Box<dyn Error>> {
    println!("\nNanoseconds per op of a user's dialect, on one thread\n\n| Step | ns |\n|---|---|");
    let rounds = (0..crate::ROUNDS).map(|_| crate::on_one_thread(round).map(|it| it.totals()));
    let rounds = rounds.collect::<Result<Vec<_>>>()?;
    for (at, (step, _)) in rounds[0].iter().enumerate() {
        let best = rounds.iter().map(|round| round[at].1.as_nanos()).min().unwrap_or(0);
        println!("| {step} | {} |", best / (FUNCTIONS * OPS_PER_FUNCTION) as u128);
    }
    Ok(())
}
