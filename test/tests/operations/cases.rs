//! Small functions that together hold every scalar op at every type, in each form that an instruction
//! selector might treat apart.

use ropt::dialects::{arith, index, math};
use ropt::interpret::LaneMeaning;
use ropt::prelude::*;

pub const INTEGERS: &[&str] = &["i1", "i8", "i16", "i32", "i64", "index"];
pub const FLOATS: &[&str] = &["f32", "f64"];
pub const INT_TESTS: &[&str] =
    &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
pub const FLOAT_TESTS: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "true",
];

/// Ops that compute `%r` from the arguments `%a`, `%b` and `%c`.
pub struct Case {
    pub inputs: Vec<&'static str>,
    pub result: &'static str,
    pub body: String,
}

pub fn width(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(64)
}

pub fn is_float(ty: &str) -> bool {
    ty.starts_with('f')
}

#[derive(Default)]
pub struct Cases(pub Vec<Case>);

/// Makes `%name` a value that is read from memory, and equal to `%from`.
fn loaded(name: &str, from: &str, ty: &str) -> String {
    format!(
        "%cell = memref.alloca() : memref<{ty}>\nmemref.store %{from}, %cell[] : memref<{ty}>
         %{name} = memref.load %cell[] : memref<{ty}>\n"
    )
}

/// Constants at the ends of what an instruction can hold, and those that suggest a cheaper one.
fn constants(ty: &str) -> Vec<String> {
    let all: &[i64] = &[
        0,
        1,
        -1,
        2,
        3,
        7,
        8,
        -8,
        10,
        127,
        -128,
        1 << 31,
        -(1 << 31),
        (1 << 32) + 1,
        1 << 40,
        i64::MIN,
    ];
    let numbers: Vec<String> = match width(ty) {
        _ if is_float(ty) => ["0.0", "-0.0", "1.0", "-2.5"].map(String::from).into(),
        width => all
            .iter()
            .filter(|&&it| ropt::sign_extend(it, width) == it)
            .map(i64::to_string)
            .collect(),
    };
    numbers.iter().map(|number| format!("%k = arith.constant {number} : {ty}\n")).collect()
}

impl Cases {
    pub fn all() -> Self {
        let mut cases = Self::default();
        let lane_ops = [arith::OPS, math::OPS]
            .concat()
            .into_iter()
            .filter(|def| def.interface::<LaneMeaning>().is_some());
        lane_ops.for_each(|def| cases.uniform(def));
        for &ty in INTEGERS {
            cases.integers(ty);
            INT_TESTS.iter().for_each(|test| cases.comparisons(&format!("arith.cmpi {test},"), ty));
        }
        for &ty in FLOATS {
            cases.floats(ty);
            FLOAT_TESTS
                .iter()
                .for_each(|test| cases.comparisons(&format!("arith.cmpf {test},"), ty));
        }
        for &ty in INTEGERS.iter().chain(FLOATS) {
            cases.moves(ty);
            INTEGERS.iter().chain(FLOATS).for_each(|to| cases.casts(ty, to));
        }
        cases.indices();
        crate::idioms::add_all(&mut cases);
        cases
    }

