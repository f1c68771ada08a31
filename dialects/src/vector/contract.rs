//! The ops that multiply and accumulate.

use ropt_ir::AffineExpr;
use ropt_ir::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::meaning::accumulate::{ACCUMULATE, FMA};
use super::types::{
    Dim, FLAT, FLOATS, RANKED, dims, has_type, parse_operands, parse_type, same_lanes, shape,
    vector, vector_of,
};
use super::{CombiningKind, Maskable};

enum_attr! {
    /// Whether a loop of a `vector.contract` runs along its result or is summed up.
    pub enum IteratorKind = "vector.iterator_type", Bracketed { Parallel = "parallel", Reduction = "reduction" }
}

attr_type!(pub IteratorKinds: SmallVec<[IteratorKind; 8]> = "an array of `#vector.iterator_type`",
    get |cx, attr| attr.as_array(cx)?.iter().map(|&it| IteratorKind::get(cx, it)).collect(),
    make |cx, kinds| Attr::array(cx, kinds.into_iter().map(|it| IteratorKind::make(cx, it))));

ops! {
    dialect "vector";

    /// `lhs * rhs + acc` in each lane, rounded once.
    op Fma = "fma" <T: FLOATS> (lhs: T, rhs: T, acc: T) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
        implements: [FMA],
    }

    /// The product of each lane of `lhs` with each lane of `rhs`, or with the scalar `rhs`, combined
    /// with `acc` if there is one. Adding floats to `acc` rounds once.
    op OuterProduct = "outerproduct" <T: RANKED> (
        lhs: FLAT, rhs: ANY, acc: T?, #kind: CombiningKind = CombiningKind::Add,
    ) -> (result: T) {
        traits: [PURE],
        parse: parse_outer_product,
        print: print_outer_product,
        verify: verify_outer_product,
        implements: [ACCUMULATE, Maskable { space: |ir, op| ir.ty(ir.result(op)), takes_pass_thru: false }],
    }

    /// A nest of loops that combines products of lanes of `lhs` and `rhs` into `acc`. `indexing_maps`
    /// gives the loop that each dimension of the three follows. Narrower lanes are extended first,
    /// integers by their sign.
    op Contract = "contract" <T> (
        lhs: RANKED, rhs: RANKED, acc: T, #indexing_maps: ArrayAttr, #iterator_types: IteratorKinds,
        #kind: CombiningKind = CombiningKind::Add,
    ) -> (result: T) {
        traits: [PURE],
        parse: parse_contract,
        print: print_contract,
        verify: verify_contract,
        implements: [ACCUMULATE, Maskable { space: loop_space, takes_pass_thru: false }],
    }
}

/// For each dimension of an operand, the loop that it follows.
type Loops = SmallVec<[usize; 4]>;

impl Contract {
    /// For each dimension of `lhs`, `rhs` and `acc`, the loop that it follows.
    pub fn loops(self, ir: &Ir) -> [SmallVec<[usize; 4]>; 3] {
        [0, 1, 2].map(|operand| self.loops_of(ir, operand).expect("the op is verified"))
    }

    /// How many steps each loop takes.
    pub fn extents(self, ir: &Ir) -> Shape {
        self.loop_dims(ir).into_iter().map(|dim| dim.map_or(1, |(size, _)| size)).collect()
    }

    fn loops_of(self, ir: &Ir, operand: usize) -> Option<Loops> {
        let map = self.indexing_maps(ir).get(operand)?.as_affine_map(ir.cx())?;
        let mut loops = Loops::new();
        for expr in &map.results {
            match *expr {
                AffineExpr::Dim(dim) if !loops.contains(&(dim as usize)) => {
                    loops.push(dim as usize)
                }
                _ => return None,
            }
        }
        let fits = map.symbols == 0 && map.dims as usize == self.iterator_types(ir).len();
        (fits && loops.len() == shape(ir, ir.operand(self.op(), operand)).len()).then_some(loops)
    }

