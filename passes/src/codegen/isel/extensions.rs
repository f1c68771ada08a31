//! Removing the extensions of values that are extended already.
//!
//! The bits above a narrow integer may be anything, so a rule that needs them selects an extension. Once
//! all is selected, the instructions themselves tell what those bits are, through block arguments too.

use hashbrown::HashMap;
use ropt_dialects::machine::Reinterpret;
use ropt_ir::SideTable;
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

/// What is known of the 64 bits of a register.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Known {
    /// The bits that are 0.
    zeros: u64,
    /// The bits that equal the bit below them.
    copies: u64,
}

/// The bits from this one up.
const fn from_bit(bit: u32) -> u64 {
    u64::MAX.unbounded_shl(bit)
}

impl Known {
    /// Any bit may be anything.
    pub const NOTHING: Self = Self { zeros: 0, copies: 0 };

    /// The low `from` bits are extended with their sign, to a width of `to`.
    pub const fn signed(from: u32, to: u32) -> Self {
        Self { zeros: 0, copies: from_bit(from) & !from_bit(to) }
    }

    /// All but the low `bits` are 0.
    pub const fn unsigned(bits: u32) -> Self {
        Self::zeros(from_bit(bits))
    }

    /// The bits of a mask are 0.
    pub const fn zeros(zeros: u64) -> Self {
        Self { zeros, copies: zeros & zeros << 1 }
    }

    /// The register holds just this.
    pub const fn constant(value: i64) -> Self {
        Self { zeros: !value as u64, copies: !(value ^ value << 1) as u64 }
    }

    /// What holds for both, and so for either one, and for their bitwise or and xor.
    pub const fn common(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, copies: self.copies & other.copies }
    }

    /// What holds for their bitwise and.
    pub const fn and(self, other: Self) -> Self {
        let cleared = Self::zeros(self.zeros | other.zeros);
        Self { copies: cleared.copies | self.copies & other.copies, ..cleared }
    }

    /// What holds once all but the low `bits` are cleared.
    pub const fn cleared_from(self, bits: u32) -> Self {
        let (low, cleared) = (self.below(bits), Self::zeros(self.zeros | from_bit(bits)));
        Self { copies: low.copies | cleared.copies, ..cleared }
    }

    /// What is known of the low bits alone.
    pub const fn below(self, bits: u32) -> Self {
        self.common(Self { zeros: !from_bit(bits), copies: !from_bit(bits) })
    }
}

/// What an instruction leaves in the register of its first result.
#[derive(Clone, Copy)]
pub enum UpperBits {
    /// This, whatever its operands are.
    Are(fn(&Ir, Op) -> Known),
    /// What follows from that which is known of each operand.
    Follow(fn(&Ir, Op, &[Known]) -> Known),
    /// What its last two operands have in common: it picks one of them, or is their or or xor.
    AsLastTwo,
    /// It only extends its first operand so. It is removed if that is so already, within its result's type.
    Extend(fn(&Ir, Op) -> Known),
    /// It only clears the bits of its first operand that this mask lacks, and is removed likewise.
    Clear(fn(&Ir, Op) -> u64),
}

/// Makes the table of [`Target::upper_bits`](crate::codegen::Target::upper_bits):
/// `upper_bits! { [Or, Xor] => AsLastTwo; ... }`.
#[macro_export]
macro_rules! upper_bits {
    ($([$($op:ty),* $(,)?] => $effect:expr;)*) => {{
        use $crate::codegen::isel::UpperBits::*;
        &[$((&[$(<$op as $crate::__ir::def::OpView>::DEF),*], $effect)),*]
    }};
}

/// Whether an instruction that extends or clears changes nothing of an operand.
fn is_redundant(ir: &Ir, op: Op, effect: UpperBits, operand: Known) -> bool {
    let wanted = match effect {
        UpperBits::Extend(extension) => extension(ir, op),
        UpperBits::Clear(mask) => Known::zeros(!mask(ir, op)),
        _ => return false,
    };
    let wanted = wanted.below(ir.ty(ir.result(op)).int_width().unwrap_or(64));
    operand.common(wanted) == wanted
}

/// A value that an extension depends on.
struct Node {
    value: Value,
    known: Known,
    /// The nodes that it is computed from.
    inputs: SmallVec<[u32; 4]>,
    /// The nodes that are computed from it.
    outputs: SmallVec<[u32; 4]>,
}

struct Analysis<'a> {
    table: &'a OpMap<UpperBits>,
    /// What the calling convention promises.
    promised: HashMap<Value, Known>,
    /// The jumps that pass arguments to each block.
    jumps: HashMap<Block, SmallVec<[Op; 2]>>,
    numbers: SideTable<Value, u32>,
    nodes: Vec<Node>,
}

