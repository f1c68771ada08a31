//! Compiling from a program, with assembly and diagnostics as values.

use ropt::dialects::arith::AddI;
use ropt::passes::conversion::Lowering;
use ropt::prelude::*;
use ropt::{Severity, Tool};

use crate::conversion::{DIALECT, Scale};

rules! {
    static DOUBLING;

    Scale(x, 2) => AddI(x, x);
}

static LOWERING: Lowering = Lowering { patterns: &[DOUBLING], ..Lowering::NONE };

fn function(id: usize, factor: i32) -> String {
    format!(
        "func.func @f{id}(%x: i32) -> i32 {{
          %factor = arith.constant {factor} : i32
          %scaled = pair.scale %x, %factor
          vector.print str \"text {}\"
          return %scaled : i32
        }}\n",
        id % 7
    )
}

/// The assembly, or the severity and line of the failure.
fn compile(text: &str) -> Result<String, (Severity, u32)> {
    let tool = Tool::new().dialect(&DIALECT).lowering(&LOWERING);
    let mut cx = tool.context();
    let source = cx.add_source("input", text).unwrap();
    let mut ir = ropt::parse::parse(&cx, source).unwrap();
    let assembly = tool.compile(&mut ir, Some("x86_64"), &Default::default(), &mut Vec::new());
    assembly.map(|it| it.to_string()).map_err(|error| {
        let (_, line, _) = ropt::diagnostic::file_position(&cx, error.message().loc).unwrap();
        (error.message().severity, line)
    })
}

#[test]
fn assembly_is_the_same_for_any_thread_count() {
    let text: String = (0..450).map(|id| function(id, 2)).collect();
    let [one, many] = [1, 5].map(|count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        pool.install(|| compile(&text).unwrap())
    });
    assert!(one.contains("f449:") && one == many);
}

#[test]
fn a_failure_is_a_located_value() {
    assert_eq!(compile(&function(0, 3)), Err((Severity::Error, 3)));
}
