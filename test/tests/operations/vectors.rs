//! Small functions that together hold every op on vectors of one size, in each form that an instruction
//! selector might treat apart. Each reads its vectors from a table, at the positions that it is passed, and
//! gives a digest of the lanes that it makes.

mod shapes;

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::cases::{Case, FLOAT_TESTS, INT_TESTS, is_float, width};
use crate::program::{EXACT, edges};

const INTEGERS: &[&str] = &["i8", "i16", "i32", "i64"];
const LANES: &[&str] = &["i8", "i16", "i32", "i64", "f32", "f64"];
/// The length of each table. A case starts in its first half.
const TABLE: usize = 256;

pub struct Vectors {
    /// For each of [`LANES`].
    lengths: [usize; 6],
    rng: Rng,
    pub cases: Vec<Case>,
    /// The globals and functions that the cases share, by name.
    pub shared: BTreeMap<String, String>,
}

/// A vector type.
#[derive(Clone, Copy)]
struct Row(usize, &'static str);

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "vector<{}x{}>", self.0, self.1)
    }
}

impl Row {
    fn of(self, lane: &'static str) -> Row {
        Row(self.0, lane)
    }

    fn integers(self) -> Row {
        self.of(INTEGERS[width(self.1).ilog2() as usize - 3])
    }

    fn memory(self) -> String {
        format!("memref<{TABLE}x{}>", self.1)
    }

    fn splat(self, name: &str, value: impl std::fmt::Display) -> String {
        format!("%{name} = arith.constant dense<{value}> : {self}\n")
    }

    /// Makes `%t` a mask from `%y` and `%z`.
    fn mask(self) -> String {
        let compare = if is_float(self.1) { "cmpf olt" } else { "cmpi slt" };
        format!("%t = arith.{compare}, %y, %z : {self}\n")
    }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

/// Positions in the tables.
pub fn rows(rng: &mut Rng, _: &[&str]) -> Vec<[u64; 3]> {
    (0..6).map(|_| [(); 3].map(|()| rng.u64(..TABLE as u64 / 2))).collect()
}

impl Vectors {
    pub fn of_size(bytes: usize) -> Self {
        let mut all =
            Self::with_lengths(std::array::from_fn(|at| 8 * bytes / width(LANES[at]) as usize));
        ["i8", "i16", "f32", "i64"].into_iter().for_each(|lane| all.shuffles(all.row(lane)));
        all.calls();
        all
    }

    fn with_lengths(lengths: [usize; 6]) -> Self {
        let mut all =
            Self { lengths, rng: Rng::with_seed(7), cases: Vec::new(), shared: BTreeMap::new() };
        for &lane in LANES {
            let row = all.row(lane);
            if is_float(lane) {
                all.floats(row)
            } else {
                all.integers(row)
            }
            all.comparisons(row);
            all.lanes(row);
            all.memory(row);
            LANES.iter().filter(|&&to| to != lane).for_each(|to| all.casts(lane, to));
        }
        ["f16", "bf16"].into_iter().for_each(|half| all.halves(half));
        all
    }

    fn row(&self, lane: &'static str) -> Row {
        Row(self.lengths[LANES.iter().position(|&it| it == lane).expect("it is one of them")], lane)
    }

    fn table(&mut self, name: &str, row: Row, mut bits: impl FnMut(&mut Rng) -> u64) {
        let (rng, memory) = (&mut self.rng, row.memory());
        self.shared.entry(name.into()).or_insert_with(|| {
            let values = list((0..TABLE).map(|_| format!("{:#x}", bits(rng))));
            format!("memref.global \"private\" @{name} : {memory} = dense<[{values}]>\n")
        });
    }

    /// Defines `%in`, a table of edge values and others.
    fn input(&mut self, row: Row) -> String {
        let (name, edges) = (format!("in_{}", row.1), edges(row.1));
        self.table(&name, row, |rng| match rng.u8(..3) {
            0 => ropt::zero_extend(rng.i64(..), width(row.1)),
            _ => edges[rng.usize(..edges.len())],
        });
        format!("%in = memref.get_global @{name} : {}\n", row.memory())
    }

