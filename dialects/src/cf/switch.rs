//! The cases of `cf.switch`.

use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use super::Switch;

type_constraints! {
    pub(super) ANY_INTEGER = "an integer", |_, ty| ty.as_integer().is_some();
}

/// A case: its value, its block, and what the block is passed.
pub type Case = (Attr, Block, Values);

impl Switch {
    /// Makes a switch at the cursor.
    pub fn with_cases(
        ir: &mut Ir,
        flag: Value,
        default: Block,
        passed: &[Value],
        cases: &[Case],
    ) -> Self {
        let blocks: Vec<Block> = cases.iter().map(|case| case.1).collect();
        let operands: Values = cases.iter().flat_map(|case| &case.2).copied().collect();
        let sizes: Shape = cases.iter().map(|case| case.2.len() as i64).collect();
        let switch = Switch::create(ir, flag, default, passed, &blocks, &operands, &sizes);
        let values: Vec<Attr> = cases.iter().map(|case| case.0).collect();
        switch.set_case_values(ir, case_values(ir.cx(), ir.ty(flag), values));
        switch
    }

    /// Its cases, in order.
    pub fn cases(self, ir: &Ir) -> Vec<Case> {
        let values = self.case_values(ir).and_then(|it| it.as_dense(ir.cx()));
        let case = |(index, (block, passed))| {
            Some((values?.get(ir.cx(), index)?, block, Values::from_slice(passed)))
        };
        ir.edges(self.op()).skip(1).enumerate().filter_map(case).collect()
    }
}

pub(super) const CHOICE: ropt_ir::def::Chooses = ropt_ir::def::Chooses(|ir, op, flag| {
    Some(
        Switch::assume(op)
            .cases(ir)
            .iter()
            .position(|case| case.0 == flag)
            .map_or(0, |case| case + 1),
    )
});

fn case_values(cx: &Context, ty: Type, values: Vec<Attr>) -> Option<Attr> {
    let count = values.len() as i64;
    (count > 0).then(|| DenseElements::from_scalars(cx, Type::vector(cx, &[count], ty), values))
}

/// Reads `^block(%a : type)`, and gives the number of values.
pub(crate) fn parse_edge(parser: &mut Parser, op: &mut ParsedOp, slot: OperandSlot) -> Result<i64> {
    op.successors.push(parser.successor()?);
    if !parser.eat("(") {
        return Ok(0);
    }
    parser.operands(op, slot)?;
    parser.expect(":")?;
    let types = parser.types()?;
    types.iter().for_each(|&ty| op.add_operand_type(slot, ty));
    parser.expect(")").map(|()| types.len() as i64)
}

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, Switch::FLAG)?;
    parser.expect(":")?;
    let (cx, ty) = (parser.cx(), parser.ty()?);
    if ty.as_integer().is_none() {
        return Err(op.error("needs an integer to switch on"));
    }
    op.add_operand_type(Switch::FLAG, ty);
    [",", "[", "default", ":"].into_iter().try_for_each(|text| parser.expect(text))?;
    parse_edge(parser, op, Switch::DEFAULT_OPERANDS)?;
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    while parser.eat(",") {
        let is_wide = ty.bit_width() >= Some(64) && parser.at_integer();
        values.push(if is_wide {
            parser.attribute_of_type(ty)?
        } else {
            Attr::int(cx, ty, parser.integer()?)
        });
        parser.expect(":")?;
        sizes.push(parse_edge(parser, op, Switch::CASE_OPERANDS)?);
    }
    parser.expect("]")?;
    op.set_attr(Switch::CASE_OPERAND_SEGMENTS, Attr::dense_array(cx, Type::I32, &sizes));
    if let Some(values) = case_values(cx, ty, values) {
        op.set_attr(Switch::CASE_VALUES, values);
    }
    parser.attr_dict(op)
}

pub(crate) fn print_edge(printer: &mut Printer, ir: &Ir, block: Block, passed: &[Value]) {
    printer.successor(block);
    if !passed.is_empty() {
        printer.text("(");
        printer.values(passed);
        printer.text(" : ");
        printer.types_of(ir, passed);
        printer.text(")");
    }
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: Switch) {
    let (cx, ty, cases) = (ir.cx(), ir.ty(op.flag(ir)), op.cases(ir));
    printer.text(" ");
    printer.value(op.flag(ir));
    printer.text(" : ");
    printer.ty(ty);
    printer.text(", [");
    printer.newline();
    printer.text("  default: ");
    print_edge(printer, ir, op.default_dest(ir), op.default_operands(ir));
    for (value, block, passed) in &cases {
        printer.text(",");
        printer.newline();
        printer.text("  ");
        match (value.as_int(cx), ty.bit_width()) {
            (Some(small), Some(width @ ..=64)) => {
                printer.integer(ropt_ir::zero_extend(small, width))
            }
            _ => printer.attribute_without_type(*value),
        }
        printer.text(": ");
        print_edge(printer, ir, *block, passed);
    }
    if !cases.is_empty() {
        printer.newline();
    }
    printer.text("]");
    printer.attr_dict(ir, op.op(), &[Switch::CASE_VALUES, Switch::CASE_OPERAND_SEGMENTS]);
}

pub(super) fn verify(ir: &Ir, op: Switch) -> Result {
    let (cx, blocks) = (ir.cx(), op.case_dests(ir).len() as i64);
    let fits = op.case_values(ir).map_or(blocks == 0, |values| {
        let is_right = |ty: Type| {
            ty.element(cx) == Some(ir.ty(op.flag(ir))) && ty.element_count(cx) == Some(blocks)
        };
        values.as_dense(cx).is_some_and(|values| is_right(values.ty))
    });
    ensure!(ir, op, fits, "needs a value of the flag's type for each of its {blocks} cases");
    Ok(())
}
