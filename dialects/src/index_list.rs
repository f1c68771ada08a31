//! Lists such as `[%i, 4, %j]`, which mix values and constants.
//!
//! An op keeps one as a group of operands and an `array<i64: ...>` that holds [`DYNAMIC`] in the
//! place of each operand.

use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::arith;

/// An index that is either written in the op or one of its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MixedIndex {
    /// A constant.
    Static(i64),
    /// An operand of type `index`.
    Dynamic(Value),
}

/// A short list of [`MixedIndex`]es.
pub type MixedIndices = SmallVec<[MixedIndex; 4]>;

impl MixedIndex {
    /// Its number, if it is written in the op or is the result of a constant op.
    pub fn constant(self, ir: &Ir) -> Option<i64> {
        match self {
            Self::Static(number) => Some(number),
            Self::Dynamic(value) => ir.constant_int(value),
        }
    }

    /// It as a value. A constant is made at the cursor.
    pub fn value(self, ir: &mut Ir) -> Value {
        match self {
            Self::Static(number) => arith::integer(ir, Type::INDEX, number),
            Self::Dynamic(value) => value,
        }
    }
}

impl From<i64> for MixedIndex {
    fn from(number: i64) -> Self {
        Self::Static(number)
    }
}

impl From<Value> for MixedIndex {
    fn from(value: Value) -> Self {
        Self::Dynamic(value)
    }
}

/// The one list that an op's operands and its array stand for.
pub fn merge(values: &[Value], statics: &[i64]) -> MixedIndices {
    let mut values = values.iter().copied();
    let entry = |&number: &i64| match number {
        DYNAMIC => values.next().map_or(MixedIndex::Static(DYNAMIC), MixedIndex::Dynamic),
        _ => MixedIndex::Static(number),
    };
    statics.iter().map(entry).collect()
}

/// The operands and the array that stand for a list.
pub fn split(indices: &[MixedIndex]) -> (Values, Shape) {
    let mut values = Values::new();
    let entry = |&index: &MixedIndex| match index {
        MixedIndex::Static(number) => number,
        MixedIndex::Dynamic(value) => {
            values.push(value);
            DYNAMIC
        }
    };
    let statics = indices.iter().map(entry).collect();
    (values, statics)
}

/// A list with the constants that `is_allowed` accepts written into it.
pub fn folded(ir: &Ir, indices: &[MixedIndex], is_allowed: impl Fn(i64) -> bool) -> MixedIndices {
    let number =
        |index: MixedIndex| index.constant(ir).filter(|&it| it != DYNAMIC && is_allowed(it));
    indices.iter().map(|&index| number(index).map_or(index, MixedIndex::Static)).collect()
}

/// Gives an op another list.
pub fn set(ir: &mut Ir, op: Op, values: OperandSlot, statics: AttrSlot, indices: &[MixedIndex]) {
    let (operands, numbers) = split(indices);
    ir.set_operand_group(op, values, &operands);
    ir.set_attr(op, statics, Some(I64Array::make(ir.cx(), &numbers)));
}

/// Checks that there is an operand for each gap in the array. `what` names the list: "offsets".
pub fn verify(ir: &Ir, op: impl Into<Op>, what: &str, values: &[Value], statics: &[i64]) -> Result {
    let (gaps, given) = (statics.iter().filter(|&&it| it == DYNAMIC).count(), values.len());
    ensure!(ir, op, gaps == given, "needs {gaps} operands for its dynamic {what}, not {given}");
    Ok(())
}

/// The brackets around a list.
pub type Brackets = (&'static str, &'static str);
/// `[...]`.
pub const SQUARE: Brackets = ("[", "]");
/// `(...)`.
pub const ROUND: Brackets = ("(", ")");

/// Reads a list into a group of operands and an attribute, and gives its length.
pub fn parse(
    parser: &mut Parser,
    op: &mut ParsedOp,
    (open, close): Brackets,
    values: OperandSlot,
    statics: AttrSlot,
) -> Result<usize> {
    let mut numbers = Shape::new();
    parser.list(open, close, |parser| {
        if parser.at_operand() {
            numbers.push(DYNAMIC);
            return parser.operand(op, values);
        }
        if !parser.at_integer() {
            return Err(parser.expected("a value or an integer"));
        }
        parser.integer().map(|number| numbers.push(number))
    })?;
    op.set_attr(statics, I64Array::make(parser.cx(), &numbers));
    Ok(numbers.len())
}

/// Writes a list.
pub fn print(printer: &mut Printer, (open, close): Brackets, values: &[Value], statics: &[i64]) {
    printer.list(open, close, merge(values, statics), |printer, index| match index {
        MixedIndex::Static(number) => printer.integer(number),
        MixedIndex::Dynamic(value) => printer.value(value),
    });
}

/// `custom<DYNAMIC_INDEX_LIST>($values, $static_values)`, in square brackets.
pub const DYNAMIC_INDEX_LIST: Directive = Directive {
    parse: |parser, op, slots| parse_slots(parser, op, SQUARE, slots),
    print: |printer, ir, op, slots| print_slots(printer, ir, op, SQUARE, slots),
};

/// `custom<ROUND_INDEX_LIST>($values, $static_values)`, in parentheses.
pub const ROUND_INDEX_LIST: Directive = Directive {
    parse: |parser, op, slots| parse_slots(parser, op, ROUND, slots),
    print: |printer, ir, op, slots| print_slots(printer, ir, op, ROUND, slots),
};

fn parts(slots: &[Slot]) -> (OperandSlot, AttrSlot) {
    match *slots {
        [Slot::Operand(values), Slot::Attr(statics)] => (OperandSlot(values), AttrSlot(statics)),
        _ => panic!("an index list is declared with a group of operands and an attribute"),
    }
}

fn parse_slots(
    parser: &mut Parser,
    op: &mut ParsedOp,
    brackets: Brackets,
    slots: &[Slot],
) -> Result {
    let (values, statics) = parts(slots);
    parse(parser, op, brackets, values, statics).map(drop)
}

fn print_slots(printer: &mut Printer, ir: &Ir, op: Op, brackets: Brackets, slots: &[Slot]) {
    let (values, statics) = parts(slots);
    let statics = ir.attr(op, statics).and_then(|it| I64Array::get(ir.cx(), it));
    print(printer, brackets, ir.operand_group(op, values), statics.unwrap_or(&[]));
}
