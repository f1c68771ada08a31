//! `vector.print`.

use ropt_ir::prelude::*;

enum_attr! {
    /// What `vector.print` writes after its value.
    pub enum Punctuation = "vector.punctuation", Bracketed {
        None = "no_punctuation", Newline = "newline", Comma = "comma", Open = "open", Close = "close",
    }
}

impl Punctuation {
    /// What is written.
    pub const fn text(self) -> &'static str {
        ["", "\n", ", ", "( ", " )"][self as usize]
    }
}

type_constraints! {
    PRINTABLE = "an integer, index, float or vector",
        |cx, ty| (ty.is_scalar() && ty != Type::NONE) || ty.as_vector(cx).is_some();
}

ops! {
    dialect "vector";

    /// Writes a string to standard output, or else a number or a vector and then punctuation.
    op Print = "print" (
        source: PRINTABLE?, #punctuation: Punctuation = Punctuation::Newline, #stringLiteral: StringAttr?,
    ) {
        effects: [Write],
        format: "($source^ `:` type($source))?
            oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
        verify: verify,
        implements: [super::meaning::print::PRINT],
    }
}

fn verify(ir: &Ir, op: Print) -> Result {
    let is_bare = op.source(ir).is_none() && op.punctuation(ir) == Punctuation::Newline;
    ensure!(
        ir,
        op,
        is_bare || op.string_literal(ir).is_none(),
        "prints a string alone, with no value or punctuation"
    );
    Ok(())
}
