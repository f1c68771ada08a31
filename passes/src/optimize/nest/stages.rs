//! Taking the first trips off a loop, several at a time, and leaving it the rest.

use ropt_dialects::arith::{self, AddI, AndI, MaxSI, Overflow, RemUI, SubI};
use ropt_dialects::scf;
use ropt_ir::prelude::*;

use super::model::trip_count;

/// A loop with a constant step, from which groups of trips are taken.
pub(super) struct Stages {
    rest: scf::For,
    /// A start of the loop, the distance from there to its end, and the stride that has been taken from there.
    measured: Option<(Value, Value, i64)>,
}

impl Stages {
    pub fn new(rest: scf::For) -> Self {
        Self { rest, measured: None }
    }

    /// Makes a loop whose each trip stands for `width` trips, for as long as that many are left, and starts the
    /// rest where it ends. The carried values of the rest are not changed.
    pub fn take(
        &mut self,
        ir: &mut Ir,
        width: i64,
        inits: &[Value],
        body: impl FnOnce(&mut Ir, Value, &[Value]) -> Values,
    ) -> scf::For {
        let (rest, lower, ty) = (self.rest, self.rest.lower_bound(ir), ir.ty(self.rest.step(ir)));
        let stride = width * ir.constant_int(rest.step(ir)).unwrap_or(1);
        ir.build_before(rest.op());
        let step = arith::integer(ir, ty, stride);
        let known = trip_count(ir, rest)
            .zip(ir.constant_int(lower))
            .map(|(trips, lower)| lower + trips / width * stride);
        let end = match known.filter(|&end| ty != Type::I32 || i32::try_from(end).is_ok()) {
            Some(end) => arith::integer(ir, ty, end),
            None => self.end(ir, stride, step),
        };
        let groups = scf::For::with_body(ir, [lower, end, step], inits, body);
        ir.set_attr_named(groups.op(), scf::EXACT_STEP, known.is_none().then_some(Attr::UNIT));
        ir.set_operand(rest.op(), 0, end);
        groups
    }

    fn end(&mut self, ir: &mut Ir, stride: i64, step: Value) -> Value {
        let is_zero = |ir: &Ir, value| ir.constant_int(value) == Some(0);
        let (start, span, _) = self.measured.filter(|it| it.2 % stride == 0).unwrap_or_else(|| {
            // The difference is right when it is read without a sign.
            let lower = self.rest.lower_bound(ir);
            let top = MaxSI::build(ir, self.rest.upper_bound(ir), lower);
            (lower, if is_zero(ir, lower) { top } else { SubI::build(ir, top, lower) }, stride)
        });
        self.measured = Some((start, span, stride));
        let whole = if stride.count_ones() == 1 {
            let mask = arith::integer(ir, ir.ty(span), -stride);
            AndI::build(ir, span, mask)
        } else {
            let left = RemUI::build(ir, span, step);
            SubI::build(ir, span, left)
        };
        if is_zero(ir, start) { whole } else { AddI::build(ir, start, whole) }
    }

    /// Erases the rest if it is left with no trips.
    pub fn finish(self, ir: &mut Ir) {
        if trip_count(ir, self.rest) == Some(0) {
            ir.replace(self.rest.op(), &Values::from_slice(self.rest.inits(ir)));
        }
    }
}

/// The variable so many steps further on, on a trip that the loop does make.
pub(super) fn advanced(ir: &mut Ir, variable: Value, distance: i64) -> Value {
    if distance == 0 {
        return variable;
    }
    let distance = arith::integer(ir, ir.ty(variable), distance);
    let sum = AddI::create(ir, variable, distance);
    sum.set_overflow_flags(ir, Overflow::NSW);
    sum.result(ir)
}
