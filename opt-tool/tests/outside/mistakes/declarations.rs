//! Mistakes in `ops!`, each with the error that it gets.

use ropt::prelude::*;

mod no_dialect {
    use super::*;
    ops! { op Nop = "nop"; }
    //     ^ start with `dialect "NAME";`
}

mod no_keyword {
    use super::*;
    ops! {
        dialect "toy";
        op Nop = "nop"; Halt = "halt";
    //                  ^ a declaration starts with `op`, `template`, `type` or `attr`
    }
}

mod no_mnemonic {
    use super::*;
    ops! {
        dialect "toy";
        op Neg (input: i32);
    //     ^ give its name in IR text too, as in `Neg = "neg"`
    }
}

mod prefixed_mnemonic {
    use super::*;
    ops! {
        dialect "toy";
        op Neg = "toy.neg";
    //           ^ leave out `toy.`, which every name in the dialect gets
    }
}

mod same_mnemonic {
    use super::*;
    ops! {
        dialect "toy";
        op Neg = "neg";
        op Not = "neg";
    //           ^ `toy.neg` is declared twice
    }
}

mod same_part {
    use super::*;
    ops! {
        dialect "toy";
        op Add = "add" (x: i32, x: i32);
    //                          ^ `x` is declared twice
    }
}

mod reserved_part {
    use super::*;
    ops! {
        dialect "toy";
        op Make = "make" (#build: Flag);
    //                     ^ every op has a function named `build`; choose another name
    }
}

mod unnamed_result {
    use super::*;
    ops! {
        dialect "toy";
        op One = "one" () -> i32;
    //                       ^ results have names, in parentheses: `-> (result: T)`
    }
}

mod misspelt_field {
    use super::*;
    ops! {
        dialect "toy";
        op Nop = "nop" { verfy: check }
    //                   ^ an op has no field `verfy`; did you mean `verify`?
    }
}

mod not_a_list {
    use super::*;
    ops! {
        dialect "toy";
        op Nop = "nop" { traits: PURE }
    //                           ^ this field is a list: put it in `[ ]`
    }
}

mod misspelt_trait {
    use super::*;
    ops! {
        dialect "toy";
        op Nop = "nop" { traits: [PUER] }
    //                            ^ no associated item named `PUER` found for struct `Traits`
    }
}

mod misspelt_template {
    use super::*;
    ops! {
        dialect "toy";
        template Binary (lhs: i32, rhs: i32);
        op Add = "add": Binry;
    //                  ^ no template above is named `Binry`; did you mean `Binary`?
    }
}

mod undeclared_variable {
    use super::*;
    ops! {
        dialect "toy";
        op Neg = "neg" (input: T);
    //                         ^ declare the type variable first, as in `<T>` or `<T: INTEGER>`
    }
}

mod rust_type {
    use super::*;
    ops! {
        dialect "toy";
        op Neg = "neg" (input: u32);
    //                         ^ `u32` is no constraint, such as `INTEGER`
    }
}

mod attribute_without_mark {
    use super::*;
    ops! {
        dialect "toy";
        op Shift = "shift" (amount: I64Attr);
    //                              ^ I64Attr` is not a type that `ops!` declares
    }
}

mod two_constraints {
    use super::*;
    ops! {
        dialect "toy";
        op Neg = "neg" <T: INTEGER> (input: T + FLOAT);
    //                                          ^ the type is already given otherwise
    }
}

mod unknown_source {
    use super::*;
    ops! {
        dialect "toy";
        op Load = "load" (buffer: MEMREF) -> (result: ELEMENT_OF(bufer));
    //                                                           ^ nothing in the declaration is named `bufer`; did you mean `buffer`?
    }
}

mod pure_with_effects {
    use super::*;
    ops! {
        dialect "toy";
        op Tick = "tick" { traits: [PURE], effects: [Write] }
    //                                               ^ an op that has effects is neither `PURE` nor `NO_EFFECTS`
    }
}

mod nothing_to_swap {
    use super::*;
    ops! {
        dialect "toy";
        op Neg = "neg" (input: i32) { traits: [COMMUTATIVE] }
    //                                         ^ a commutative op needs two operands to swap
    }
}

mod parse_alone {
    use super::*;
    ops! {
        dialect "toy";
        op Nop = "nop" { parse: read }
    //                   ^ `parse` and `print` go together; or give a `format`
    }
}

mod region_kind {
    use super::*;
    ops! {
        dialect "toy";
        op Scope = "scope" { regions: [body: single] }
    //                                       ^ write `any`, `one_block` or `at_most_one_block`
    }
}

mod formats {
    use super::*;
    ops! {
        dialect "toy";
        op A = "a" (input: i32) { format: "$inptu attr-dict" }
    //                                    ^ nothing in the declaration is named `inptu`; did you mean `input`?
        op B = "b" (input: i32) { format: "attr-dict" }
    //                                    ^ the format leaves out `$input`
        op C = "c" (input: i32) { format: "$input" }
    //                                    ^ the format needs an `attr-dict`
        op D = "d" (input: ANY) { format: "$input attr-dict" }
    //                                    ^ nothing tells the type of `input`: add `type($input)` to the format
        op E = "e" (input: ANY) { format: "$input attr-dict : type($input)" }
    //                                    ^ the format cannot have `:` here; put text in backticks
        op F = "f" (input: i32) { format: "(`of` $input^)? attr-dict" }
    //                                    ^ `input` is always there, so it cannot anchor a group
    }
}

mod early_optional {
    use super::*;
    ops! {
        dialect "toy";
        type Grid = "grid" (#rows: I64Attr?, cell: ANY);
    //                       ^ only the last parameter can be optional
    }
}

mod field_of_an_op {
    use super::*;
    ops! {
        dialect "toy";
        type Token = "token" { traits: [PURE] }
    //                         ^ a type has no field `traits`; it has format, parse, print, verify, implements
    }
}

mod parameter_left_out {
    use super::*;
    ops! {
        dialect "toy";
        attr Size = "size" (#rows: I64Attr, #columns: I64Attr) { format: "`<` $rows `>`" }
    //                                                                   ^ the format needs each parameter once and in order
    }
}
