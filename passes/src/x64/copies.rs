//! The copies that the register allocator asks for. The stack is aligned to 16 bytes only, so vectors go
//! to it by unaligned moves.

use ropt_dialects::machine::MachineOp;
use ropt_dialects::x64::Size::Quad;
use ropt_dialects::x64::{self, *};
use ropt_ir::Ir;

use crate::codegen::frame::Move::{self, Copy, Reload, Spill};

pub(super) fn make(ir: &mut Ir, cpu: usize, copy: Move) {
    let precision = |bytes| if bytes <= 4 { Precision::Single } else { Precision::Double };
    let op = match copy {
        Copy { from, to, .. } if to.class() == GPR => x64::Move::place(ir, Quad, from, to),
        Spill { from, to, .. } if from.class() == GPR => Store::place(ir, Quad, from, to),
        Reload { from, to, .. } if to.class() == GPR => Load::place(ir, Quad, from, to),
        Copy { from, to, .. } if to.class() == MASK => MoveMask::place(ir, from, to),
        Spill { from, to, .. } if from.class() == MASK => StoreMask::place(ir, from, to),
        Reload { from, to, .. } if to.class() == MASK => LoadMask::place(ir, from, to),
        Spill { from, to, bytes: bytes @ ..=8 } => {
            StoreFloat::place(ir, precision(bytes), from, to)
        }
        Reload { from, to, bytes: bytes @ ..=8 } => {
            LoadFloat::place(ir, precision(bytes), from, to)
        }
        Copy { from, to, bytes } => MoveVector::place(ir, Span::holding(bytes), from, to),
        Spill { from, to, bytes } => StoreVector::place(ir, Span::holding(bytes), from, to),
        Reload { from, to, bytes } => LoadVector::place(ir, Span::holding(bytes), from, to),
    };
    if let Some(it) = MachineOp::of(ir, op).filter(|_| cpu >= super::V3) {
        it.use_variant(ir);
    }
}
