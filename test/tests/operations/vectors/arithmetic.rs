//! The cases that compute lane by lane, or reduce.

use super::*;

impl Vectors {
    pub(super) fn integers(&mut self, row: Row) {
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

    pub(super) fn reduction(&mut self, row: Row, kind: &str) {
        let lane = row.1;
        let sum = format!("%s = vector.reduction <{kind}>, %x : {row} into {lane}\n");
        self.add(row, sum + &format!("%v = vector.broadcast %s : {lane} to {row}"));
    }

    pub(super) fn floats(&mut self, row: Row) {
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
    pub(super) fn tame(&mut self, row: Row, integer: &str, is_signed: bool) -> String {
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

    pub(super) fn comparisons(&mut self, row: Row) {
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

    pub(super) fn casts(&mut self, from: &'static str, to: &'static str) {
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
    pub(super) fn halves(&mut self, half: &'static str) {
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
}
