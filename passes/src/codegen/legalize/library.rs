//! Ops that become calls: of the C library, or of a support routine that is emitted where it is used.

use ropt_dialects::arith::IntPredicate::{Slt, Ugt};
use ropt_dialects::math::*;
use ropt_dialects::rewriting::build_plain;
use ropt_dialects::{arith, func, mem};
use ropt_ir::prelude::*;

use super::formula::formula;
use super::promote::resize;
use crate::conversion::library::Routine;

macro_rules! libm {
    ($($op:ty = $name:literal),* $(,)?) => {
        /// Each op, and the functions that compute it for `f32` and `f64`.
        static LIBM: &[(&OpDef, [&str; 2])] = &[$((<$op>::DEF, [concat!($name, "f"), $name])),*];
    };
}

libm! {
    arith::RemF = "fmod", Acos = "acos", Acosh = "acosh", Asin = "asin", Asinh = "asinh", Atan = "atan",
    Atan2 = "atan2", Atanh = "atanh", Cbrt = "cbrt", Ceil = "ceil", Cos = "cos", Cosh = "cosh", Erf = "erf",
    Erfc = "erfc", Exp = "exp", Exp2 = "exp2", ExpM1 = "expm1", Floor = "floor", Fma = "fma", Log = "log",
    Log10 = "log10", Log1p = "log1p", Log2 = "log2", PowF = "pow", Round = "round", RoundEven = "roundeven",
    Sin = "sin", Sinh = "sinh", Sqrt = "sqrt", Tan = "tan", Tanh = "tanh", Trunc = "trunc",
}

/// The function of the C library that computes an op.
pub(super) fn function_for(ir: &Ir, op: Op) -> Option<&'static str> {
    let (_, names) = LIBM.iter().find(|(def, _)| *def == ir.def(op))?;
    [Type::F32, Type::F64]
        .iter()
        .position(|&ty| ty == ir.ty(ir.result(op)))
        .map(|which| names[which])
}

pub(super) fn call(ir: &mut Ir, env: &Env, op: Op, function: &str) {
    let (cx, mut name) = (ir.cx(), ir.cx().ident(function));
    // A module that exports a function of this name would get the call itself. The library has each
    // function under a second name, with the width of its type: `sinf32`, `sinf64`.
    if let Some((_, [_, stem])) = LIBM.iter().find(|(_, names)| names.contains(&function))
        && crate::conversion::library::is_exported(env, name)
    {
        name = cx.ident(format!("{stem}{}", ir.ty(ir.result(op)).show(cx)));
    }
    ir.rewrite(op, &mem::CallLibrary::describe(cx, name, ir.operands(op)));
}

rules! {
    pub(super) static EXPAND;

    IPowI => fn call_power;
    FPowI => fn call_power;
}

static POWER: Routine = Routine { name: "power", text: include_str!("routines/power.mlir") };

fn call_power(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (base, exponent, ty) = (ir.operand(op, 0), ir.operand(op, 1), ir.ty(ir.result(op)));
    let count = Type::int(ir.ty(exponent).int_width().ok_or("its exponent is no scalar")?.max(32));
    let exponent = resize(ir, exponent, count, true);
    let base = if ty.is_float() { base } else { resize(ir, base, count, true) };
    let (own, one) = (ir.ty(base), formula(ir, [base], |[base]| base.with(1)));
    let power =
        POWER.call(ir, env, &[("T", own), ("COUNT", count)], &[one, base, exponent], &[own]);
    let result = formula(ir, [base, exponent, power[0]], |[base, exponent, power]| {
        let is_negative = exponent.is(Slt, 0);
        if ty.is_float() {
            return is_negative.pick(base.with(1).binary(arith::DivF::build, power), power);
        }
        // Only 1 and -1 have a negative power that does not round to 0, and theirs is the positive one.
        (is_negative & (base + 1).is(Ugt, 2)).pick(power.with(0), power).resize(ty, true)
    });
    ir.replace(op, &[result]);
    Ok(())
}

/// Makes an op of one result a call of a routine that does just that op, so that its expansion is emitted
/// once. Its attributes are dropped. Inside that routine it does nothing, and says so.
pub(super) fn outline(ir: &mut Ir, env: &mut Env, op: Op) -> bool {
    let (cx, def, inputs, result) =
        (ir.cx(), ir.def(op), ir.types(ir.operands(op)), ir.ty(ir.result(op)));
    let name = cx.ident(format!("ropt.{}.{}.{}", def.name, inputs[0].show(cx), result.show(cx)));
    if ir.enclosing::<func::Func>(op).is_some_and(|it| it.sym_name(ir) == name) {
        return false;
    }
    env.request(name, move |ir| {
        let routine = func::Func::create(ir, name, Type::function(ir.cx(), &inputs, &[result]));
        routine.set_sym_visibility(ir, Some(ir.cx().ident("private")));
        let entry = ir.append_block(routine.body(ir), &inputs);
        ir.build_at(Cursor::End(entry), |ir| {
            let made = build_plain(ir, def, &Values::from_slice(ir.args(entry)), result);
            func::Return::create(ir, &[made]);
        });
        Ok(())
    });
    ir.rewrite(op, &func::Call::describe(cx, name, ir.operands(op)));
    true
}
