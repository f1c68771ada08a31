//! The bounds and reductions of `affine.parallel`.

use ropt_ir::DenseElements;
use ropt_ir::affine::{AffineExpr, AffineMap};
use ropt_ir::prelude::*;

use super::access::{Inputs, print_exprs};
use super::{Parallel, verify};
use crate::arith::AtomicKind;
use crate::scf::{self, syntax::*};

/// A map's results, divided as `sizes` says; `None` if they do not add up.
fn groups<'a>(cx: &Context, map: &'a AffineMap, sizes: Attr) -> Option<Vec<&'a [AffineExpr]>> {
    let (sizes, mut rest) = (sizes.as_dense(cx)?, &map.results[..]);
    let group = |index: i64| match sizes.get(cx, index as usize)?.as_int(cx)? {
        size @ 1.. => rest.split_off(..size as usize),
        _ => None,
    };
    let groups = (0..sizes.ty.element_count(cx)?).map(group).collect::<Option<_>>()?;
    rest.is_empty().then_some(groups)
}

impl Parallel {
    /// The map of the lower and that of the upper bounds, each with its inputs.
    pub fn maps<'a>(self, ir: &'a Ir) -> [(&'a AffineMap, &'a [Value]); 2] {
        let (lower, upper) = self.operands(ir).split_at(self.lower_bounds_map(ir).inputs());
        [(self.lower_bounds_map(ir), lower), (self.upper_bounds_map(ir), upper)]
    }

    /// For each induction variable, the expressions of which its lower bound is the greatest; and
    /// those of which its upper bound is the least.
    pub fn bounds<'c>(self, ir: &Ir<'c>) -> [Vec<&'c [AffineExpr]>; 2] {
        [
            groups(ir.cx(), self.lower_bounds_map(ir), self.lower_bounds_groups(ir)),
            groups(ir.cx(), self.upper_bounds_map(ir), self.upper_bounds_groups(ir)),
        ]
        .map(Option::unwrap_or_default)
    }

    /// The step of each induction variable.
    pub fn step_sizes(self, ir: &Ir) -> Shape {
        self.steps(ir).iter().filter_map(|&step| I64Attr::get(ir.cx(), step)).collect()
    }

    /// How each result is reduced.
    pub fn kinds(self, ir: &Ir) -> Vec<AtomicKind> {
        self.reductions(ir).iter().filter_map(|&kind| AtomicKind::get(ir.cx(), kind)).collect()
    }
}

/// Reads `(%a, keyword(%b, 4))`.
fn parse_bounds(
    parser: &mut Parser,
    op: &mut ParsedOp,
    keyword: &str,
    [map, groups]: [AttrSlot; 2],
) -> Result {
    let (cx, mut shared, mut results, mut sizes) =
        (parser.cx(), Inputs::default(), Vec::new(), Vec::new());
    parser.list("(", ")", |parser| {
        // Each bound decides for itself whether a value is a dimension or a symbol.
        let (mut own, mut exprs) = (Inputs::default(), Vec::new());
        if parser.eat(keyword) {
            parser.list("(", ")", |parser| own.expr(parser).map(|expr| exprs.push(expr)))?;
        } else {
            exprs.push(own.expr(parser)?);
        }
        let [dims, symbols] = [false, true].map(|is_symbol| -> Result<Vec<_>> {
            let names = own.0[usize::from(is_symbol)].iter();
            names.map(|&name| shared.add(parser, name, is_symbol)).collect()
        });
        let (dims, symbols) = (dims?, symbols?);
        sizes.push(Attr::int(cx, Type::I32, exprs.len() as i64));
        results.extend(exprs.iter().map(|expr| expr.substitute(&dims, &symbols)));
        Ok(())
    })?;
    let (ty, attr) = (
        Type::tensor(cx, &[sizes.len() as i64], Type::I32),
        shared.into_map(cx, op, Parallel::OPERANDS, results),
    );
    op.set_attr(map, attr);
    op.set_attr(groups, DenseElements::from_scalars(cx, ty, sizes));
    Ok(())
}

