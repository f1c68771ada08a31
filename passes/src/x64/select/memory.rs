//! Loads, stores, addresses and the stack.

use ropt_dialects::arith::{AddI, AndI, ExtSI, ExtUI, OrI, SubI, XOrI};
use ropt_dialects::machine::{Address, Base};
use ropt_dialects::mem;
use ropt_dialects::x64::Size::{Byte, Long, Quad};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::x64::operands::*;

rules! {
    pub(super) static RULES;

    mem::Load(address(m)): i1 => LoadZero(Byte, m);
    it @ mem::Load(address(m)): exact(from) if is_wanted_signed(ir, it) => LoadSign(from, Quad, m);
    mem::Load(address(m)): narrow(w) => LoadZero(w, m);
    mem::Load(address(m)): register(w) => Load(w, m);
    mem::Load(address(m)): float(p) => LoadFloat(p, m);
    ExtUI(load(m): narrow(from)) => LoadZero(from, m);
    ExtSI(load(m): narrow(from)): register(w) => LoadSign(from, w, m);
    ExtUI(load(m): i32) => Load(Long, m);
    ExtSI(load(m): i32) => LoadSign(Long, Quad, m);

    mem::Store(immediate(n): i1, address(m)) => StoreImm(Byte, { n & 1 }, m);
    mem::Store(a: i1, address(m)) => Store(Byte, AndImm(Long, a, 1): i8, m);
    mem::Store(immediate(n): exact(w), address(m)) => StoreImm(w, n, m);
    mem::Store(a: exact(w), address(m)) => Store(w, a, m);
    for (Op, HOW) in [(AddI, Alu::Add), (SubI, Alu::Sub), (AndI, Alu::And), (OrI, Alu::Or), (XOrI, Alu::Xor)] {
        mem::Store(new @ Op(old @ mem::Load(p), immediate(n)): exact(w), p @ address(m)) if is_update(ir, old, new) => UpdateImm(HOW, w, n, m);
        mem::Store(new @ Op(old @ mem::Load(p), a): exact(w), p @ address(m)) if is_update(ir, old, new) => Update(HOW, w, a, m);
    }
    mem::Store(float_bits(n): f32, address(m)) => StoreImm(Long, n, m);
    mem::Store(float_bits(0): f64, address(m)) => StoreImm(Quad, 0, m);
    mem::Store(a: float(p), address(m)) => StoreFloat(p, a, m);

    mem::CompareExchange(address(m), old, new): i1 => CompareExchange(Byte, AndImm(Long, old, 1): i8, AndImm(Long, new, 1): i8, m);
    mem::CompareExchange(address(m), old, new): exact(w) => CompareExchange(w, old, new, m);
    mem::Prefetch(address(m), locality) if (1..=3).contains(&locality) => Prefetch({ 3 - locality }, m);
    mem::Prefetch(address(m), _) => PrefetchOnce(m);

    pointer @ mem::Offset(_, _) if is_absorbed(ir, pointer) => Lea(Quad, { address(ir, pointer).ok_or("it is no address")? });
    mem::Offset(base, bytes) => Lea(Quad, { Address { index: Some((bytes, 1)), ..Address::new(Base::Register(base), 0) } });

    mem::Alloca(bytes, _) => GrowStack(bytes, { Address::new(Base::Dynamic, 0) });
    mem::StackSave() => SaveStack();
    mem::StackRestore(top) => RestoreStack(top);
    mem::Trap() => Trap();
}

/// Whether an addressing mode takes in the op that makes a pointer. An offset beyond 32 bits does not fit one.
fn is_absorbed(ir: &Ir, pointer: Value) -> bool {
    address(ir, pointer).is_some_and(|address| address.base != Base::Register(pointer))
}

/// Whether the store at the cursor may do the load and the op that lead to it, in memory.
fn is_update(ir: &Ir, old: Value, new: Value) -> bool {
    ir.ty(new) != Type::I1 && ir.has_one_use(new) && load(ir, old).is_some()
}

/// Whether one of a value's first users, which are selected already, extends it with its sign.
fn is_wanted_signed(ir: &Ir, value: Value) -> bool {
    ir.users(value).take(8).any(|user| ir.is::<ExtendSign>(user))
}
