//! The canonical forms.

use ropt::prelude::*;

use crate::ops::*;

rules! {
    pub static RULES;

    Start(Make(start, _)) => start;
    End(Make(_, end)) => end;
    Make(Start(range), End(range)) => range;
    Overlap(range, range) => range;
    Overlap(Make(int(a): T, int(b)), Make(int(c), int(d))) => Make({ a.max(c) }: T, { b.min(d) }: T);
    Sum(Make(bound, bound)) => 0;
}
