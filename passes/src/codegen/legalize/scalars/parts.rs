//! The ops that only move bits, on the registers that hold a value. Those are its parts: one for a
//! promoted integer or a half, and the words of a wide integer, lowest first.

use std::iter::zip;

use hashbrown::HashMap;
use ropt_dialects::arith::{self, Bitcast, ExtSI, TruncI};
use ropt_dialects::{func, mem};
use ropt_ir::interpret::Int;
use ropt_ir::prelude::*;

use crate::codegen::Machine;
use crate::codegen::legalize::formula::{formula, formulas};

/// The parts of a value.
pub(super) fn of(ir: &mut Ir, env: &mut Env, value: Value) -> Values {
    let step = env.converted(ir, value);
    env.converted_all(ir, &step)
}

/// The type of each part, and their number.
fn shape(env: &Env, ty: Type) -> (Type, usize) {
    let types = env.convert_types(&env.convert_types(&[ty]));
    (types[0], types.len())
}

/// The value of a type that has these parts.
fn join(ir: &mut Ir, env: &mut Env, ty: Type, parts: &[Value]) -> Value {
    let step = match env.convert_type(ty).as_deref() {
        Some(&[wide]) => &[env.unconverted(ir, wide, parts)],
        _ => parts,
    };
    env.unconverted(ir, ty, step)
}

/// Replaces an op of one result by its parts.
pub(super) fn replace(ir: &mut Ir, env: &mut Env, op: Op, parts: &[Value]) {
    let value = join(ir, env, ir.ty(ir.result(op)), parts);
    ir.replace(op, &[value]);
}

fn bits(ty: Type) -> u32 {
    ty.bit_width().unwrap_or(0)
}

/// The parts of a value, with the spare bits of the highest set by its sign or to zero.
fn extended_parts(ir: &mut Ir, env: &mut Env, value: Value, signed: bool) -> Values {
    let mut parts = of(ir, env, value);
    let top = parts.len() - 1;
    let used = bits(ir.ty(value)) - top as u32 * bits(ir.ty(parts[0]));
    parts[top] = formula(ir, [parts[top]], |[top]| top.extend_low(used, signed));
    parts
}

/// The wider integer that holds a promoted one, extended with its sign or with zeros.
pub(in crate::codegen::legalize) fn extended(
    ir: &mut Ir,
    env: &mut Env,
    value: Value,
    signed: bool,
) -> Value {
    let (wide, parts) =
        (env.convert_types(&[ir.ty(value)])[0], extended_parts(ir, env, value, signed));
    env.unconverted(ir, wide, &parts)
}

/// Extends or truncates an integer.
pub(super) fn resize(ir: &mut Ir, env: &mut Env, op: Op) {
    let (input, signed) = (ir.operand(op, 0), ir.is::<ExtSI>(op));
    let given = if ir.is::<TruncI>(op) {
        of(ir, env, input)
    } else {
        extended_parts(ir, env, input, signed)
    };
    let (ty, count) = shape(env, ir.ty(ir.result(op)));
    let parts = formulas(ir, [&given], |[given]| {
        let mut parts: Vec<_> = given.iter().take(count).map(|it| it.resize(ty, signed)).collect();
        let top = parts[parts.len() - 1];
        if parts.len() < count {
            parts.resize(count, if signed { top.sign() } else { top.with(0) });
        }
        parts
    });
    replace(ir, env, op, &parts);
}

pub(super) fn constant(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (cx, value) = (ir.cx(), arith::Constant::assume(op).value(ir));
    let number = value.as_big_int(cx).or_else(|| Some(value.as_float_bits(cx)?.into()));
    let number = Int::from(number.ok_or("it is no number")?);
    let (ty, count) = shape(env, ir.ty(ir.result(op)));
    let part = |at| arith::integer(ir, ty, (number.clone() >> (at * bits(ty))).low_bits() as i64);
    let parts: Values = (0..count as u32).map(part).collect();
    replace(ir, env, op, &parts);
    Ok(())
}

