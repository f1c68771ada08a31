//! Alias facts: working them out for loads and stores, and asking whether one may pass another.
//!
//! They are made at the end of `legalize`, from pointers whose stack slots are shared already. Selection
//! carries them over to instructions. An access without them stays where it is.

use hashbrown::HashMap;
use ropt_dialects::func::Func;
use ropt_dialects::machine::MachineOp;
use ropt_dialects::mem::{self, Alias, AliasFacts, Anchor};
use ropt_ir::SideTable;
use ropt_ir::prelude::*;

use super::isel::children;
use crate::layout::DataLayout;

/// How many steps of a pointer are followed back.
const REACH: usize = 8;

/// Where an op keeps its facts, if it can have any.
#[inline]
fn slot(ir: &Ir, op: Op) -> Option<AttrSlot> {
    match ir.def(op) {
        def if def == mem::Load::DEF => Some(mem::Load::ALIAS),
        def if def == mem::Store::DEF => Some(mem::Store::ALIAS),
        _ => MachineOp::of(ir, op)?.alias_slot(),
    }
}

/// The facts of a load, a store or an instruction.
pub fn facts(ir: &Ir, op: Op) -> Option<AliasFacts> {
    Alias::get(ir.cx(), ir.attr(op, slot(ir, op)?)?)
}

/// Gives facts to a load, a store or an instruction with an address. Any other op stays as it is.
pub fn set_facts(ir: &mut Ir, op: Op, facts: Option<AliasFacts>) {
    if let Some(slot) = slot(ir, op) {
        ir.set_attr(op, slot, facts.map(|it| Alias::make(ir.cx(), it)));
    }
}

/// Whether an access may trade places with another op of its block, as far as memory goes.
pub fn may_pass(ir: &Ir, access: Op, other: Op) -> bool {
    let conflicts =
        if ir.may_write(access) { !ir.has(other, Traits::NO_EFFECTS) } else { ir.may_write(other) };
    !conflicts || facts(ir, access).zip(facts(ir, other)).is_some_and(|(a, b)| a.is_apart_from(b))
}

/// Numbers the anchors of one function, in the order in which they come up.
#[derive(Default)]
struct Anchors {
    values: SideTable<Value, u16>,
    globals: HashMap<Ident, u16>,
    count: u16,
}

impl Anchors {
    /// The number of a value, or of the global that it is the address of.
    fn number(&mut self, ir: &Ir, value: Value) -> Option<u16> {
        let next = self.count;
        let number = match ir.produced_by::<mem::AddressOf>(value) {
            Some(global) => *self.globals.entry(global.symbol(ir)).or_insert(next),
            None => self.values.get(value).copied().unwrap_or(next),
        };
        self.values.insert(value, number);
        self.count = next.saturating_add((number == next).into());
        Some(number).filter(|&it| it < u16::MAX)
    }

    /// The object that a pointer is into if that shows, and otherwise the pointer that it is a constant past.
    fn locate(&mut self, ir: &Ir, pointer: Value) -> Option<(Anchor, Option<i64>)> {
        let (mut root, mut near, mut offset) = (pointer, pointer, 0_i64);
        for _ in 0..REACH {
            let Some(op) = ir.producer(root) else { break };
            let is_malloc = |call: mem::CallLibrary| call.callee(ir).bytes(ir.cx()) == b"malloc";
            let step = match ir.cast::<mem::Offset>(op) {
                Some(step) => ir.constant_int(step.bytes(ir)),
                None if ir.is::<mem::SpaceCast>(op) => Some(0),
                None if ir.is::<mem::Alloca>(op)
                    || ir.is::<mem::AddressOf>(op)
                    || ir.cast(op).is_some_and(is_malloc) =>
                {
                    return Some((
                        Anchor::Object(self.number(ir, root)?),
                        (near == root).then_some(offset),
                    ));
                }
                None => break,
            };
            if let Some(step) = step.filter(|_| near == root) {
                (near, offset) = (ir.operand(op, 0), offset.wrapping_add(step));
            }
            root = ir.operand(op, 0);
        }
        Some((Anchor::Pointer(self.number(ir, near)?), Some(offset)))
    }
}

/// Gives each load and store in the functions of `root` its facts.
pub(super) fn annotate(ir: &mut Ir, layout: DataLayout, root: Op) {
    for function in children::<Func>(ir, root) {
        annotate_body(ir, layout, function.body(ir));
    }
}

fn annotate_body(ir: &mut Ir, layout: DataLayout, body: Region) {
    let (mut anchors, mut block) = (Anchors::default(), ir.entry_block(body));
    while let Some(current) = block {
        let mut next = ir.first_op(current);
        while let Some(op) = next {
            next = ir.next_op(op);
            let (value, pointer) = match (ir.cast::<mem::Load>(op), ir.cast::<mem::Store>(op)) {
                (Some(load), _) => (load.result(ir), load.address(ir)),
                (_, Some(store)) => (store.value(ir), store.address(ir)),
                _ => continue,
            };
            let size = layout.size_of(ir.cx(), ir.ty(value)).and_then(|it| u8::try_from(it).ok());
            let facts = anchors.locate(ir, pointer).zip(size);
            set_facts(
                ir,
                op,
                facts.map(|((anchor, offset), size)| AliasFacts::new(anchor, offset, size)),
            );
        }
        block = ir.next_block(current);
    }
}
