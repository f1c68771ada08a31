//! IR that a pass breaks is refused or reported, and never crashes the verifier.

use ropt::parse::parse_text;
use ropt::print::{PrintOptions, print};
use ropt::{Cursor, Ir, Op, Tool, verify};

const FUNCTION: &str = "func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  %c = arith.subi %b, %a : i32
  return %c : i32
}";

/// Runs `edit` on the function's four ops, and gives the verifier's error.
fn error_after(edit: impl FnOnce(&mut Ir, [Op; 4])) -> Option<String> {
    let cx = Tool::new().context();
    let mut ir = parse_text(&cx, FUNCTION).unwrap();
    let ops: Vec<Op> = ir.walk(ir.root()).skip(1).collect();
    edit(&mut ir, ops.try_into().unwrap());
    let generic = PrintOptions { generic: true, ..PrintOptions::default() };
    assert!(print(&ir, ir.root(), &generic).contains("\"func.func\""), "broken IR still prints");
    verify(&ir, ir.root()).err().map(|error| error.to_string())
}

#[test]
fn erasing_a_used_op_names_the_users_and_changes_nothing() {
    let error = error_after(|ir, [add, ..]| {
        let refusal = ir.erase(add).unwrap_err();
        let notes: Vec<&str> = refusal.notes().iter().map(|note| &*note.text).collect();
        assert_eq!(notes, ["`arith.muli` uses it", "`arith.subi` uses it"]);
    });
    assert_eq!(error, None);
}

#[test]
fn a_stale_operand_is_reported() {
    let error = error_after(|ir, [add, _, sub, ret]| {
        let erased = ir.result(sub);
        ir.set_operand(ret, 0, ir.result(add));
        ir.erase(sub).unwrap();
        ir.set_operand(ret, 0, erased);
    });
    assert!(error.unwrap().contains("`func.return` has a stale operand #0"));
}

#[test]
fn a_use_before_its_definition_is_reported() {
    let error = error_after(|ir, [add, mul, ..]| ir.move_op(mul, Cursor::Before(add)));
    assert!(error.unwrap().contains("`arith.muli` uses operand #0 where its definition"));
}

#[test]
fn a_use_of_an_op_in_no_block_is_reported() {
    let error = error_after(|ir, [add, ..]| ir.detach(add));
    assert!(error.unwrap().contains("`arith.muli` uses operand #0"));
}

#[test]
fn a_missing_terminator_is_reported() {
    let error = error_after(|ir, [.., ret]| ir.erase(ret).unwrap());
    assert!(error.unwrap().contains("`arith.subi` is the last op of its block"));
}

#[test]
fn missing_operands_are_reported() {
    let error = error_after(|ir, [_, mul, ..]| ir.set_operands(mul, &[]));
    assert!(error.unwrap().contains("`arith.muli` needs 2 operands, not 0"));
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds tag handles")]
#[should_panic(expected = "belongs to another `Ir`")]
fn a_handle_of_another_ir_is_caught() {
    let cx = Tool::new().context();
    let (one, other) = (Ir::new(&cx), Ir::new(&cx));
    other.name(one.root());
}

#[test]
fn a_stale_handle_stays_stale_however_often_its_slot_is_used() {
    let cx = ropt::Tool::new().context();
    let mut ir = ropt::Ir::new(&cx);
    let mut erased = Vec::new();
    for number in 0..200 {
        let value = ropt::dialects::arith::integer(&mut ir, ropt::Type::I32, number);
        assert!(!erased.iter().any(|&old| ir.contains_value(old)));
        assert_eq!((ir.op_count(), ir.value_count()), (2, 1));
        ir.erase(ir.producer(value).unwrap()).unwrap();
        erased.push(value);
    }
}
