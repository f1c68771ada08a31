//! The ops that take vectors apart and put them together, a lane or a part at a time.

use ropt_ir::prelude::*;

use super::meaning::moves::{EXTRACT, INSERT, MOVE, STEP};
use super::types::{
    FIXED, FLAT, FLAT_INDICES, FLAT_SCALABLE, dims, has_type, parse_type, same_lanes, shape,
    vector, vector_or_scalar,
};
use crate::index_list::{self, DYNAMIC_INDEX_LIST, MixedIndex, MixedIndices};

/// The position that stands for a poison lane, in `vector.extract`, `vector.insert` and `vector.shuffle`.
pub const POISON_INDEX: i64 = -1;

/// The most results that a `vector.to_elements` may have.
const MAX_ELEMENTS: i64 = 1 << 20;

ops! {
    dialect "vector";

    /// The lane or the inner vector at a position. It is poison if the position is out of bounds.
    op Extract = "extract" (
        source: VECTOR, dynamic_position: [index], #static_position: I64Array,
    ) -> (result: ANY) {
        traits: [PURE],
        format: "$source `` custom<DYNAMIC_INDEX_LIST>($dynamic_position, $static_position)
            attr-dict `:` type($result) `from` type($source)",
        verify: verify_extract,
        implements: [EXTRACT],
    }

    /// `dest` with another lane or inner vector at a position. It is poison if the position is out of bounds.
    op Insert = "insert" <T: VECTOR> (
        value: ANY, dest: T, dynamic_position: [index], #static_position: I64Array,
    ) -> (result: T) {
        traits: [PURE],
        format: "$value `,` $dest custom<DYNAMIC_INDEX_LIST>($dynamic_position, $static_position)
            attr-dict `:` type($value) `into` type($dest)",
        verify: verify_insert,
        implements: [INSERT],
    }

    /// A vector of the given lanes, in row-major order.
    op FromElements = "from_elements" (elements: [ELEMENT_OF(result)]) -> (result: FIXED) {
        traits: [PURE],
        parse: parse_from_elements,
        print: print_elements,
        verify: verify_from_elements,
        implements: [MOVE],
    }

    /// Each lane of a vector, in row-major order.
    op ToElements = "to_elements" (source: VECTOR) -> (elements: [ELEMENT_OF(source)]) {
        traits: [PURE],
        parse: parse_to_elements,
        print: print_elements,
        verify: verify_to_elements,
        implements: [MOVE],
    }

    /// The vector whose lanes count up from 0.
    op Step = "step" () -> (result: FLAT_INDICES) {
        traits: [PURE],
        format: "attr-dict `:` type($result)",
        implements: [STEP],
    }

    /// The number by which the hardware multiplies each scalable dimension.
    op VScale = "vscale" () -> (result: index) {
        traits: [PURE],
        format: "attr-dict",
        name: "vscale",
    }

    /// The lanes of a scalable vector that start at `pos`.
    op ScalableExtract = "scalable.extract" (source: FLAT_SCALABLE, #pos: I64Attr) -> (result: FLAT) {
        traits: [PURE],
        format: "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
        verify: verify_scalable_extract,
    }

    /// A scalable vector with other lanes from `pos` on.
    op ScalableInsert = "scalable.insert" <T: FLAT_SCALABLE> (value: FLAT, dest: T, #pos: I64Attr) -> (result: T) {
        traits: [PURE],
        format: "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)",
        verify: verify_scalable_insert,
    }
}

impl Extract {
    /// The 1-D vector that a scalar is extracted from, and its lane, if that is an attribute.
    pub fn origin_of(ir: &Ir, scalar: Value) -> Option<(Value, i64)> {
        let op = ir.produced_by::<Self>(scalar)?;
        let &[lane] = op.static_position(ir) else { return None };
        (lane >= 0).then(|| (op.source(ir), lane))
    }

    /// Makes an extraction at the cursor, and gives its result.
    pub fn at(ir: &mut Ir, source: Value, position: &[MixedIndex]) -> Value {
        let (values, statics) = index_list::split(position);
        let ty = part_type(ir, source, position.len());
        Extract::build(ir, ty, source, &values, &statics)
    }

    /// Its position, outermost dimension first.
    pub fn position(self, ir: &Ir) -> MixedIndices {
        index_list::merge(self.dynamic_position(ir), self.static_position(ir))
    }
}

impl Insert {
    /// Checks that the value has the shape of the part that it replaces. MLIR verifies only its rank.
    pub fn check_fit(self, ir: &Ir) -> Result {
        let wanted = part_type(ir, self.dest(ir), self.static_position(ir).len());
        has_type(ir, self, "its value", self.value(ir), wanted)
    }

    /// Makes an insertion at the cursor, and gives its result.
    pub fn at(ir: &mut Ir, value: Value, dest: Value, position: &[MixedIndex]) -> Value {
        let (values, statics) = index_list::split(position);
        Insert::build(ir, value, dest, &values, &statics)
    }

    /// Its position, outermost dimension first.
    pub fn position(self, ir: &Ir) -> MixedIndices {
        index_list::merge(self.dynamic_position(ir), self.static_position(ir))
    }
}