    /// A function that hashes the first lanes of `@out_T`, in which all NaNs are alike.
    fn digest(&mut self, row: Row) {
        let (lane, memory, integer) = (row.1, row.memory(), row.integers().1);
        let bits = match is_float(lane) {
            true => format!(
                "%nan = arith.cmpf uno, %lane, %lane : {lane}\n%mark = arith.constant 7.25 : {lane}
                 %plain = arith.select %nan, %mark, %lane : {lane}\n%bits = arith.bitcast %plain : {lane} to {integer}"
            ),
            false => format!("%bits = arith.bitcast %lane : {lane} to {lane}"),
        };
        let widen = if integer == "i64" { "bitcast" } else { "extui" };
        let text = format!(
            "memref.global \"private\" @out_{lane} : {memory} = uninitialized
             func.func private @digest_{lane}(%count: index) -> i64 attributes {{no_inline}} {{
             %out = memref.get_global @out_{lane} : {memory}\n%odd = arith.constant 0x1e3779b97f4a7c15 : i64
             %zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n%turn = arith.constant 29 : i64
             %all = scf.for %at = %zero to %count step %one iter_args(%hash = %odd) -> i64 {{
             %lane = memref.load %out[%at] : {memory}\n{bits}\n%word = arith.{widen} %bits : {integer} to i64
             %sum = arith.addi %hash, %word : i64\n%high = arith.shrui %sum, %turn : i64
             %mixed = arith.xori %sum, %high : i64\n%next = arith.muli %mixed, %odd : i64
             scf.yield %next : i64\n}}\nreturn %all : i64\n}}\n"
        );
        self.shared.insert(format!("out_{lane}"), text);
    }

    /// A case that makes `%v` from `%x`, `%y` and `%z`, and after storing that runs `after` on `%out`.
    fn add_from(&mut self, table: String, from: Row, to: Row, body: &str, after: &str) {
        self.digest(to);
        let (memory, lane, mut text) = (to.memory(), to.1, table);
        for (name, at) in [("%x", "%a"), ("%y", "%b"), ("%z", "%c")] {
            if body.contains(name) || after.contains(name) {
                text += &format!("{name} = vector.load %in[{at}] : {}, {from}\n", from.memory());
            }
        }
        text += &format!(
            "%out = memref.get_global @out_{lane} : {memory}\n%first = arith.constant 0 : index\n{body}
             vector.store %v, %out[%first] : {memory}, {to}\n{after}
             %count = arith.constant {} : index\n%r = func.call @digest_{lane}(%count) : (index) -> i64",
            to.0
        );
        self.cases.push(Case { inputs: vec!["index"; 3], result: "i64", body: text });
    }

    fn add_as(&mut self, from: Row, to: Row, body: &str) {
        let table = self.input(from);
        self.add_from(table, from, to, body, "");
    }

    fn add(&mut self, row: Row, body: String) {
        self.add_as(row, row, &body);
    }

    fn integers(&mut self, row: Row) {
        let bits = width(row.1);
        for op in
            ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
        {
            self.add(row, format!("%v = arith.{op} %x, %y : {row}"));
        }
        for op in ["absi", "ctpop", "ctlz", "cttz"] {
            self.add(row, format!("%v = math.{op} %x : {row}"));
        }
        for op in ["mulsi_extended", "mului_extended"] {
            self.add(
                row,
                format!("%l, %h = arith.{op} %x, %y : {row}\n%v = arith.subi %h, %l : {row}"),
            );
        }
        let not = row.splat("k", -1) + &format!("%n = arith.xori %x, %k : {row}\n");
        self.add(row, not + &format!("%v = arith.andi %y, %n : {row}"));
        let counts = row.splat("k", bits - 1) + &format!("%n = arith.andi %y, %k : {row}\n");
        let count = format!(
            "%s = memref.load %in[%b] : {0}\n%k = arith.constant {1} : {2}\n%c1 = arith.andi %s, %k : {2}
             %n = vector.broadcast %c1 : {2} to {row}\n",
            row.memory(), bits - 1, row.1
        );
        for op in ["shli", "shrui", "shrsi"] {
            for setup in [&counts, &count, &row.splat("n", 3), &row.splat("n", bits - 1)] {
                self.add(row, format!("{setup}%v = arith.{op} %x, %n : {row}"));
            }
        }
        // Factors that are known to be narrow, and those that are just too wide for a cheaper product.
        for (left, right, by) in [
            ("shrsi", "shrsi", 0),
            ("shrui", "shrui", 0),
            ("shrsi", "shrui", 0),
            ("shrsi", "shrui", 1),
        ] {
            let setup = row.splat("k", bits / 2) + &row.splat("n", bits / 2 + by);
            let factors =
                format!("%p = arith.{left} %x, %k : {row}\n%q = arith.{right} %y, %n : {row}\n");
            self.add(row, setup + &factors + &format!("%v = arith.muli %p, %q : {row}"));
        }
        for kind in ["add", "mul", "xor", "minsi", "maxui"] {
            self.reduction(row, kind);
        }
        for constant in ["0", "-1", "-100"] {
            self.add(row, row.splat("v", constant));
        }
        for period in [2, 4, row.0] {
            self.add(row, row.splat("v", format!("[{}]", list((0..row.0).map(|at| at % period)))));
        }
    }

