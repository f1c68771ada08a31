//! The custom syntax of `scf`.

mod parts;

use ropt_ir::parse::Argument;
use ropt_ir::prelude::*;

pub(crate) use self::parts::*;
use super::{ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While};
use crate::index_list::{self, MixedIndex, ROUND};

pub(super) fn parse_for(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    if parser.eat("unsigned") {
        op.set_attr(For::UNSIGNED_CMP, Attr::UNIT);
    }
    let variable = parse_variable(parser)?;
    for (word, slot) in [("=", For::LOWER_BOUND), ("to", For::UPPER_BOUND), ("step", For::STEP)] {
        parser.expect(word)?;
        parser.operand(op, slot)?;
    }
    let mut arguments = parse_carried(parser, op, "iter_args", For::INITS)?;
    let ty = if parser.eat(":") { parser.ty()? } else { Type::INDEX };
    op.add_operand_type(For::LOWER_BOUND, ty);
    arguments.insert(0, Argument { ty, ..variable });
    parse_body(parser, op, For::BODY, &arguments)?;
    parser.attr_dict(op)
}

pub(super) fn print_for(printer: &mut Printer, ir: &Ir, op: For) {
    let variable = entry_args(ir, op.body(ir))[0];
    printer.text(if op.unsigned_cmp(ir) { " unsigned " } else { " " });
    printer.value(variable);
    for (word, &value) in [" = ", " to ", " step "].into_iter().zip(ir.operands(op.op())) {
        printer.text(word);
        printer.value(value);
    }
    print_carried(printer, ir, op.op(), op.inits(ir));
    if ir.ty(variable) != Type::INDEX {
        printer.text("  : ");
        printer.ty(ir.ty(variable));
    }
    print_body(printer, ir, op.op());
    printer.attr_dict(ir, op.op(), &[For::UNSIGNED_CMP]);
}

pub(super) fn parse_while(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let arguments = parse_assignments(parser, op, While::INITS, |parser, op| {
        parser.expect(":")?;
        let signature = parser.function_type()?;
        signature.results.iter().for_each(|&ty| op.add_result_type(While::RESULTS, ty));
        Ok(signature.inputs)
    })?;
    parse_body(parser, op, While::BEFORE, &arguments)?;
    parser.expect("do")?;
    parse_body(parser, op, While::AFTER, &[])?;
    parser.attr_dict_with_keyword(op)
}

pub(super) fn print_while(printer: &mut Printer, ir: &Ir, op: While) {
    print_assignments(printer, " (", entry_args(ir, op.before(ir)), op.inits(ir));
    printer.text(" : ");
    printer.function_type(&ir.types(op.inits(ir)), &ir.types(op.results(ir)));
    printer.text(" ");
    printer.region(ir, op.before(ir), RegionStyle::body(true));
    printer.text(" do ");
    printer.region(ir, op.after(ir), RegionStyle::FULL);
    printer.attr_dict_with_keyword(ir, op.op(), &[]);
}

pub(super) fn parse_if(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, If::CONDITION)?;
    parse_branches(parser, op)
}

pub(super) fn print_if(printer: &mut Printer, ir: &Ir, op: If) {
    printer.text(" ");
    printer.value(op.condition(ir));
    print_results(printer, ir, op.op());
    print_branches(printer, ir, op.op());
    printer.attr_dict(ir, op.op(), &[]);
}

/// `case 1 { ... } case 2 { ... }`.
pub(super) const SWITCH_CASES: Directive = Directive {
    parse: |parser, op, _| {
        let mut cases = Shape::new();
        while parser.eat("case") {
            cases.push(parser.integer()?);
            op.add_region(IndexSwitch::CASE_REGIONS, parser.region(&[])?);
        }
        op.set_attr(IndexSwitch::CASES, I64Array::make(parser.cx(), &cases));
        Ok(())
    },
    print: |printer, ir, op, _| {
        let op = IndexSwitch::assume(op);
        for (&case, &region) in op.cases(ir).iter().zip(op.case_regions(ir)) {
            printer.newline();
            printer.text("case ");
            printer.integer(case);
            printer.text(" ");
            printer.region(ir, region, RegionStyle::body(true));
        }
    },
};

pub(super) fn parse_execute_region(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_results(parser, op)?;
    if parser.eat("no_inline") {
        op.set_attr(ExecuteRegion::NO_INLINE, Attr::UNIT);
    }
    parse_body(parser, op, ExecuteRegion::BODY, &[])?;
    parser.attr_dict(op)
}

