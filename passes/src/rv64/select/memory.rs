//! Loads, stores, addresses and the stack.

use ropt_dialects::arith::{ExtSI, ExtUI};
use ropt_dialects::machine::{Address, Base};
use ropt_dialects::mem;
use ropt_dialects::rv64::Size::{Byte, Doubleword, Word};
use ropt_dialects::rv64::*;
use ropt_ir::prelude::*;

use super::compare::whole;
use crate::codegen::isel::float_bits;
use crate::rv64::operands::*;

rules! {
    pub(super) static RULES;

    mem::Load(address(m)): size(w) if w.bits() < 32 => LoadUnsigned(w, m);
    mem::Load(address(m)): size(w) => Load(w, m);
    mem::Load(address(m)): float_size(w) => LoadFloat(w, m);
    ExtUI(load(m): whole_bytes(w)) => LoadUnsigned(w, m);
    ExtSI(load(m): whole_bytes(w)) => Load(w, m);

    mem::Store(0: size(w), address(m)) => StoreZero(w, m);
    mem::Store(float_bits(0): float_size(w), address(m)) => StoreZero(w, m);
    mem::Store(a: i1, address(m)) => Store(Byte, Andi(a, 1): i8, m);
    mem::Store(a: size(w), address(m)) => Store(w, a, m);
    mem::Store(a: float_size(w), address(m)) => StoreFloat(w, a, m);

    mem::CompareExchange(pointer, old, new): i32 => CompareExchange(Word, whole(old), new, just(pointer));
    mem::CompareExchange(pointer, old, new): i64 => CompareExchange(Doubleword, old, new, just(pointer));
    // The smallest unit that is exchanged is the aligned word around the bytes.
    mem::CompareExchange(pointer: P, old, new): T => Srlw(CompareExchangeBits(was, becomes, mask, just(Andi(pointer, -4): P)): i32, shift)
        where shift = Slli(pointer, 3): i32,
            was = Sllw(ExtUI(old): i32, shift): i32,
            becomes = Sllw(ExtUI(new): i32, shift): i32,
            mask = Sllw({ if T == Type::I16 { 0xffff } else { 0xff_i64 } }, shift): i32;
    mem::Prefetch(_, _) => ();

    pointer @ mem::Offset(_, _) if is_absorbed(ir, pointer) => AddressOf({ address(ir, pointer).ok_or("it is no address")? });
    mem::Offset(base, bytes) => Add(base, bytes);

    mem::Alloca(bytes, _) => StackAddress(grow_stack(bytes));
    mem::StackSave() => SaveStack();
    mem::StackRestore(top) => RestoreStack(top);
    mem::Trap() => Trap();
}

fn whole_bytes(ir: &Ir, ty: Type) -> Option<Size> {
    size(ir, ty).filter(|_| ty != Type::I1)
}

/// A pointer as an address without an offset, which is all that atomic instructions take.
fn just(ir: &Ir, pointer: Value) -> Address {
    let space = mem::space_of(ir.cx(), ir.ty(pointer)).unwrap_or(0);
    Address { space, ..Address::new(Base::Register(pointer), 0) }
}

/// Whether an address takes in the op that makes a pointer.
fn is_absorbed(ir: &Ir, pointer: Value) -> bool {
    address(ir, pointer).is_some_and(|address| address.base != Base::Register(pointer))
}

/// Takes bytes of the stack, and tells where they are.
fn grow_stack(ir: &mut Ir, bytes: Value) -> Address {
    ir.create(&GrowStack::describe(ir.cx(), bytes));
    Address::new(Base::Dynamic, 0)
}
