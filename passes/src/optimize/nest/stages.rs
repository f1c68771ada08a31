//! Taking the first trips off a loop, several at a time, and leaving it the rest.

use ropt_dialects::arith::{self, AddI, AndI, MaxSI, Overflow, RemUI, SubI};
use ropt_dialects::scf;
use ropt_ir::prelude::*;

use super::model::trip_count;

/// Makes a loop before `rest` whose each trip stands for `width` of its trips, for as long as that many are
/// left, and starts `rest` where it ends. `rest` has a constant step. Its carried values are not changed.
pub(super) fn take_groups(
    ir: &mut Ir,
    rest: scf::For,
    width: i64,
    inits: &[Value],
    body: impl FnOnce(&mut Ir, Value, &[Value]) -> Values,
) -> scf::For {
    let (lower, upper, ty) = (rest.lower_bound(ir), rest.upper_bound(ir), ir.ty(rest.step(ir)));
    let stride = width * ir.constant_int(rest.step(ir)).unwrap_or(1);
    ir.build_before(rest.op());
    let step = arith::integer(ir, ty, stride);
    let known = trip_count(ir, rest)
        .zip(ir.constant_int(lower))
        .map(|(trips, lower)| lower + trips / width * stride);
    let end = match known.filter(|&end| ty != Type::I32 || i32::try_from(end).is_ok()) {
        Some(end) => arith::integer(ir, ty, end),
        None => {
            // The difference is right when it is read without a sign.
            let top = MaxSI::build(ir, upper, lower);
            let is_from_zero = ir.constant_int(lower) == Some(0);
            let span = if is_from_zero { top } else { SubI::build(ir, top, lower) };
            let whole = if stride.count_ones() == 1 {
                let mask = arith::integer(ir, ty, -stride);
                AndI::build(ir, span, mask)
            } else {
                let left = RemUI::build(ir, span, step);
                SubI::build(ir, span, left)
            };
            if is_from_zero { whole } else { AddI::build(ir, lower, whole) }
        }
    };
    let groups = scf::For::with_body(ir, [lower, end, step], inits, body);
    ir.set_attr_named(groups.op(), scf::EXACT_STEP, known.is_none().then_some(Attr::UNIT));
    ir.set_operand(rest.op(), 0, end);
    groups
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

/// Erases a loop that is left with no trips.
pub(super) fn erase_if_done(ir: &mut Ir, rest: scf::For) {
    if trip_count(ir, rest) == Some(0) {
        ir.replace(rest.op(), &Values::from_slice(rest.inits(ir)));
    }
}
