//! The ops of any dialect that do the same to each row.

use ropt_dialects::{arith, mem};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use super::rows;
use crate::conversion::index_math::advance;
use crate::layout::DataLayout;

const HAS_NO_ROWS: &str = "it has no vector whose type changes";

fn row_types(ir: &Ir, value: Value) -> Outcome<Types> {
    Ok(rows::types(ir.cx(), ir.ty(value)).ok_or(HAS_NO_ROWS)?)
}

/// Repeats an op for each row. A scalar operand serves them all.
pub(super) fn split(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let mut values = ir.operands(op).iter().chain(ir.results(op));
    let count =
        values.find_map(|&value| rows::types(ir.cx(), ir.ty(value))).ok_or(HAS_NO_ROWS)?.len();
    let mut new = ir.describe(op);
    let operands: Vec<Values> =
        new.operands.iter().map(|&operand| env.converted(ir, operand)).collect();
    new.result_types.iter_mut().for_each(|ty| *ty = env.convert_types(&[*ty])[0]);
    let mut copy = |row: usize| {
        new.operands = operands.iter().map(|rows| *rows.get(row).unwrap_or(&rows[0])).collect();
        ir.create(&new)
    };
    let copies: Vec<Op> = (0..count).map(&mut copy).collect();
    let parts: Values = (0..new.result_types.len())
        .flat_map(|at| copies.iter().map(move |&it| (it, at)))
        .map(|(it, at)| ir.results(it)[at])
        .collect();
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn split_if_elementwise(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let is_plain = ir.has(op, Traits::ELEMENTWISE) && ir.regions(op).is_empty();
    if is_plain { split(ir, env, op) } else { Err("it does not work lane by lane".into()) }
}

pub(super) fn constant(ir: &mut Ir, env: &mut Env, op: arith::Constant) -> Outcome {
    let (cx, types) = (ir.cx(), row_types(ir, op.result(ir))?);
    let dense = op.value(ir).as_dense(cx).ok_or("its value is not `dense`")?;
    let mut row = |bytes: &[u8]| {
        arith::Constant::build(ir, DenseElements::from_bytes(cx, types[0], bytes.into()))
    };
    let parts = match dense.is_splat(cx) {
        true => Values::from_elem(row(dense.bytes()), types.len()),
        false => dense.bytes().chunks(dense.bytes().len() / types.len()).map(row).collect(),
    };
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn size_of(env: &Env, ty: Type) -> Outcome<i64> {
    Ok(DataLayout::of(env).size_of(env.cx(), ty).ok_or("its lanes have no size in memory")?)
}

pub(super) fn load(ir: &mut Ir, env: &mut Env, op: mem::Load) -> Outcome {
    let types = row_types(ir, op.result(ir))?;
    let pitch = size_of(env, types[0])?;
    let load = |(row, &ty): (i64, &Type)| {
        let address = advance(ir, op.address(ir), row * pitch);
        mem::Load::build(ir, ty, address)
    };
    let parts: Values = (0..).zip(&types).map(load).collect();
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn store(ir: &mut Ir, env: &mut Env, op: mem::Store) -> Outcome {
    let pitch = size_of(env, row_types(ir, op.value(ir))?[0])?;
    for (row, value) in (0..).zip(env.converted(ir, op.value(ir))) {
        let address = advance(ir, op.address(ir), row * pitch);
        mem::Store::create(ir, value, address);
    }
    Ok(ir.erase(op.op())?)
}
