//! Whether two memrefs, pointers or accesses can name the same memory.

use ropt_dialects::arith::AddI;
use ropt_dialects::{mem, memref};
use ropt_ir::def::{LoadOrStore, ViewLike};
use ropt_ir::prelude::*;

/// How many views are looked through.
const REACH: usize = 16;

/// The memref or pointer that a value is a view of, or the value itself.
pub fn root(ir: &Ir, value: Value) -> Value {
    let source = |&view: &Value| {
        let op = ir.producer(view)?;
        ir.def(op).interface::<ViewLike>().map(|_| ir.operand(op, 0))
    };
    std::iter::successors(Some(value), source).take(REACH).last().unwrap_or(value)
}

/// Where the memory of a root comes from.
#[derive(PartialEq)]
enum Source {
    Allocation,
    Global(Ident),
    Caller,
    Unknown,
}

fn source(ir: &Ir, root: Value) -> Source {
    match ir.origin(root) {
        Origin::Result(op, _) => {
            let allocates = |effect: &ropt_ir::def::Effect| {
                effect.kind == EffectKind::Allocate && effect.value(ir, op) == Some(root)
            };
            let global = (ir.cast::<memref::GetGlobal>(op).map(|it| it.name(ir)))
                .or_else(|| ir.cast::<mem::AddressOf>(op).map(|it| it.symbol(ir)));
            match global {
                Some(name) => Source::Global(name),
                None if ir.def(op).effects.iter().any(allocates) => Source::Allocation,
                None => Source::Unknown,
            }
        }
        Origin::Argument(block, _) => {
            let is_entry = ir.region_of(block).and_then(|it| ir.entry_block(it)) == Some(block);
            let owner = ir.block_owner(block);
            match owner.and_then(|op| ir.def(op).interface::<FunctionLike>()) {
                Some(_) if is_entry => Source::Caller,
                _ => Source::Unknown,
            }
        }
    }
}

/// Whether two [`root`]s are known to share no memory.
pub fn are_apart(ir: &Ir, a: Value, b: Value) -> bool {
    use Source::*;
    let promise = |root| ir.produced_by::<memref::DistinctObjects>(root).map(|it| it.op());
    a != b
        && match (source(ir, a), source(ir, b)) {
            (Unknown, _) | (_, Unknown) => promise(a).is_some() && promise(a) == promise(b),
            (Allocation, _) | (_, Allocation) => true,
            (Global(a), Global(b)) => a != b,
            _ => false,
        }
}

/// Whether different subscripts of a memref always name different elements.
pub fn is_injective(ir: &Ir, memref: Value) -> bool {
    let (cx, ty) = (ir.cx(), memref::layout::ranked(ir, memref));
    if memref::layout::is_identity(cx, ty) {
        return true;
    }
    if let Some(view) = ir.produced_by::<memref::SubView>(memref) {
        let source = memref::layout::ranked(ir, view.source(ir));
        if view.static_strides(ir).iter().all(|&it| it > 0)
            && memref::layout::is_identity(cx, source)
        {
            return true;
        }
    }
    let Some(layout) = memref::layout::strides_and_offset(cx, ty) else { return false };
    let mut dimensions: Vec<_> =
        layout.strides.iter().zip(&ty.shape).filter(|it| *it.1 != 1).collect();
    dimensions.sort_unstable();
    let mut covered = Some(1);
    dimensions.into_iter().all(|(&stride, &size)| {
        let is_beyond = covered.is_some_and(|covered| stride >= covered);
        covered = stride.checked_mul(size).filter(|_| size != DYNAMIC);
        is_beyond
    })
}

/// An op with the [`LoadOrStore`] interface.
#[derive(Clone, Copy)]
pub struct Access {
    /// The op.
    pub op: Op,
    /// What a store writes.
    pub stored: Option<Value>,
    /// The position of the memory among its operands.
    first: usize,
}

impl Access {
    /// `None` for any other op.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let def = ir.def(op);
        let it = if def.effects.is_empty() { None } else { def.interface::<LoadOrStore>() }?;
        let stored = it.stored.map(|slot| ir.operand_group(op, slot)[0]);
        Some(Self { op, stored, first: ir.operand_range(op, it.memory).start })
    }

    /// The memory, and then where in it.
    pub fn place<'a>(self, ir: &'a Ir) -> &'a [Value] {
        &ir.operands(self.op)[self.first..]
    }

    /// What it reads or writes.
    pub fn value(self, ir: &Ir) -> Value {
        match self.stored {
            Some(_) => ir.operand(self.op, self.first - 1),
            None => ir.result(self.op),
        }
    }

    /// Whether both touch just the same bytes, as the same type.
    pub fn is_same(self, ir: &Ir, other: Self) -> bool {
        self.place(ir) == other.place(ir) && ir.ty(self.value(ir)) == ir.ty(other.value(ir))
    }

    /// Whether the two may have a byte in common, when they see the same operand values.
    pub fn may_overlap(self, ir: &Ir, other: Self) -> bool {
        let (own, others) = (self.place(ir), other.place(ir));
        let types = [self, other].map(|it| ir.ty(it.value(ir)));
        if let (Some(_), &[a], &[b]) = (mem::space_of(ir.cx(), ir.ty(own[0])), own, others) {
            let [(a, from), (b, to)] = [a, b].map(|it| with_constant(ir, it));
            let layout = crate::layout::DataLayout::PLAIN_64;
            let sizes = types.map(|ty| layout.size_of(ir.cx(), ty));
            if let (true, [Some(own), Some(others)]) = (a == b, sizes) {
                return (1 - others..own).contains(&(to.wrapping_sub(from) as i32).into());
            }
        } else if own[0] == others[0] {
            let differ = |(&a, &b): (&Value, &Value)| {
                let [(a, from), (b, to)] = [a, b].map(|it| with_constant(ir, it));
                a == b && from as i32 != to as i32
            };
            let element = ir.ty(own[0]).as_memref(ir.cx()).map(|it| it.element);
            return !(types.iter().all(|&ty| Some(ty) == element)
                && own[1..].iter().zip(&others[1..]).any(differ)
                && is_injective(ir, own[0]));
        }
        !are_apart(ir, root(ir, own[0]), root(ir, others[0]))
    }
}

/// An index or a pointer as the sum of a value, if it needs one, and a number.
fn with_constant(ir: &Ir, value: Value) -> (Option<Value>, i64) {
    if let Some(number) = ir.constant_int(value) {
        return (None, number);
    }
    let sum = ir.producer(value).filter(|&op| ir.is::<AddI>(op) || ir.is::<mem::Offset>(op));
    let split =
        sum.and_then(|op| Some((Some(ir.operand(op, 0)), ir.constant_int(ir.operand(op, 1))?)));
    split.unwrap_or((Some(value), 0))
}
