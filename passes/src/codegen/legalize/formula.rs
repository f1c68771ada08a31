//! Writing a sequence of ops as a Rust expression. An op whose result is plain to see is not made, so the
//! zero words of a wide integer cost nothing.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Shl, Shr, Sub};

use ropt_dialects::arith::{self, *};
use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

use super::promote::resize;
use crate::codegen::known::Significant;

/// Builds, at the cursor, what `compute` does to the inputs.
pub(super) fn formula<const N: usize>(
    ir: &mut Ir,
    inputs: [Value; N],
    compute: impl for<'a> FnOnce([Num<'a>; N]) -> Num<'a>,
) -> Value {
    let site = RefCell::new(ir);
    compute(inputs.map(|value| Num::new(&site, value))).value
}

/// The same for lists of values.
pub(super) fn formulas<const N: usize>(
    ir: &mut Ir,
    inputs: [&[Value]; N],
    compute: impl for<'a> FnOnce([Vec<Num<'a>>; N]) -> Vec<Num<'a>>,
) -> Values {
    let site = RefCell::new(ir);
    let inputs = inputs.map(|list| list.iter().map(|&value| Num::new(&site, value)).collect());
    compute(inputs).iter().map(|num| num.value).collect()
}

/// Lends the IR, and hides its lifetimes.
trait Site {
    fn lend(&self, work: &mut dyn FnMut(&mut Ir));
}

impl Site for RefCell<&mut Ir<'_>> {
    fn lend(&self, work: &mut dyn FnMut(&mut Ir)) {
        work(&mut self.borrow_mut());
    }
}

/// A scalar or a vector, whose operators make ops. `>>` fills with zeros.
#[derive(Clone, Copy)]
pub(super) struct Num<'a> {
    site: &'a dyn Site,
    pub(super) value: Value,
    /// The type of its lanes. So is each type that its methods take.
    pub(super) ty: Type,
    /// Its value, sign-extended, if it is an integer constant.
    pub(super) constant: Option<i64>,
}

/// The second operand of an op: a [`Num`], or a number that gets the type of the first.
pub(super) trait Operand<'a>: Copy {
    fn beside(self, first: Num<'a>) -> Num<'a>;
}

impl<'a> Operand<'a> for Num<'a> {
    fn beside(self, _: Num<'a>) -> Num<'a> {
        self
    }
}

impl<'a> Operand<'a> for i64 {
    fn beside(self, first: Num<'a>) -> Num<'a> {
        first.with(self)
    }
}

impl<'a> Num<'a> {
    fn new(site: &'a dyn Site, value: Value) -> Self {
        let (mut ty, mut constant) = (Type::NONE, None);
        site.lend(&mut |ir| (ty, constant) = (ir.ty(value).lane(ir.cx()), int(ir, value)));
        Self { site, value, ty, constant }
    }

    fn shaped(self, ir: &Ir, lane: Type) -> Type {
        ir.ty(self.value).with_element(ir.cx(), lane)
    }

    /// The value that `build` makes.
    pub(super) fn make(self, build: impl Fn(&mut Ir) -> Value) -> Self {
        let mut value = self.value;
        self.site.lend(&mut |ir| value = build(ir));
        Self::new(self.site, value)
    }

    pub(super) fn unary(self, build: fn(&mut Ir, Value) -> Value) -> Self {
        self.make(|ir| build(ir, self.value))
    }

    pub(super) fn binary(self, build: fn(&mut Ir, Value, Value) -> Value, other: Self) -> Self {
        self.make(|ir| build(ir, self.value, other.value))
    }

    pub(super) fn cast(self, build: fn(&mut Ir, Type, Value) -> Value, ty: Type) -> Self {
        if ty == self.ty {
            self
        } else {
            self.make(|ir| build(ir, self.shaped(ir, ty), self.value))
        }
    }

    pub(super) fn bits(self) -> i64 {
        self.ty.bit_width().unwrap_or(0).into()
    }

    pub(super) fn significant(self) -> Significant {
        let mut known = Significant { unsigned: 0, signed: 0 };
        self.site.lend(&mut |ir| known = Significant::of(ir, self.value));
        known
    }

    pub(super) fn integer(self, ty: Type, number: i64) -> Self {
        self.make(|ir| arith::integer(ir, self.shaped(ir, ty), number))
    }

    /// A constant of its own type, be that an integer or a float.
    pub(super) fn with(self, number: i64) -> Self {
        if self.ty.is_float() { self.real(number as f64) } else { self.integer(self.ty, number) }
    }

    /// A constant of its own float type.
    pub(super) fn real(self, number: f64) -> Self {
        self.make(|ir| super::floats::number(ir, ir.ty(self.value), number))
    }

    /// A float's bits.
    pub(super) fn to_bits(self) -> Self {
        self.cast(Bitcast::build, Type::int(self.bits() as u32))
    }

    pub(super) fn resize(self, ty: Type, signed: bool) -> Self {
        self.make(|ir| resize(ir, self.value, self.shaped(ir, ty), signed))
    }

    /// The integer that its low `bits` stand for, in the same type.
    pub(super) fn extend_low(self, bits: u32, signed: bool) -> Self {
        let spare = self.bits() - i64::from(bits);
        match signed {
            _ if bits == 0 => self.with(0),
            _ if self.significant().fits(bits, signed) => self,
            true => (self << spare).shift_signed(spare),
            false if bits < 64 => self & zero_extend(-1, bits) as i64,
            false => self << spare >> spare,
        }
    }

