//! The `ub` dialect: poison, and code that is never reached.

mod meaning;

use ropt_ir::prelude::*;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[OPS],
    attrs: &[&POISON_ATTR],
    materialize_constant: Some(materialize_constant),
    ..DialectDef::named("ub")
};

/// `#ub.poison`.
pub static POISON_ATTR: ParametricDef = ParametricDef::new("ub.poison", &[]);

attr_type!(pub PoisonAttr: () = "`#ub.poison`",
    get |cx, attr| attr.parameters(cx, &POISON_ATTR).map(|_| ()),
    make |cx, ()| POISON_ATTR.attr(cx, &[]));

ops! {
    dialect "ub";

    /// A value that spoils whatever is computed from it. Branching on it is undefined.
    op Poison = "poison" (#value: PoisonAttr = ()) -> (result: ANY) {
        implements: [meaning::POISON],
        traits: [PURE, CONSTANT],
        format: "attr-dict (`<` $value^ `>`)? `:` type($result)",
    }

    /// Ends a block that it is undefined to reach.
    op Unreachable = "unreachable" () {
        implements: [meaning::UNREACHABLE],
        traits: [TERMINATOR, UNREACHABLE],
        format: "attr-dict",
    }
}

/// Whether an op is known to give nothing but poison, or to be undefined, if that operand is poison.
pub fn spreads(ir: &Ir, op: Op, operand: Value) -> bool {
    let is_choice = ir.is::<crate::arith::Select>(op) && ir.operand(op, 0) != operand;
    matches!(ir.def(op).dialect(), "arith" | "index" | "math") && !is_choice
}

fn materialize_constant(ir: &mut Ir, value: Attr, ty: Type) -> Option<Value> {
    PoisonAttr::get(ir.cx(), value).map(|()| Poison::build(ir, ty))
}
