//! The modules that are timed. Each is the same on every run.

use std::fmt::Write;

/// A name and a text for each.
pub fn all() -> [(&'static str, String); 4] {
    let many = |count, function: fn(usize) -> String| (0..count).map(function).collect();
    [
        ("one small function", arithmetic(0, 20)),
        ("500 scalar functions", many(500, |id| arithmetic(id, 100))),
        ("one long function", arithmetic(0, 10_000)),
        ("300 loop nests", many(300, loop_nest)),
    ]
}

/// Scalar functions and loop nests, and a function that calls each of the first.
pub fn mixed() -> String {
    let caller = |id| {
        format!(
            "func.func @g{id}(%i: i64, %f: f64) -> i64 {{
  %cell = memref.alloca() : memref<i64>
  memref.store %i, %cell[] : memref<i64>
  %same = memref.load %cell[] : memref<i64>
  %r:2 = call @f{id}(%i, %same, %f, %f) : (i64, i64, f64, f64) -> (i64, f64)
  return %r#0 : i64
}}
"
        )
    };
    (0..400).map(|id| arithmetic(id, 80) + &loop_nest(id) + &caller(id)).collect()
}

/// Integer and float ops on recent values. Each uses the one before, so none is dead.
fn arithmetic(id: usize, length: usize) -> String {
    let mut state = id as u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let mut text =
        format!("func.func @f{id}(%i0: i64, %i1: i64, %f0: f64, %f1: f64) -> (i64, f64) {{\n");
    let (mut int, mut float) = (1, 1);
    while int + float < length {
        if below(3) == 0 {
            let (op, other) = (["addf", "mulf", "subf"][below(3)], float - 1 - below(float.min(8)));
            _ = writeln!(text, "  %f{} = arith.{op} %f{float}, %f{other} : f64", float + 1);
            float += 1;
            continue;
        }
        let (next, other) = (int + 1, int - 1 - below(int.min(8)));
        let op = ["addi", "muli", "xori", "subi"][below(4)];
        _ = match below(8) {
            0 => writeln!(
                text,
                "  %k{next} = arith.constant {} : i64\n  %i{next} = arith.{op} %i{int}, %k{next} : i64",
                2 + below(1000)
            ),
            1 => writeln!(
                text,
                "  %p{next} = arith.cmpf olt, %f{float}, %f0 : f64\n  \
                 %i{next} = arith.select %p{next}, %i{int}, %i{other} : i64"
            ),
            _ => writeln!(text, "  %i{next} = arith.{op} %i{int}, %i{other} : i64"),
        };
        int = next;
    }
    text + &format!("  return %i{int}, %f{float} : i64, f64\n}}\n")
}

/// A matrix product with a clamp, on sizes that differ from one function to the next.
fn loop_nest(id: usize) -> String {
    let (columns, inner) = (33 + id % 29, 40 + id % 13);
    let [a, b, c] = [format!("?x{inner}"), format!("{inner}x{columns}"), format!("?x{columns}")]
        .map(|shape| format!("memref<{shape}xf32>"));
    format!(
        "func.func @nest{id}(%a: {a}, %b: {b}, %c: {c}, %limit: f32) {{
  %c0 = arith.constant 0 : index
  %rows = memref.dim %a, %c0 : {a}
  affine.for %i = 0 to %rows {{
    affine.for %j = 0 to {columns} {{
      %start = affine.load %c[%i, %j] : {c}
      %sum = affine.for %k = 0 to {inner} iter_args(%partial = %start) -> f32 {{
        %x = affine.load %a[%i, %k] : {a}
        %y = affine.load %b[%k, %j] : {b}
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %partial, %product : f32
        affine.yield %next : f32
      }}
      %fits = arith.cmpf olt, %sum, %limit : f32
      scf.if %fits {{
        memref.store %sum, %c[%i, %j] : {c}
      }}
    }}
  }}
  return
}}
"
    )
}
