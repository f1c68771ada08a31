//! The ops that compute indices, or reach memory through them.

use ropt_dialects::arith::{AddI, MulI, SubI};
use ropt_dialects::index_list::{self, MixedIndex};
use ropt_dialects::{affine, memref, vector};
use ropt_ir::affine::AffineMap;
use ropt_ir::affine::AffineOperator::{FloorDiv, Mod};
use ropt_ir::prelude::*;

use super::expand::{self, Inputs, by_constant, index, is_power_of_two};

pub(super) fn lower_applied_map(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (map, is_max) = (affine::Apply::assume(op).map(ir), ir.is::<affine::Max>(op));
    let value = Inputs::new(map.dims, ir.operands(op)).extreme(ir, &map.results, is_max);
    ir.replace(op, &[value]);
    Ok(())
}

/// The results of a map whose inputs are a group of the op's operands.
fn subscript(ir: &mut Ir, op: Op, map: &AffineMap, inputs: OperandSlot) -> Values {
    let inputs = Inputs::new(map.dims, ir.operand_group(op, inputs));
    expand::results(ir, map, inputs)
}

pub(super) fn lower_load(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::Load::assume(op);
    let indices = subscript(ir, op, view.map(ir), affine::Load::INDICES);
    ir.rewrite(op, &memref::Load::describe(ir.cx(), view.memref(ir), &indices));
    Ok(())
}

pub(super) fn lower_store(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::Store::assume(op);
    let indices = subscript(ir, op, view.map(ir), affine::Store::INDICES);
    ir.rewrite(op, &memref::Store::describe(ir.cx(), view.value(ir), view.memref(ir), &indices));
    Ok(())
}

pub(super) fn lower_vector_load(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::VectorLoad::assume(op);
    vector::verify_fit(ir, op, view.memref(ir), ir.result(op))?;
    let indices = subscript(ir, op, view.map(ir), affine::VectorLoad::INDICES);
    ir.rewrite(op, &vector::Load::describe(ir.cx(), view.memref(ir), &indices));
    Ok(())
}

pub(super) fn lower_vector_store(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::VectorStore::assume(op);
    vector::verify_fit(ir, op, view.memref(ir), view.value(ir))?;
    let indices = subscript(ir, op, view.map(ir), affine::VectorStore::INDICES);
    ir.rewrite(op, &vector::Store::describe(ir.cx(), view.value(ir), view.memref(ir), &indices));
    Ok(())
}

pub(super) fn lower_prefetch(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::Prefetch::assume(op);
    let indices = subscript(ir, op, view.map(ir), affine::Prefetch::INDICES);
    let (is_write, locality, is_data) =
        (view.is_write(ir), view.locality_hint(ir), view.is_data_cache(ir));
    let memref = view.memref(ir);
    ir.rewrite(
        op,
        &memref::Prefetch::describe(ir.cx(), memref, &indices, is_write, locality, is_data),
    );
    Ok(())
}

pub(super) fn lower_dma(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (accesses, counts) = affine::Access::of_dma(ir, op).ok_or("it is malformed")?;
    let has_all = |it: &affine::Access| {
        ir.ty(it.memref).shape(ir.cx()).map(<[_]>::len) == Some(it.map.results.len())
    };
    ensure!(
        ir,
        op,
        accesses.iter().all(has_all),
        "needs an index for each dimension of each memref"
    );
    let counts = Values::from_slice(counts);
    let accesses: Vec<_> = accesses
        .iter()
        .map(|it| (it.memref, it.map.clone(), Inputs::new(it.map.dims, it.inputs)))
        .collect();
    let mut places = Vec::new();
    for (memref, map, inputs) in accesses {
        places.push([&[memref], &expand::results(ir, &map, inputs)[..]].concat());
    }
    let new = match &places[..] {
        [source, target, tag] => {
            let operands = [source, target, &counts[..1], tag, &counts[1..]].concat();
            memref::DmaStart::describe(ir.cx(), &operands)
        }
        tag => memref::DmaWait::describe(ir.cx(), tag[0][0], &tag[0][1..], counts[0]),
    };
    ir.rewrite(op, &new);
    Ok(())
}

/// The quotient, rounded down, and what is left.
fn divide(ir: &mut Ir, value: Value, basis: MixedIndex) -> (Value, Value) {
    if let Some(basis) = basis.constant(ir).filter(|&it| is_power_of_two(it)) {
        return (by_constant(ir, FloorDiv, value, basis), by_constant(ir, Mod, value, basis));
    }
    let basis = basis.value(ir);
    let quotient = expand::apply(ir, FloorDiv, value, basis);
    let whole = MulI::build(ir, quotient, basis);
    (quotient, SubI::build(ir, value, whole))
}

pub(super) fn lower_delinearize(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::DelinearizeIndex::assume(op);
    let bases = index_list::merge(view.dynamic_basis(ir), view.static_basis(ir));
    let mut digits = Values::from_elem(view.linear_index(ir), ir.results(op).len());
    for (position, &basis) in (1..digits.len()).rev().zip(bases.iter().rev()) {
        (digits[position - 1], digits[position]) = divide(ir, digits[position], basis);
    }
    ir.replace(op, &digits);
    Ok(())
}

pub(super) fn lower_linearize(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::LinearizeIndex::assume(op);
    let bases = index_list::merge(view.dynamic_basis(ir), view.static_basis(ir));
    let digits = Values::from_slice(view.multi_index(ir));
    let mut number = digits.first().copied().unwrap_or_else(|| index(ir, 0));
    for (&digit, basis) in
        digits.iter().skip(1).zip(&bases[bases.len() + 1 - digits.len().max(1)..])
    {
        let basis = basis.value(ir);
        let scaled = MulI::build(ir, number, basis);
        number = AddI::build(ir, scaled, digit);
    }
    ir.replace(op, &[number]);
    Ok(())
}
