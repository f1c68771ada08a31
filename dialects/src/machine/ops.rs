//! The ops of `mc`, which are the same for every target.

use ropt_ir::prelude::*;

use super::{Base, Instruction, Properties, dispatch, syntax};
use crate::mem::{Alignment, POINTER};

attr_type!(pub FixedBase: Base = "a symbol or a place in the frame",
    get |cx, attr| Base::from_attr(cx, attr),
    make |_, base| base.to_attr().expect("a register is no fixed base"),
    fn parse(parser: &mut Parser) -> Result<Attr> {
        let base = syntax::parse_fixed_base::<Value>(parser)?;
        base.and_then(Base::to_attr).ok_or_else(|| parser.expected(Self::DESCRIPTION))
    }
    fn print(printer: &mut Printer, attr: Attr) {
        if let Some(base) = Self::get(printer.cx(), attr) {
            syntax::print_base(printer, base, |_, _| {});
        }
    }
);

ops! {
    dialect "mc";

    /// A function of machine instructions. `slots` has the size and the alignment of each of its stack
    /// slots, and `outgoing` is the most bytes of arguments that one of its calls passes on the stack.
    op Func = "func" (#sym_name: SymbolName, #sym_visibility: StringAttr?, #slots: I64Array?, #outgoing: I64Attr? = 0) {
        regions: [body: any],
        traits: [ISOLATED, SYMBOL, NO_REGION_ARGS],
        format: "($sym_visibility^)? $sym_name (`slots` $slots^)? (`outgoing` $outgoing^)? attr-dict-with-keyword $body",
        verify: verify_func,
    }

    /// The address of a place in the frame. An instruction absorbs it, or it is materialized.
    op FrameAddress = "frame_address" (#base: FixedBase, #offset: I64Attr) -> (result: POINTER) {
        traits: [PURE],
        format: "$base `+` $offset attr-dict `:` type($result)",
    }

    /// The same register as a value of another type. It takes no instruction.
    op Reinterpret = "reinterpret" (input: ANY) -> (result: ANY) {
        traits: [PURE],
        format: "$input attr-dict `:` type($input) `to` type($result)",
    }

    /// Goes to the successor whose position is the entry at `index`. An index beyond the entries is
    /// undefined behaviour. It is what `legalize` makes of the dense cases of a switch.
    op Dispatch = "dispatch" (
        index: INTEGER, ^[dests](passed / sizes), passed: [ANY], #sizes: I32Array, #entries: I32Array,
    ) {
        implements: [dispatch::MEANING],
        traits: [PURE, TERMINATOR],
        parse: dispatch::parse,
        print: dispatch::print,
        verify: dispatch::verify,
    }

    /// Inline assembly whose values are all in registers. After allocation it has no values: the text
    /// names the registers, and the constraints list those that it overwrites.
    op InlineAsm = "inline_asm" (#text: StringAttr, #constraints: StringAttr, operands: [ANY], #aligned_stack: Flag) -> (results: [ANY]) {
        implements: [INLINE],
        effects: [Read, Write],
        format: "(`aligned_stack` $aligned_stack^)? $text `,` $constraints `(` $operands `)` attr-dict `:` functional-type($operands, results)",
    }

    /// Stores a value in a stack slot. `regalloc` makes it, and turns it into an instruction.
    op Spill = "spill" (value: ANY, #slot: I64Attr, #offset: I64Attr, #bytes: I64Attr) {
        implements: [INLINE],
        effects: [Write],
        format: "$value attr-dict `:` type($value)",
    }

    /// Loads what an `mc.spill` has stored.
    op Reload = "reload" (#slot: I64Attr, #offset: I64Attr, #bytes: I64Attr) -> (result: ANY) {
        implements: [INLINE],
        effects: [Read],
        format: "attr-dict `:` type($result)",
    }

    /// Starts an epilogue. After the return that ends it, unwinding goes on as it was here.
    op Epilogue = "epilogue" () {
        format: "attr-dict",
    }

    /// From here on, unwinding goes as it does at the function's entry.
    op Frameless = "frameless" () {
        format: "attr-dict",
    }

    /// As the first op of a block, makes its address a multiple of `bytes`.
    op Align = "align" (#bytes: Alignment) {
        format: "$bytes attr-dict",
    }
}

/// What passes on machine code may assume of an op that is no row of a table: nothing.
const INLINE: Instruction = Instruction {
    fields: &[],
    results: 0,
    temporaries: 0,
    operands: 0,
    labels: 0,
    properties: Properties::INLINE
        .with(Properties::FLAGS)
        .with(Properties::READS)
        .with(Properties::WRITES),
    text: &[],
    lines: 0,
    register_name: |_, _| None,
    variant: None,
};

/// The size and the alignment of a stack slot, in bytes.
pub type StackSlot = [i64; 2];

impl Func {
    /// Its stack slots.
    pub fn stack_slots<'c>(self, ir: &Ir<'c>) -> &'c [StackSlot] {
        self.slots(ir).unwrap_or(&[]).as_chunks().0
    }

    /// Replaces its stack slots.
    pub fn set_stack_slots(self, ir: &mut Ir, slots: &[StackSlot]) {
        self.set_slots(ir, Some(slots.as_flattened()).filter(|all| !all.is_empty()));
    }
}

fn verify_func(ir: &Ir, op: Func) -> Result {
    ensure!(ir, op, ir.entry_block(op.body(ir)).is_some(), "needs a body");
    let is_sound =
        |&[size, alignment]: &StackSlot| size >= 0 && alignment > 0 && alignment.count_ones() == 1;
    let are_pairs = op.slots(ir).is_none_or(|all| all.len() % 2 == 0);
    ensure!(
        ir,
        op,
        are_pairs && op.stack_slots(ir).iter().all(is_sound),
        "needs a size and an alignment for each slot"
    );
    ensure!(ir, op, op.outgoing(ir) >= 0, "cannot pass fewer than no bytes");
    Ok(())
}
