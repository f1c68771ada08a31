//! Finding wrong rules and passes.

use ropt::check::{Coverage, PassChecker, RuleChecker};
use ropt::dialects::arith::*;
use ropt::dialects::memref;
use ropt::pass::PassManager;
use ropt::prelude::*;
use ropt::rewrite::{PatternSet, rewrite_greedily};

use crate::check;

rules! {
    static GOOD;

    AddI(AddI(x, int(a)), int(b)): T if T.bit_width() <= Some(64) && T.is_scalar() => AddI(x, { a.wrapping_add(b) });
}

rules! {
    static BAD;

    AddI(AddI(x, int(a), overflow_flags = flags), int(b)) => AddI(x, { a.wrapping_add(b) }, overflow_flags = flags);
    DivSI(x, 2) => ShRSI(x, 1);
    SubF(x, x): f32 => float_zero();
    Select(c, x, 0): i1 => AndI(c, x);
    ExtUI(TruncI(x: T)): T => x;
    MulI(x, 1): i64 => DivUI(MulI(x, x), x);
}

rules! {
    static BROKEN;

    memref::Store => fn forget;
    MulI => fn use_own_result;
    XOrI => fn give_up;
}

fn float_zero(ir: &mut Ir) -> Value {
    Constant::build(ir, Attr::float_bits(ir.cx(), Type::F32, 0))
}

fn forget(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    Ok(ir.erase(op)?)
}

fn use_own_result(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let result = ir.result(op);
    (ir.operand(op, 0) != result).then(|| ir.set_operand(op, 0, result)).ok_or("it is done".into())
}

fn give_up(_: &mut Ir, _: &mut Env, _: Op) -> Outcome {
    panic!("out of ideas")
}

struct Apply(&'static str, &'static [Pattern]);

impl Pass for Apply {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        rewrite_greedily(ir, env, root, &PatternSet::new([self.1])).map(drop)
    }
}

/// Checks a good pass and then a bad one.
fn checking(bad: &'static [Pattern]) -> PassManager {
    let observers = vec![Box::new(PassChecker::default()) as _];
    let mut manager = PassManager { verify_each: true, observers, ..PassManager::default() };
    manager.add(Apply("good", GOOD)).add(Apply("bad", bad));
    manager
}

#[test]
fn a_right_rule_passes() {
    let cx = ropt::Tool::new().context();
    assert!(matches!(
        RuleChecker::new(&cx).check(&GOOD[0]),
        Ok(Coverage::Checked { runs: 1000.., .. })
    ));
}

#[test]
fn each_wrong_rule_gets_a_counterexample() {
    let cx = ropt::Tool::new().context();
    let reports: Vec<String> = BAD
        .iter()
        .map(|rule| RuleChecker::new(&cx).check(rule).expect_err(rule.text).to_string())
        .collect();
    assert!(
        reports
            .iter()
            .all(|it| it.contains("checking.rs") && it.contains("is wrong for the arguments")),
        "{reports:#?}"
    );
    assert!(
        reports[0].contains("into (poison)") && reports[0].contains("overflow<n"),
        "{}",
        reports[0]
    );
}

#[test]
fn a_pass_that_changes_the_output_is_named() {
    let text = r#"
        // CHECK: error: the pass `bad` changes what `@main` does: line 1 of its output was "-3\n", and is now "-4\n"
        func.func @main() {
          %x = arith.constant -7 : i32
          %two = arith.constant 2 : i32
          %half = arith.divsi %x, %two : i32
          vector.print %half : i32
          return
        }"#;
    check(&checking(BAD), text);
}

#[test]
fn without_main_each_function_is_compared() {
    let text = "
        // CHECK: input:4:{{.*}} error: `@put` does something else for the arguments (a memref, {{.*}})
        // CHECK: the pass `bad` left it so
        func.func @put(%m: memref<?xi32>, %i: index, %x: i32) {
          memref.store %x, %m[%i] : memref<?xi32>
          return
        }";
    check(&checking(BROKEN), text);
}

#[test]
fn invalid_ir_names_the_pass_and_the_rule() {
    let text = "
        // CHECK: the pass `bad` left it so
        // CHECK: the last rule that it applied here is `use_own_result` ({{.*}}checking.rs:
        func.func @f(%x: i32) -> i32 {
          %0 = arith.muli %x, %x : i32
          return %0 : i32
        }";
    check(&checking(BROKEN), text);
}

#[test]
fn a_panic_names_the_pass_and_the_rule() {
    let text = "
        // CHECK: input:4:{{.*}} error: the pass `bad` panicked in the rule `give_up` ({{.*}}): out of ideas
        func.func @f(%x: i32) -> i32 {
          %0 = arith.xori %x, %x : i32
          return %0 : i32
        }";
    check(&checking(BROKEN), text);
}
