//! Ops on scalars, and lane by lane. Each guards its operands, so that it has one defined result whatever they are.

use super::types::{BOOL, Scalar, Ty, Value, WORD};
use super::writer::Writer;

const INT_TESTS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_TESTS: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "true",
];

impl Writer {
    pub fn compare(&mut self, test: &str, lhs: Value, rhs: Value) -> Value {
        let kind = if lhs.ty.is_float() { 'f' } else { 'i' };
        self.op(lhs.ty.of(BOOL), format_args!("arith.cmp{kind} {test}, {lhs}, {rhs} : {}", lhs.ty))
    }

    pub fn compare_with(&mut self, test: &str, lhs: Value, number: i64) -> Value {
        let rhs = self.constant(lhs.ty, number);
        self.compare(test, lhs, rhs)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let mask =
            if condition.ty == BOOL.into() { String::new() } else { format!("{}, ", condition.ty) };
        self.op(yes.ty, format_args!("arith.select {condition}, {yes}, {no} : {mask}{}", yes.ty))
    }

    pub fn convert(&mut self, name: &str, value: Value, to: Scalar) -> Value {
        let to = value.ty.of(to);
        self.op(to, format_args!("arith.{name} {value} : {} to {to}", value.ty))
    }

    /// Takes an integer to another integer type.
    pub fn resize(&mut self, value: Value, to: Scalar) -> Value {
        let name = match (value.ty.scalar(), to) {
            (from, _) if from == to => return value,
            (Scalar::Int(from), Scalar::Int(to)) if from > to => "trunci",
            (Scalar::Int(_), Scalar::Int(_)) => self.choose(&["extsi", "extui"]),
            _ => self.choose(&["index_cast", "index_castui"]),
        };
        self.convert(name, value, to)
    }

    /// The sign and the payload of a NaN are not defined, so it must not reach memory's bits or the output.
    pub fn without_nan(&mut self, value: Value) -> Value {
        if !value.ty.is_float() {
            return value;
        }
        let (is_nan, marker) = (self.compare("uno", value, value), self.constant(value.ty, 77));
        self.select(is_nan, marker, value)
    }

    /// Of two zeros, `minnumf` and `maxnumf` may give either.
    pub fn without_negative_zero(&mut self, value: Value) -> Value {
        self.by_constant("addf", value, 0)
    }

    fn float_bits(&mut self, value: Value) -> Value {
        let number = self.without_nan(value);
        self.convert("bitcast", number, Scalar::Int(value.ty.width()))
    }

    /// A number or a vector as an `i64`.
    pub fn bits_of(&mut self, value: Value) -> Value {
        let mut integer = if value.ty.is_float() { self.float_bits(value) } else { value };
        if let Ty::Vector(..) = value.ty {
            integer = self.digest(integer);
        }
        let mut sum = self.resize(integer, WORD);
        for start in (64..integer.ty.width()).step_by(64) {
            let high = self.by_constant("shrui", integer, start.into());
            let (word, scaled) = (self.resize(high, WORD), self.by_constant("muli", sum, 5));
            sum = self.binary("addi", scaled, word);
        }
        sum
    }

    /// Any integer's low bits, as a value of this type.
    pub fn masked(&mut self, ty: impl Into<Ty>, mask: i64) -> Value {
        let (ty, from) = (ty.into(), self.integer_type());
        let value = self.pick(ty.of(if from.width() > 64 && ty.shape().count() > 1 {
            self.index
        } else {
            from
        }));
        let value = self.resize(value, ty.scalar());
        self.by_constant("andi", value, mask)
    }

    pub fn any_comparison(&mut self, lhs: Value, rhs: Value) -> Value {
        let test = self.choose(if lhs.ty.is_float() { &FLOAT_TESTS[..] } else { &INT_TESTS });
        self.compare(test, lhs, rhs)
    }

    /// An `i1` for each lane of a type, which is often a comparison that has no other use.
    pub fn condition_for(&mut self, like: Ty) -> Value {
        if self.one_in(4) {
            return self.pick(like.of(BOOL));
        }
        let ty = if like.scalar() != BOOL && self.one_in(3) {
            like
        } else {
            like.of(self.lane_like(like))
        };
        let (lhs, rhs) = (self.pick(ty), self.pick(ty));
        self.any_comparison(lhs, rhs)
    }