    fn reduction(&mut self, row: Row, kind: &str) {
        let lane = row.1;
        let sum = format!("%s = vector.reduction <{kind}>, %x : {row} into {lane}\n");
        self.add(row, sum + &format!("%v = vector.broadcast %s : {lane} to {row}"));
    }

    fn floats(&mut self, row: Row) {
        for op in ["arith.addf", "arith.subf", "arith.mulf", "arith.divf", "math.copysign"] {
            self.add(row, format!("%v = {op} %x, %y : {row}"));
        }
        for op in [
            "arith.negf",
            "math.absf",
            "math.sqrt",
            "math.floor",
            "math.ceil",
            "math.trunc",
            "math.roundeven",
        ] {
            self.add(row, format!("%v = {op} %x : {row}"));
        }
        // Which zero `maxnumf` gives is open, and adding zero makes them one.
        let plain = |name: &str| {
            row.splat("nought", "0.0") + &format!("%v = arith.addf %{name}, %nought : {row}")
        };
        for op in ["maximumf", "minimumf", "maxnumf", "minnumf"] {
            self.add(row, format!("%v = arith.{op} %x, %y : {row}"));
            for constant in ["0.0", "-0.0", "2.5"] {
                self.add(
                    row,
                    row.splat("k", constant) + &format!("%v = arith.{op} %x, %k : {row}"),
                );
            }
            let table = self.tame(row, "i16", true);
            let loose =
                format!("%m = arith.{op} %x, %y fastmath<nnan,nsz> : {row}\n{}", plain("m"));
            self.add_from(table, row, row, &loose, "");
        }
        // Each operand in turn is the only one that is not needed again, or is read from memory.
        for again in ["%x", "%y", "%z"] {
            self.add(
                row,
                format!("%f = vector.fma %x, %y, %z : {row}\n%v = arith.subf %f, {again} : {row}"),
            );
        }
        self.add(row, format!("%p = arith.negf %x : {row}\n%q = math.absf %y : {row}\n%v = math.fma %p, %q, %z : {row}"));
        // The products are exact, fused or not.
        for sum in ["addf %p, %z", "subf %p, %z", "subf %z, %p"] {
            let table = self.tame(row, "i8", true);
            let body = format!(
                "%i = math.floor %x : {row}\n%j = math.floor %y : {row}\n%p = arith.mulf %i, %j fastmath<contract> : {row}
                 %v = arith.{sum} fastmath<contract> : {row} {EXACT}"
            );
            self.add_from(table, row, row, &body, "");
        }
        self.reduction(row, "maximumf");
    }

    /// Defines `%in`, a table of floats that an integer type can hold.
    fn tame(&mut self, row: Row, integer: &str, is_signed: bool) -> String {
        let name = format!("{}_in_{}{integer}", row.1, if is_signed { "s" } else { "u" });
        let bits = (width(integer) - u32::from(is_signed)) as i32;
        self.table(&name, row, |rng| {
            let exponent = if rng.bool() { bits } else { rng.i32(0..bits) };
            let value = 0.999 * rng.f64() * 2_f64.powi(exponent);
            let value = if is_signed && rng.bool() { -value } else { value };
            if row.1 == "f32" { (value as f32).to_bits().into() } else { value.to_bits() }
        });
        format!("%in = memref.get_global @{name} : {}\n", row.memory())
    }

