//! The report of selection rules that can never fire.

use ropt::Tool;
use ropt::dialects::arith::{AddI, CmpI, DivSI, MinSI, Select};
use ropt::dialects::machine::Reinterpret;
use ropt::passes::TARGETS;
use ropt::passes::codegen::legalize::unreachable_rules;
use ropt::prelude::*;

fn report(target: &str, rules: &[&[Pattern]]) -> Vec<String> {
    let target = TARGETS.iter().find(|it| it.names()[0] == target).expect("it is a target");
    let warnings = unreachable_rules(&Tool::new().context(), *target, rules);
    warnings.iter().map(|warning| warning.message().text.clone()).collect()
}

#[test]
fn no_target_has_one() {
    for target in TARGETS {
        assert_eq!(report(target.names()[0], target.selection()), [""; 0]);
    }
}

fn four_words(ir: &Ir, ty: Type) -> bool {
    ty == Type::vector(ir.cx(), &[4], Type::I32)
}

rules! {
    static RULES;

    AddI(a, _): i64 => Reinterpret(a);
    DivSI(a, _): i8 => Reinterpret(a);
    AddI(a, _): f16 => Reinterpret(a);
    Select(CmpI(_, MinSI(a, _), _), _, _) => Reinterpret(a);
    AddI(a, _): four_words() => Reinterpret(a);
}

#[test]
fn each_is_told_with_its_cause() {
    let causes = [
        "the table does not call `arith.divsi` legal on i8",
        "no register class holds f16",
        "the table does not call `arith.minsi` legal on any type",
        "it matches `arith.addi` on vector<4xi32>, which is not legal or has no register class",
    ];
    let found = report("riscv64", &[RULES]);
    assert_eq!(found.len(), causes.len(), "{found:#?}");
    for (warning, cause) in found.iter().zip(causes) {
        assert!(warning.contains(file!()) && warning.ends_with(cause), "{warning}");
    }
}
