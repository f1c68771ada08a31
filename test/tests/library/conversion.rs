//! The conversion driver, on a dialect whose `complex<i32>` becomes two `i32`s.

use std::sync::Arc;

use ropt::dialects::arith::{AddI, MulI};
use ropt::dialects::cf;
use ropt::pass::PassManager;
use ropt::prelude::*;
use ropt::rewrite::{Conversion, Legality, Order, PatternSet, TypeConverter};

use crate::check;

pub static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("pair") };

ops! {
    dialect "pair";

    /// Joins two numbers.
    op Make = "make" (first: i32, second: i32) -> (pair: ANY) {
        format: "$first `,` $second attr-dict `:` type($pair)",
    }

    /// The sum of the halves.
    op Sum = "sum" (pair: ANY) -> (sum: i32) { format: "$pair attr-dict `:` type($pair)" }

    /// What a materialization builds.
    op Glue = "glue" (first: i32, second: i32) -> (pair: ANY) {}

    /// Multiplies, by rules that cover only some factors.
    op Scale = "scale" (input: i32, factor: i32) -> (result: i32) {
        format: "$input `,` $factor attr-dict",
    }

    /// Folds to an attribute that no op produces.
    op Blank = "blank" () -> (result: i32) { format: "attr-dict" }

    /// Becomes itself.
    op Spin = "spin" (first: i32, second: i32) -> (result: i32) {
        format: "$first `,` $second attr-dict",
    }
}

rules! {
    static PATTERNS;

    Make => fn split;
    Sum => fn add_halves;
    Scale(x, int(n)) => MulI(x, { n });
    Scale(x, 2) => AddI(x, x);
    Scale => fn decline;
    Blank() => { Attr::UNIT };
    Spin(a, b) => Spin(b, a);
    cf::Br => fn Env::convert_branch;
}

fn split(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let halves = Values::from_slice(ir.operands(op));
    env.replace_converted(ir, op, &halves);
    Ok(())
}

fn add_halves(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let halves = env.converted(ir, ir.operand(op, 0));
    let sum = AddI::build(ir, halves[0], halves[1]);
    ir.replace(op, &[sum]);
    Ok(())
}

fn decline(_: &mut Ir, _: &mut Env, _: Op) -> Outcome {
    Err("it is only for show".into())
}

#[derive(Clone, Copy)]
struct Split {
    full: bool,
    glues: bool,
}

impl TypeConverter for Split {
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        (ty.show(cx) == "complex<i32>").then(|| Types::from_slice(&[Type::I32, Type::I32]))
    }

    fn materialize(&self, ir: &mut Ir, inputs: &[Value], outputs: &[Type]) -> Option<Values> {
        let (true, &[first, second], &[ty]) = (self.glues, inputs, outputs) else { return None };
        Some(Values::from_slice(&[Glue::build(ir, ty, first, second)]))
    }
}

impl Pass for Split {
    fn name(&self) -> &str {
        "split"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let conversion = Conversion {
            verb: "split",
            legality: &|ir, _, op| match ir.name(op).starts_with("pair.") {
                true => Legality::Illegal("pairs must go"),
                false => Legality::Optional,
            },
            patterns: &PatternSet::new([PATTERNS]),
            converter: Some(Arc::new(*self)),
            order: Order::ProducersFirst,
            full: self.full,
        };
        conversion.run(ir, env, root)
    }
}

const FULL: Split = Split { full: true, glues: false };

#[track_caller]
fn convert(pass: Split, text: &str) {
    check(PassManager::default().add(pass), text);
}

#[test]
fn one_type_becomes_two_through_a_branch() {
    convert(
        FULL,
        "func.func @f(%a: i32, %b: i32) -> i32 {
          %p = pair.make %a, %b : complex<i32>
          cf.br ^next(%p : complex<i32>)
        ^next(%q: complex<i32>):
          %sum = pair.sum %q : complex<i32>
          return %sum : i32
        }
        // CHECK: func.func
        // CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : i32, i32)
        // CHECK-NEXT: ^bb1([[A:%.]]: i32, [[B:%.]]: i32)
        // CHECK-NEXT: [[SUM:%.]] = arith.addi [[A]], [[B]]
        // CHECK-NEXT: return [[SUM]]",
    );
}

const ESCAPING_PAIR: &str = "func.func @f(%a: i32, %b: i32) -> complex<i32> {
  %p = pair.make %a, %b : complex<i32>
  return %p : complex<i32>
}";

#[test]
fn a_cast_that_is_still_needed_is_materialized() {
    let checks = r#"// CHECK: [[P:%.]] = "pair.glue"(%arg0, %arg1)
        // CHECK-NEXT: return [[P]]"#;
    convert(Split { glues: true, ..FULL }, &format!("{ESCAPING_PAIR}\n{checks}"));
}

#[test]
fn a_partial_conversion_leaves_the_cast() {
    let checks = "// CHECK: unrealized_conversion_cast %arg0, %arg1 : i32, i32 to complex<i32>";
    convert(Split { full: false, ..FULL }, &format!("{ESCAPING_PAIR}\n{checks}"));
}

#[test]
fn a_full_conversion_refuses_the_cast_and_shows_its_user() {
    let checks = "// CHECK: error: a value of (i32, i32), from this argument, cannot be materialized as (complex<i32>)
        // CHECK: note: `func.return` needs it in that form
        // CHECK: return %p";
    convert(FULL, &format!("{ESCAPING_PAIR}\n{checks}"));
}

#[test]
fn an_attribute_that_no_op_produces_is_an_error_that_shows_its_user() {
    convert(
        FULL,
        "func.func @f() -> i32 {
          %0 = pair.blank
          return %0 : i32
        }
        // CHECK: input:2:{{.*}} error: unit, from a rewrite of `pair.blank`, cannot be materialized as a constant op of type i32
        // CHECK: input:3:{{.*}} note: `func.return` needs it in that form",
    );
}

#[test]
fn the_more_specific_rule_wins() {
    convert(
        FULL,
        "func.func @f(%a: i32) -> i32 {
          %two = arith.constant 2 : i32
          %three = arith.constant 3 : i32
          // CHECK: [[TWICE:%.]] = arith.addi %arg0, %arg0
          %twice = pair.scale %a, %two
          // CHECK: arith.muli [[TWICE]], %c3
          %result = pair.scale %twice, %three
          return %result : i32
        }",
    );
}

#[test]
fn a_failure_lists_the_patterns_that_were_tried() {
    convert(
        FULL,
        "func.func @f(%a: i32) {
          %0 = pair.scale %a, %a
          return
        }
        // CHECK: input:2:{{.*}} error: {{.*}}pair.scale{{.*}} cannot be split, because pairs must go
        // CHECK-DAG: note: tried `Scale(x, 2) => AddI(x, x)`: {{.+}}
        // CHECK-DAG: note: tried `Scale(x, int(n)){{.*}}`: {{.+}}
        // CHECK: note: tried `{{.*}}decline`: it is only for show",
    );
}

#[test]
fn an_op_without_patterns_and_patterns_that_never_end_are_errors() {
    convert(
        FULL,
        r#"func.func @f(%a: i32) { %0 = "pair.glue"(%a, %a) : (i32, i32) -> i64 return }
        // CHECK: note: no pattern is written for `pair.glue`"#,
    );
    convert(
        FULL,
        "func.func @f(%a: i32, %b: i32) { %0 = pair.spin %a, %b return }
        // CHECK: error: the patterns go round in a circle through `Spin(a, b)",
    );
}