    fn comparisons(&mut self, row: Row) {
        let (op, tests) = if is_float(row.1) { ("cmpf", FLOAT_TESTS) } else { ("cmpi", INT_TESTS) };
        let (bits, wide) = (row.of("i1"), row.integers());
        for test in tests {
            let compare = format!("%t = arith.{op} {test}, %x, %y : {row}\n");
            self.add_as(row, wide, &format!("{compare}%v = arith.extsi %t : {bits} to {wide}"));
            if ["ogt", "olt", "ne", "sgt", "slt"].contains(test) {
                self.add(row, format!("{compare}%v = arith.select %t, %x, %y : {bits}, {row}"));
            }
        }
        let (mask, zero) = (row.mask(), row.splat("k", if is_float(row.1) { "0.0" } else { "0" }));
        for choices in ["%x, %y", "%x, %k", "%k, %x"] {
            self.add(row, format!("{mask}{zero}%v = arith.select %t, {choices} : {bits}, {row}"));
        }
        let other = format!("%u = arith.{op} {}, %x, %y : {row}\n", tests[3]);
        for (logic, other) in
            [("andi", &other), ("ori", &other), ("xori", &other), ("xori", &bits.splat("u", true))]
        {
            let both = format!("{mask}{other}%w = arith.{logic} %t, %u : {bits}\n");
            self.add(row, format!("{both}%v = arith.select %w, %x, %z : {bits}, {row}"));
        }
        self.add(
            row,
            format!("%t = arith.cmpi ult, %a, %b : index\n%v = arith.select %t, %x, %y : {row}"),
        );
        // A lane in the middle decides.
        for (kind, rest, set) in [("or", "andi", true), ("and", "ori", false)] {
            let one = bits.splat(
                "one",
                format!("[{}]", list((0..row.0).map(|at| (at == row.0 * 3 / 4) == set))),
            );
            let any = format!(
                "{mask}{one}%w = arith.{rest} %t, %one : {bits}\n%any = vector.reduction <{kind}>, %w : {bits} into i1\n"
            );
            self.add(row, format!("{any}%v = arith.select %any, %x, %y : {row}"));
        }
    }

    fn casts(&mut self, from: &'static str, to: &'static str) {
        let order = width(from).cmp(&width(to));
        let ops: &[&str] = match (is_float(from), is_float(to)) {
            (false, false) if order.is_lt() => &["extsi", "extui"],
            (false, false) => &["trunci"],
            (false, true) if order.is_eq() => &["sitofp", "uitofp", "bitcast"],
            (false, true) => &["sitofp", "uitofp"],
            (true, false) => &["fptosi", "fptoui"],
            (true, true) if order.is_lt() => &["extf"],
            (true, true) => &["truncf"],
        };
        // The narrower side fills a register, or the wider one does.
        let mut counts = [from, to].map(|lane| self.row(lane).0).to_vec();
        counts.dedup();
        for (&op, count) in ops.iter().flat_map(|op| counts.iter().map(move |&count| (op, count))) {
            let (from, to) = (Row(count, from), Row(count, to));
            let table = match op {
                "fptosi" | "fptoui" => self.tame(from, to.1, op == "fptosi"),
                _ => self.input(from),
            };
            self.add_from(table, from, to, &format!("%v = arith.{op} %x : {from} to {to}"), "");
            let setups = match op {
                "extsi" | "extui" => vec![format!("%s = arith.subi %x, %y : {from}")],
                "extf" => vec![format!("%s = arith.negf %x : {from}")],
                "trunci" => ["shrsi", "shrui"]
                    .map(|shift| {
                        from.splat("k", width(from.1) / 2)
                            + &format!("%s = arith.{shift} %x, %k : {from}")
                    })
                    .into(),
                _ => Vec::new(),
            };
            for setup in setups {
                self.add_as(from, to, &format!("{setup}\n%v = arith.{op} %s : {from} to {to}"));
            }
        }
        if (from, to) == ("i16", "i32") && self.row(from).0 == 2 * self.row(to).0 {
            let (from, wide, to) = (self.row(from), self.row(from).of(to), self.row(to));
            let half = |start| list((0..to.0).map(|at| 2 * at + start));
            let body = format!(
                "%p = arith.extsi %x : {from} to {wide}\n%q = arith.extsi %y : {from} to {wide}\n%m = arith.muli %p, %q : {wide}
                 %e = vector.shuffle %m, %m [{}] : {wide}, {wide}\n%o = vector.shuffle %m, %m [{}] : {wide}, {wide}
                 %v = arith.addi %e, %o : {to}",
                half(0), half(1)
            );
            self.add_as(from, to, &body);
        }
    }

