//! Shorter forms that show only once registers are known, and compares whose flags are set already.

use ropt_dialects::machine::{Address, Base, MachineOp, Register};
use ropt_dialects::x64::Condition::*;
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use super::upper_bits::result_size;

/// Each way to compare: its instructions that jump, set and select, and how many registers it reads.
static COMPARES: &[([&OpDef; 3], usize)] = &[
    ([CmpJump::DEF, CmpSet::DEF, CmpSelect::DEF], 2),
    ([CmpImmJump::DEF, CmpImmSet::DEF, CmpImmSelect::DEF], 1),
    ([BitsJump::DEF, BitsSet::DEF, BitsSelect::DEF], 2),
    ([TestJump::DEF, TestSet::DEF, TestSelect::DEF], 1),
];

/// These set the zero and sign flags by their result.
static ARITHMETIC: &[&OpDef] = &[
    Add::DEF,
    AddImm::DEF,
    AddLoad::DEF,
    Sub::DEF,
    SubLoad::DEF,
    And::DEF,
    AndImm::DEF,
    AndLoad::DEF,
    Or::DEF,
    OrImm::DEF,
    OrLoad::DEF,
    Xor::DEF,
    XorImm::DEF,
    XorLoad::DEF,
    Neg::DEF,
    AndNot::DEF,
    LowestSet::DEF,
];

/// These leave the flags alone, and write no register but that of their result.
static MOVES: &[&OpDef] = &[
    Move::DEF,
    MoveImm::DEF,
    MoveImm64::DEF,
    Lea::DEF,
    Load::DEF,
    LoadZero::DEF,
    LoadSign::DEF,
    Store::DEF,
    StoreImm::DEF,
    ExtendZero::DEF,
    ExtendSign::DEF,
    Not::DEF,
];

/// What the flags were last set by.
#[derive(Clone, Copy, PartialEq)]
enum Flags {
    /// Arithmetic, and for an addition a register that still holds one of its terms.
    Result { size: Size, result: Register, term: Option<Register> },
    Compare {
        way: usize,
        test: Option<BitTest>,
        size: Size,
        registers: [Register; 2],
        number: Option<i64>,
    },
}

impl Flags {
    fn mentions(self, register: Register) -> bool {
        match self {
            Flags::Result { result, term, .. } => result == register || term == Some(register),
            Flags::Compare { registers, .. } => registers.contains(&register),
        }
    }

    /// The test of these flags that stands for a test of the `wanted` ones.
    fn serve(self, wanted: Flags, condition: Condition) -> Option<Condition> {
        let (
            Flags::Result { size: own, result, term },
            Flags::Compare { way, test, size, registers, .. },
        ) = (self, wanted)
        else {
            return (self == wanted).then_some(condition);
        };
        let pairs: &[_] = match (way, test) {
            _ if own != size => &[],
            (_, Some(BitTest::Common)) if registers == [result; 2] => {
                &[(Equal, Equal), (NotEqual, NotEqual), (Less, Sign), (GreaterOrEqual, NoSign)]
            }
            // A sum is below one of its terms just if it carried.
            (0, _) if registers[0] == result && term == Some(registers[1]) => {
                &[(Below, Below), (AboveOrEqual, AboveOrEqual)]
            }
            _ => &[],
        };
        pairs.iter().find(|pair| pair.0 == condition).map(|pair| pair.1)
    }
}

pub(super) fn run(ir: &mut Ir, body: Region) -> Result {
    let mut next_block = ir.entry_block(body);
    while let Some(block) = next_block {
        let (mut next, mut flags) = (ir.first_op(block), None);
        while let Some(op) = next {
            next = ir.next_op(op);
            // A sum stays a `lea` while the flags of a compare may serve again.
            let keeps_flags = matches!(flags, Some(Flags::Compare { .. }))
                && next.is_some_and(|it| way(ir, it).is_some());
            let op = if ir.is::<Lea>(op) && !keeps_flags { add_in_place(ir, op)? } else { op };
            flags = MachineOp::of(ir, op).map_or(Ok(None), |it| track_flags(ir, it, flags))?;
        }
        next_block = ir.next_block(block);
    }
    Ok(())
}

