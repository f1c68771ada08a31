//! Loads, stores and the stack.

use ropt_dialects::a64::Part::Byte;
use ropt_dialects::a64::Size::Word;
use ropt_dialects::a64::*;
use ropt_dialects::arith::{ExtSI, ExtUI};
use ropt_dialects::machine::{Address, Base};
use ropt_dialects::mem;
use ropt_ir::prelude::*;

use crate::a64::operands::*;
use crate::codegen::isel::foldable_load;

rules! {
    pub(super) static RULES;

    mem::Load(p): i1 => LoadZero(Byte, address(p, 8));
    mem::Load(p): narrow(s) => LoadZero(s, address(p, { s as i64 }));
    mem::Load(p): register(w) => Load(w, address(p, { w as i64 }));
    mem::Load(p): float(f) => LoadFloat(f, address(p, { f as i64 }));
    ExtUI(foldable_load(p): narrow(s)) => LoadZero(s, address(p, { s as i64 }));
    ExtUI(foldable_load(p): i32) => Load(Word, address(p, 32));
    ExtSI(foldable_load(p): part(s)): register(w) => LoadSign(s, w, address(p, { s as i64 }));

    mem::Store(0: narrow(s), p) => StorePartZero(s, address(p, { s as i64 }));
    mem::Store(zero_word(w), p) => StoreZero(w, address(p, { w as i64 }));
    mem::Store(a: i1, p) => StorePart(Byte, AndImm(Word, a, 1): i8, address(p, 8));
    mem::Store(a: narrow(s), p) => StorePart(s, a, address(p, { s as i64 }));
    mem::Store(a: register(w), p) => Store(w, a, address(p, { w as i64 }));
    mem::Store(a: float(f), p) => StoreFloat(f, a, address(p, { f as i64 }));

    mem::CompareExchange(bare(m), old, new): i1 => CompareExchangePart(Byte, AndImm(Word, old, 1): i8, AndImm(Word, new, 1): i8, m);
    mem::CompareExchange(bare(m), old, new): narrow(s) => CompareExchangePart(s, old, new, m);
    mem::CompareExchange(bare(m), old, new): register(w) => CompareExchange(w, old, new, m);
    mem::Prefetch(bare(m), locality, write = write) if (1..=3).contains(&locality) => Prefetch(hint(write), { 4 - locality }, m);
    mem::Prefetch(bare(m), _, write = write) => PrefetchOnce(hint(write), m);

    mem::Alloca => fn grow_stack;
    mem::StackSave() => SaveStack();
    mem::StackRestore(top) => RestoreStack(top);
    mem::Trap() => Trap();
}

/// A constant of 32 or 64 bits that are all clear.
fn zero_word(ir: &Ir, value: Value) -> Option<Size> {
    let (cx, constant) = (ir.cx(), ir.constant(value)?);
    let is_zero = constant.as_int(cx) == Some(0) || constant.as_float_bits(cx) == Some(0);
    Size::from_bits(ir.ty(value).bit_width()?).filter(|_| is_zero)
}

fn hint(_: &Ir, write: bool) -> Hint {
    if write { Hint::ForStore } else { Hint::ForLoad }
}

fn grow_stack(ir: &mut Ir, _: &mut Env, op: mem::Alloca) -> Outcome {
    ir.create(&GrowStack::describe(ir.cx(), op.size(ir)));
    ir.rewrite(op.op(), &StackAddress::describe(ir.cx(), Address::new(Base::Dynamic, 0)));
    Ok(())
}
