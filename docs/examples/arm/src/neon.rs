//! The least that keeps a `vector<4xi32>` whole: a register class, and a load, an add and a store.

use ropt::dialects::arith::AddI;
use ropt::dialects::machine::{Register, RegisterClass};
use ropt::dialects::mem;
use ropt::passes::codegen::frame::Move;
use ropt::passes::codegen::legalize::Entry;
use ropt::prelude::*;

use crate::instructions::name;
use crate::select::address;

/// The position of `armv7-a+neon` among the CPUs.
pub const CPU: usize = 1;
pub const QUAD: RegisterClass = RegisterClass::Float;

pub const fn q(number: u8) -> Register {
    Register::new(QUAD, number)
}

pub fn holds(cx: &Context, ty: Type) -> bool {
    ty.as_vector(cx).is_some_and(|it| it.shape[..] == [4] && it.element == Type::I32)
}

ropt::dialects::instructions! {
    dialect "arm", name;

    LoadQuad(m: address) -> (d: QUAD) [reads] "add ip, {m.base}, #{m.offset}; vld1.32 {{{d}}}, [ip]";
    AddQuad(a: QUAD, b: QUAD) -> (d: QUAD) "vadd.i32 {d}, {a}, {b}";
    StoreQuad(a: QUAD, m: address) [writes] "add ip, {m.base}, #{m.offset}; vst1.32 {{{a}}}, [ip]";
    MoveQuad(a: QUAD) -> (d: QUAD) "vmov {d}, {a}";
}

pub fn legality() -> Vec<Entry> {
    ropt::passes::legality! { [AddI] on [I32] in [16] => Legal; }
}

rules! {
    pub static RULES;

    mem::Load(address(m)): quad() => LoadQuad(m);
    AddI(a, b): quad() => AddQuad(a, b);
    mem::Store(a: quad(), address(m)) => StoreQuad(a, m);
}

fn quad(ir: &Ir, ty: Type) -> bool {
    holds(ir.cx(), ty)
}

pub fn copy(ir: &mut Ir, copy: Move) -> Op {
    match copy {
        Move::Copy { from, to, .. } => MoveQuad::place(ir, from, to),
        Move::Spill { from, to, .. } => StoreQuad::place(ir, from, to),
        Move::Reload { from, to, .. } => LoadQuad::place(ir, from, to),
    }
}
