//! The `cf` dialect: branches between blocks.

mod canonical;
mod meaning;
mod switch;

use ropt_ir::def::Chooses;
use ropt_ir::prelude::*;
pub use switch::Case;
pub(crate) use switch::{parse_edge, print_edge};

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("cf") };

ops! {
    dialect "cf";

    /// Goes to a block.
    op Br = "br" (^dest(dest_operands), dest_operands: [ANY]) {
        implements: [meaning::BR],
        traits: [PURE, TERMINATOR],
        format: "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict",
    }

    /// Goes to one of two blocks.
    op CondBr = "cond_br" (
        condition: i1,
        ^true_dest(true_operands), true_operands: [ANY],
        ^false_dest(false_operands), false_operands: [ANY],
        #branch_weights: I32Array?,
    ) {
        implements: [meaning::COND_BR, Chooses::BY_CONDITION],
        traits: [PURE, TERMINATOR],
        format: "$condition (`weights` `(` $branch_weights^ `)`)? `,`
            $true_dest (`(` $true_operands^ `:` type($true_operands) `)`)? `,`
            $false_dest (`(` $false_operands^ `:` type($false_operands) `)`)? attr-dict",
    }

    /// Goes to the block of the first case that equals `flag`, or else to the default one.
    op Switch = "switch" (
        flag: switch::ANY_INTEGER,
        ^default_dest(default_operands), default_operands: [ANY],
        ^[case_dests](case_operands / case_operand_segments), case_operands: [ANY],
        #case_operand_segments: I32Array,
        #case_values: AnyAttr?,
    ) {
        implements: [meaning::SWITCH, switch::CHOICE],
        traits: [PURE, TERMINATOR],
        parse: switch::parse,
        print: switch::print,
        verify: switch::verify,
    }

    /// Prints a message and aborts the program, unless `condition` holds.
    op Assert = "assert" (condition: i1, #msg: StringAttr) {
        implements: [meaning::ASSERT],
        effects: [Write],
        format: "$condition `,` $msg attr-dict",
    }
}
