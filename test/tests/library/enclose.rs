//! `Ir::enclose` refuses what is no run of ops. `docs/examples/placeholder` tests what it makes.

use ropt::parse::parse_text;
use ropt::prelude::*;
use ropt::print::print;

ops! {
    dialect "test";

    /// Holds ops.
    op Holder = "holder" (inputs: [ANY]) -> (outputs: [ANY]) { regions: [body: one_block], terminator: End }

    /// Ends them.
    op End = "end" (outputs: [ANY]) { traits: [TERMINATOR] }
}

#[test]
fn what_is_no_run_is_refused_and_nothing_changes() {
    let cx = Tool::new().context();
    let text = "func.func @f(%x: i32) {\n%a = arith.addi %x, %x : i32\n%b = arith.muli %a, %a : i32\nreturn\n}";
    let mut ir = parse_text(&cx, text).unwrap();
    let [function, add, multiply, end] = ir.walk(ir.root()).collect::<Vec<_>>().try_into().unwrap();
    let before = print(&ir, ir.root(), &Default::default());
    let mut error =
        |first, last| ir.enclose(first, last, Holder::create).err().unwrap().to_string();
    assert_eq!(
        error(multiply, add),
        "error: `arith.addi` does not follow `arith.muli` in its block"
    );
    assert_eq!(
        error(function, add),
        "error: `arith.addi` does not follow `func.func` in its block"
    );
    assert_eq!(error(add, end), "error: `func.return` ends its block, so it cannot move");
    assert_eq!(print(&ir, ir.root(), &Default::default()), before);
}
