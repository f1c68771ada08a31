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

    /// Writes a number or a vector to standard output, and then a string or else punctuation.
    op Print = "print" (
        source: PRINTABLE?, #punctuation: Punctuation = Punctuation::Newline, #stringLiteral: StringAttr?,
    ) {
        effects: [Write],
        format: "($source^ `:` type($source))?
            oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
    }
}
