//! The `mem` dialect: pointers, raw memory and the C library. Memrefs are lowered to it.

mod alias;
mod canonical;
pub mod lanes;
pub(crate) mod library;
pub(crate) mod meaning;

pub use alias::{Alias, AliasFacts, Anchor};
use ropt_ir::def::{LoadOrStore, ViewLike};
use ropt_ir::prelude::*;

use crate::{arith, func};

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[OPS, lanes::OPS],
    types: &[&POINTER_TYPE],
    canonical: &[canonical::RULES],
    ..DialectDef::named("mem")
};

/// `!mem.ptr`, or `!mem.ptr<space>` outside address space 0.
pub static POINTER_TYPE: ParametricDef = ParametricDef {
    required: 0,
    ..ParametricDef::new("mem.ptr", &[("space", &AttrCodec::of::<Space>())])
};

attr_type!(pub Space: i64 = "an address space above 0",
    get |cx, attr| int_of_type(cx, attr, Type::I64).filter(|&space| space > 0),
    make |cx, space| Attr::int(cx, Type::I64, space),
    fn parse(parser: &mut Parser) -> Result<Attr> {
        I64Attr::parse(parser)
    }
    fn print(printer: &mut Printer, attr: Attr) {
        I64Attr::print(printer, attr);
    }
);

attr_type!(pub Alignment: i64 = "a power of two of type i64",
    get |cx, attr| int_of_type(cx, attr, Type::I64).filter(|&bytes| bytes > 0 && bytes.count_ones() == 1),
    make |cx, bytes| Attr::int(cx, Type::I64, bytes),
    fn parse(parser: &mut Parser) -> Result<Attr> {
        I64Attr::parse(parser)
    }
    fn print(printer: &mut Printer, attr: Attr) {
        I64Attr::print(printer, attr);
    }
);

/// The type of a pointer into an address space.
pub fn pointer(cx: &Context, space: i64) -> Type {
    POINTER_TYPE.ty(cx, (space != 0).then(|| Space::make(cx, space)).as_slice())
}

/// The address space of a pointer type; `None` for any other type.
#[inline]
pub fn space_of(cx: &Context, ty: Type) -> Option<i64> {
    ty.parameters(cx, &POINTER_TYPE)?.first().map_or(Some(0), |space| space.as_int(cx))
}

type_constraints! {
    pub POINTER = "a pointer", |cx, ty| space_of(cx, ty).is_some();
}

