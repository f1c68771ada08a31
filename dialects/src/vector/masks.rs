//! Making masks, and running an op under one.

use ropt_ir::prelude::*;

use super::meaning::moves::{CONSTANT_MASK, CREATE_MASK};
use super::types::{BOOLS, MASK, dims, has_type, shape, vector};

/// The interface of an op that may stand in a `vector.mask`.
pub struct Maskable {
    /// A vector type with a lane for each step of the op. Its mask has that shape.
    pub space: fn(&Ir, Op) -> Type,
    /// Whether the `vector.mask` may give the lanes that are masked off.
    pub takes_pass_thru: bool,
}

ops! {
    dialect "vector";

    /// The mask that sets the lanes whose every index is below that dimension's entry.
    op ConstantMask = "constant_mask" (#mask_dim_sizes: I64Array) -> (result: BOOLS) {
        traits: [PURE],
        format: "$mask_dim_sizes attr-dict `:` type($result)",
        verify: verify_constant,
        implements: [CONSTANT_MASK],
    }

    /// The mask that sets the lanes whose every index is below that dimension's signed bound.
    op CreateMask = "create_mask" (bounds: [index]) -> (result: BOOLS) {
        traits: [PURE],
        format: "$bounds attr-dict `:` type($result)",
        verify: verify_create,
        implements: [CREATE_MASK],
    }

    /// Runs the one op in it for just the lanes that `mask` sets, and gives that op's results.
    op Mask = "mask" (mask: MASK, pass_thru: ANY?) -> (results: [ANY]) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS, NO_REGION_ARGS, GOVERNS_BODY],
        terminator: Yield,
        parse: parse_mask,
        print: print_mask,
        verify_regions: verify_mask,
        implements: [super::meaning::MASK],
    }

    /// Ends a `vector.mask`, and gives its results.
    op Yield = "yield" (values: [ANY]) {
        traits: [PURE, TERMINATOR, RETURN_LIKE],
        format: "attr-dict ($values^ `:` type($values))?",
    }
}

impl Mask {
    /// The op that is masked, unless there is only the `vector.yield`.
    pub fn masked(self, ir: &Ir) -> Option<Op> {
        self.first(ir).filter(|&first| !ir.is::<Yield>(first))
    }

    /// What its `vector.yield` gives.
    pub fn yielded<'a>(self, ir: &'a Ir) -> &'a [Value] {
        let last = ir.entry_block(self.body(ir)).and_then(|block| ir.last_op(block));
        last.map_or(&[], |last| ir.operands(last))
    }

    fn first(self, ir: &Ir) -> Option<Op> {
        ir.first_op(ir.entry_block(self.body(ir))?)
    }
}

fn verify_bound_count(ir: &Ir, op: Op, count: usize) -> Result {
    let wanted = shape(ir, ir.result(op)).len().max(1);
    ensure!(ir, op, count == wanted, "needs {wanted} bounds, not {count}");
    Ok(())
}

fn verify_create(ir: &Ir, op: CreateMask) -> Result {
    verify_bound_count(ir, op.op(), op.bounds(ir).len())
}

fn verify_constant(ir: &Ir, op: ConstantMask) -> Result {
    let bounds = op.mask_dim_sizes(ir);
    verify_bound_count(ir, op.op(), bounds.len())?;
    // A 0-D mask has one bound, as if for a dimension of size 1.
    for (&bound, (size, scalable)) in
        bounds.iter().zip(dims(vector(ir, op.result(ir))).chain([(1, false)]))
    {
        ensure!(
            ir,
            op,
            (0..=size).contains(&bound),
            "has the bound {bound} for a dimension of size {size}"
        );
        ensure!(
            ir,
            op,
            !scalable || bound == 0 || bound == size,
            "sets all of a scalable dimension or none of it"
        );
        ensure!(ir, op, (bound == 0) == (bounds[0] == 0), "needs all bounds to be 0 if one is");
    }
    Ok(())
}

fn verify_mask(ir: &Ir, op: Mask) -> Result {
    let (results, yielded) = (op.results(ir), op.yielded(ir));
    ensure!(
        ir,
        op,
        results.len() == yielded.len(),
        "has {} results, but yields {}",
        results.len(),
        yielded.len()
    );
    let Some(masked) = op.masked(ir) else { return Ok(()) };
    ensure!(
        ir,
        op,
        ir.next_op(masked).is_some_and(|next| ir.is::<Yield>(next)),
        "holds only one op"
    );
    let Some(maskable) = ir.def(masked).interface::<Maskable>() else {
        return Err(ir.error(op, format!("cannot mask `{}`", ir.name(masked))));
    };
    ensure!(ir, op, ir.results(masked) == yielded, "must yield just the results of the op in it");
    for (&result, &value) in results.iter().zip(yielded) {
        has_type(ir, op, "its result", result, ir.ty(value))?;
    }
    let wanted = (maskable.space)(ir, masked).with_element(ir.cx(), Type::I1);
    has_type(ir, op, "its mask", op.mask(ir), wanted)?;
    match (op.pass_thru(ir), results) {
        (None, _) => Ok(()),
        (Some(value), &[result]) if maskable.takes_pass_thru => {
            has_type(ir, op, "its pass-through value", value, ir.ty(result))
        }
        _ => Err(ir.error(op, format!("takes no pass-through value for `{}`", ir.name(masked)))),
    }
}

fn parse_mask(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, Mask::MASK)?;
    let has_pass_thru = parser.eat(",");
    if has_pass_thru {
        parser.operand(op, Mask::PASS_THRU)?;
    }
    let body = parser.region(&[])?;
    let ir = parser.ir();
    let last = ir.last_block(body).and_then(|block| ir.last_op(block));
    if let Some(masked) = last.filter(|&last| !ir.has(last, Traits::TERMINATOR)) {
        let results = Values::from_slice(ir.results(masked));
        ir.set_cursor_loc(op.loc);
        ir.build_at(ir.after(masked), |ir| Yield::create(ir, &results));
    }
    parser.ensure_terminator(op, body);
    op.add_region(Mask::BODY, body);
    parser.attr_dict(op)?;
    parser.expect(":")?;
    op.add_operand_type(Mask::MASK, parser.ty()?);
    let mut results = parser.arrow_types()?;
    // Several types are printed without parentheses.
    while !results.is_empty() && parser.eat(",") {
        results.push(parser.ty()?);
    }
    results.iter().for_each(|&ty| op.add_result_type(Mask::RESULTS, ty));
    if has_pass_thru {
        let ty =
            results.first().ok_or_else(|| op.error("has a pass-through value, but no result"))?;
        op.add_operand_type(Mask::PASS_THRU, *ty);
    }
    Ok(())
}

fn print_mask(printer: &mut Printer, ir: &Ir, op: Mask) {
    printer.text(" ");
    printer.values(ir.operands(op.op()));
    printer.text(" { ");
    if let Some(first) = op.first(ir) {
        printer.op_without_results(ir, first);
    }
    printer.text(" }");
    printer.attr_dict(ir, op.op(), &[]);
    printer.text(" : ");
    printer.ty(ir.ty(op.mask(ir)));
    if !op.results(ir).is_empty() {
        printer.text(" -> ");
        printer.types_of(ir, op.results(ir));
    }
}
