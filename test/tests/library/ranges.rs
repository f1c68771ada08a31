//! The ranges that ops declare, against their meanings, and the analyses on a user's ops.

use std::cell::Cell;

use fastrand::Rng;
use ropt::analysis::IntRange;
use ropt::def::{InferRange, KeepsOperand, RangeQuery};
use ropt::interpret::{Datum, LaneMeaning, LaneOp};
use ropt::parse::parse_text;
use ropt::pass::PassManager;
use ropt::passes::transforms::{PropagateConstants, UseIntRanges};
use ropt::prelude::*;
use ropt::print::{PrintOptions, print};

ops! {
    dialect "user";

    /// The mean of two signed integers.
    op Mean = "mean" <T: INTEGER> (lhs: T, rhs: T) -> (result: T) {
        traits: [PURE],
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        implements: [LaneMeaning(|lane| lane.int((lane.signed(0)? + lane.signed(1)?) >> 1))],
    }
}

static USER: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("user") };

/// Each op of `arith` that declares a range, on arguments of a type.
fn every_op(cx: &Context, bits: u32) -> String {
    let (ty, mut ops) = (format!("i{bits}"), Vec::new());
    for def in cx
        .op_defs()
        .filter(|def| def.dialect() == "arith" && def.interface::<InferRange>().is_some())
    {
        let name = def.name;
        let forms: Vec<String> = match &name[6..] {
            "addi" | "subi" | "muli" | "shli" => {
                ["none", "nsw", "nuw"].map(|it| format!("%a, %b overflow<{it}> : {ty}")).into()
            }
            "cmpi" => "eq ne slt sle sgt sge ult ule ugt uge"
                .split(' ')
                .map(|it| format!("{it}, %a, %b : {ty}"))
                .collect(),
            "select" => vec![format!("%c, %a, %b : {ty}")],
            "trunci" => {
                ["none", "nsw", "nuw"].map(|it| format!("%a overflow<{it}> : {ty} to i3")).into()
            }
            "extsi" | "extui" => vec![format!("%c : i1 to {ty}")],
            "index_cast" | "index_castui" => {
                vec![format!("%a : {ty} to index"), format!("%i : index to {ty}")]
            }
            _ => vec![format!("%a, %b : {ty}")],
        };
        ops.extend(forms.iter().map(|form| format!("{name} {form}\n")));
    }
    format!("func.func @f(%a: {ty}, %b: {ty}, %c: i1, %i: index) {{\n{}return\n}}", ops.concat())
}

/// A range, and some numbers in it, among which are those that it was made from.
fn sample(rng: &mut Rng, width: u32) -> (IntRange, Vec<i128>) {
    let near = [0, 1 << (width - 1), 1 << rng.u32(..width), rng.u64(..).into()][rng.usize(..4)]
        + rng.i128(-9..9);
    let span = [0, rng.i128(0..9), rng.i128(0..1 << width)][rng.usize(..3)];
    let inside = [0, span, span / 2, span.min(1), (-near).clamp(0, span), rng.i128(0..=span)];
    (IntRange::wrapping(width, near, near + span), inside.map(|it| near + it).into())
}

#[test]
fn each_declared_range_holds_all_that_the_meaning_gives() {
    let (cx, mut rng) = (ropt::Tool::new().context(), Rng::with_seed(1));
    for text in [4, 8, 64].map(|bits| every_op(&cx, bits)) {
        let ir = parse_text(&cx, &text).unwrap();
        let width = |value: Value| ir.ty(value).bit_width().unwrap_or(64);
        for op in
            ir.walk(ir.root()).filter(|&op| !ir.results(op).is_empty()).flat_map(|op| [op; 150])
        {
            let (ranges, numbers): (Vec<_>, Vec<_>) =
                ir.operands(op).iter().map(|&it| sample(&mut rng, width(it))).unzip();
            let (value, operands) =
                (ir.result(op), Vec::from_iter(ranges.iter().copied().map(Some)));
            let query = RangeQuery { ir: &ir, op, value, width: width(value), operands: &operands };
            let range = ir.def(op).interface::<InferRange>().unwrap().0(&query)
                .unwrap_or(IntRange::full(query.width));
            let kept =
                ir.def(op).interface::<KeepsOperand>().and_then(|it| it.0(ranges[0], ranges[1]));
            for _ in 0..12 {
                let inputs = Vec::from_iter(
                    numbers
                        .iter()
                        .zip(&ranges)
                        .map(|(all, range)| Datum::int(all[rng.usize(..6)], range.width())),
                );
                let result = LaneOp::of(&ir, op, 0, 64).unwrap().evaluate(
                    &cx,
                    &Cell::default(),
                    &Vec::from_iter(&inputs),
                );
                let Ok(Datum::Bits(bits)) = result else { continue };
                let one = IntRange::spanning(query.width, [bits.into()]);
                let holds = range.union(one) == range
                    && kept.is_none_or(|at| inputs[at].bits() == Ok(bits));
                assert!(
                    holds,
                    "{} gives {bits} for {inputs:?}, but {range:?} and {kept:?} for {ranges:?}",
                    ir.name(op)
                );
            }
        }
    }
}

#[test]
fn a_meaning_is_all_that_a_users_op_needs() {
    let cx = ropt::Tool::new().dialect(&USER).context();
    let text = "func.func @f(%c: i1) -> (i8, i8) {
          %four = arith.constant 4 : i8
          %five = arith.constant 5 : i8
          %same = scf.if %c -> i8 { scf.yield %five : i8 } else { scf.yield %five : i8 }
          %either = arith.select %c, %four, %five : i8
          %a = user.mean %same, %four : i8
          %b = user.mean %either, %four : i8
          return %a, %b : i8, i8
        }";
    let passes: [(Box<dyn Pass>, usize); 2] =
        [(Box::new(PropagateConstants), 1), (Box::new(UseIntRanges), 0)];
    for (pass, left) in passes {
        let mut ir = parse_text(&cx, text).unwrap();
        PassManager { passes: vec![pass], ..PassManager::default() }
            .run(&mut ir, &mut Vec::new())
            .unwrap();
        let printed = print(&ir, ir.root(), &PrintOptions::default());
        assert!(
            printed.matches("user.mean").count() == left && printed.contains("return %c4_i8"),
            "{printed}"
        );
    }
}
