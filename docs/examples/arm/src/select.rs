//! Which ops the target takes, and the instructions for each.

use ropt::dialects::arith::*;
use ropt::dialects::cf::CondBr;
use ropt::dialects::machine::{Address, Base, FrameAddress};
use ropt::dialects::math::CountLeadingZeros;
use ropt::dialects::mem;
use ropt::passes::codegen::isel::match_address;
use ropt::passes::codegen::legalize::Entry;
use ropt::prelude::*;

use crate::instructions::Access::*;
use crate::instructions::Operation::*;
use crate::instructions::*;

pub fn legality() -> Vec<Entry> {
    ropt::passes::legality! {
        // The bits above a narrow integer may be anything, and these ops do not mind.
        [AddI, SubI, MulI, AndI, OrI, XOrI, ExtSI, ExtUI, TruncI] on [I1, I8, I16, I32] => Legal;
        [ShLI, ShRUI, ShRSI, CmpI, MulUIExtended, MulSIExtended, CountLeadingZeros] on [I32] => Legal;
        [DivSI] on [I32] => Library("__aeabi_idiv");
        [DivUI] on [I32] => Library("__aeabi_uidiv");
    }
}

rules! {
    pub static RULES;

    for (Op, OPERATION) in [
        (AddI, Add), (SubI, Sub), (AndI, And), (OrI, Or), (XOrI, Xor), (ShLI, Left), (ShRUI, Right), (ShRSI, RightSigned),
    ] {
        Op(a, small(n)) => BinaryImm(OPERATION, a, n);
        Op(a, b) => Binary(OPERATION, a, b);
    }
    MulI(a, b) => Binary(Mul, a, b);
    MulUIExtended(a, b) => Umull(a, b);
    MulSIExtended(a, b) => Smull(a, b);
    CountLeadingZeros(a) => Clz(a);
    ExtUI(a: width(bits)) => ExtendZero(a, bits);
    ExtSI(a: width(bits)) => ExtendSign(a, bits);

    CmpI(condition(c), a, b) => Set(c, a, b);
    Select(bit, yes, no) => Pick(bit, yes, no);
    CondBr(CmpI(condition(c), a, b), yes, _, no, _) => Branch(c, a, b, yes, no);
    CondBr(bit, yes, _, no, _) => BranchBit(Condition::Ne, bit, yes, no);

    mem::Load(address(m)): access(load, _) => Load(load, m);
    mem::Store(a: i1, address(m)) => Store(StoreByte, ExtendZero(a, 1): i8, m);
    mem::Store(a: access(_, store), address(m)) => Store(store, a, m);
    mem::Offset(base, bytes) => Binary(Add, base, bytes);
    mem::Alloca(bytes, _) => StackAddress(grow(bytes));
    mem::StackSave() => SaveStack();
    mem::StackRestore(top) => RestoreStack(top);
    mem::Prefetch(_, _) => ();
    mem::Trap() => Trap();
}

rules! {
    pub static CONSTANTS;

    Constant(number(n)) if n <= 0xffff => Short(n);
    Constant(number(n)) => Long(n);
    mem::AddressOf(name, external = true) => External(name);
    mem::AddressOf(name) => Local(name);
    FrameAddress(base, offset) => AddressOf({ Address::new(base, offset) });
}

/// A constant that each operation takes as an immediate, shifts included.
fn small(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_int(value).filter(|n| (0..32).contains(n))
}

fn number(ir: &Ir, constant: Attr) -> Option<i64> {
    constant.as_int(ir.cx()).map(|n| n & 0xffff_ffff)
}

fn width(_: &Ir, ty: Type) -> Option<i64> {
    ty.int_width().map(i64::from)
}

fn condition(_: &Ir, predicate: IntPredicate) -> Option<Condition> {
    use Condition::*;
    [Eq, Ne, Lt, Le, Gt, Ge, Lo, Ls, Hi, Hs].get(predicate as usize).copied()
}

fn access(_: &Ir, ty: Type) -> Option<(Access, Access)> {
    Some(match ty {
        Type::I1 | Type::I8 => (LoadByte, StoreByte),
        Type::I16 => (LoadHalf, StoreHalf),
        _ => (LoadWord, StoreWord),
    })
}

/// The offsets that every load and store takes.
pub const OFFSETS: std::ops::RangeInclusive<i64> = -255..=255;

/// A pointer, with as much of its arithmetic as an instruction does by itself.
pub fn address(ir: &Ir, pointer: Value) -> Option<Address> {
    Some(match_address(ir, pointer, |it| {
        it.index.is_none() && !matches!(it.base, Base::Symbol(_)) && OFFSETS.contains(&it.offset)
    }))
}

/// Takes bytes of the stack, and tells where they are.
fn grow(ir: &mut Ir, bytes: Value) -> Address {
    ir.create(&Grow::describe(ir.cx(), bytes));
    Address::new(Base::Dynamic, 0)
}