/// Gives the `add` for a `lea` that overwrites one of its two terms, and otherwise the `lea`.
fn add_in_place(ir: &mut Ir, op: Op) -> Result<Op> {
    let Some(lea) = MachineOp::of(ir, op) else { return Ok(op) };
    let (Some(Address { base: Base::Register(base), index, offset, .. }), Some(size)) =
        (lea.allocated_address(ir), lea.keyword(ir))
    else {
        return Ok(op);
    };
    let result = lea.registers(ir)[0];
    ir.build_before(op);
    let add = match (index, offset) {
        (None, _) if result == base => AddImm::place(ir, size, base, offset, result),
        (Some((index, 1)), 0) if result == base => Add::place(ir, size, base, index, result),
        (Some((index, 1)), 0) if result == index => Add::place(ir, size, index, base, result),
        _ => return Ok(op),
    };
    ir.erase(op).map(|()| add)
}

/// The position of an op in [`COMPARES`].
fn way(ir: &Ir, op: Op) -> Option<usize> {
    COMPARES.iter().position(|(defs, _)| defs.contains(&ir.def(op)))
}

/// Drops an instruction's compare if the flags serve for it, and gives those that it leaves.
fn track_flags(ir: &mut Ir, it: MachineOp, before: Option<Flags>) -> Result<Option<Flags>> {
    let (def, all) = (ir.def(it.op), it.registers(ir));
    let survives = |flags: &Flags| it.results == 0 || !flags.mentions(all[0]);
    if MOVES.contains(&def) {
        return Ok(before.filter(survives));
    } else if ARITHMETIC.contains(&def) {
        let term = Some(all[2]).filter(|&term| def == Add::DEF && term != all[0]);
        return Ok(it.keyword(ir).map(|size| Flags::Result { size, result: all[0], term }));
    } else if def == CmpCarry::DEF || def == CmpCarryImm::DEF {
        return take_carry(ir, it, before).map(|()| None);
    }
    let Some(way) = way(ir, it.op) else { return Ok(None) };
    let (Some(size), Some(condition)) = (it.keyword(ir), it.keyword(ir)) else { return Ok(None) };
    let (operands, count) = (&all[usize::from(it.results)..], COMPARES[way].1);
    let registers = [operands[0], operands[count - 1]];
    let wanted =
        Flags::Compare { way, test: it.keyword(ir), size, registers, number: it.immediate(ir) };
    let Some(condition) = before.and_then(|flags| flags.serve(wanted, condition)) else {
        return Ok(Some(wanted).filter(survives));
    };
    ir.build_before(it.op);
    match (ir.successors(it.op), result_size(ir, it.op)) {
        (&[yes, no], _) => FlagJump::place(ir, condition, yes, no),
        (_, Some(size)) if usize::from(it.operands) > count => {
            FlagSelect::place(ir, condition, size, operands[count], all[0], all[0])
        }
        _ => FlagSet::place(ir, condition, all[0]),
    };
    ir.erase(it.op).map(|()| before.filter(survives))
}

/// Drops the compare before an `adc` or an `sbb`, if the carry flag is right already.
fn take_carry(ir: &mut Ir, it: MachineOp, before: Option<Flags>) -> Result {
    let [result, x, y, _, other, ..] = it.registers(ir);
    let (Some(size), Some(own)) = (it.keyword(ir), result_size(ir, it.op)) else { return Ok(()) };
    let wanted = Flags::Compare { way: 0, test: None, size, registers: [x, y], number: None };
    if before.and_then(|flags| flags.serve(wanted, Below)).is_none() {
        return Ok(());
    }
    ir.build_before(it.op);
    match it.keyword(ir).zip(it.immediate(ir)) {
        Some((how, number)) => FlagCarryImm::place(ir, how, own, result, number, result),
        None => FlagCarry::place(ir, own, result, other, result),
    };
    ir.erase(it.op)
}
