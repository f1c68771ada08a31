//! Mistakes in `rules!`, each with the error that it gets.

use ropt::dialects::arith::{AddI, CmpI, SubI};
use ropt::prelude::*;

mod no_name {
    use super::*;
    rules! { AddI(x, 0) => x; }
    //       ^ name the list first: `static NAME;`
}

mod no_semicolon {
    use super::*;
    rules! {
        static RULES;
        AddI(x, 0) => x
    //             ^ this rule lacks its `;`
        SubI(x, 0) => x;
    }
}

mod no_arrow {
    use super::*;
    rules! {
        static RULES;
        AddI(x, 0) x;
    //             ^ the rule cannot go on like this
    }
}

mod bare_rust {
    use super::*;
    rules! {
        static RULES;
        AddI(int(a), int(b)) => a + b;
    //                            ^ put Rust code in braces: `{ a + b }`
    }
}

mod no_op {
    use super::*;
    rules! {
        static RULES;
        int(a) => 0;
    //  ^ a rule starts with an op, and `int(a)` is none
    }
}

mod wildcard_on_the_right {
    use super::*;
    rules! {
        static RULES;
        AddI(x, 0) => SubI(x, _);
    //                        ^ `_` belongs on the left side
    }
}

mod short_row {
    use super::*;
    rules! {
        static RULES;
        for (Op, ZERO) in [(AddI, 0), (SubI)] { Op(x, ZERO) => x; }
    //                                ^ each row needs 2 items
    }
}

mod tested_part {
    use super::*;
    rules! {
        static RULES;
        AddI(parts(0, high), y) => y;
    //             ^ a part cannot be tested: give it a name of its own, or `_`
    }
}

mod nested_parts {
    use super::*;
    rules! {
        static RULES;
        AddI(x, y) => SubI(parts(x), y);
    //                     ^ `parts` gives a result of the whole rule
    }
}

mod counts {
    use super::*;
    rules! {
        static RULES;
        SubI(AddI(x, y, z), y) => x;
    //       ^ AddI` is not 3: give its operands
        AddI(x, y) => SubI(x);
    //                ^ SubI` is not 1: give its operands
    }
}

mod unbound {
    use super::*;
    rules! {
        static RULES;
        AddI(x, 0) => y;
    //                ^ cannot find value `y`
    }
}

mod kinds {
    use super::*;
    rules! {
        static RULES;
        CmpI(0, x, y) => x;
    //       ^ an integer cannot match an argument of the type
        CmpI(p, x, y) => AddI(x, p);
    //                           ^ where the rule needs `ropt::Value`
    }
}
