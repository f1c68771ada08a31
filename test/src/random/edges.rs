//! Programs that do each op on edge values of the types that the legalizer changes.

use std::fmt::Write;

use fastrand::Rng;

/// Each program, with a name.
pub(super) fn programs(has_floats: bool) -> Vec<(String, String)> {
    let integers = [3, 24, 33, 64, 128, 200, 1024]
        .map(|bits| (format!("i{bits}"), integers(bits, has_floats)));
    let divisions = [8, 16, 32, 64].map(|bits| (format!("i{bits} by constants"), divisions(bits)));
    let halves = ["f16", "bf16"].map(|ty| (ty.to_owned(), halves(ty)));
    integers.into_iter().chain(divisions).chain(halves.into_iter().filter(|_| has_floats)).collect()
}

/// Functions from `%a` and `%b` to `%r`, and a `@main` that prints what each gives for pairs from a table.
struct Program {
    ty: String,
    functions: String,
    runs: String,
    count: usize,
}

impl Program {
    fn new(ty: &str) -> Self {
        Self { ty: ty.into(), functions: String::new(), runs: String::new(), count: 0 }
    }

    /// In `body`, `T` is the program's type and `; ` a new line.
    fn add(&mut self, result: &str, body: &str) {
        let (ty, number) = (&self.ty, self.count);
        let (result, body) = (result.replace('T', ty), body.replace('T', ty));
        let partners = if body.contains("%b") { "%few" } else { "%c1" };
        let signature = format!("({ty}, {ty}) -> {result}");
        let show = match result.strip_prefix("bf").or(result.strip_prefix('f')) {
            Some(bits) => format!(
                "%nan = math.isnan %r : {result}\n%raw = arith.bitcast %r : {result} to i{bits}
                 %one = arith.constant -1 : i{bits}\n%n = arith.select %nan, %one, %raw : i{bits}
                 vector.print %n : i{bits}"
            ),
            None => format!("vector.print %r : {result}"),
        };
        _ = writeln!(
            self.functions,
            "func.func @f{number}(%a: {ty}, %b: {ty}) -> {result} attributes {{no_inline}} {{\n{}\nreturn %r : {result}\n}}",
            body.replace("; ", "\n")
        );
        if !self.functions.contains(&format!("@run_{result}(")) {
            _ = writeln!(
                self.functions,
                "func.func @run_{result}(%f: {signature}, %count: index, %partners: index) attributes {{no_inline}} {{
                   %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index
                   scf.for %i = %c0 to %count step %c1 {{ scf.for %j = %c0 to %partners step %c1 {{
                     %a, %b = func.call @pair(%i, %j) : (index, index) -> ({ty}, {ty})
                     %r = func.call_indirect %f(%a, %b) : {signature}\n{show}
                   }} }}\nreturn\n}}"
            );
        }
        _ = writeln!(
            self.runs,
            "vector.print str \"{body}\\n\"\n%f{number} = func.constant @f{number} : {signature}
             func.call @run_{result}(%f{number}, %count, {partners}) : ({signature}, index, index) -> ()"
        );
        self.count += 1;
    }

    /// Each value meets itself, and others at distances that change with its place.
    fn finish(self, values: &[String], partners: usize) -> String {
        let (Self { ty, functions, runs, .. }, count) = (self, values.len());
        let (table, values) = (format!("memref<{count}x{ty}>"), values.join(", "));
        format!(
            "memref.global \"private\" @values : {table} = dense<[{values}]>
             func.func @pair(%i: index, %j: index) -> ({ty}, {ty}) attributes {{no_inline}} {{
               %k = affine.apply affine_map<(i)[j] -> ((i + i * j * j + j * 5) mod {count})>(%i)[%j]
               %values = memref.get_global @values : {table}
               %a = memref.load %values[%i] : {table}\n%b = memref.load %values[%k] : {table}
               return %a, %b : {ty}, {ty}
             }}
             {functions}func.func @main() {{
               %c1 = arith.constant 1 : index
               %few = arith.constant {partners} : index\n%count = arith.constant {count} : index
               {runs}return\n}}\n"
        )
    }
}

/// An integer whose bits a function gives.
fn number(bits: u32, mut is_set: impl FnMut(u32) -> bool) -> String {
    let mut digit = |at: u32| {
        (0..4).filter(|bit| 4 * at + bit < bits && is_set(4 * at + bit)).map(|bit| 1 << bit).sum()
    };
    let digits = (0..bits.div_ceil(4)).rev().filter_map(|at| char::from_digit(digit(at), 16));
    "0x".chars().chain(digits).collect()
}