    /// Halves are read as their bits, and widened at the end.
    fn halves(&mut self, half: &'static str) {
        for bits in [self.row("i16"), self.row("f32").of("i16")] {
            let (row, wide, mask) = (bits.of(half), bits.of("f32"), bits.of("i1"));
            let reversed = list((0..row.0).map(|at| 2 * row.0 - 1 - 2 * at));
            let read = format!(
                "%p = arith.bitcast %x : {bits} to {row}\n%q = arith.bitcast %y : {bits} to {row}\n"
            );
            let widen = format!("\n%v = arith.extf %h : {row} to {wide}");
            for body in [
                format!("%h = arith.mulf %p, %q : {row}"),
                format!("%h = math.copysign %p, %q : {row}"),
                format!("%h = math.fma %p, %q, %p : {row}"),
                format!("%h = vector.shuffle %p, %q [{reversed}] : {row}, {row}"),
                format!(
                    "%t = arith.cmpf olt, %p, %q : {row}\n%h = arith.select %t, %p, %q : {mask}, {row}"
                ),
                row.splat("k", "1.5") + &format!("%h = arith.addf %p, %k : {row}"),
                format!(
                    "%s = vector.reduction <minnumf>, %p : {row} into {half}\n%h = vector.insert %s, %q[1] : {half} into {row}"
                ),
            ] {
                self.add_as(bits, wide, &format!("{read}{body}{widen}"));
            }
            self.add(wide, format!("%h = arith.truncf %x : {wide} to {row}{widen}"));
        }
    }

    fn lanes(&mut self, row: Row) {
        let (lane, memory, last) = (row.1, row.memory(), row.0 - 1);
        let sub = if is_float(lane) { "subf" } else { "subi" };
        let scalar = format!("%s = memref.load %in[%b] : {memory}\n");
        let computed = format!(
            "%p = memref.load %in[%b] : {memory}\n%q = memref.load %in[%c] : {memory}\n%s = arith.{sub} %p, %q : {lane}\n"
        );
        let mut sources = vec![scalar, computed];
        for at in [0, 1, last] {
            sources.push(format!("%s = vector.extract %y[{at}] : {lane} from {row}\n"));
            sources.push(format!("%d = arith.{sub} %y, %z : {row}\n%s = vector.extract %d[{at}] : {lane} from {row}\n"));
        }
        for (number, source) in sources.iter().enumerate() {
            let (at, table) = ([1, 0, last][number % 3], self.input(row));
            self.add(row, format!("{source}%v = vector.broadcast %s : {lane} to {row}"));
            self.add(row, format!("{source}%v = vector.insert %s, %x[{at}] : {lane} into {row}"));
            let copy = format!(
                "{source}%u = arith.{sub} %s, %s : {lane}\n%v = arith.{sub} %x, %y : {row}"
            );
            self.add_from(
                table,
                row,
                row,
                &copy,
                &format!("memref.store %s, %out[%first] : {memory}"),
            );
        }
    }

    fn memory(&mut self, row: Row) {
        let (memory, mask, bits, lane) = (row.memory(), row.mask(), row.of("i1"), row.1);
        let zero = row.splat("k", if is_float(lane) { "0.0" } else { "0" });
        let copy = format!("%v = vector.broadcast %x : {row} to {row}");
        for other in ["%x", "%k"] {
            self.add(row, format!("{mask}{zero}%v = vector.maskedload %in[%b], %t, {other} : {memory}, {bits}, {row} into {row}"));
        }
        let table = self.input(row);
        let store =
            format!("{mask}vector.maskedstore %out[%first], %t, %y : {memory}, {bits}, {row}");
        self.add_from(table.clone(), row, row, &copy, &store);
        for offsets in [row.of("i32"), row.of("i64")] {
            let count = row.0 as i64;
            let picks = offsets.splat(
                "at",
                format!("[{}]", list((0..count).map(|_| self.rng.i64(-count / 2..count / 2)))),
            );
            let setup = format!("{mask}{picks}%middle = arith.constant {} : index\n", count / 2);
            let types = format!("{memory}, {offsets}, {bits}, {row}");
            self.add(
                row,
                format!(
                    "{setup}%v = vector.gather %in[%middle] [%at], %t, %x : {types} into {row}"
                ),
            );
            let scatter = format!("{setup}vector.scatter %out[%middle] [%at], %t, %y : {types}");
            self.add_from(table.clone(), row, row, &copy, &scatter);
        }
        // Parts of a register.
        for count in [row.0 / 4, row.0 / 2, row.0 - 1].into_iter().filter(|&count| count > 0) {
            let (part, sub) = (Row(count, lane), if is_float(lane) { "subf" } else { "subi" });
            self.add(part, format!("%v = arith.{sub} %x, %y : {part}"));
        }
    }