/// The stack memory through which each function, known by its entry block, changes the type of some bits.
#[derive(Default)]
struct Scratchpads(HashMap<Block, Value>);

pub(super) fn bitcast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (input, ty) = (ir.operand(op, 0), ir.ty(ir.result(op)));
    if shape(env, ty) == shape(env, ir.ty(input)) {
        let parts = of(ir, env, input);
        replace(ir, env, op, &parts);
        return Ok(());
    }
    // A float that is wider than a word has no move to or from its words, other than through memory.
    let body = ir.enclosing::<func::Func>(op).map(|function| function.body(ir));
    let entry = body.and_then(|body| ir.entry_block(body)).ok_or("it is in no function")?;
    let word = Machine::of(env).target.layout().word();
    let pad = *env.scratch::<Scratchpads>().0.entry(entry).or_insert_with(|| {
        ir.build_at(ir.start_of(entry), |ir| {
            let size = arith::integer(ir, word, 16);
            mem::Alloca::build(ir, mem::pointer(ir.cx(), 0), size, 8)
        })
    });
    mem::Store::create(ir, Bitcast::assume(op).input(ir), pad);
    let result = mem::Load::build(ir, ty, pad);
    ir.replace(op, &[result]);
    Ok(())
}

/// One access: a power of two of bytes, that lie in one part.
struct Piece {
    ty: Type,
    address: Value,
    part: usize,
    /// The position of its lowest bit in the part.
    shift: i64,
}

/// The accesses that cover the bytes of a type, and none beyond.
fn pieces(ir: &mut Ir, env: &Env, ty: Type, start: Value) -> Outcome<Vec<Piece>> {
    let (word, part_bytes) = (Machine::of(env).target.layout().word(), bits(shape(env, ty).0) / 8);
    let (mut pieces, mut offset, end) = (Vec::new(), 0, bits(ty).div_ceil(8));
    while offset < end {
        let bytes = part_bytes.min(1 << (end - offset).ilog2());
        let ty = Type::int(8 * bytes);
        if env.convert_type(ty).is_some() {
            return Err("the target has no register for an integer of that many bytes".into());
        }
        let address = if offset == 0 {
            start
        } else {
            let step = arith::integer(ir, word, offset.into());
            mem::Offset::build(ir, start, step)
        };
        let (part, shift) = ((offset / part_bytes) as usize, (offset % part_bytes * 8).into());
        pieces.push(Piece { ty, address, part, shift });
        offset += bytes;
    }
    Ok(pieces)
}

pub(super) fn load(ir: &mut Ir, env: &mut Env, op: mem::Load) -> Outcome {
    let whole = ir.ty(op.result(ir));
    let ((ty, count), pieces) = (shape(env, whole), pieces(ir, env, whole, op.address(ir))?);
    let mut parts = vec![arith::integer(ir, ty, 0); count];
    let loaded: Values = pieces.iter().map(|it| mem::Load::build(ir, it.ty, it.address)).collect();
    for (piece, loaded) in zip(pieces, loaded) {
        let part = &mut parts[piece.part];
        *part = formula(ir, [*part, loaded], |[part, more]| {
            part | (more.resize(ty, false) << piece.shift)
        });
    }
    replace(ir, env, op.op(), &parts);
    Ok(())
}

/// The spare bits of the last byte are stored as zeros.
pub(super) fn store(ir: &mut Ir, env: &mut Env, op: mem::Store) -> Outcome {
    let (value, ty) = (op.value(ir), ir.ty(op.value(ir)));
    let pieces = pieces(ir, env, ty, op.address(ir))?;
    let parts = match bits(ty) % 8 {
        0 => of(ir, env, value),
        _ => extended_parts(ir, env, value, false),
    };
    for Piece { ty, address, part, shift } in pieces {
        let bytes = formula(ir, [parts[part]], |[part]| (part >> shift).resize(ty, false));
        mem::Store::create(ir, bytes, address);
    }
    Ok(ir.erase(op.op())?)
}