/// The type of what a position of `depth` indices picks out of a vector.
fn part_type(ir: &Ir, whole: Value, depth: usize) -> Type {
    let whole = vector(ir, whole);
    vector_or_scalar(ir.cx(), dims(whole).skip(depth), whole.element)
}

fn verify_position(ir: &Ir, op: Op, whole: Value, values: &[Value], position: &[i64]) -> Result {
    index_list::verify(ir, op, "indices", values, position)?;
    let (sizes, depth) = (shape(ir, whole), position.len());
    ensure!(
        ir,
        op,
        depth <= sizes.len(),
        "has {depth} indices for a vector of rank {}",
        sizes.len()
    );
    for (&index, &size) in position.iter().zip(sizes) {
        let fits = index == DYNAMIC || (POISON_INDEX..size).contains(&index);
        ensure!(ir, op, fits, "has the index {index} for a dimension of size {size}");
    }
    Ok(())
}

fn verify_extract(ir: &Ir, op: Extract) -> Result {
    let (source, result, position) = (op.source(ir), op.result(ir), op.static_position(ir));
    same_lanes(ir, op.op(), source)?;
    verify_position(ir, op.op(), source, op.dynamic_position(ir), position)?;
    // A lane and a vector of that one lane may stand for each other.
    let is_one_lane = match shape(ir, source)[position.len()..] {
        [] => shape(ir, result) == [1],
        [1] => ir.ty(result).as_vector(ir.cx()).is_none(),
        _ => false,
    };
    if is_one_lane {
        Ok(())
    } else {
        has_type(ir, op, "its result", result, part_type(ir, source, position.len()))
    }
}

fn verify_insert(ir: &Ir, op: Insert) -> Result {
    let (value, dest, position) = (op.value(ir), op.dest(ir), op.static_position(ir));
    same_lanes(ir, op.op(), value)?;
    verify_position(ir, op.op(), dest, op.dynamic_position(ir), position)?;
    let rank = ir.ty(value).as_vector(ir.cx()).map(|it| it.shape.len());
    ensure!(ir, op, rank != Some(0), "takes a scalar in place of a 0-D vector");
    let wanted = shape(ir, dest).len() - position.len();
    ensure!(ir, op, rank.unwrap_or(0) == wanted, "needs a value of rank {wanted} at this position");
    Ok(())
}

fn verify_count(ir: &Ir, op: Op, whole: Value, count: usize) -> Result {
    let fits = ir.ty(whole).element_count(ir.cx()) == Some(count as i64);
    ensure!(
        ir,
        op,
        fits,
        "has {count} elements, not one for each lane of {}",
        ir.ty(whole).show(ir.cx())
    );
    Ok(())
}

fn verify_from_elements(ir: &Ir, op: FromElements) -> Result {
    verify_count(ir, op.op(), op.result(ir), op.elements(ir).len())
}

fn verify_to_elements(ir: &Ir, op: ToElements) -> Result {
    verify_count(ir, op.op(), op.source(ir), op.elements(ir).len())
}

fn parse_to_elements(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, ToElements::SOURCE)?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let (cx, ty) = (parser.cx(), parse_type(parser, &VECTOR)?);
    op.add_operand_type(ToElements::SOURCE, ty);
    let count = ty.element_count(cx).filter(|&count| count <= MAX_ELEMENTS);
    let count =
        count.ok_or_else(|| op.error(format!("may have at most {MAX_ELEMENTS} results")))?;
    (0..count).for_each(|_| op.add_result_type(ToElements::ELEMENTS, ty.lane(cx)));
    Ok(())
}

fn parse_from_elements(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operands(op, FromElements::ELEMENTS)?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let (cx, ty) = (parser.cx(), parse_type(parser, &VECTOR)?);
    op.add_result_type(FromElements::RESULT, ty);
    if ty.element_count(cx) != Some(op.operands(FromElements::ELEMENTS).count() as i64) {
        return Err(op.error(format!("needs an element for each lane of {}", ty.show(cx))));
    }
    Ok(())
}

fn print_elements(printer: &mut Printer, ir: &Ir, op: Op) {
    printer.text(" ");
    printer.values(ir.operands(op));
    printer.attr_dict(ir, op, &[]);
    printer.text(" : ");
    printer.types_of(ir, if ir.is::<ToElements>(op) { ir.operands(op) } else { ir.results(op) });
}

fn verify_start(ir: &Ir, op: Op, part: Value, start: i64) -> Result {
    same_lanes(ir, op, ir.operand(op, 0))?;
    let lanes = shape(ir, part)[0];
    let is_aligned = (start as u64).is_multiple_of(lanes as u64);
    ensure!(ir, op, is_aligned, "needs a position that is a multiple of {lanes}, not {start}");
    Ok(())
}

fn verify_scalable_extract(ir: &Ir, op: ScalableExtract) -> Result {
    verify_start(ir, op.op(), op.result(ir), op.pos(ir))
}

fn verify_scalable_insert(ir: &Ir, op: ScalableInsert) -> Result {
    verify_start(ir, op.op(), op.value(ir), op.pos(ir))
}