fn edges(bits: u32, random: usize) -> Vec<String> {
    let (top, mut rng) = (bits - 1, Rng::with_seed(bits.into()));
    let patterns: [&dyn Fn(u32) -> bool; 12] = [
        &|_| false,
        &|_| true,
        &|at| at == 0,
        &|at| at == top,
        &|at| at != top,
        &|at| at < bits / 2,
        &|at| at >= bits / 2,
        &|at| at == 32 || at == 64,
        // Just past a tie of `bf16`, `f32` and `f64`, and on one.
        &|at| [0, top.min(120) - 1, top.min(120).saturating_sub(9)].contains(&at),
        &|at| [0, top.min(120) - 1, top.min(120).saturating_sub(25)].contains(&at),
        &|at| [0, top - 1, top.saturating_sub(54)].contains(&at),
        &|at| [top - 1, top.saturating_sub(54)].contains(&at),
    ];
    let random = (0..random).map(|_| {
        let (length, above) = (rng.u32(1..=bits), rng.bool());
        number(bits, |at| if at < length { rng.bool() } else { above })
    });
    patterns.iter().map(|pattern| number(bits, pattern)).chain(random).collect()
}

const DIVISIONS: [&str; 7] =
    ["divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui"];

fn integers(bits: u32, has_floats: bool) -> String {
    let mut program = Program::new(&format!("i{bits}"));
    for op in ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxui"] {
        program.add("T", &format!("%r = arith.{op} %a, %b : T"));
    }
    for op in DIVISIONS {
        // 0 and -1 become 3.
        let divisor = "%one = arith.constant 1 : T; %three = arith.constant 3 : T; %n = arith.addi %b, %one : T; \
            %fine = arith.cmpi ugt, %n, %one : T; %d = arith.select %fine, %b, %three : T";
        program.add("T", &format!("{divisor}; %r = arith.{op} %a, %d : T"));
        program.add("T", &format!("%d = arith.constant 2 : T; %r = arith.{op} %a, %d : T"));
    }
    for op in ["shli", "shrsi", "shrui"] {
        let count = format!("%w = arith.constant {bits} : T; %n = arith.remui %b, %w : T");
        program.add("T", &format!("{count}; %r = arith.{op} %a, %n : T"));
        for count in [1, 32, 64, 70, bits - 1].into_iter().filter(|&count| count < bits) {
            program
                .add("T", &format!("%n = arith.constant {count} : T; %r = arith.{op} %a, %n : T"));
        }
    }
    for test in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] {
        program.add("i1", &format!("%r = arith.cmpi {test}, %a, %b : T"));
        program
            .add("i1", &format!("%z = arith.constant 0 : T; %r = arith.cmpi {test}, %a, %z : T"));
    }
    for op in ["absi", "ctlz", "cttz", "ctpop"] {
        program.add("T", &format!("%r = math.{op} %a : T"));
    }
    program.add("i1", "%s, %r = arith.addui_extended %a, %b : T, i1");
    program.add(
        "T",
        "%k = arith.constant 3 : T; %n = arith.andi %b, %k : T; %r = math.ipowi %a, %n : T",
    );
    program.add("T", "%c = memref.alloca() : memref<T>; memref.store %a, %c[] : memref<T>; %r = memref.load %c[] : memref<T>");
    program.add("T", "%z = arith.constant 2 : T; cf.switch %a : T, [default: ^e(%a : T), -1: ^e(%z : T), 1: ^e(%b : T)]; ^e(%r: T):");
    for sign in ["s", "u"] {
        program.add("T", &format!("%l, %r = arith.mul{sign}i_extended %a, %b : T"));
        for wider in [bits + 1, bits + 67] {
            program.add(&format!("i{wider}"), &format!("%r = arith.ext{sign}i %a : T to i{wider}"));
        }
        for narrower in [1, 2, 16, 64, 70].into_iter().filter(|&narrower| narrower < bits) {
            let through = |x| {
                format!(
                    "%{x}1 = arith.trunci %{x} : T to i{narrower}; %{x}2 = arith.ext{sign}i %{x}1 : i{narrower} to T"
                )
            };
            program.add(
                "T",
                &format!("{}; {}; %r = arith.muli %a2, %b2 : T", through("a"), through("b")),
            );
        }
        for float in ["f16", "bf16", "f32", "f64"].into_iter().filter(|_| has_floats) {
            let convert = format!("arith.{sign}itofp %a : T to {float}");
            program.add(float, &format!("%r = {convert}"));
            let back = format!(
                "%f = {convert}; %k = arith.constant 0.4375 : {float}; %g = arith.mulf %f, %k : {float}; \
                 %fine = math.isfinite %g : {float}; %h = arith.select %fine, %g, %k : {float}; \
                 %r = arith.fpto{sign}i %h : {float} to T"
            );
            program.add("T", &back);
        }
    }
    program.finish(&edges(bits, 8), if bits > 256 { 2 } else { 5 })
}