    pub(super) fn shift_signed(self, count: impl Operand<'a>) -> Self {
        self.shift(count, ShRSI::build, |number, count| number >> count)
    }

    /// All ones if it is negative, and otherwise zero.
    pub(super) fn sign(self) -> Self {
        let known = self.significant();
        match known.signed {
            _ if i64::from(known.unsigned) < self.bits() => self.with(0),
            1 => self,
            _ => self.shift_signed(self.bits() - 1),
        }
    }

    /// Its negation where `sign` is all ones, and itself where that is zero.
    pub(super) fn with_sign(self, sign: Self) -> Self {
        (self ^ sign) - sign
    }

    /// The low and the high half of a product.
    pub(super) fn times_wide(self, other: Self, signed: bool) -> [Self; 2] {
        if let Some(zero) = [self, other].into_iter().find(|it| it.constant == Some(0)) {
            return [zero; 2];
        }
        let mut halves = [self.value; 2];
        self.site.lend(&mut |ir| {
            let op = match signed {
                true => MulSIExtended::create(ir, self.value, other.value).op(),
                false => MulUIExtended::create(ir, self.value, other.value).op(),
            };
            halves.copy_from_slice(ir.results(op));
        });
        halves.map(|half| Self::new(self.site, half))
    }

    pub(super) fn is(self, test: IntPredicate, other: impl Operand<'a>) -> Self {
        use IntPredicate::*;
        let other = other.beside(self);
        let answer = match (test, self.constant, other.constant) {
            (Eq | Ne, Some(a), Some(b)) => (a == b) == (test == Eq),
            (Ult, _, Some(0)) => false,
            _ if self.value == other.value => matches!(test, Eq | Sle | Sge | Ule | Uge),
            (_, Some(_), None) => return other.is(test.swapped(), self),
            _ => return self.make(|ir| CmpI::build(ir, test, self.value, other.value)),
        };
        self.integer(Type::I1, answer.into())
    }

    pub(super) fn compares(self, test: FloatPredicate, other: Self) -> Self {
        self.make(|ir| CmpF::build(ir, test, self.value, other.value))
    }

    /// For a condition, `yes` if it holds and otherwise `no`.
    pub(super) fn pick(self, yes: Self, no: impl Operand<'a>) -> Self {
        let no = no.beside(yes);
        match self.constant {
            Some(0) => no,
            Some(_) => yes,
            None if yes.constant.is_some() && yes.constant == no.constant => yes,
            None if yes.value == no.value => yes,
            None => self.make(|ir| Select::build(ir, self.value, yes.value, no.value)),
        }
    }

    fn shift(
        self,
        count: impl Operand<'a>,
        build: fn(&mut Ir, Value, Value) -> Value,
        fold: impl Fn(i64, i64) -> i64,
    ) -> Self {
        let count = count.beside(self);
        match (self.constant, count.constant) {
            (Some(0), _) | (_, Some(0)) => self,
            (Some(number), Some(count @ 0..64)) if self.bits() <= 64 => {
                self.with(fold(number, count))
            }
            _ => self.binary(build, count),
        }
    }
}

/// An operator: its ops for integers and floats, what it does to constants, and its identities.
macro_rules! operator {
    ($trait:ident $method:ident, $integers:ident $($floats:ident)?, $fold:expr,
        |$a:ident, $b:ident| { $($constants:pat => $result:expr),* }) => {
        impl<'a, B: Operand<'a>> $trait<B> for Num<'a> {
            type Output = Self;

            fn $method(self, other: B) -> Self {
                let ($a, $b) = (self, other.beside(self));
                $(if self.ty.is_float() {
                    return $a.binary($floats::build, $b);
                })?
                match ($a.constant, $b.constant) {
                    (Some(a), Some(b)) if self.bits() <= 64 => self.with($fold(a, b)),
                    $($constants => $result,)*
                    _ => $a.binary($integers::build, $b),
                }
            }
        }
    };
}

operator!(Add add, AddI AddF, i64::wrapping_add, |a, b| { (_, Some(0)) => a, (Some(0), _) => b });
operator!(Sub sub, SubI SubF, i64::wrapping_sub, |a, b| { (_, Some(0)) => a });
operator!(Mul mul, MulI MulF, i64::wrapping_mul, |a, b| {
    (Some(0), _) | (_, Some(1)) => a, (Some(1), _) | (_, Some(0)) => b
});
operator!(BitAnd bitand, AndI, i64::bitand, |a, b| {
    (Some(0), _) | (_, Some(-1)) => a, (Some(-1), _) | (_, Some(0)) => b
});
operator!(BitOr bitor, OrI, i64::bitor, |a, b| {
    (Some(-1), _) | (_, Some(0)) => a, (Some(0), _) | (_, Some(-1)) => b
});
operator!(BitXor bitxor, XOrI, i64::bitxor, |a, b| { (_, Some(0)) => a, (Some(0), _) => b });

impl<'a, B: Operand<'a>> Shl<B> for Num<'a> {
    type Output = Self;

    fn shl(self, count: B) -> Self {
        self.shift(count, ShLI::build, i64::shl)
    }
}

impl<'a, B: Operand<'a>> Shr<B> for Num<'a> {
    type Output = Self;

    fn shr(self, count: B) -> Self {
        let unsigned = |number| zero_extend(number, self.bits() as u32);
        self.shift(count, ShRUI::build, |number, count| unsigned(number).shr(count) as i64)
    }
}

impl Neg for Num<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        if self.ty.is_float() { self.unary(NegF::build) } else { self.with(0) - self }
    }
}