    fn shuffles(&mut self, row: Row) {
        let (n, block) = (row.0, 128 / width(row.1) as usize);
        let start = |at: usize| at - at % block;
        let patterns: &[&dyn Fn(usize) -> usize] = &[
            &|_| 0,
            &|_| n - 1,
            &|at| n - 1 - at,
            &|at| at ^ 1,
            &|at| at ^ (block / 2),
            &|at| at ^ (n / 2),
            &|at| (at + 1) % n,
            &|at| at + 1,
            &|at| at + n / 2,
            &|at| 2 * at,
            &|at| 2 * at + 1,
            &|at| at / 2,
            &|at| at / 2 + at % 2 * n,
            &|at| at / 2 + at % 2 * n + n / 2,
            &|at| at + at % 2 * n,
            &|at| at + at / 2 % 2 * n,
            &|at| at % (n / 2) + at / (n / 2) * n,
            &|at| if at == 1 { 2 * n - 1 } else { at },
            &|at| start(at) + at % block / 2 + at % 2 * n,
            &|at| start(at) + at % block / 2 + (1 - at % 2) * n + block / 2,
            &|at| start(at) + (at + 1) % block + (at % block + 1) / block * n,
            &|at| start(at) + 2 * at % block + 2 * (at % block) / block * n,
        ];
        let mut masks: Vec<Vec<i64>> =
            patterns.iter().map(|pattern| (0..n).map(|at| pattern(at) as i64).collect()).collect();
        // Random ones, of one source or two, that move runs of lanes within a reach.
        for (sources, reach) in [(1, block), (1, n), (2, 1), (2, block), (2, n)] {
            for run in [1, 1, 2, 4].into_iter().filter(|&run| run <= reach) {
                let pick = |at: usize| {
                    let from = at - at % reach
                        + self.rng.usize(..reach / run) * run
                        + self.rng.usize(..sources) * n;
                    (from..from + run).map(|from| from as i64)
                };
                masks.push((0..n).step_by(run).flat_map(pick).collect());
            }
        }
        for (number, mask) in masks.into_iter().enumerate() {
            let zero = row.splat("k", if is_float(row.1) { "0.0" } else { "0" });
            let second = if number % 7 == 6 { "%k" } else { "%y" };
            self.add(
                row,
                format!("{zero}%v = vector.shuffle %x, {second} [{}] : {row}, {row}", list(mask)),
            );
        }
    }

    /// More vectors than there are registers, as arguments and across calls.
    fn calls(&mut self) {
        let (row, count) = (self.row("i32"), 20);
        let (names, types) =
            (|stem| list((0..count).map(move |at| format!("%{stem}{at}"))), list(vec![row; count]));
        let fold = |stem: &str, first: &str| {
            let step = |at| {
                format!(
                    "%m{at} = arith.addi %s{at}, %s{at} : {row}\n%s{} = arith.subi %m{at}, %{stem}{at} : {row}\n",
                    at + 1
                )
            };
            format!(
                "%s0 = arith.addi {first} : {row}\n{}",
                (0..count).map(step).collect::<String>()
            )
        };
        let arguments = list((0..count).map(|at| format!("%p{at}: {row}")));
        let callee = format!(
            "func.func private @many({arguments}) -> ({row}, {row}) attributes {{no_inline}} {{\n{}return %s{count}, %p3 : {row}, {row}\n}}\n",
            fold("p", "%p0, %p1")
        );
        self.shared.insert("many".into(), callee);
        let make = |at| {
            row.splat(&format!("k{at}"), 2 * at + 3)
                + &format!("%n{at} = arith.muli %x, %k{at} : {row}\n")
        };
        let call =
            format!("%e, %f = func.call @many({}) : ({types}) -> ({row}, {row})\n", names("n"));
        let body = (0..count).map(make).collect::<String>() + &call + &fold("n", "%e, %f");
        self.add(row, body + &format!("%v = arith.xori %s{count}, %y : {row}"));
    }
}