fn divisions(bits: u32) -> String {
    let (mut program, least) = (Program::new(&format!("i{bits}")), -1_i64 << (bits - 1));
    let all = [
        1,
        3,
        7,
        8,
        10,
        14,
        -4,
        -7,
        641,
        1_000_000_007,
        (1 << 40) + 1,
        least,
        least + 1,
        !least,
        !least / 3,
    ];
    for divisor in all.into_iter().filter(|divisor| (least..=!least).contains(divisor)) {
        let constant = format!("%d = arith.constant {divisor} : T");
        for op in &DIVISIONS[..5] {
            // Besides `%a`, the number below a multiple, where too large a reciprocal shows first.
            let remainder = if op.ends_with("si") { "remsi" } else { "remui" };
            let body = format!(
                "{constant}; %one = arith.constant 1 : T; %m = arith.{remainder} %a, %d : T; %e = arith.subi %a, %m : T; \
                 %x = arith.subi %e, %one : T; %p = arith.{op} %a, %d : T; %q = arith.{op} %x, %d : T; %r = arith.addi %p, %q : T"
            );
            program.add("T", &body);
        }
        for (shift, op) in [("shrui", "divui"), ("shrui", "remsi"), ("shrsi", "divsi")] {
            let half =
                format!("%n = arith.constant {} : T; %x = arith.{shift} %a, %n : T", bits / 2);
            program.add("T", &format!("{constant}; {half}; %r = arith.{op} %x, %d : T"));
        }
    }
    program.finish(&edges(bits, 12), 1)
}

fn halves(ty: &str) -> String {
    let mut program = Program::new(ty);
    for op in ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf"] {
        program.add("T", &format!("%r = arith.{op} %a, %b : T"));
    }
    for op in ["arith.negf", "math.absf", "math.sqrt", "math.floor", "math.round", "math.roundeven"]
    {
        program.add("T", &format!("%r = {op} %a : T"));
    }
    for test in ["isnan", "isinf", "isfinite", "isnormal"] {
        program.add("i1", &format!("%r = math.{test} %a : T"));
    }
    for test in ["oeq", "ult", "true"] {
        program.add("i1", &format!("%r = arith.cmpf {test}, %a, %b : T"));
    }
    program.add("T", "%r = math.copysign %a, %b : T");
    // Half of the products are ties, which the least number must break.
    for least in ["0x0001", "0x8001"] {
        program.add("T", &format!("%k = arith.constant 1.5 : T; %c = arith.constant {least} : T; %r = math.fma %a, %k, %c : T"));
    }
    program.add("T", "%r = math.fma %a, %b, %a : T");
    for (wide, nudge) in [("f32", 2_f64.powi(-23)), ("f64", 2_f64.powi(-40))] {
        program.add(wide, &format!("%r = arith.extf %a : T to {wide}"));
        let midpoint = format!(
            "%i = arith.bitcast %a : T to i16; %one = arith.constant 1 : i16; %j = arith.addi %i, %one : i16; \
             %n = arith.bitcast %j : i16 to T; %x = arith.extf %a : T to {wide}; %y = arith.extf %n : T to {wide}; \
             %s = arith.addf %x, %y : {wide}"
        );
        for factor in [0.5, 0.5 + nudge, 0.5 - nudge] {
            for mode in ["", "downward", "upward", "toward_zero", "to_nearest_away"] {
                let near = format!(
                    "%k = arith.constant {factor} : {wide}; %m = arith.mulf %s, %k : {wide}"
                );
                program.add(
                    "T",
                    &format!("{midpoint}; {near}; %r = arith.truncf %m {mode} : {wide} to T"),
                );
            }
        }
        let scale = "%i = arith.bitcast %b : T to i16; %j = arith.trunci %i : i16 to i8; %s = arith.bitcast %j : i8 to f8E8M0FNU";
        program.add(
            wide,
            &format!("{scale}; %r = arith.scaling_extf %a, %s : T, f8E8M0FNU to {wide}"),
        );
        program.add("T", &format!("%x = arith.extf %a : T to {wide}; %r = arith.scaling_truncf %x, %b upward : {wide}, T to T"));
    }
    let (mut rng, infinity) = (Rng::with_seed(16), if ty == "f16" { 0x7c00_u16 } else { 0x7f80 });
    let normal = 0x8000 - infinity;
    let sizes = [0, 1, normal - 1, normal, 0x3c00, 0x4000, infinity - 1, infinity, infinity + 1];
    let values = sizes.into_iter().flat_map(|size| [size, size | 0x8000]);
    let values = values.chain(std::iter::repeat_with(|| rng.u16(..)).take(14));
    program.finish(&values.map(|bits| format!("{bits:#06x}")).collect::<Vec<_>>(), 4)
}