pub(super) fn remove_redundant(
    ir: &mut Ir,
    table: &OpMap<UpperBits>,
    promised: &[(Value, Known)],
    body: Region,
) {
    if table.is_empty() {
        return;
    }
    let ops = ir.blocks(body).flat_map(|block| ir.ops(block));
    let extensions: Vec<(Op, UpperBits)> = ops
        .filter_map(|op| Some((op, *table.get(ir.def(op))?)))
        .filter(|(_, effect)| matches!(effect, UpperBits::Extend(_) | UpperBits::Clear(_)))
        .collect();
    if extensions.is_empty() {
        return;
    }
    let (promised, jumps) = (promised.iter().copied().collect(), HashMap::new());
    let mut analysis =
        Analysis { table, promised, jumps, numbers: SideTable::default(), nodes: Vec::new() };
    for end in ir.blocks(body).filter_map(|block| ir.last_op(block)) {
        if let ([to], [_, ..]) = (ir.successors(end), ir.operands(end)) {
            analysis.jumps.entry(*to).or_default().push(end);
        }
    }
    let operands: Vec<u32> =
        extensions.iter().map(|&(op, _)| analysis.number(ir.operand(op, 0))).collect();
    analysis.connect(ir);
    analysis.solve(ir);
    for ((op, effect), operand) in extensions.into_iter().zip(operands) {
        if is_redundant(ir, op, effect, analysis.nodes[operand as usize].known) {
            ir.rewrite(op, &Reinterpret::describe(ir.cx(), ir.operand(op, 0)));
        }
    }
}

impl Analysis<'_> {
    /// A new node starts as zero, of which the most is known, and from there only loses knowledge. So a
    /// value that goes round a loop stays extended unless something in the loop says otherwise.
    fn number(&mut self, value: Value) -> u32 {
        if let Some(&number) = self.numbers.get(value) {
            return number;
        }
        let (number, (inputs, outputs)) = (self.nodes.len() as u32, Default::default());
        self.numbers.insert(value, number);
        self.nodes.push(Node { value, known: Known::constant(0), inputs, outputs });
        number
    }

    fn effect(&self, ir: &Ir, op: Op) -> Option<UpperBits> {
        const SAME: UpperBits = UpperBits::Follow(|_, _, operands| operands[0]);
        if ir.is::<Reinterpret>(op) { Some(SAME) } else { self.table.get(ir.def(op)).copied() }
    }

    fn inputs(&self, ir: &Ir, value: Value) -> Values {
        match ir.origin(value) {
            Origin::Argument(block, at) => {
                let jumps = self.jumps.get(&block).into_iter().flatten();
                jumps.map(|&jump| ir.operand(jump, at as usize)).collect()
            }
            Origin::Result(op, 0) => {
                Values::from_slice(match (self.effect(ir, op), ir.operands(op)) {
                    (None | Some(UpperBits::Are(_)), _) => &[],
                    (Some(UpperBits::AsLastTwo), all) => &all[all.len().saturating_sub(2)..],
                    (_, all) => all,
                })
            }
            Origin::Result(..) => Values::new(),
        }
    }

    /// Adds the nodes that the present ones depend on, and the edges between all.
    fn connect(&mut self, ir: &Ir) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            for input in self.inputs(ir, node.value) {
                let input = self.number(input);
                self.nodes[next].inputs.push(input);
                self.nodes[input as usize].outputs.push(next as u32);
            }
            next += 1;
        }
    }

    /// A block argument is left as it is here, and takes in each input as that changes. Otherwise one of
    /// many inputs would be computed again for each.
    fn compute(&self, ir: &Ir, node: &Node) -> Known {
        let Origin::Result(op, at) = ir.origin(node.value) else { return node.known };
        let inputs: SmallVec<[Known; 4]> =
            node.inputs.iter().map(|&input| self.nodes[input as usize].known).collect();
        match self.effect(ir, op).filter(|_| at == 0) {
            None => self.promised.get(&node.value).copied().unwrap_or(Known::NOTHING),
            Some(effect) if !inputs.is_empty() && is_redundant(ir, op, effect, inputs[0]) => {
                inputs[0]
            }
            Some(UpperBits::Are(known) | UpperBits::Extend(known)) => known(ir, op),
            Some(UpperBits::Follow(known)) => known(ir, op, &inputs),
            Some(UpperBits::AsLastTwo) => inputs[0].common(inputs[1]),
            Some(UpperBits::Clear(mask)) => inputs[0].and(Known::constant(mask(ir, op) as i64)),
        }
    }

    fn solve(&mut self, ir: &Ir) {
        // Each is a node, and the most that can be known of it.
        let everything = Known::constant(0);
        let mut pending: Vec<(u32, Known)> =
            (0..self.nodes.len() as u32).map(|number| (number, everything)).collect();
        while let Some((number, most)) = pending.pop() {
            let node = &self.nodes[number as usize];
            let known = node.known.common(most).common(self.compute(ir, node));
            if known != node.known {
                pending.extend(node.outputs.iter().map(|&output| {
                    let is_argument = ir.producer(self.nodes[output as usize].value).is_none();
                    (output, if is_argument { known } else { everything })
                }));
                self.nodes[number as usize].known = known;
            }
        }
    }
}
