//! Scalar ops. Each guards its operands, so that it has one defined result whatever they are.

use super::types::{BOOL, Scalar, Value, WORD};
use super::writer::Writer;

const INT_TESTS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_TESTS: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "true",
];

impl Writer {
    pub fn compare(&mut self, test: &str, lhs: Value, rhs: Value) -> Value {
        let kind = if lhs.scalar().is_float() { 'f' } else { 'i' };
        self.op(BOOL, format_args!("arith.cmp{kind} {test}, {lhs}, {rhs} : {}", lhs.ty))
    }

    pub fn compare_with(&mut self, test: &str, lhs: Value, number: i64) -> Value {
        let rhs = self.constant(lhs.scalar(), number);
        self.compare(test, lhs, rhs)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.op(yes.ty, format_args!("arith.select {condition}, {yes}, {no} : {}", yes.ty))
    }

    fn convert(&mut self, name: &str, value: Value, to: Scalar) -> Value {
        self.op(to, format_args!("arith.{name} {value} : {} to {to}", value.ty))
    }

    /// Takes an integer to another integer type.
    fn resize(&mut self, value: Value, to: Scalar) -> Value {
        let name = match (value.scalar(), to) {
            (from, _) if from == to => return value,
            (Scalar::Int(from), Scalar::Int(to)) if from > to => "trunci",
            (Scalar::Int(_), Scalar::Int(_)) => self.choose(&["extsi", "extui"]),
            _ => self.choose(&["index_cast", "index_castui"]),
        };
        self.convert(name, value, to)
    }

    /// The sign and the payload of a NaN are not defined, so it must not reach memory's bits or the output.
    fn without_nan(&mut self, value: Value) -> Value {
        let (is_nan, marker) =
            (self.compare("uno", value, value), self.constant(value.scalar(), 77));
        self.select(is_nan, marker, value)
    }

    fn float_bits(&mut self, value: Value) -> Value {
        let number = self.without_nan(value);
        self.convert("bitcast", number, Scalar::Int(value.scalar().width()))
    }

    /// A scalar as an `i64`.
    pub fn bits_of(&mut self, value: Value) -> Value {
        let integer = if value.scalar().is_float() { self.float_bits(value) } else { value };
        self.resize(integer, WORD)
    }

    /// Any integer's low bits, as a value of this type.
    pub fn masked(&mut self, ty: Scalar, mask: i64) -> Value {
        let from = self.integer_type();
        let value = self.pick(from);
        let value = self.resize(value, ty);
        self.by_constant("andi", value, mask)
    }

    /// An `i1`, which is often a comparison that has no other use.
    pub fn condition(&mut self) -> Value {
        if self.one_in(4) {
            return self.pick(BOOL);
        }
        let ty = self.scalar();
        let test = self.choose(if ty.is_float() { &FLOAT_TESTS[..] } else { &INT_TESTS });
        let (lhs, rhs) = (self.pick(ty), self.pick(ty));
        self.compare(test, lhs, rhs)
    }

    pub fn comparison(&mut self) {
        let (condition, ty) = (self.condition(), self.scalar());
        let value = if self.one_in(3) {
            condition
        } else {
            let (yes, no) = (self.pick(ty), self.pick(ty));
            self.select(condition, yes, no)
        };
        self.scope.push(value);
    }

    pub fn print_any(&mut self) {
        let ty = self.scalar();
        let value = self.pick(ty);
        let value = if ty.is_float() { self.without_nan(value) } else { value };
        self.line(format_args!("vector.print {value} : {ty}"));
    }

    pub fn integer_op(&mut self) {
        let ty = self.integer_type();
        let (lhs, roll) = (self.pick(ty), self.rng.u8(..24));
        let value = match roll {
            0..=2 => self.shift(lhs),
            3..=6 => self.division(lhs),
            7..=8 if ty.width() > 4 => self.without_overflow(lhs),
            9 => {
                let name = self.choose(&["absi", "ctlz", "cttz", "ctpop"]);
                self.op(ty, format_args!("math.{name} {lhs} : {ty}"))
            }
            10 => self.extended(lhs),
            _ => {
                let common = ["addi", "subi", "muli", "andi", "ori", "xori"];
                let rare = ["minsi", "minui", "maxsi", "maxui"];
                let (name, rhs) =
                    (self.choose(if roll < 14 { &rare[..] } else { &common }), self.pick(ty));
                self.binary(name, lhs, rhs)
            }
        };
        self.scope.push(value);
    }

    fn shift(&mut self, value: Value) -> Value {
        let (ty, name) = (value.scalar(), self.choose(&["shli", "shrsi", "shrui"]));
        let count = match self.rng.u32(..ty.width()) {
            count if self.one_in(2) => self.constant(ty, count.into()),
            _ => self.masked(ty, i64::from(ty.width()) - 1),
        };
        self.binary(name, value, count)
    }