    /// For each loop, the dimension of `rhs`, or else of `lhs`, that follows it.
    fn loop_dims(self, ir: &Ir) -> SmallVec<[Option<Dim>; 4]> {
        let mut found = smallvec![None; self.iterator_types(ir).len()];
        for (loops, operand) in self.loops(ir).iter().zip([self.lhs(ir), self.rhs(ir)]) {
            loops
                .iter()
                .zip(dims(vector(ir, operand)))
                .for_each(|(&at, dim)| found[at] = Some(dim));
        }
        found
    }
}

fn loop_space(ir: &Ir, op: Op) -> Type {
    vector_of(ir.cx(), Contract::assume(op).loop_dims(ir).into_iter().flatten(), Type::I1)
}

fn verify_contract(ir: &Ir, op: Contract) -> Result {
    let (cx, kinds) = (ir.cx(), op.iterator_types(ir));
    let (operands, names) = ([op.lhs(ir), op.rhs(ir), op.acc(ir)], ["lhs", "rhs", "acc"]);
    let lane = vector(ir, operands[0]).element;
    ensure!(ir, op, lane == vector(ir, operands[1]).element, "multiplies lanes of one type");
    ensure!(
        ir,
        op,
        lane.as_integer().is_none() || lane.int_width().is_some(),
        "needs signless integers"
    );
    ensure!(ir, op, op.indexing_maps(ir).len() == 3, "needs three indexing maps");
    for (operand, name) in names.iter().enumerate() {
        let (is_valid, count) = (op.loops_of(ir, operand).is_some(), kinds.len());
        ensure!(
            ir,
            op,
            is_valid,
            "needs a map that picks another of its {count} loops for each dimension of `{name}`"
        );
    }
    let (loops, extents) = (op.loops(ir), op.loop_dims(ir));
    let is_contracted = |at: usize| {
        kinds[at] == IteratorKind::Reduction && loops[..2].iter().all(|it| it.contains(&at))
    };
    ensure!(
        ir,
        op,
        (0..kinds.len()).any(is_contracted),
        "needs a reduction loop that both factors follow"
    );
    ensure!(ir, op, !extents.contains(&None), "has a loop that neither factor follows");
    for ((loops, operand), name) in loops.iter().zip(operands).zip(names) {
        let wanted: Shape = loops.iter().filter_map(|&at| Some(extents[at]?.0)).collect();
        ensure!(
            ir,
            op,
            *wanted == *shape(ir, operand),
            "needs `{name}` to have the sizes {wanted:?}"
        );
    }
    let (result, wants_vector) = (ir.ty(op.result(ir)), !(0..kinds.len()).all(is_contracted));
    let wanted = if wants_vector { "a vector" } else { "a scalar" };
    ensure!(ir, op, result.as_vector(cx).is_some() == wants_vector, "needs `acc` to be {wanted}");
    op.kind(ir).verify(ir, op, result.lane(cx))
}

fn parse_contract(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let (cx, loc) = (parser.cx(), parser.loc());
    let Some(entries) = parser.attribute()?.as_dictionary(cx) else {
        return Err(Diagnostic::error(
            loc,
            "a dictionary with `indexing_maps` and `iterator_types` should be here",
        ));
    };
    for &(name, value) in entries {
        match op.def.attr_slot(name.bytes(cx)) {
            Some(slot) => op.set_attr(slot, value),
            None => op.extra_attrs.push((name, value)),
        }
    }
    parse_operands(parser, op, &[Contract::LHS, Contract::RHS, Contract::ACC])?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    op.add_operand_type(Contract::LHS, parser.ty()?);
    parser.expect(",")?;
    op.add_operand_type(Contract::RHS, parser.ty()?);
    // mlir-opt reads any further types, and ignores them.
    while parser.eat(",") {
        parser.ty()?;
    }
    parser.expect("into")?;
    op.add_result_type(Contract::RESULT, parser.ty()?);

    let kind = |word: &Attr| {
        let word = word.as_string()?.bytes(cx);
        [IteratorKind::Parallel, IteratorKind::Reduction]
            .into_iter()
            .find(|it| it.keyword().as_bytes() == word)
    };
    let words = op.attr(Contract::ITERATOR_TYPES).and_then(|it| it.as_array(cx));
    let Some(kinds) = words.and_then(|words| words.iter().map(kind).collect()) else {
        return Err(Diagnostic::error(
            loc,
            r#"`iterator_types` must be an array of "parallel" and "reduction""#,
        ));
    };
    op.set_attr(Contract::ITERATOR_TYPES, IteratorKinds::make(cx, kinds));
    Ok(())
}

