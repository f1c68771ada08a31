//! The ops that read and write memory.

use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::{loop_steps, walk};
use crate::vector::types::shape;
use crate::vector::{
    CompressStore, ExpandLoad, Gather, Load, MaskedLoad, MaskedStore, Store, Transfer,
    TransferRead, TransferWrite, access, transfer,
};

/// Where the points of a row lie.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Spread {
    /// One after another.
    Dense,
    /// Those that the mask sets lie one after another.
    Packed,
    /// Each lies as far along the memref's innermost dimension as its lane of this vector says.
    Indexed(Value),
}

/// What a read gives for a point that it skips.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fill {
    /// This one element.
    Padding(Value),
    /// The point's lane of this vector.
    PassThru(Value),
}

/// A load, store or transfer of any kind. It visits a box of points, each an element of the memref.
pub struct Access {
    /// The vector that is read or written.
    pub vector: Value,
    /// Whether it is written.
    pub is_write: bool,
    /// The memref.
    pub base: Value,
    /// The element that the box starts at.
    pub indices: Values,
    /// The sizes of the box.
    pub sizes: Shape,
    /// For each dimension of the box, that of the vector which it is.
    pub order: SmallVec<[usize; 4]>,
    /// For each dimension of the box, that of the memref which it runs along, and whether points past
    /// the end of that are skipped. It is empty for [`Spread::Indexed`], and for a row that runs
    /// on from a 0-D memref.
    pub axes: SmallVec<[(usize, bool); 4]>,
    /// Where the points of a row lie.
    pub spread: Spread,
    /// A lane for each point; those that are false are skipped.
    pub mask: Option<Value>,
    /// What a read gives for a point that it skips.
    pub fill: Option<Fill>,
}

impl Access {
    /// Whether an op is one of those that read or write memory.
    pub fn describes(ir: &Ir, op: Op) -> bool {
        [access::OPS, transfer::OPS].iter().any(|ops| ops.contains(&ir.def(op)))
    }

    /// The plan of an op that reads or writes memory, or why the op has no meaning.
    pub fn of(ir: &Ir, op: Op) -> Result<Self> {
        let (cx, operands) = (ir.cx(), ir.operands(op));
        let access = if ir.is::<TransferRead>(op) || ir.is::<TransferWrite>(op) {
            Self::of_transfer(ir, op)
        } else if let Some(load) = ir.cast::<Load>(op) {
            Self::dense(ir, op, load.result(ir), load.base(ir), load.indices(ir))?
        } else if let Some(store) = ir.cast::<Store>(op) {
            Self::dense(ir, op, store.value(ir), store.base(ir), store.indices(ir))?
        } else {
            let &[base, .., mask, data] = operands else { unreachable!("the op declares these") };
            ensure!(
                ir,
                op,
                shape(ir, mask) == shape(ir, data),
                "needs a mask with the shape of its data"
            );
            let indices = ir.operand_group(op, MaskedLoad::INDICES);
            let is_read = ir.is::<MaskedLoad>(op) || ir.is::<ExpandLoad>(op) || ir.is::<Gather>(op);
            let vector = if is_read { ir.result(op) } else { data };
            let unmasked = if ir.is::<MaskedLoad>(op) || ir.is::<MaskedStore>(op) {
                Self::dense(ir, op, vector, base, indices)?
            } else if ir.is::<ExpandLoad>(op) || ir.is::<CompressStore>(op) {
                Self { spread: Spread::Packed, ..Self::dense(ir, op, vector, base, indices)? }
            } else {
                let spread = Spread::Indexed(operands[operands.len() - 3]);
                Self { spread, ..Self::unplaced(ir, op, vector, base, indices) }
            };
            Self { mask: Some(mask), fill: is_read.then_some(Fill::PassThru(data)), ..unmasked }
        };
        let (base, vector) = (ir.ty(access.base), ir.ty(access.vector));
        ensure!(ir, op, base.is_memref(cx), "works on a tensor, which must become a memref first");
        let element = base.element(cx).unwrap_or(base);
        let fits = element.lane(cx) == vector.lane(cx)
            && shape(ir, access.vector).ends_with(element.shape(cx).unwrap_or(&[]));
        ensure!(
            ir,
            op,
            fits,
            "cannot make {} of elements of {}",
            vector.show(cx),
            element.show(cx)
        );
        let is_whole = access.mask.is_none() || element.is_scalar();
        ensure!(ir, op, is_whole, "cannot mask elements of {}", element.show(cx));
        Ok(access)
    }

    pub(crate) fn dense(
        ir: &Ir,
        op: Op,
        vector: Value,
        base: Value,
        indices: &[Value],
    ) -> Result<Self> {
        let mut access = Self::unplaced(ir, op, vector, base, indices);
        let (rank, inner) = (shape(ir, base).len(), access.sizes.len());
        ensure!(ir, op, inner <= rank.max(1), "needs a memref of rank {inner} or more");
        access.axes.extend((rank.saturating_sub(inner)..rank).map(|axis| (axis, false)));
        Ok(access)
    }

    fn unplaced(ir: &Ir, op: Op, vector: Value, base: Value, indices: &[Value]) -> Self {
        let sizes = Shape::from_slice(outer_sizes(ir, vector, base));
        Self {
            vector,
            is_write: ir.results(op) != [vector],
            base,
            indices: indices.into(),
            order: (0..sizes.len()).collect(),
            sizes,
            axes: SmallVec::new(),
            spread: Spread::Dense,
            mask: None,
            fill: None,
        }
    }

    fn of_transfer(ir: &Ir, op: Op) -> Self {
        let transfer = Transfer::of(ir, op);
        let (order, sizes) = (transfer.mask_order(), shape(ir, transfer.vector));
        let axes: SmallVec<[_; 4]> = transfer.axes().collect();
        Self {
            sizes: order.iter().map(|&dim| sizes[dim]).collect(),
            axes: order
                .iter()
                .filter_map(|&dim| Some((axes[dim]?, !transfer.in_bounds[dim])))
                .collect(),
            order,
            mask: transfer.mask,
            fill: ir.cast::<TransferRead>(op).map(|read| Fill::Padding(read.padding(ir))),
            ..Self::unplaced(ir, op, transfer.vector, transfer.base, &transfer.indices)
        }
    }

    /// For each part of the vector that is as large as an element, the point that it is read from.
    pub fn points_of_parts(&self, ir: &Ir) -> impl Iterator<Item = i64> + use<> {
        let outer = outer_sizes(ir, self.vector, self.base);
        walk(outer, &loop_steps(outer.len(), &self.order, &self.sizes), 0)
    }

    /// For each point, the part of the vector that is written to it.
    pub fn parts_of_points(&self, ir: &Ir) -> impl Iterator<Item = i64> + use<> {
        let strides = super::row_major_strides(outer_sizes(ir, self.vector, self.base));
        walk(&self.sizes, &self.order.iter().map(|&dim| strides[dim]).collect::<Shape>(), 0)
    }
}

/// The sizes of a vector, short of those that an element of `base` has itself.
fn outer_sizes<'c>(ir: &Ir<'c>, vector: Value, base: Value) -> &'c [i64] {
    let inner =
        ir.ty(base).element(ir.cx()).and_then(|it| it.shape(ir.cx())).map_or(0, <[i64]>::len);
    let sizes = shape(ir, vector);
    &sizes[..sizes.len().saturating_sub(inner)]
}