ops! {
    dialect "mem";

    /// Memory that lasts as long as the program. Its contents are `dense` elements, or a string's
    /// bytes, and zeros where those end. An `external` one is defined in another file.
    op Global = "global" (
        #sym_name: SymbolName, #size: I64Attr, #alignment: Alignment,
        #sym_visibility: StringAttr?, #constant: Flag, #external: Flag, #contents: AnyAttr?,
    ) {
        traits: [SYMBOL],
        format: "($sym_visibility^)? (`constant` $constant^)? (`external` $external^)? $sym_name
            `size` $size `align` $alignment attr-dict-with-keyword (`=` $contents^)?",
    }

    /// The address of a global or a function. An `external` one may be in a shared library.
    op AddressOf = "address_of" (#symbol: SymbolRef, #external: Flag) -> (result: POINTER) {
        implements: [meaning::ADDRESS_OF],
        traits: [PURE],
        format: "(`external` $external^)? $symbol attr-dict `:` type($result)",
    }

    /// Takes `size` bytes of the stack. With a constant size and in a function's entry block, they are
    /// part of its frame. Otherwise they last until a `mem.stack_restore` or the function's end.
    op Alloca = "alloca" (size: INTEGER_OR_INDEX, #alignment: Alignment) -> (result: POINTER) {
        implements: [meaning::ALLOCA],
        effects: [Allocate(result)],
        format: "$size `align` $alignment attr-dict `:` type($size) `->` type($result)",
    }

    /// The top of the stack. It counts as a write, so that two are never merged across an alloca.
    op StackSave = "stack_save" () -> (result: POINTER) {
        implements: [meaning::STACK_SAVE],
        effects: [Read, Write],
        format: "attr-dict `:` type($result)",
    }

    /// Frees what was taken of the stack since a `mem.stack_save`.
    op StackRestore = "stack_restore" (top: POINTER) {
        implements: [meaning::STACK_RESTORE],
        effects: [Write],
        format: "$top attr-dict `:` type($top)",
    }

    /// The address `bytes` further on, wrapping around. The offset is as wide as a pointer.
    op Offset = "offset" <P: POINTER> (base: P, bytes: INTEGER_OR_INDEX) -> (result: P) {
        implements: [meaning::OFFSET, ViewLike],
        traits: [PURE],
        format: "$base `,` $bytes attr-dict `:` type($base) `,` type($bytes)",
    }

    /// Reads memory. An `i1` takes a byte. The address need not be aligned. `alias` is a promise of which
    /// bytes those are, and may be dropped.
    op Load = "load" (address: POINTER, #alias: Alias?) -> (result: ANY) {
        implements: [meaning::LOAD, LoadOrStore::LOAD],
        effects: [Read(address)],
        format: "$address (`alias` $alias^)? attr-dict `:` type($address) `->` type($result)",
    }

    /// Writes memory.
    op Store = "store" (value: ANY, address: POINTER, #alias: Alias?) {
        implements: [meaning::STORE, LoadOrStore::STORE],
        effects: [Write(address)],
        format: "$value `,` $address (`alias` $alias^)? attr-dict `:` type($value) `,` type($address)",
    }

    /// Atomically writes `desired` if memory holds `expected`, and gives what it held.
    op CompareExchange = "compare_exchange" <T: INTEGER_OR_INDEX> (address: POINTER, expected: T, desired: T) -> (found: T) {
        implements: [meaning::COMPARE_EXCHANGE],
        effects: [Read(address), Write(address)],
        format: "$address `,` $expected `,` $desired attr-dict `:` type($address) `,` type($found)",
    }

    /// Hints that memory is about to be used. `locality` goes from 0, once, to 3, often.
    op Prefetch = "prefetch" (address: POINTER, #locality: I64Attr, #write: Flag) {
        implements: [meaning::NOTHING],
        effects: [Write(address)],
        format: "$address `locality` $locality (`write` $write^)? attr-dict `:` type($address)",
    }

    template Cast <A, B> (input: A) -> (result: B) {
        traits: [PURE],
        format: "$input attr-dict `:` type($input) `to` type($result)",
    }
    /// A pointer as an integer of the same width.
    op ToInteger = "to_integer": Cast <A: POINTER, B: INTEGER_OR_INDEX> { implements: [arith::meaning::EXT_UI] }
    /// An integer as a pointer of the same width.
    op FromInteger = "from_integer": Cast <A: INTEGER_OR_INDEX, B: POINTER> { implements: [arith::meaning::EXT_UI] }
    /// The same memory through another address space, where the target allows that.
    op SpaceCast = "space_cast": Cast <A: POINTER, B: POINTER> { implements: [arith::meaning::EXT_UI] }

    /// Calls a function of the C library, which needs no declaration. For one that takes a variable
    /// number of arguments, `fixed` is the number of those that it always takes.
    op CallLibrary = "call_library" (#callee: StringAttr, operands: [ANY], #fixed: I64Attr?) -> (results: [ANY]) {
        implements: [meaning::CALL_LIBRARY],
        format: "$callee `(` $operands `)` (`fixed` $fixed^)? attr-dict `:` functional-type($operands, results)",
    }

    /// Calls the function at an address.
    op CallPointer = "call_pointer" (
        callee: POINTER, operands: [ANY], #arg_attrs: DictionaryArray?, #res_attrs: DictionaryArray?,
    ) -> (results: [ANY]) {
        implements: [func::meaning::CALL_INDIRECT],
        format: "$callee `(` $operands `)` attr-dict `:` type($callee) `,` functional-type($operands, results)",
    }

    template Assembly (#text: StringAttr, #constraints: StringAttr, operands: [ANY], #aligned_stack: Flag) -> (results: [ANY]) {
        format: "(`aligned_stack` $aligned_stack^)? $text `,` $constraints `(` $operands `)` attr-dict `:` functional-type($operands, results)",
    }
    /// Inline assembly, with the text and the constraints of `llvm.inline_asm`, and any number of results.
    op Asm = "asm": Assembly { effects: [Read, Write] }
    /// Inline assembly that only computes its results. Two that are alike may be merged.
    op PureAsm = "pure_asm": Assembly { traits: [NO_EFFECTS] }

    /// Stops the program with a signal.
    op Trap = "trap" () {
        implements: [meaning::TRAP],
        traits: [TERMINATOR],
        effects: [Write],
        format: "attr-dict",
    }
}