    pub fn condition(&mut self) -> Value {
        self.condition_for(BOOL.into())
    }

    pub fn comparison(&mut self) {
        let ty = self.number_type();
        let condition = if self.one_in(6) { self.condition() } else { self.condition_for(ty) };
        let value = if self.one_in(3) {
            condition
        } else {
            let (yes, no) = (self.pick(ty), self.pick(ty));
            self.select(condition, yes, no)
        };
        self.scope.push(value);
    }

    pub fn print_any(&mut self) {
        let ty = self.number_type();
        if ty.width() <= 64 {
            let value = self.pick(ty);
            let value = self.without_nan(value);
            self.line(format_args!("vector.print {value} : {ty}"));
        }
    }

    /// Any op on two numbers. It needs nothing else but constants.
    pub fn any_op_on(&mut self, lhs: Value, rhs: Value) -> Value {
        if lhs.ty.is_float() {
            self.float_op_on(lhs, |_| rhs)
        } else {
            self.integer_op_on(lhs, |_| rhs)
        }
    }

    pub fn integer_op(&mut self) {
        let ty = self.integer_like();
        let lhs = self.pick(ty);
        let value = self.integer_op_on(lhs, |this| this.pick(ty));
        self.scope.push(value);
    }

    fn integer_op_on(&mut self, lhs: Value, other: impl Fn(&mut Self) -> Value) -> Value {
        match self.rng.u8(..22) {
            0..=2 => self.shift(lhs, other),
            3..=6 => self.division(lhs, other),
            7 => {
                let name = self.choose(&["absi", "ctlz", "cttz", "ctpop"]);
                self.op(lhs.ty, format_args!("math.{name} {lhs} : {}", lhs.ty))
            }
            8 => self.extended(lhs, other),
            roll => {
                let common = ["addi", "subi", "muli", "andi", "ori", "xori"];
                let rare = ["minsi", "minui", "maxsi", "maxui"];
                let (name, rhs) =
                    (self.choose(if roll < 12 { &rare[..] } else { &common }), other(self));
                self.binary(name, lhs, rhs)
            }
        }
    }

    fn shift(&mut self, value: Value, other: impl Fn(&mut Self) -> Value) -> Value {
        let (width, name) = (value.ty.width(), self.choose(&["shli", "shrsi", "shrui"]));
        let count = if self.one_in(2) {
            let count = self.rng.u32(..width);
            self.constant(value.ty, count.into())
        } else {
            let (any, mask) = (other(self), i64::from(width.next_power_of_two()) - 1);
            let low = self.by_constant("andi", any, mask);
            if width.is_power_of_two() {
                low
            } else {
                self.by_constant("minui", low, i64::from(width) - 1)
            }
        };
        self.binary(name, value, count)
    }

    fn division(&mut self, dividend: Value, other: impl Fn(&mut Self) -> Value) -> Value {
        let (ty, lane) = (dividend.ty, dividend.ty.scalar());
        let name = self.choose(&[
            "divsi",
            "divui",
            "remsi",
            "remui",
            "ceildivsi",
            "ceildivui",
            "floordivsi",
        ]);
        let literal = lane.random_literal(&mut self.rng);
        if lane != BOOL && !["0", "-1"].contains(&&*literal) && self.one_in(2) {
            let divisor = self.literal(ty, &literal);
            return self.binary(name, dividend, divisor);
        }
        let divisor = other(self);
        let (is_zero, one) = (self.compare_with("eq", divisor, 0), self.constant(ty, 1));
        let divisor = self.select(is_zero, one, divisor);
        if name.ends_with("ui") {
            return self.binary(name, dividend, divisor);
        }
        let lowest = self.literal(ty, &lane.power_of_two(lane.width() - 1));
        let (is_lowest, negates) =
            (self.compare("eq", dividend, lowest), self.compare_with("eq", divisor, -1));
        let (overflows, zero) = (self.binary("andi", is_lowest, negates), self.constant(ty, 0));
        let dividend = self.select(overflows, zero, dividend);
        self.binary(name, dividend, divisor)
    }

