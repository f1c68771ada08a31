//! Transfers between memory and vectors, with padding, permutation and masks.

use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineMap, VectorType};
use smallvec::SmallVec;

use super::Maskable;
use super::access::{verify_indices, verify_written};
use super::meaning::access::ACCESS;
use super::types::{BUFFER, MASK, has_type, parse_type, row_bits, vector, vector_of};

attr_type!(pub BoolList: SmallVec<[bool; 8]> = "an array of `true` and `false`",
    get |cx, attr| attr.as_array(cx)?.iter().map(|it| it.as_bool()).collect(),
    make |cx, truths| Attr::array(cx, truths.into_iter().map(Attr::bool)));

ops! {
    dialect "vector";

    /// Reads a box of memory that starts at `indices`. `permutation_map` gives, for each dimension of
    /// the vector, the dimension of memory that it runs along, or 0 if it repeats. Lanes that are
    /// masked off or past the end of their dimension are `padding`; `in_bounds` promises that none
    /// are past the end. The mask's dimensions are in the order of memory's.
    op TransferRead = "transfer_read" (
        base: BUFFER, indices: [index], #permutation_map: AffineMapAttr, padding: ELEMENT_OF(base),
        mask: MASK?, #in_bounds: BoolList,
    ) -> (result: VECTOR) {
        effects: [Read(base)],
        parse: parse_read,
        print: print_read,
        verify: verify,
        implements: [ACCESS, Maskable { space: mask_space, takes_pass_thru: true }],
    }

    /// Writes the lanes that a `vector.transfer_read` with the same operands would read.
    op TransferWrite = "transfer_write" (
        value: VECTOR, base: BUFFER, indices: [index], #permutation_map: AffineMapAttr,
        mask: MASK?, #in_bounds: BoolList,
    ) -> (result: TENSOR?) {
        effects: [Write(base)],
        parse: parse_write,
        print: print_write,
        verify: verify,
        implements: [ACCESS, Maskable { space: mask_space, takes_pass_thru: false }],
    }
}

// Both ops declare their attributes in the same order.
const MAP: AttrSlot = TransferRead::PERMUTATION_MAP;
const IN_BOUNDS: AttrSlot = TransferRead::IN_BOUNDS;

/// What a read and a write have in common.
pub struct Transfer<'c> {
    /// The vector that is read or written.
    pub vector: Value,
    /// The memref or tensor.
    pub base: Value,
    /// Where the box starts.
    pub indices: Values,
    /// The op's own mask.
    pub mask: Option<Value>,
    /// A result for each dimension of the vector, short of those that an element of `base` has itself.
    pub map: &'c AffineMap,
    /// For each of those, whether it is promised to stay in bounds.
    pub in_bounds: SmallVec<[bool; 8]>,
}

impl<'c> Transfer<'c> {
    /// The parts of a `vector.transfer_read` or a `vector.transfer_write`.
    pub fn of(ir: &Ir<'c>, op: Op) -> Self {
        let (read, write) = (TransferRead::assume(op), TransferWrite::assume(op));
        let (vector, base, indices, mask) = match ir.is::<TransferRead>(op) {
            true => (read.result(ir), read.base(ir), read.indices(ir), read.mask(ir)),
            false => (write.value(ir), write.base(ir), write.indices(ir), write.mask(ir)),
        };
        let (map, in_bounds) = (read.permutation_map(ir), read.in_bounds(ir));
        Self { vector, base, indices: indices.into(), mask, map, in_bounds }
    }

    /// For each result of the map, the dimension of memory that it runs along, if any.
    pub fn axes(&self) -> impl Iterator<Item = Option<usize>> {
        self.map.results.iter().map(axis)
    }

    /// For each dimension of the mask, the dimension of the vector that it covers.
    pub fn mask_order(&self) -> SmallVec<[usize; 4]> {
        mask_order(self.map)
    }
}

fn axis(expr: &AffineExpr) -> Option<usize> {
    expr.as_dim().map(|dim| dim as usize)
}

