//! Threads, requests, reports, observers and verification.

use std::sync::{Arc, Mutex};

use ropt::dialects::{arith, func};
use ropt::pass::{Nested, Observer, PassManager};
use ropt::prelude::*;
use ropt::{Mapping, Severity};

use crate::{Simple, check, transcript};

/// Asks for a function per constant, named by its value. That of `n` has the constant `n / 2`.
const ASK: Simple = Simple("ask", |ir, env, root| {
    let results = ir.walk(root).flat_map(|op| ir.results(op));
    for number in results.filter_map(|&it| ir.constant_int(it)).filter(|&it| it > 0) {
        env.request(ir.cx().ident(format!("for{number}")), move |ir| {
            let text = function(&format!("for{number}"), number / 2);
            let piece = ropt::parse::parse_text(ir.cx(), &text)?;
            piece
                .ops(piece.body())
                .for_each(|op| _ = ir.import(&piece, op, &mut Mapping::default()));
            Ok(())
        });
    }
    Ok(())
});

const REMARK: Simple = Simple("remark", |ir, env, root| {
    for function in ir.walk(root).filter_map(|op| ir.cast::<func::Func>(op)) {
        let text = format!("saw {}", function.sym_name(ir).text(ir.cx()));
        env.report(Diagnostic::new(Severity::Remark, Loc::UNKNOWN, text));
    }
    Ok(())
});

const REFUSE_NINE: Simple = Simple("refuse-nine", |ir, _, root| {
    let is_nine = |op: &Op| ir.results(*op).iter().any(|&it| ir.constant_int(it) == Some(9));
    ir.walk(root).find(is_nine).map_or(Ok(()), |op| Err(ir.error(op, "is nine")))
});

const DROP_RETURNS: Simple = Simple("drop-returns", |ir, _, root| {
    let returns: Vec<Op> = ir.walk(root).filter(|&op| ir.is::<func::Return>(op)).collect();
    returns.into_iter().try_for_each(|op| ir.erase(op))
});

fn function(name: &str, number: i64) -> String {
    format!("func.func @{name}() -> i64 {{ %0 = arith.constant {number} : i64 return %0 : i64 }}\n")
}

/// Enough ops for the manager to use threads.
fn large_module() -> String {
    (0..1000).map(|index| function(&format!("f{index}"), index * 7 % 50)).collect()
}

fn manager(passes: impl IntoIterator<Item = Simple>) -> PassManager {
    let passes = passes.into_iter().map(|pass| Box::new(pass) as _).collect();
    PassManager { passes, verify_each: true, ..PassManager::default() }
}

fn on_threads(count: usize, manager: &PassManager, text: &str) -> String {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
    pool.install(|| transcript(manager, text))
}

#[test]
fn any_thread_count_gives_the_same_bytes() {
    let (text, mut manager) = (large_module(), manager([ASK, REMARK]));
    let threaded = [1, 2, 7].map(|count| on_threads(count, &manager, &text));
    manager.single_threaded = true;
    let alone = transcript(&manager, &text);
    assert!(alone.contains("saw f999") && alone.contains("func.func @for49"));
    assert!(threaded.iter().all(|it| *it == alone));
}

#[test]
fn the_error_of_the_first_function_wins() {
    for count in [1, 2, 7] {
        let seen = on_threads(count, &manager([REFUSE_NINE]), &large_module());
        assert!(seen.starts_with("input:38:"), "{seen}");
    }
}

#[test]
fn requests_are_built_once_in_source_order_and_go_through_later_passes() {
    let checks = "
        // CHECK: saw a
        // CHECK-NEXT: saw b
        // CHECK-NEXT: saw for3
        // CHECK-NEXT: saw c
        // CHECK-NEXT: saw d
        // CHECK-NEXT: saw for8
        // CHECK-NEXT: saw for5
        // CHECK-NEXT: saw for4
        // CHECK-NEXT: saw for2
        // CHECK-NEXT: saw for1
        // CHECK-NEXT: module
        // CHECK-COUNT-10: func.func
        // CHECK-NOT: func.func";
    let functions = [("a", 8), ("b", 3), ("for3", 0), ("c", 5), ("d", 8)];
    let text = functions.map(|(name, number)| function(name, number)).concat();
    check(&manager([ASK, REMARK]), &(text + checks));
}

#[test]
fn broken_ir_names_the_pass_that_broke_it() {
    let text = function("f", 1) + "// CHECK: error:\n// CHECK: note: the pass `drop-returns`";
    check(&manager([DROP_RETURNS, REMARK]), &text);
    let mut nested = manager([]);
    nested.add(Nested { anchor: "func.func".into(), passes: vec![Box::new(DROP_RETURNS)] });
    check(&nested, &text);
}

#[test]
fn each_kind_of_edit_is_verified() {
    fn sum(ir: &Ir, root: Op) -> Op {
        ir.walk(root).find(|&op| ir.is::<arith::AddI>(op)).unwrap()
    }
    fn float(ir: &Ir, sum: Op) -> Value {
        ir.args(ir.block_of(sum).unwrap())[1]
    }
    let edits: [fn(&mut Ir, Op); 6] = [
        |ir, root| ir.set_operand(sum(ir, root), 0, float(ir, sum(ir, root))),
        |ir, root| ir.set_operands(sum(ir, root), &[]),
        |ir, root| ir.set_attr(sum(ir, root), AttrSlot(0), Some(Attr::UNIT)),
        |ir, root| ir.set_type(ir.result(sum(ir, root)), Type::I8),
        |ir, root| ir.replace_all_uses(ir.operand(sum(ir, root), 0), float(ir, sum(ir, root))),
        |ir, root| ir.erase_results(sum(ir, root)).unwrap(),
    ];
    let text = "func.func @f(%a: i32, %b: f32) { %0 = arith.addi %a, %a : i32 return }
        // CHECK: error: `arith.addi`
        // CHECK: note: the pass `edit`";
    let run_edit = |ir: &mut Ir, env: &mut Env, root: Op| {
        env.setting::<fn(&mut Ir, Op)>().unwrap()(ir, root);
        Ok(())
    };
    for edit in edits {
        let mut manager = manager([REMARK, Simple("edit", run_edit)]);
        manager.settings.set(edit);
        check(&manager, text);
    }
}

#[test]
fn erasing_a_used_op_names_its_user() {
    let erase = Simple("erase", |ir, _, root| {
        let constant = ir.walk(root).find(|&op| ir.is::<arith::Constant>(op));
        constant.map_or(Ok(()), |op| ir.erase(op))
    });
    let checks = "// CHECK: error: {{.*}}arith.constant\n// CHECK: note: {{.*}}func.return";
    check(&manager([erase]), &(function("f", 1) + checks));
}

#[test]
fn observers_see_each_pass_and_what_it_runs_on() {
    struct Log(Arc<Mutex<Vec<String>>>);
    impl Observer for Log {
        fn after(&self, pass: &dyn Pass, ir: &Ir, root: Op) -> Result {
            self.0.lock().unwrap().push(format!("{} on {}", pass.name(), ir.name(root)));
            Ok(())
        }
    }
    let (log, mut manager) = (Arc::default(), manager([REMARK]));
    manager.add(Nested { anchor: "any".into(), passes: vec![Box::new(REFUSE_NINE)] });
    manager.observers.push(Box::new(Log(Arc::clone(&log))));
    transcript(&manager, &(function("f", 1) + &function("g", 2)));
    let nested = "refuse-nine on func.func";
    assert_eq!(*log.lock().unwrap(), ["remark on builtin.module", nested, nested]);
}
