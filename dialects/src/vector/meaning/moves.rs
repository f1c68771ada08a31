//! The meanings of the ops that move and make lanes.

use ropt_ir::interpret::{Code, Datum, Int, Machine, Meaning, Poison, Reg, Run};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::{check_sizes, is_vector, pack};
use crate::index_list::MixedIndex;
use crate::vector::plan::{lane_sources, part_lanes, point_at};
use crate::vector::types::{shape, vector};
use crate::vector::{ConstantMask, Extract, Insert};

fn lane_count(ir: &Ir, value: Value) -> usize {
    shape(ir, value).iter().product::<i64>() as usize
}

/// Any op that [`lane_sources`] describes.
pub(crate) const MOVE: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    let (sources, poison) = (lane_sources(ir, op), Datum::poison(ir.loc(op)));
    let operands = code.regs(ir.operands(op));
    let result = |&value: &Value| (code.reg(value), is_vector(ir, value), lane_count(ir, value));
    let results: Vec<_> = ir.results(op).iter().map(result).collect();
    code.step(move |machine| {
        let pool: SmallVec<[Datum; 16]> =
            operands.iter().flat_map(|&it| machine[it].lanes()).cloned().collect();
        let mut lanes = sources.iter().map(|&at| pool.get(at as usize).unwrap_or(&poison).clone());
        for &(target, is_vector, count) in &results {
            machine[target] = pack(is_vector, lanes.by_ref().take(count));
        }
        Ok(())
    });
    Ok(())
});

/// Where `vector.extract` or `vector.insert` works.
struct Position {
    sizes: Shape,
    /// Each a constant or a register.
    indices: SmallVec<[Result<i64, Reg>; 4]>,
    loc: Loc,
}

impl Position {
    fn new(code: &mut Code, ir: &Ir, op: Op, whole: Value, indices: &[MixedIndex]) -> Run<Self> {
        check_sizes(ir, op)?;
        let index = |&index: &MixedIndex| match index {
            MixedIndex::Static(number) => Ok(number),
            MixedIndex::Dynamic(value) => Err(code.reg(value)),
        };
        Ok(Self {
            sizes: shape(ir, whole).into(),
            indices: indices.iter().map(index).collect(),
            loc: ir.loc(op),
        })
    }

    fn lanes(&self, machine: &Machine) -> Result<std::ops::Range<usize>, Poison> {
        let indices = self.indices.iter().map(|index| index.or_else(|it| machine[it].as_index()));
        let lanes = part_lanes(&self.sizes, indices.collect::<Result<Shape, _>>()?);
        lanes.ok_or(Poison { loc: self.loc, is_uninitialized: false })
    }
}

pub(crate) const EXTRACT: Meaning = Meaning(|code, ir, op| {
    let extract = Extract::assume(op);
    let position = Position::new(code, ir, op, extract.source(ir), &extract.position(ir))?;
    let (is_vector, count) = (is_vector(ir, ir.result(op)), lane_count(ir, ir.result(op)));
    code.compute(op, move |machine, operands| {
        Ok(match position.lanes(machine) {
            Ok(part) => pack(is_vector, operands[0].lanes()[part].iter().cloned()),
            Err(poison) => pack(is_vector, std::iter::repeat_n(Datum::Poison(poison), count)),
        })
    })
});

pub(crate) const INSERT: Meaning = Meaning(|code, ir, op| {
    let insert = Insert::assume(op);
    insert.check_fit(ir).map_err(super::meaningless)?;
    let position = Position::new(code, ir, op, insert.dest(ir), &insert.position(ir))?;
    code.compute(op, move |machine, operands| {
        let mut lanes = operands[1].lanes().to_vec();
        match position.lanes(machine) {
            Ok(part) => lanes[part].clone_from_slice(operands[0].lanes()),
            Err(poison) => lanes.fill(Datum::Poison(poison)),
        }
        Ok(Datum::vector(lanes))
    })
});

pub(crate) const STEP: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    code.constant(op, Datum::vector((0..lane_count(ir, ir.result(op)) as i64).map(Datum::index)))
});

fn mask_below(sizes: &[i64], bounds: &[i64]) -> Datum {
    let sizes = if sizes.is_empty() { &[1] } else { sizes };
    let is_set =
        |lane| point_at(sizes, lane).iter().zip(bounds).all(|(index, bound)| index < bound);
    Datum::vector((0..sizes.iter().product()).map(|lane| Datum::bool(is_set(lane))))
}

pub(crate) const CONSTANT_MASK: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    code.constant(
        op,
        mask_below(shape(ir, ir.result(op)), ConstantMask::assume(op).mask_dim_sizes(ir)),
    )
});

pub(crate) const CREATE_MASK: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    let (sizes, count) =
        (Shape::from_slice(shape(ir, ir.result(op))), lane_count(ir, ir.result(op)));
    let width = code.index_bits();
    code.compute(op, move |_, bounds| {
        let signed = |bound: &&Datum| bound.as_index().map(|it| ropt_ir::sign_extend(it, width));
        Ok(match bounds.iter().map(signed).collect::<Result<Shape, _>>() {
            Ok(bounds) => mask_below(&sizes, &bounds),
            Err(poison) => Datum::vector(std::iter::repeat_n(Datum::Poison(poison), count)),
        })
    })
});

/// A lane is poison if any lane that it takes bits from is.
pub(crate) const BITCAST: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    let width = |value| vector(ir, value).element.bit_width().unwrap_or(64) as usize;
    let (from, to, count) =
        (width(ir.operand(op, 0)), width(ir.result(op)), lane_count(ir, ir.result(op)));
    code.compute(op, move |_, operands| {
        let lane = |at: usize| {
            let (low, mut bits) = (at * to, Int::from(0_i64));
            for source in low / from.max(1)..(low + to).div_ceil(from.max(1)) {
                let (piece, start) = (operands[0].lanes()[source].unsigned()?, source * from);
                bits = bits
                    | if start < low {
                        piece >> (low - start) as u32
                    } else {
                        piece << (start - low) as u32
                    };
            }
            Ok(Datum::int(bits, to as u32))
        };
        Ok(Datum::vector((0..count).map(|at| lane(at).unwrap_or_else(Datum::Poison))))
    })
});
