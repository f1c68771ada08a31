//! Ops that become calls: of the C library, or of a support routine that is emitted where it is used.

use ropt_dialects::math::*;
use ropt_dialects::{arith, func, mem};
use ropt_ir::prelude::*;
use ropt_ir::{Mapping, parse::parse_text};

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

/// Powers by squaring, from the lowest bit of the exponent up.
const POWER: &str = "
func.func private @NAME(%base: BASE, %exponent: COUNT) -> BASE {
  %zero = arith.constant 0 : COUNT
  %unit = arith.constant 1 : COUNT
  %one = arith.constant ONE : BASE
  %is_negative = arith.cmpi slt, %exponent, %zero : COUNT
  %size = math.absi %exponent : COUNT
  cf.br ^square(%one, %base, %size : BASE, BASE, COUNT)
^square(%product: BASE, %factor: BASE, %left: COUNT):
  %is_odd = arith.trunci %left : COUNT to i1
  %more = MULTIPLY %product, %factor : BASE
  %power = arith.select %is_odd, %more, %product : BASE
  %square = MULTIPLY %factor, %factor : BASE
  %rest = arith.shrui %left, %unit : COUNT
  %goes_on = arith.cmpi ne, %rest, %zero : COUNT
  cf.cond_br %goes_on, ^square(%power, %square, %rest : BASE, BASE, COUNT), ^done
^done:
  INVERSE
  %result = arith.select %is_negative, %inverse, %power : BASE
  return %result : BASE
}";

const FLOAT_INVERSE: &str = "%inverse = arith.divf %one, %power : BASE";

/// Only 1 and -1 have a negative power that does not round to 0, and theirs is the positive one.
const INTEGER_INVERSE: &str = "
  %base_size = math.absi %base : BASE
  %is_unit = arith.cmpi eq, %base_size, %one : BASE
  %inverse = arith.select %is_unit, %power, %zero : BASE";

fn call_power(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (cx, base, exponent) = (ir.cx(), ir.operand(op, 0), ir.operand(op, 1));
    let (ty, bits) = (ir.ty(base), ir.ty(exponent).int_width().ok_or("its exponent is no scalar")?);
    let count = Type::int(bits.max(32));
    let (own, [one, multiply, inverse]) = match ty.is_float() {
        true => (ty, ["1.0", "arith.mulf", FLOAT_INVERSE]),
        false => (count, ["1", "arith.muli", INTEGER_INVERSE]),
    };
    let resize = |ir: &mut Ir, value, ty| {
        if ir.ty(value) == ty { value } else { super::promote::resize(ir, value, ty, true) }
    };
    let arguments = [resize(ir, base, own), resize(ir, exponent, count)];
    let name = format!("ropt.power.{}.{}", own.show(cx), count.show(cx));
    let symbol = cx.ident(&name);
    env.request(symbol, move |ir| {
        let (base, count) = (own.show(ir.cx()), count.show(ir.cx()));
        let blanks = [
            ("INVERSE", inverse),
            ("NAME", &name),
            ("BASE", &base),
            ("COUNT", &count),
            ("ONE", one),
            ("MULTIPLY", multiply),
        ];
        let text = blanks
            .iter()
            .fold(POWER.to_owned(), |text, (blank, filling)| text.replace(blank, filling));
        let routine = parse_text(ir.cx(), &text)?;
        routine
            .ops(routine.body())
            .for_each(|op| _ = ir.import(&routine, op, &mut Mapping::default()));
        Ok(())
    });
    let power = func::Call::create(ir, &[own], symbol, &arguments).results(ir)[0];
    let result = resize(ir, power, ty);
    ir.replace(op, &[result]);
    Ok(())
}
