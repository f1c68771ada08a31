//! The cases as one module, their inputs, and what the interpreter gives for those.

use std::fmt::Write;

use fastrand::Rng;
use ropt::interpret::{Datum, FaultKind, Interpreter, Precision};
use ropt::{Ir, zero_extend};

use crate::cases::{Case, is_float, width};

/// How many rows of inputs a case gets, at most.
const ROWS: usize = 160;

/// Marks a case whose inputs leave one result, although its flags would allow several.
pub const EXACT: &str = "// exact";

/// Chooses the inputs of a case, given their types.
pub type Rows = fn(&mut Rng, &[&str]) -> Vec<[u64; 3]>;

/// One call, and its right result.
pub struct Call {
    pub case: usize,
    pub inputs: [u64; 3],
    pub result: u64,
    pub is_estimate: bool,
}

/// A function for each case, from three words to one. The words keep junk above a narrow input.
pub fn module(cases: &[Case]) -> String {
    let mut text = String::new();
    for (number, case) in cases.iter().enumerate() {
        _ = writeln!(
            text,
            "func.func @case{number}(%a_word: i64, %b_word: i64, %c_word: i64) -> i64 {{"
        );
        for (name, &ty) in ["a", "b", "c"].iter().zip(&case.inputs) {
            let cast = match ty {
                "f32" => format!(
                    "%{name}_bits = arith.trunci %{name}_word : i64 to i32\n%{name} = arith.bitcast %{name}_bits : i32"
                ),
                "f64" | "i64" => format!("%{name} = arith.bitcast %{name}_word : i64"),
                "index" => format!("%{name} = arith.index_cast %{name}_word : i64"),
                _ => format!("%{name} = arith.trunci %{name}_word : i64"),
            };
            _ = writeln!(text, "{cast} to {ty}");
        }
        let cast = match case.result {
            "f32" => {
                "%bits = arith.bitcast %r : f32 to i32\n%word = arith.extui %bits : i32".into()
            }
            ty @ ("f64" | "i64") => format!("%word = arith.bitcast %r : {ty}"),
            "index" => "%word = arith.index_cast %r : index".into(),
            ty => format!("%word = arith.extui %r : {ty}"),
        };
        _ = writeln!(text, "{}\n{cast} to i64\nreturn %word : i64\n}}", case.body);
    }
    text
}

pub fn edges(ty: &str) -> Vec<u64> {
    let bits = width(ty);
    if !is_float(ty) {
        let (least, pattern) = (-1_i64 << (bits - 1), 0x5a3c_96e1_7b0d_f284);
        // The last three are a tie, and just past one, when they become floats.
        let ties = [i64::MIN + (1 << 39) + 1, i64::MIN + 1025, (1 << 24) + 1];
        let all = [0, 1, -1, 2, -2, 3, 7, i64::from(bits) - 1, least, least + 1, !least, pattern];
        let mut edges: Vec<u64> =
            all.iter().chain(&ties).map(|&it| zero_extend(it, bits)).collect();
        edges.sort_unstable();
        edges.dedup();
        return edges;
    }
    let tie = 1.0 + f64::from(f32::EPSILON) / 2.0;
    let magnitudes = [
        0.0,
        1.0,
        0.5,
        0.49999997,
        2.5,
        3.5,
        0.1,
        127.9,
        255.5,
        65535.0,
        3e9,
        9.3e18,
        1e39,
        1e-40,
        1e-310,
        tie,
        f64::INFINITY,
        f64::NAN,
    ];
    let encode =
        |value: f64| if bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
    magnitudes.iter().flat_map(|&value| [encode(value), encode(-value)]).collect()
}

/// Every combination of edge values, or a seeded sample of them in which a quarter are equal pairs.
pub fn rows(rng: &mut Rng, types: &[&str]) -> Vec<[u64; 3]> {
    let edges: Vec<Vec<u64>> = types.iter().map(|ty| edges(ty)).collect();
    let combinations: usize = edges.iter().map(Vec::len).product();
    let row = |mut number: usize| {
        let mut row = [0; 3];
        for (word, edges) in row.iter_mut().zip(&edges) {
            *word = edges[if combinations <= ROWS {
                number % edges.len()
            } else {
                rng.usize(..edges.len())
            }];
            number /= edges.len();
        }
        if combinations > ROWS && types[0] == types[1] && rng.u8(..4) == 0 {
            row[1] = row[0] ^ u64::from(rng.bool()) << (width(types[0]) - 1);
        }
        for (word, ty) in row.iter_mut().zip(types) {
            *word |= rng.u64(..).checked_shl(width(ty)).unwrap_or(0);
        }
        row
    };
    (0..combinations.min(ROWS)).map(row).collect()
}

/// The calls whose result is defined, and is neither poison nor one of several.
pub fn calls(ir: &Ir, cases: &[Case], rows: Rows) -> Vec<Call> {
    let (mut interpreter, mut rng, mut calls) =
        (Interpreter::new(ir, std::io::sink()), Rng::with_seed(1), Vec::new());
    for (number, (case, function)) in cases.iter().zip(ir.ops(ir.body())).enumerate() {
        let read = &case.inputs[..case.inputs.len()
            - usize::from(case.inputs.len() == 2 && !case.body.contains("%b"))];
        for inputs in rows(&mut rng, read) {
            match (interpreter.call(function, &inputs.map(Datum::Bits)), interpreter.precision()) {
                (Err(halt), _) => assert_eq!(halt.kind, FaultKind::Undefined, "{}", case.body),
                (Ok(results), precision)
                    if precision != Precision::OneOfSeveral || case.body.contains(EXACT) =>
                {
                    let is_estimate = precision == Precision::Estimate;
                    calls.extend(results[0].bits().map(|result| Call {
                        case: number,
                        inputs,
                        result,
                        is_estimate,
                    }));
                }
                _ => {}
            }
        }
    }
    calls
}

impl Call {
    /// All NaNs are alike. An estimate may be off in its last places, or near the ends of the type's range.
    pub fn accepts(&self, ty: &str, got: u64) -> bool {
        let real = |bits: u64| {
            if ty == "f32" { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
        };
        let (wanted, got_real) = (real(self.result), real(got));
        let is_close = (wanted - got_real).abs() <= 1e-4 * wanted.abs().max(1e-30);
        got == self.result
            || (is_float(ty)
                && ((wanted.is_nan() && got_real.is_nan()) || (self.is_estimate && is_close)))
    }
}
