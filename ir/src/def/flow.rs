//! The interfaces through which [analyses](crate::analysis) follow control and values.

use crate::analysis::IntRange;
use crate::def::Traits;
use crate::{Attr, Ir, Op, Value};

/// A branch, or an op that runs one of its regions, as its first operand decides. For a constant there, it
/// gives the position of the successor or of the region.
pub struct Chooses(pub fn(&Ir, Op, Attr) -> Option<usize>);

impl Chooses {
    /// The first if a condition holds, and otherwise the second.
    pub const BY_CONDITION: Chooses =
        Chooses(|ir, _, condition| Some(usize::from(condition.as_int(ir.cx())? == 0)));
}

/// Hears that each of some values may become the value at its position among others.
pub type Passes<'a> = &'a mut dyn FnMut(&[Value], &[Value]);

/// An op that hands values on unchanged: to its regions' arguments and to its results. It is asked about
/// itself, and then about each terminator that leaves one of its regions, and tells what that op passes.
/// A value that is passed to must get nothing in any other way.
pub struct RegionFlow(pub fn(&Ir, Op, Op, Passes));

impl RegionFlow {
    /// The results are what a region yields.
    pub const YIELDS: RegionFlow = RegionFlow(|ir, op, from, pass| {
        if ir.has(from, Traits::RETURN_LIKE) {
            pass(ir.operands(from), ir.results(op));
        }
    });

    /// A loop that carries its last operands through its body's last arguments to its results.
    pub const CARRIES: RegionFlow = RegionFlow(|ir, op, from, pass| {
        let (results, args, operands) =
            (ir.results(op), ir.args(ir.only_block(op, 0)), ir.operands(from));
        for targets in [results, &args[args.len() - results.len()..]] {
            pass(&operands[operands.len() - results.len()..], targets);
        }
    });
}

/// What an op's integers can be, given the range of each operand. It is asked about each result and each
/// argument of a region that is an integer, or a vector of them, of up to 64 bits.
///
/// An op with a [`LaneMeaning`](crate::interpret::LaneMeaning) needs none for operands with few values.
pub struct InferRange(pub fn(&RangeQuery) -> Option<IntRange>);

/// What an [`InferRange`] is asked.
pub struct RangeQuery<'a> {
    /// The IR.
    pub ir: &'a Ir<'a>,
    /// The op.
    pub op: Op,
    /// The value whose range is wanted.
    pub value: Value,
    /// The width of that value.
    pub width: u32,
    /// The range of each operand that is an integer of up to 64 bits.
    pub operands: &'a [Option<IntRange>],
}

impl RangeQuery<'_> {
    /// The ranges of the first `N` operands.
    pub fn first<const N: usize>(&self) -> Option<[IntRange; N]> {
        let known = self.operands.first_chunk::<N>().filter(|it| it.iter().all(Option::is_some))?;
        Some(known.map(|it| it.unwrap_or(IntRange::full(self.width))))
    }
}

/// An op of two integers that, in some of their ranges, gives one of them back. This tells which.
pub struct KeepsOperand(pub fn(IntRange, IntRange) -> Option<usize>);