    fn division(&mut self, dividend: Value) -> Value {
        let ty = dividend.scalar();
        let name = self.choose(&[
            "divsi",
            "divui",
            "remsi",
            "remui",
            "ceildivsi",
            "ceildivui",
            "floordivsi",
        ]);
        let literal = ty.random_literal(&mut self.rng);
        if ty != BOOL && !["0", "-1"].contains(&&*literal) && self.one_in(2) {
            let divisor = self.literal(ty, &literal);
            return self.binary(name, dividend, divisor);
        }
        let divisor = self.pick(ty);
        let (is_zero, one) = (self.compare_with("eq", divisor, 0), self.constant(ty, 1));
        let divisor = self.select(is_zero, one, divisor);
        if name.ends_with("ui") {
            return self.binary(name, dividend, divisor);
        }
        let (is_lowest, negates) =
            (self.compare_with("eq", dividend, ty.lowest()), self.compare_with("eq", divisor, -1));
        let (overflows, zero) = (self.binary("andi", is_lowest, negates), self.constant(ty, 0));
        let dividend = self.select(overflows, zero, dividend);
        self.binary(name, dividend, divisor)
    }

    /// An op with a flag, whose operands are narrowed until it holds.
    fn without_overflow(&mut self, lhs: Value) -> Value {
        let (ty, half) = (lhs.scalar(), i64::from(lhs.scalar().width() / 2 + 1));
        let (name, bits) = self.choose(&[("addi", 1), ("subi", 1), ("muli", half), ("shli", 2)]);
        let (shift, flag) = match name != "subi" && self.one_in(2) {
            true => ("shrui", "nuw"),
            false => ("shrsi", "nsw"),
        };
        let (lhs, rhs) = (self.by_constant(shift, lhs, bits), self.pick(ty));
        let rhs = if name == "shli" {
            self.constant(ty, bits)
        } else {
            self.by_constant(shift, rhs, bits)
        };
        self.op(ty, format_args!("arith.{name} {lhs}, {rhs} overflow<{flag}> : {ty}"))
    }

    fn extended(&mut self, lhs: Value) -> Value {
        let (ty, name) = (lhs.scalar(), self.choose(&["addui", "mulsi", "mului"]));
        let (high, suffix) = if name == "addui" { (BOOL, ", i1") } else { (ty, "") };
        let (rhs, low, high) = (self.pick(ty), self.name(ty), self.name(high));
        self.line(format_args!(
            "{low}, {high} = arith.{name}_extended {lhs}, {rhs} : {ty}{suffix}"
        ));
        self.scope.push(low);
        high
    }

    pub fn float_op(&mut self) {
        let ty = self.scalar();
        if !ty.is_float() {
            return;
        }
        let (lhs, roll) = (self.pick(ty), self.rng.u8(..16));
        let value = match roll {
            0..=2 => {
                let name = self.choose(&[
                    "arith.negf",
                    "arith.negf",
                    "math.absf",
                    "math.sqrt",
                    "math.floor",
                    "math.ceil",
                    "math.trunc",
                    "math.round",
                    "math.roundeven",
                ]);
                self.op(ty, format_args!("{name} {lhs} : {ty}"))
            }
            3 => {
                let (rhs, addend) = (self.pick(ty), self.pick(ty));
                self.op(ty, format_args!("math.fma {lhs}, {rhs}, {addend} : {ty}"))
            }
            4 => {
                let (name, rhs) = (self.choose(&["minnumf", "maxnumf"]), self.pick(ty));
                // Of two zeros it may give either, and this makes both +0.
                let either = self.binary(name, lhs, rhs);
                self.by_constant("addf", either, 0)
            }
            _ => {
                let names = ["addf", "subf", "mulf", "divf", "minimumf", "maximumf", "remf"];
                let (name, rhs) =
                    (self.choose(&names[..if roll < 9 { 7 } else { 4 }]), self.pick(ty));
                self.binary(name, lhs, rhs)
            }
        };
        self.scope.push(value);
    }

    pub fn cast(&mut self) {
        let (from, to) = (self.scalar(), self.scalar());
        if from == to {
            return;
        }
        let value = self.pick(from);
        let is_bitcast = from.width() == to.width() && self.one_in(2);
        let result = match (from.is_float(), to.is_float()) {
            (false, false) => self.resize(value, to),
            (true, true) => {
                self.convert(if from == Scalar::F32 { "extf" } else { "truncf" }, value, to)
            }
            (true, false) => {
                let integer = if is_bitcast {
                    self.float_bits(value)
                } else {
                    self.truncated(value, to.width())
                };
                self.resize(integer, to)
            }
            (false, true) => {
                let integer = self.resize(value, Scalar::Int(from.width()));
                let name = if is_bitcast { "bitcast" } else { self.choose(&["sitofp", "uitofp"]) };
                let float = self.convert(name, integer, to);
                // The bits may be those of a signalling NaN.
                if is_bitcast { self.without_nan(float) } else { float }
            }
        };
        self.scope.push(result);
    }

    /// A float's whole part, or 0 if that does not fit.
    fn truncated(&mut self, value: Value, width: u32) -> Value {
        let (ty, limit) = (value.scalar(), f64::from(width).exp2());
        let (name, low, high) =
            self.choose(&[("fptosi", -limit / 2.0, limit / 2.0), ("fptoui", 0.0, limit)]);
        let [low, high] = [low, high].map(|it| self.literal(ty, &ty.float_literal(it)));
        let (above, below) = (self.compare("oge", value, low), self.compare("olt", value, high));
        let (fits, zero) = (self.binary("andi", above, below), self.constant(ty, 0));
        let value = self.select(fits, value, zero);
        self.convert(name, value, Scalar::Int(width))
    }
}