const LOWER: [AttrSlot; 2] = [Parallel::LOWER_BOUNDS_MAP, Parallel::LOWER_BOUNDS_GROUPS];
const UPPER: [AttrSlot; 2] = [Parallel::UPPER_BOUNDS_MAP, Parallel::UPPER_BOUNDS_GROUPS];

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let (cx, variables) = (parser.cx(), parse_variables(parser)?);
    parser.expect("=")?;
    parse_bounds(parser, op, "max", LOWER)?;
    parser.expect("to")?;
    parse_bounds(parser, op, "min", UPPER)?;
    let (mut steps, mut kinds) = (Vec::new(), Vec::new());
    if parser.eat("step") {
        parser.list("(", ")", |parser| {
            let step = Inputs::default().expr(parser)?.as_constant();
            steps.push(step.ok_or_else(|| op.error("needs numbers as its steps"))?);
            Ok(())
        })?;
    } else {
        steps.resize(variables.len(), 1);
    }
    if parser.eat("reduce") {
        parser.list("(", ")", |parser| {
            let (loc, name) = (parser.loc(), parser.string()?.text(cx));
            let unknown = || Diagnostic::error(loc, format!("`{name}` is no kind of reduction"));
            let kind = (0..).map_while(AtomicKind::from_bits).find(|kind| kind.keyword() == name);
            kinds.push(AtomicKind::make(cx, kind.ok_or_else(unknown)?));
            Ok(())
        })?;
    }
    op.set_attr(Parallel::STEPS, Attr::array(cx, steps.iter().map(|&it| I64Attr::make(cx, it))));
    op.set_attr(Parallel::REDUCTIONS, Attr::array(cx, kinds));
    parse_results(parser, op)?;
    parse_body(parser, op, Parallel::BODY, &variables)?;
    parser.attr_dict(op)
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: Parallel) {
    print_values(printer, " (", entry_args(ir, op.body(ir)));
    let sides = op.maps(ir).into_iter().zip(op.bounds(ir));
    for (((map, inputs), groups), (before, keyword)) in
        sides.zip([(" = (", "max("), (" to (", "min(")])
    {
        printer.list(before, ")", groups, |printer, group| {
            printer.text(if group.len() > 1 { keyword } else { "" });
            print_exprs(printer, group, map.dims, inputs);
            printer.text(if group.len() > 1 { ")" } else { "" });
        });
    }
    let steps = op.step_sizes(ir);
    if steps.iter().any(|&step| step != 1) {
        printer.list(" step (", ")", steps, Printer::integer);
    }
    if !op.results(ir).is_empty() {
        printer.list(" reduce (", ")", op.kinds(ir), |printer, kind| {
            printer.string(kind.keyword().as_bytes())
        });
    }
    print_results(printer, ir, op.op());
    print_body(printer, ir, op.op());
    printer.attr_dict(
        ir,
        op.op(),
        &[LOWER, UPPER, [Parallel::STEPS, Parallel::REDUCTIONS]].concat(),
    );
}

fn reduces(kind: AtomicKind, ty: Type) -> bool {
    use AtomicKind::*;
    use ropt_ir::Signedness::{Signed, Unsigned};
    let signedness = ty.as_integer().map(|(_, signedness)| signedness);
    match kind {
        Assign => true,
        MaxNumF | MinNumF | XOrI => false,
        AddF | MulF | MaximumF | MinimumF => ty.is_float(),
        AddI | MulI | AndI | OrI => signedness.is_some(),
        MaxS | MinS => signedness == Some(Signed),
        MaxU | MinU => signedness == Some(Unsigned),
    }
}

pub(super) fn verify(ir: &Ir, op: Parallel) -> Result {
    let (count, [lower, upper]) = (op.steps(ir).len(), op.bounds(ir));
    let fits =
        [lower.len(), upper.len(), op.step_sizes(ir).len(), entry_args(ir, op.body(ir)).len()]
            == [count; 4];
    ensure!(
        ir,
        op,
        fits,
        "needs a lower bound, an upper bound and a step for each induction variable"
    );
    scf::verify::variables(ir, op.op(), count, Type::INDEX)?;
    let (kinds, results) = (op.kinds(ir), op.results(ir));
    let fits = kinds.len() == results.len() && kinds.len() == op.reductions(ir).len();
    ensure!(ir, op, fits, "needs a kind of reduction for each result");
    for (kind, ty) in kinds.into_iter().zip(ir.types(results)) {
        ensure!(
            ir,
            op,
            reduces(kind, ty),
            "cannot reduce {} by `{}`",
            ty.show(ir.cx()),
            kind.keyword()
        );
    }
    let inputs = op.lower_bounds_map(ir).inputs() + op.upper_bounds_map(ir).inputs();
    verify::input_count(ir, op.op(), inputs, op.operands(ir))
}
