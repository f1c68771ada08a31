//! What is decided once for all instructions on vector registers, whichever rule made them: the order of
//! their operands, which operand stays in memory, their encoding, and `vzeroupper`.

use ropt_dialects::machine::{Address, Base, MachineOp, Properties, Reinterpret};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use super::V3;
use super::operands::bytes_of;
use super::upper_halves::{clear_before, has_wide};
use crate::codegen::Machine;
use crate::codegen::isel::is_unchanged_since;
use crate::codegen::materialize::is_pool_entry;
use crate::codegen::queries::keyword;

pub(super) fn run(ir: &mut Ir, machine: &Machine, body: Region) -> Result {
    let has_vex = machine.cpu >= V3;
    if !has_vex && !machine.optimize {
        return Ok(());
    }
    let (mut uses_upper_halves, mut exits) = (false, Vec::new());
    let mut next_block = ir.entry_block(body);
    while let Some(block) = next_block {
        // Backwards, a load is still in its first encoding when its user looks at it.
        let mut next = ir.last_op(block);
        while let Some(op) = next {
            if machine.optimize {
                ir.build_before(op);
                arrange_operands(ir, has_vex, op)?;
            }
            next = ir.previous_op(op);
            let Some(it) = MachineOp::of(ir, op).filter(|_| has_vex) else { continue };
            uses_upper_halves = uses_upper_halves || has_wide(ir, ir.results(op));
            if it.has(Properties::CALLS.with(Properties::RETURNS)) {
                exits.push(op);
            }
            match ir.is::<Blend>(op) {
                true => ir.rewrite(op, &NewOp { def: BlendAny::DEF, ..ir.describe(op) }),
                false => it.use_variant(ir),
            }
        }
        next_block = ir.next_block(block);
    }
    if uses_upper_halves {
        exits.into_iter().for_each(|exit| clear_before(ir, exit));
    }
    Ok(())
}

/// Whether nothing needs a value after the op at the cursor, as far as that is quick to see.
fn dies_here(ir: &Ir, value: Value) -> bool {
    ir.has_one_use(value) && ir.defining_block(value) == ir.cursor_block()
}

/// How much is gained if an instruction overwrites this operand. A block's argument is likely to be an
/// accumulator, which then stays in one register. What is loaded can go to any.
fn overwritability(ir: &Ir, value: Value) -> u8 {
    match ir.producer(value) {
        None => 3,
        Some(_) if !dies_here(ir, value) => 0,
        Some(op) => 2 - u8::from(ir.is::<LoadVector>(op)),
    }
}

fn arrange_operands(ir: &mut Ir, has_vex: bool, op: Op) -> Result {
    let def = match ir.def(op) {
        def if def == Binary::DEF => BinaryLoad::DEF,
        def if def == BinaryImm::DEF => BinaryImmLoad::DEF,
        def if def == Unary::DEF => UnaryLoad::DEF,
        def if def == Fused::DEF => return arrange_fused(ir, op),
        _ => return Ok(()),
    };
    let (Some(operation), Some(span)) = (keyword::<Operation>(ir, op), keyword::<Span>(ir, op))
    else {
        return Ok(());
    };
    let source = |ir: &Ir, value| source(ir, has_vex, value, operation.bytes_read(span)?);
    if let [a, b] = *ir.operands(op)
        && operation.commutes()
        && source(ir, b).is_none()
        && (source(ir, a).is_some() || overwritability(ir, b) > overwritability(ir, a))
    {
        ir.set_operands(op, &[b, a]);
    }
    let last = ir.operands(op).last().and_then(|&last| source(ir, last));
    last.map_or(Ok(()), |address| absorb_load(ir, op, def, address))
}

/// Selection leaves the order 231, which overwrites the addend.
fn arrange_fused(ir: &mut Ir, op: Op) -> Result {
    let (&[addend, mut a, mut b], Some(fusion), Some(floats), Some(span)) =
        (ir.operands(op), keyword(ir, op), keyword(ir, op), keyword(ir, op))
    else {
        return Ok(());
    };
    let source = |ir: &Ir, value| source(ir, true, value, bytes_of(ir.cx(), ir.ty(addend)));
    let is_loaded = |value| source(ir, value).is_some();
    if !is_loaded(b) && (is_loaded(a) || dies_here(ir, b)) {
        (a, b) = (b, a);
    }
    let (order, [x, y, z]) = match dies_here(ir, a) {
        true if is_loaded(addend) && !is_loaded(b) => (213, [a, b, addend]),
        true if overwritability(ir, addend) == 0 => (132, [a, addend, b]),
        _ => (231, [addend, a, b]),
    };
    ir.rewrite(op, &Fused::describe(ir.cx(), fusion, order, floats, span, x, y, z));
    source(ir, z).map_or(Ok(()), |address| absorb_load(ir, op, FusedLoad::DEF, address))
}

/// The address from which the op at the cursor may itself read so many bytes of a value.
fn source(ir: &Ir, has_vex: bool, value: Value, bytes: i64) -> Option<Address> {
    let op = ir.producer(value).filter(|_| ir.has_one_use(value))?;
    let loaded = match ir.def(op) {
        def if def == Reinterpret::DEF => return source(ir, has_vex, ir.operand(op, 0), bytes),
        def if def == LoadVector::DEF => keyword::<Span>(ir, op)?.bytes(),
        def if def == LoadFloat::DEF => 4 << keyword::<Precision>(ir, op)? as i64,
        _ => return None,
    };
    let address = MachineOp::of(ir, op)?.address(ir).filter(|_| loaded >= bytes)?;
    if matches!(address.base, Base::Symbol(name) if is_pool_entry(ir.cx(), name)) {
        return (ir.block_of(op) == ir.cursor_block()).then_some(address);
    }
    // Without VEX, a whole register's worth must be aligned, which only the pool is known to be.
    ((has_vex || bytes < 16) && is_unchanged_since(ir, op)).then_some(address)
}

/// Turns an op into `def`, which has an address in place of its last operand.
fn absorb_load(ir: &mut Ir, op: Op, def: &'static OpDef, address: Address) -> Result {
    let mut new = NewOp { def, ..ir.describe(op) };
    let mut loaded = new.operands.pop();
    MachineOp::add_address(ir.cx(), &mut new, address);
    ir.rewrite(op, &new);
    while let Some(producer) = loaded.and_then(|value| ir.producer(value)) {
        loaded = ir.cast::<Reinterpret>(producer).map(|cast| cast.input(ir));
        ir.erase(producer)?;
    }
    Ok(())
}