fn print_contract(printer: &mut Printer, ir: &Ir, op: Contract) {
    printer.list(
        " {indexing_maps = [",
        "]",
        op.indexing_maps(ir).iter().copied(),
        Printer::attribute,
    );
    let print_kind =
        |printer: &mut Printer, kind: IteratorKind| printer.string(kind.keyword().as_bytes());
    printer.list(", iterator_types = [", "]", op.iterator_types(ir), print_kind);
    printer.text(", kind = ");
    printer.attribute(CombiningKind::make(ir.cx(), op.kind(ir)));
    printer.text("} ");
    printer.values(ir.operands(op.op()));
    printer.attr_dict(
        ir,
        op.op(),
        &[Contract::INDEXING_MAPS, Contract::ITERATOR_TYPES, Contract::KIND],
    );
    printer.text(" : ");
    printer.types_of(ir, &[op.lhs(ir), op.rhs(ir)]);
    printer.text(" into ");
    printer.ty(ir.ty(op.result(ir)));
}

/// The outermost dimension of each factor that has one.
fn product_type(cx: &Context, factors: [Type; 2]) -> Type {
    let sides = factors.iter().filter_map(|ty| dims(ty.as_vector(cx)?).next());
    vector_of(cx, sides, factors[0].lane(cx))
}

fn verify_outer_product(ir: &Ir, op: OuterProduct) -> Result {
    let (cx, factors) = (ir.cx(), [op.lhs(ir), op.rhs(ir)]);
    factors.iter().try_for_each(|&it| same_lanes(ir, op.op(), it))?;
    let lhs = vector(ir, factors[0]);
    if let Some(rhs) = ir.ty(factors[1]).as_vector(cx) {
        ensure!(ir, op, rhs.shape.len() == 1, "needs `rhs` to be a scalar or a 1-D vector");
        ensure!(
            ir,
            op,
            rhs.scalable[0] || !lhs.scalable[0],
            "needs a scalable `rhs` for a scalable `lhs`"
        );
    }
    has_type(ir, op, "its result", op.result(ir), product_type(cx, factors.map(|it| ir.ty(it))))?;
    op.kind(ir).verify(ir, op, lhs.element)
}

fn parse_outer_product(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_operands(parser, op, &[OuterProduct::LHS, OuterProduct::RHS])?;
    if parser.eat(",") {
        parser.operand(op, OuterProduct::ACC)?;
    }
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let lhs = parse_type(parser, &VECTOR)?;
    parser.expect(",")?;
    let rhs = parser.ty()?;
    op.add_operand_type(OuterProduct::LHS, lhs);
    op.add_operand_type(OuterProduct::RHS, rhs);
    op.add_result_type(OuterProduct::RESULT, product_type(parser.cx(), [lhs, rhs]));
    Ok(())
}

fn print_outer_product(printer: &mut Printer, ir: &Ir, op: OuterProduct) {
    let cx = ir.cx();
    printer.text(" ");
    printer.values(ir.operands(op.op()));
    // As in mlir-opt, attributes are written only after an accumulator, and then the kind always is.
    if op.acc(ir).is_some() {
        let extra = ir.extra_attrs(op.op()).iter().map(|&(name, value)| (name.bytes(cx), value));
        let kind = (&b"kind"[..], CombiningKind::make(cx, op.kind(ir)));
        let mut entries: SmallVec<[_; 2]> = extra.chain([kind]).collect();
        entries.sort_unstable_by_key(|&(name, _)| name);
        printer.list(" {", "}", entries, |printer, (name, value)| printer.named_attr(name, value));
    }
    printer.text(" : ");
    printer.types_of(ir, &[op.lhs(ir), op.rhs(ir)]);
}