    pub fn add(&mut self, inputs: &[&'static str], result: &'static str, body: String) {
        self.0.push(Case { inputs: inputs.into(), result, body });
    }

    /// An op whose operands and result have one type.
    fn uniform(&mut self, def: &OpDef) {
        let class = def.results[0].class;
        let Some(constraint) = def.types[usize::from(class)].constraint else { return };
        if def.results.len() > 1
            || def.operands.iter().any(|it| it.class != class)
            || def == math::ClampF::DEF
        {
            return;
        }
        let types = if (constraint.test)(&Context::new(), Type::F32) { FLOATS } else { INTEGERS };
        let (name, count) = (def.name, def.operands.len());
        for &ty in types {
            self.add(
                &vec![ty; count],
                ty,
                format!("%r = {name} {} : {ty}", ["%a", "%b", "%c"][..count].join(", ")),
            );
            if count == 2 && def.dialect() == "arith" {
                self.add(
                    &[ty, ty],
                    ty,
                    loaded("m", "b", ty) + &format!("%r = {name} %a, %m : {ty}"),
                );
                for (position, constant) in constants(ty).into_iter().enumerate() {
                    self.add(&[ty], ty, format!("{constant}%r = {name} %a, %k : {ty}"));
                    if position < 3 {
                        self.add(&[ty], ty, format!("{constant}%r = {name} %k, %a : {ty}"));
                    }
                }
            }
        }
    }

    fn integers(&mut self, ty: &'static str) {
        for results in ["%r, %s", "%s, %r"] {
            let sum_or_carry = if results.starts_with("%r") { ty } else { "i1" };
            self.add(
                &[ty, ty],
                sum_or_carry,
                format!("{results} = arith.addui_extended %a, %b : {ty}, i1"),
            );
            self.add(&[ty, ty], ty, format!("{results} = arith.mulsi_extended %a, %b : {ty}"));
            self.add(&[ty, ty], ty, format!("{results} = arith.mului_extended %a, %b : {ty}"));
        }
        for op in ["addi", "subi", "muli", "shli"] {
            self.add(&[ty, ty], ty, format!("%r = arith.{op} %a, %b overflow<nsw> : {ty}"));
            self.add(&[ty, ty], ty, format!("%r = arith.{op} %a, %b overflow<nuw> : {ty}"));
        }
        for op in ["divsi", "divui", "shrsi", "shrui"] {
            self.add(&[ty, ty], ty, format!("%r = arith.{op} %a, %b exact : {ty}"));
        }
        // Sums whose operands live on, and sums of multiples.
        let reused = format!("%t = arith.xori %s, %a : {ty}\n%r = arith.muli %t, %b : {ty}");
        self.add(&[ty, ty], ty, format!("%s = arith.addi %a, %b : {ty}\n{reused}"));
        for constant in constants(ty) {
            self.add(&[ty, ty], ty, format!("{constant}%s = arith.addi %a, %k : {ty}\n{reused}"));
            for op in ["muli", "shli"] {
                self.add(
                    &[ty, ty],
                    ty,
                    format!(
                        "{constant}%s = arith.{op} %b, %k : {ty}\n%r = arith.addi %a, %s : {ty}"
                    ),
                );
            }
            for test in ["eq", "ne"] {
                let masked = format!(
                    "{constant}%z = arith.constant 0 : {ty}\n%s = arith.andi %a, %k : {ty}\n"
                );
                self.add(
                    &[ty],
                    "i32",
                    masked + &branch(&format!("%t = arith.cmpi {test}, %s, %z : {ty}")),
                );
            }
        }
    }

    fn floats(&mut self, ty: &'static str) {
        for test in ["isnan", "isinf", "isfinite", "isnormal"] {
            self.add(&[ty], "i1", format!("%r = math.{test} %a : {ty}"));
        }
        for results in ["%r, %s", "%s, %r"] {
            self.add(&[ty], ty, format!("{results} = math.sincos %a : {ty}"));
        }
        for &power in INTEGERS {
            self.add(&[ty, power], ty, format!("%r = math.fpowi %a, %b : {ty}, {power}"));
        }
        self.add(&[ty; 3], ty, format!("%r = math.clampf %a to [%b, %c] : {ty}"));
    }

    /// A comparison as a value, in a selection and in a branch.
    fn comparisons(&mut self, compare: &str, ty: &'static str) {
        let constant = constants(ty).swap_remove(if ty == "i1" { 1 } else { 2 });
        let forms = [
            ("", "%a, %b"),
            (&constant, "%a, %k"),
            (&constant, "%k, %a"),
            (&loaded("m", "b", ty), "%a, %m"),
        ];
        for (setup, operands) in forms {
            let test = format!("{setup}%t = {compare} {operands} : {ty}");
            self.add(&[ty, ty], "i64", format!("{test}\n%r = arith.extui %t : i1 to i64"));
            self.add(&[ty, ty], "i32", branch(&test));
            if operands == "%a, %b" || operands == "%a, %k" {
                self.add(&[ty, ty], ty, format!("{test}\n%r = arith.select %t, %a, %b : {ty}"));
                self.add(
                    &[ty, ty, "i64"],
                    "i64",
                    format!(
                        "{test}\n%n = arith.constant 5 : i64\n%r = arith.select %t, %c, %n : i64"
                    ),
                );
            }
        }
    }

    /// Selections, constants and memory.
    fn moves(&mut self, ty: &'static str) {
        self.add(&["i1", ty, ty], ty, format!("%r = arith.select %a, %b, %c : {ty}"));
        self.add(
            &["i1", ty],
            ty,
            format!("%p = ub.poison : {ty}\n%r = arith.select %a, %b, %p : {ty}"),
        );
        self.add(&[ty], ty, loaded("r", "a", ty));
        for constant in constants(ty) {
            self.add(&[], ty, constant.replace("%k", "%r"));
            self.add(&[], ty, constant + &loaded("r", "k", ty));
        }
        if !is_float(ty) {
            let exchange = format!(
                "%size = arith.constant 8 : index\n%p = mem.alloca %size align 8 : index -> !mem.ptr
                 mem.store %a, %p : {ty}, !mem.ptr\n%old = mem.compare_exchange %p, %b, %c : !mem.ptr, {ty}
                 %new = mem.load %p : !mem.ptr -> {ty}\n%r = arith.subi %new, %old : {ty}"
            );
            self.add(&[ty; 3], ty, exchange);
        }
        if ty != "index" {
            let (cell, add) = (format!("memref<{ty}>"), if is_float(ty) { "addf" } else { "addi" });
            let update =
                format!("%old = memref.atomic_rmw {add} %b, %cell[] : ({ty}, {cell}) -> {ty}\n");
            self.add(
                &[ty, ty],
                ty,
                loaded("m", "a", ty) + &update + &format!("%r = memref.load %cell[] : {cell}"),
            );
        }
    }

    fn casts(&mut self, from: &'static str, to: &'static str) {
        let order = width(from).cmp(&width(to));
        let mut ops: Vec<&str> = match (is_float(from), is_float(to)) {
            _ if from == to => return,
            (false, false) if from == "index" || to == "index" => {
                vec![
                    "arith.index_cast %a",
                    "arith.index_castui %a",
                    "index.casts %a",
                    "index.castu %a",
                ]
            }
            _ if from == "index" || to == "index" => return,
            (false, false) if order.is_lt() => vec!["arith.extsi %a", "arith.extui %a"],
            (false, false) => vec![
                "arith.trunci %a",
                "arith.trunci %a overflow<nsw>",
                "arith.trunci %a overflow<nuw>",
            ],
            (false, true) => vec!["arith.sitofp %a", "arith.uitofp %a"],
            (true, false) => vec!["arith.fptosi %a", "arith.fptoui %a"],
            (true, true) if order.is_lt() => vec!["arith.extf %a"],
            (true, true) => vec![
                "arith.truncf %a",
                "arith.truncf %a to_nearest_even",
                "arith.truncf %a downward",
                "arith.truncf %a upward",
                "arith.truncf %a toward_zero",
                "arith.truncf %a to_nearest_away",
            ],
        };
        if order.is_eq() && is_float(from) != is_float(to) {
            ops.push("arith.bitcast %a");
        }
        for op in ops {
            self.add(&[from], to, format!("%r = {op} : {from} to {to}"));
            self.add(
                &[from],
                to,
                loaded("m", "a", from)
                    + &format!("%r = {} : {from} to {to}", op.replace("%a", "%m")),
            );
        }
    }

    fn indices(&mut self) {
        for def in index::OPS.iter().filter(|def| def.operands.len() == 2 && def.attrs.is_empty()) {
            self.add(&["index"; 2], "index", format!("%r = {} %a, %b", def.name));
        }
        for test in INT_TESTS {
            self.add(&["index"; 2], "i1", format!("%r = index.cmp {test}(%a, %b)"));
        }
        for constant in constants("index") {
            let moved = "%p = mem.from_integer %a : index to !mem.ptr\n%q = mem.offset %p, %k : !mem.ptr, index";
            self.add(
                &["index"],
                "index",
                format!("{constant}{moved}\n%r = mem.to_integer %q : !mem.ptr to index"),
            );
        }
        self.add(&[], "index", "%r = index.sizeof".into());
        self.add(&[], "index", "%r = index.constant -7".into());
        self.add(&[], "i1", "%r = index.bool.constant true".into());
        self.add(&["i1"], "i1", "cf.cond_br %a, ^on, ^never\n^never:\nub.unreachable\n^on:\n%r = arith.andi %a, %a : i1".into());
    }
}

/// Gives `%r`, an `i32`, by a branch on the `%t` that `test` defines.
pub fn branch(test: &str) -> String {
    format!(
        "%yes = arith.constant 1 : i32\n%no = arith.constant 2 : i32\n{test}
         cf.cond_br %t, ^join(%yes : i32), ^join(%no : i32)\n^join(%r: i32):"
    )
}
