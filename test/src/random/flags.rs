//! Ops with overflow and `exact` flags. Each promise holds, or else the poison is never seen.

use super::types::{Scalar, Value};
use super::writer::Writer;

impl Writer {
    pub fn flagged_op(&mut self) {
        let ty = self.integer_like();
        if ty.width() <= 4 {
            return;
        }
        let lhs = self.pick(ty);
        let value = match self.rng.u8(..8) {
            0..=3 => self.without_overflow(lhs),
            4..=5 => self.checked(lhs),
            6 => self.exact(lhs),
            _ => self.fitting_truncation(lhs),
        };
        self.scope.push(value);
    }

    fn with_flag(&mut self, name: &str, lhs: Value, rhs: Value, flag: &str) -> Value {
        self.op(lhs.ty, format_args!("arith.{name} {lhs}, {rhs} overflow<{flag}> : {}", lhs.ty))
    }

    /// Narrows the operands until the flag holds.
    fn without_overflow(&mut self, lhs: Value) -> Value {
        let (ty, half) = (lhs.ty, i64::from(lhs.ty.width() / 2 + 1));
        let (name, bits) =
            self.choose(&[("addi", 1), ("addi", 2), ("subi", 1), ("muli", half), ("shli", 2)]);
        let (shift, flag) = match name != "subi" && self.one_in(2) {
            true => ("shrui", if name == "addi" && bits == 2 { "nsw, nuw" } else { "nuw" }),
            false => ("shrsi", "nsw"),
        };
        let lhs = self.by_constant(shift, lhs, bits);
        let rhs = match self.pick(ty) {
            _ if name == "shli" => self.constant(ty, bits),
            _ if self.one_in(3) => self.constant(ty, if name == "muli" { 3 } else { 1 }),
            any => self.by_constant(shift, any, bits),
        };
        self.with_flag(name, lhs, rhs, flag)
    }

    /// The op with and without its flag. The second tells when the first is poison.
    fn checked(&mut self, lhs: Value) -> Value {
        let (name, flag, rhs) =
            (self.choose(&["addi", "subi"]), self.choose(&["nsw", "nuw"]), self.pick(lhs.ty));
        let (promised, wrapped) =
            (self.with_flag(name, lhs, rhs, flag), self.binary(name, lhs, rhs));
        let (sum, a, b) = if name == "addi" { (wrapped, lhs, rhs) } else { (lhs, wrapped, rhs) };
        let overflows = if flag == "nuw" {
            self.compare("ult", sum, b)
        } else {
            let [from_a, from_b] = [a, b].map(|it| self.binary("xori", sum, it));
            let from_both = self.binary("andi", from_a, from_b);
            self.compare_with("slt", from_both, 0)
        };
        let other = self.pick(lhs.ty);
        self.select(overflows, other, promised)
    }

    fn exact(&mut self, any: Value) -> Value {
        let (name, ty) = (self.choose(&["divsi", "divui", "shrsi", "shrui"]), any.ty);
        let by = self.choose(if name.starts_with("div") { &[2, 3, 6, 7, 8] } else { &[1, 2, 3] });
        let small = self.by_constant(if name.ends_with("si") { "shrsi" } else { "shrui" }, any, 4);
        let multiple =
            self.by_constant(if name.starts_with("div") { "muli" } else { "shli" }, small, by);
        let by = self.constant(ty, by);
        self.op(ty, format_args!("arith.{name} {multiple}, {by} exact : {ty}"))
    }

    fn fitting_truncation(&mut self, any: Value) -> Value {
        let (Scalar::Int(from), Scalar::Int(to)) = (any.ty.scalar(), self.scalar()) else {
            return any;
        };
        if to >= from {
            return any;
        }
        let ((shift, flag), narrow) =
            (self.choose(&[("shrsi", "nsw"), ("shrui", "nuw")]), any.ty.of(Scalar::Int(to)));
        let small = self.by_constant(shift, any, (from - to).into());
        self.op(
            narrow,
            format_args!("arith.trunci {small} overflow<{flag}> : {} to {narrow}", any.ty),
        )
    }

    /// An `index` of 0 or 1 plus `least`, computed in a narrow type as C's `a[i + 1]` is. The sum is small
    /// although its terms may not be.
    pub fn narrow_index(&mut self, least: i64) -> Value {
        let ty = Scalar::Int(self.choose(&[8, 16, 32, 32, 32]));
        let (flag, cast, bias) = match self.rng.u8(..4) {
            0 => ("nuw", "index_castui", 0),
            1 => ("nsw", "index_cast", self.choose(&[-1, -50, 100])),
            2 => ("nsw", self.choose(&["index_cast", "index_castui"]), 0),
            _ => (
                "none",
                self.choose(&["index_cast", "index_castui"]),
                self.choose(&[-1, !ty.lowest()]),
            ),
        };
        let bit = self.masked(ty, 1);
        let (start, step) = (self.by_constant("addi", bit, bias), self.constant(ty, least - bias));
        let sum = self.with_flag("addi", start, step, flag);
        self.convert(cast, sum, self.index)
    }
}