fn mask_order(map: &AffineMap) -> SmallVec<[usize; 4]> {
    let mut order: SmallVec<[usize; 4]> = (0..map.results.len()).collect();
    order.retain(|&mut dim| axis(&map.results[dim]).is_some());
    order.sort_by_key(|&dim| axis(&map.results[dim]));
    order
}

/// The map must have no more results than the vector has dimensions.
fn mask_type(cx: &Context, vector: &VectorType, map: &AffineMap) -> Type {
    match &*mask_order(map) {
        [] => Type::vector(cx, &[1], Type::I1),
        order => vector_of(
            cx,
            order.iter().map(|&dim| (vector.shape[dim], vector.scalable[dim])),
            Type::I1,
        ),
    }
}

fn mask_space(ir: &Ir, op: Op) -> Type {
    let transfer = Transfer::of(ir, op);
    mask_type(ir.cx(), vector(ir, transfer.vector), transfer.map)
}

/// How many dimensions of a vector lie outside an element of `base`.
fn outer_rank(cx: &Context, base: Type, vector: &VectorType) -> Option<usize> {
    let inner = base.element(cx)?.as_vector(cx).map_or(0, |it| it.shape.len());
    vector.shape.len().checked_sub(inner)
}

fn verify(ir: &Ir, op: Op) -> Result {
    let (cx, transfer) = (ir.cx(), Transfer::of(ir, op));
    let Transfer { base, map, .. } = transfer;
    verify_indices(ir, op, base, &transfer.indices)?;
    ensure!(ir, op, ir.attr_named(op, "masked").is_none(), "takes `in_bounds`, not `masked`");
    let (lanes, element) =
        (vector(ir, transfer.vector), ir.ty(base).element(cx).unwrap_or(Type::NONE));
    let (row, unit) = (row_bits(cx, ir.ty(transfer.vector)), row_bits(cx, element));
    ensure!(
        ir,
        op,
        unit == 0 || row % unit == 0,
        "cannot make rows of {row} bits from pieces of {unit} bits"
    );
    let Some(rank) = outer_rank(cx, ir.ty(base), lanes) else {
        return Err(ir.error(op, "needs a vector of at least the rank of an element"));
    };
    let inputs = transfer.indices.len();
    let fits = map.dims as usize == inputs && map.symbols == 0 && map.results.len() == rank;
    ensure!(
        ir,
        op,
        fits,
        "needs a `permutation_map` from {inputs} dimensions and no symbols to {rank} results"
    );
    ensure!(ir, op, transfer.in_bounds.len() == rank, "needs {rank} entries in `in_bounds`");
    let is_read = ir.is::<TransferRead>(op);
    for expr in map.results.iter().filter(|expr| axis(expr).is_none()) {
        ensure!(
            ir,
            op,
            *expr == AffineExpr::Constant(0),
            "needs each result of its map to be a dimension or 0"
        );
        ensure!(ir, op, is_read, "cannot write several lanes to one place, as a 0 in its map asks");
    }
    let repeats =
        transfer.mask_order().windows(2).any(|it| map.results[it[0]] == map.results[it[1]]);
    ensure!(ir, op, !repeats, "may use each dimension only once in its map");
    if let Some(mask) = transfer.mask {
        ensure!(ir, op, element.as_vector(cx).is_none(), "takes no mask when elements are vectors");
        has_type(ir, op, "its mask", mask, mask_type(cx, lanes, map))?;
    }
    if is_read {
        let is_lane = element.is_scalar()
            || matches!(element.kind(cx), TypeKind::Vector(_) | TypeKind::Dialect(..));
        ensure!(ir, op, is_lane, "cannot read elements of {} into a vector", element.show(cx));
        return Ok(());
    }
    verify_written(ir, op, base)
}

fn parse_place(
    parser: &mut Parser,
    op: &mut ParsedOp,
    base: OperandSlot,
    indices: OperandSlot,
) -> Result {
    parser.operand(op, base)?;
    parser.list("[", "]", |parser| parser.operand(op, indices))
}