    fn extended(&mut self, lhs: Value, other: impl Fn(&mut Self) -> Value) -> Value {
        let (ty, name) = (lhs.ty, self.choose(&["addui", "mulsi", "mului"]));
        let (high, suffix) = if name == "addui" {
            (ty.of(BOOL), format!(", {}", ty.of(BOOL)))
        } else {
            (ty, String::new())
        };
        let (rhs, low, high) = (other(self), self.name(ty), self.name(high));
        self.line(format_args!(
            "{low}, {high} = arith.{name}_extended {lhs}, {rhs} : {ty}{suffix}"
        ));
        let high = self.resize(high, ty.scalar());
        if self.one_in(3) { high } else { self.binary("xori", low, high) }
    }

    pub fn float_op(&mut self) {
        let ty = self.number_type();
        if ty.is_float() {
            let lhs = self.pick(ty);
            let value = self.float_op_on(lhs, |this| this.pick(ty));
            self.scope.push(value);
        }
    }

    fn float_op_on(&mut self, lhs: Value, other: impl Fn(&mut Self) -> Value) -> Value {
        let (ty, roll) = (lhs.ty, self.rng.u8(..16));
        match roll {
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
                let dialect =
                    if matches!(ty, Ty::Vector(..)) && self.one_in(2) { "vector" } else { "math" };
                let (rhs, addend) = (other(self), other(self));
                self.op(ty, format_args!("{dialect}.fma {lhs}, {rhs}, {addend} : {ty}"))
            }
            4 => {
                let (name, rhs) = (self.choose(&["minnumf", "maxnumf"]), other(self));
                let either = self.binary(name, lhs, rhs);
                self.without_negative_zero(either)
            }
            _ => {
                let names = ["addf", "subf", "mulf", "divf", "minimumf", "maximumf", "remf"];
                let (name, rhs) =
                    (self.choose(&names[..if roll < 9 { 7 } else { 4 }]), other(self));
                self.binary(name, lhs, rhs)
            }
        }
    }

    pub fn cast(&mut self) {
        let from = self.number_type();
        let (value, to) = (self.pick(from), self.lane_like(from));
        let is_bitcast =
            from.width() == to.width() && from.is_float() != to.is_float() && self.one_in(2);
        let result = match is_bitcast {
            false => self.cast_to(value, to).filter(|&it| it != value),
            true if from.is_float() => {
                let bits = self.float_bits(value);
                Some(self.resize(bits, to))
            }
            true => {
                let integer = self.resize(value, Scalar::Int(to.width()));
                let float = self.convert("bitcast", integer, to);
                // The bits may be those of a signalling NaN.
                Some(self.without_nan(float))
            }
        };
        self.scope.extend(result);
    }

    /// Converts a number, unless it is between the two halves.
    pub fn cast_to(&mut self, value: Value, to: Scalar) -> Option<Value> {
        let from = value.ty.scalar();
        Some(match (from.is_float(), to.is_float()) {
            _ if from == to => value,
            (false, false) => self.resize(value, to),
            (true, true) if from.width() == to.width() => return None,
            (true, true) => {
                self.convert(if from.width() < to.width() { "extf" } else { "truncf" }, value, to)
            }
            (true, false) => {
                let integer = self.truncated(value, to.width());
                self.resize(integer, to)
            }
            (false, true) => {
                let (integer, name) = (
                    self.resize(value, Scalar::Int(from.width())),
                    self.choose(&["sitofp", "uitofp"]),
                );
                self.convert(name, integer, to)
            }
        })
    }

    /// A float's whole part, or 0 if that does not fit.
    fn truncated(&mut self, value: Value, width: u32) -> Value {
        let (ty, lane, half) = (value.ty, value.ty.scalar(), f64::from(width - 1).exp2());
        let (name, low, high) =
            self.choose(&[("fptosi", -half, half), ("fptoui", 0.0, 2.0 * half)]);
        let test = if lane.float_literal(low) == lane.float_literal(f64::NEG_INFINITY) {
            "ogt"
        } else {
            "oge"
        };
        let [low, high] = [low, high].map(|it| self.literal(ty, &lane.float_literal(it)));
        let (above, below) = (self.compare(test, value, low), self.compare("olt", value, high));
        let (fits, zero) = (self.binary("andi", above, below), self.constant(ty, 0));
        let value = self.select(fits, value, zero);
        self.convert(name, value, Scalar::Int(width))
    }
}