pub(super) fn print_execute_region(printer: &mut Printer, ir: &Ir, op: ExecuteRegion) {
    print_arrow_results(printer, ir, op.op());
    printer.text(if op.no_inline(ir) { " no_inline " } else { " " });
    printer.region(ir, op.body(ir), RegionStyle::body(true));
    printer.attr_dict(ir, op.op(), &[ExecuteRegion::NO_INLINE]);
}

/// Checks that a list has an entry for each induction variable.
fn expect_count(op: &ParsedOp, found: usize, variables: usize) -> Result {
    if found == variables {
        return Ok(());
    }
    Err(op.error(format!("has {variables} induction variables, but a list of {found} for them")))
}

pub(super) fn parse_parallel(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let variables = parse_variables(parser)?;
    let slots = [Parallel::LOWER_BOUNDS, Parallel::UPPER_BOUNDS, Parallel::STEPS];
    for (word, slot) in ["=", "to", "step"].into_iter().zip(slots) {
        parser.expect(word)?;
        parser.list("(", ")", |parser| parser.operand(op, slot))?;
        expect_count(op, op.operands(slot).count(), variables.len())?;
    }
    if parser.eat("init") {
        parser.list("(", ")", |parser| parser.operand(op, Parallel::INITS))?;
    }
    parse_results(parser, op)?.iter().for_each(|&ty| op.add_operand_type(Parallel::INITS, ty));
    parse_body(parser, op, Parallel::BODY, &variables)?;
    parser.attr_dict(op)
}

pub(super) fn print_parallel(printer: &mut Printer, ir: &Ir, op: Parallel) {
    print_values(printer, " (", entry_args(ir, op.body(ir)));
    print_values(printer, " = (", op.lower_bounds(ir));
    print_values(printer, " to (", op.upper_bounds(ir));
    print_values(printer, " step (", op.steps(ir));
    if !op.inits(ir).is_empty() {
        print_values(printer, " init (", op.inits(ir));
    }
    print_arrow_results(printer, ir, op.op());
    printer.text(" ");
    printer.region(ir, op.body(ir), RegionStyle::body(true));
    printer.attr_dict(ir, op.op(), &[]);
}

const FORALL_LISTS: [(&str, OperandSlot, AttrSlot); 3] = [
    ("=", Forall::LOWER_BOUNDS, Forall::STATIC_LOWER_BOUND),
    ("to", Forall::UPPER_BOUNDS, Forall::STATIC_UPPER_BOUND),
    ("step", Forall::STEPS, Forall::STATIC_STEP),
];

pub(super) fn parse_forall(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let mut arguments = parse_variables(parser)?;
    if parser.eat("in") {
        index_list::parse(parser, op, ROUND, Forall::UPPER_BOUNDS, Forall::STATIC_UPPER_BOUND)?;
        for (slot, value) in [(Forall::STATIC_LOWER_BOUND, 0), (Forall::STATIC_STEP, 1)] {
            op.set_attr(slot, I64Array::make(parser.cx(), &vec![value; arguments.len()]));
        }
    } else {
        for (word, values, statics) in FORALL_LISTS {
            parser.expect(word)?;
            index_list::parse(parser, op, ROUND, values, statics)?;
        }
    }
    arguments.extend(parse_carried(parser, op, "shared_outs", Forall::OUTPUTS)?);
    parse_body(parser, op, Forall::BODY, &arguments)?;
    parser.attr_dict(op)
}

pub(super) fn print_forall(printer: &mut Printer, ir: &Ir, op: Forall) {
    let [lower, upper, steps] = op.bounds(ir);
    let (variables, shared) = entry_args(ir, op.body(ir)).split_at(upper.len());
    let are = |list: &[MixedIndex], value| list.iter().all(|it| it.constant(ir) == Some(value));
    print_values(printer, " (", variables);
    if are(&lower, 0) && are(&steps, 1) {
        index_list::print(printer, (" in (", ")"), op.upper_bounds(ir), op.static_upper_bound(ir));
    } else {
        index_list::print(printer, (" = (", ")"), op.lower_bounds(ir), op.static_lower_bound(ir));
        index_list::print(printer, (" to (", ")"), op.upper_bounds(ir), op.static_upper_bound(ir));
        index_list::print(printer, (" step (", ")"), op.steps(ir), op.static_step(ir));
    }
    print_assignments(printer, " shared_outs(", shared, op.outputs(ir));
    print_results(printer, ir, op.op());
    print_body(printer, ir, op.op());
    printer.attr_dict(ir, op.op(), &FORALL_LISTS.map(|(_, _, statics)| statics));
}