/// Reads what follows the other operands, fills in what it leaves out, and gives the types of the
/// base and the vector.
fn parse_rest(
    parser: &mut Parser,
    op: &mut ParsedOp,
    mask: OperandSlot,
    is_read: bool,
) -> Result<[Type; 2]> {
    let (cx, is_masked) = (parser.cx(), parser.eat(","));
    if is_masked {
        parser.operand(op, mask)?;
    }
    parser.attr_dict(op)?;
    let loc = parser.loc();
    let wrong = |text: &str| Diagnostic::error(loc, text);
    parser.expect(":")?;
    let first = parse_type(parser, if is_read { &BUFFER } else { &VECTOR })?;
    parser.expect(",")?;
    let second = parse_type(parser, if is_read { &VECTOR } else { &BUFFER })?;
    let [base, ty] = if is_read { [first, second] } else { [second, first] };
    let lanes = ty.as_vector(cx).expect("the type was just checked");

    if op.attr(MAP).is_none() {
        let dims = base.shape(cx).map_or(0, |it| it.len() as u32);
        let results = outer_rank(cx, base, lanes).filter(|&count| count <= dims as usize);
        let results = results.ok_or_else(|| wrong("these ranks need a `permutation_map`"))?;
        op.set_attr(MAP, AffineMapAttr::make(cx, &AffineMap::minor_identity(dims, results as u32)));
    }
    let map = op.attr(MAP).and_then(|it| it.as_affine_map(cx));
    let map = map.ok_or_else(|| op.error("needs `permutation_map` to be an affine map"))?;
    if op.attr(IN_BOUNDS).is_none() {
        op.set_attr(IN_BOUNDS, Attr::array(cx, map.results.iter().map(|_| Attr::bool(false))));
    }
    if is_masked {
        if map.results.len() != lanes.shape.len() {
            return Err(wrong(
                "a masked transfer needs a result of its map for each dimension of the vector",
            ));
        }
        op.add_operand_type(mask, mask_type(cx, lanes, map));
    }
    Ok([base, ty])
}

fn parse_read(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_place(parser, op, TransferRead::BASE, TransferRead::INDICES)?;
    parser.expect(",")?;
    parser.operand(op, TransferRead::PADDING)?;
    let [base, vector] = parse_rest(parser, op, TransferRead::MASK, true)?;
    op.add_operand_type(TransferRead::BASE, base);
    op.add_result_type(TransferRead::RESULT, vector);
    Ok(())
}

fn parse_write(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, TransferWrite::VALUE)?;
    parser.expect(",")?;
    parse_place(parser, op, TransferWrite::BASE, TransferWrite::INDICES)?;
    let [base, vector] = parse_rest(parser, op, TransferWrite::MASK, false)?;
    op.add_operand_type(TransferWrite::VALUE, vector);
    op.add_operand_type(TransferWrite::BASE, base);
    if base.is_tensor(parser.cx()) {
        op.add_result_type(TransferWrite::RESULT, base);
    }
    Ok(())
}

/// Writes the op from its base on.
fn print_rest(printer: &mut Printer, ir: &Ir, op: Op, padding: Option<Value>, typed: [Value; 2]) {
    let Transfer { base, indices, mask, map, in_bounds, .. } = Transfer::of(ir, op);
    printer.value(base);
    printer.list("[", "]", indices, Printer::value);
    for value in padding.into_iter().chain(mask) {
        printer.text(", ");
        printer.value(value);
    }
    let is_plain = map.is_minor_identity();
    let implied = [is_plain.then_some(MAP), (!in_bounds.contains(&true)).then_some(IN_BOUNDS)];
    printer.attr_dict(ir, op, &implied.into_iter().flatten().collect::<SmallVec<[_; 2]>>());
    printer.text(" : ");
    printer.types_of(ir, &typed);
}

fn print_read(printer: &mut Printer, ir: &Ir, op: TransferRead) {
    printer.text(" ");
    print_rest(printer, ir, op.op(), Some(op.padding(ir)), [op.base(ir), op.result(ir)]);
}

fn print_write(printer: &mut Printer, ir: &Ir, op: TransferWrite) {
    printer.text(" ");
    printer.value(op.value(ir));
    printer.text(", ");
    print_rest(printer, ir, op.op(), None, [op.value(ir), op.base(ir)]);
}
