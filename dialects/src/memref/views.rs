//! The types that casts and views of a memref have.

use std::iter::zip;
use std::ops::Range;

use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, MemRefType, StridedLayout};
use smallvec::SmallVec;

use super::layout::{self, may_equal, plus, ranked, times};
use super::verify::{dynamic_sizes, identity_layouts, keeps_element, keeps_space, shapes_agree};
use super::*;
use crate::index_list;

/// For each dimension of the lower rank, the dimensions of the higher rank that it stands for.
pub type Groups = SmallVec<[Range<usize>; 4]>;

attr_type!(pub Reassociation: Groups = "arrays of i64 that together count up from 0, such as `[[0, 1], [2]]`",
get |cx, attr| read_groups(cx, attr),
make |cx, groups| {
    let dimension = |dim: usize| I64Attr::make(cx, dim as i64);
    Attr::array(cx, groups.into_iter().map(|group| Attr::array(cx, group.map(dimension))))
});

fn read_groups(cx: &Context, attr: Attr) -> Option<Groups> {
    let mut end = 0;
    let group = |group: &Attr| {
        let dimensions = group.as_array(cx).filter(|it| !it.is_empty())?;
        let range = end..end + dimensions.len();
        end = range.end;
        let counts_up = zip(dimensions, range.clone())
            .all(|(&it, dim)| I64Attr::get(cx, it) == Some(dim as i64));
        counts_up.then_some(range)
    };
    attr.as_array(cx)?.iter().map(group).collect()
}

fn strided(ir: &Ir, memref: Value) -> StridedLayout {
    layout::strides_and_offset(ir.cx(), ranked(ir, memref))
        .expect("the op's declaration demands a strided memref")
}

fn expect_result(ir: &Ir, op: Op, wanted: Type) -> Result {
    let is_right = ir.ty(ir.result(op)) == wanted;
    ensure!(ir, op, is_right, "must have a result of type {}", wanted.show(ir.cx()));
    Ok(())
}

/// Whether two layouts are the same, or have offsets and strides that pass a test in pairs.
pub(super) fn layouts_agree(
    cx: &Context,
    a: &MemRefType,
    b: &MemRefType,
    test: fn(i64, i64) -> bool,
) -> bool {
    let both = || layout::strides_and_offset(cx, a).zip(layout::strides_and_offset(cx, b));
    a.layout == b.layout
        || both().is_some_and(|(a, b)| {
            test(a.offset, b.offset) && zip(a.strides, b.strides).all(|(a, b)| test(a, b))
        })
}

pub(super) fn verify_cast(ir: &Ir, op: Op) -> Result {
    let (cx, source, result) = (ir.cx(), ir.operand(op, 0), ir.result(op));
    keeps_element(ir, op)?;
    keeps_space(ir, op)?;
    shapes_agree(ir, op, source, result)?;
    match (ir.ty(source).as_memref(cx), ir.ty(result).as_memref(cx)) {
        (None, None) => Err(ir.error(op, "needs a source or a result of known rank")),
        (Some(from), Some(to)) => {
            ensure!(
                ir,
                op,
                layouts_agree(cx, from, to, may_equal),
                "cannot change the strides or the offset"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

pub(super) fn verify_space_cast(ir: &Ir, op: MemorySpaceCast) -> Result {
    keeps_element(ir, op.op())?;
    let form = |value| ir.ty(value).as_memref(ir.cx()).map(|it| (&it.shape, it.layout));
    let is_kept = form(op.source(ir)) == form(op.result(ir));
    ensure!(ir, op, is_kept, "cannot change the shape or the layout");
    Ok(())
}

/// Checks the lists of a `memref.subview` or `memref.reinterpret_cast`, which have the same slots.
fn verify_window(ir: &Ir, op: Op, offset_count: usize, rank: usize) -> Result {
    let lists = [
        ("offsets", SubView::OFFSETS, SubView::STATIC_OFFSETS, offset_count),
        ("sizes", SubView::SIZES, SubView::STATIC_SIZES, rank),
        ("strides", SubView::STRIDES, SubView::STATIC_STRIDES, rank),
    ];
    for (what, values, slot, count) in lists {
        let statics = ir.attr(op, slot).and_then(|it| I64Array::get(ir.cx(), it)).unwrap_or(&[]);
        ensure!(ir, op, statics.len() == count, "needs {count} {what}, not {}", statics.len());
        index_list::verify(ir, op, what, ir.operand_group(op, values), statics)?;
        let has_negative = statics.iter().any(|&it| it < 0 && it != DYNAMIC);
        ensure!(ir, op, slot == SubView::STATIC_STRIDES || !has_negative, "has negative {what}");
    }
    keeps_space(ir, op)?;
    keeps_element(ir, op)
}

pub(super) fn verify_reinterpret_cast(ir: &Ir, op: ReinterpretCast) -> Result {
    let (shape, layout) = (&ranked(ir, op.result(ir)).shape, strided(ir, op.result(ir)));
    verify_window(ir, op.op(), 1, shape.len())?;
    let lists = [
        ("sizes", &shape[..], op.static_sizes(ir)),
        ("offset", &[layout.offset], op.static_offsets(ir)),
        ("strides", &layout.strides, op.static_strides(ir)),
    ];
    for (what, in_type, given) in lists {
        let agree = zip(in_type, given).all(|(&own, &given)| own == DYNAMIC || own == given);
        ensure!(ir, op, agree, "has a result type that does not have the given {what}");
    }
    Ok(())
}

/// The layout of a window on a source, with all its dimensions.
pub(super) fn window_layout(
    source: &StridedLayout,
    offsets: &[i64],
    strides: &[i64],
) -> StridedLayout {
    let skipped = zip(offsets, &source.strides).map(|(&a, &b)| times(a, b));
    let strides = zip(strides, &source.strides).map(|(&a, &b)| times(a, b));
    StridedLayout { offset: skipped.fold(source.offset, plus), strides: strides.collect() }
}

/// The first dimension in which offsets, sizes and strides are known to reach past a shape.
pub(super) fn overrun(shape: &[i64], [offsets, sizes, strides]: [&[i64]; 3]) -> Option<usize> {
    zip(shape, zip(offsets, zip(sizes, strides))).position(
        |(&bound, (&first, (&size, &stride)))| {
            let is_static = size != DYNAMIC && stride != DYNAMIC;
            let reach = if is_static { (size - 1).saturating_mul(stride).max(0) } else { 0 };
            bound != DYNAMIC && first != DYNAMIC && first.saturating_add(reach) >= bound
        },
    )
}

impl SubView {
    /// The layout of the result, if it left out no dimension.
    fn full_layout(self, ir: &Ir) -> StridedLayout {
        window_layout(
            &strided(ir, self.source(ir)),
            self.static_offsets(ir),
            self.static_strides(ir),
        )
    }

    /// The dimension of the source for each of the result; `None` if the op does not verify.
    pub fn kept_dimensions(self, ir: &Ir) -> Option<SmallVec<[usize; 4]>> {
        let (shape, layout) = (&ranked(ir, self.result(ir)).shape, strided(ir, self.result(ir)));
        let mut wanted = zip(shape, layout.strides).peekable();
        let mut kept = SmallVec::new();
        for (dim, own) in zip(self.static_sizes(ir), self.full_layout(ir).strides).enumerate() {
            if wanted.next_if_eq(&own).is_some() {
                kept.push(dim);
            } else if *own.0 != 1 {
                return None;
            }
        }
        wanted.next().is_none().then_some(kept)
    }
}

pub(super) fn verify_subview(ir: &Ir, op: SubView) -> Result {
    let (cx, source) = (ir.cx(), ranked(ir, op.source(ir)));
    verify_window(ir, op.op(), source.shape.len(), source.shape.len())?;
    let (full, sizes) = (op.full_layout(ir), op.static_sizes(ir));
    ensure!(
        ir,
        op,
        full.offset == strided(ir, op.result(ir)).offset && op.kept_dimensions(ir).is_some(),
        "must have a result of type {}, or that without some dimensions of size 1",
        layout::strided_type(cx, source, sizes, full).show(cx)
    );
    match overrun(&source.shape, [op.static_offsets(ir), sizes, op.static_strides(ir)]) {
        Some(dim) => Err(ir.error(
            op,
            format!("reaches past the {} elements of dimension {dim}", source.shape[dim]),
        )),
        None => Ok(()),
    }
}

pub(super) fn verify_view(ir: &Ir, op: View) -> Result {
    identity_layouts(ir, op.op())?;
    keeps_space(ir, op.op())?;
    dynamic_sizes(ir, op.op(), op.sizes(ir).len())
}

pub(super) fn verify_reshape(ir: &Ir, op: Reshape) -> Result {
    keeps_element(ir, op.op())?;
    identity_layouts(ir, op.op())?;
    let Some(rank) = ir.ty(op.result(ir)).shape(ir.cx()).map(<[i64]>::len) else { return Ok(()) };
    let fits = ranked(ir, op.shape(ir)).shape[0] == rank as i64;
    ensure!(ir, op, fits, "needs a shape of just {rank} sizes for a result of that rank");
    Ok(())
}

fn verify_groups(ir: &Ir, op: Op, groups: &Groups, joined: &[i64], split: &[i64]) -> Result {
    let (count, covered) = (joined.len(), groups.last().map_or(0, |group| group.end));
    ensure!(ir, op, groups.len() == count, "needs {count} groups, not {}", groups.len());
    if count == 0 {
        let is_single = split.iter().all(|&size| size == 1);
        ensure!(ir, op, is_single, "needs sizes of 1 to go with a memref of rank 0");
        return Ok(());
    }
    ensure!(ir, op, covered == split.len(), "groups {covered} of {} dimensions", split.len());
    for (dim, (group, &size)) in zip(groups, joined).enumerate() {
        let product = joined_size(&split[group.clone()]);
        ensure!(ir, op, product == size, "has sizes in group {dim} that do not make up its size");
    }
    Ok(())
}

pub(super) fn verify_expand(ir: &Ir, op: ExpandShape) -> Result {
    let (cx, groups, given) = (ir.cx(), op.reassociation(ir), op.static_output_shape(ir));
    let (source, shape) = (ranked(ir, op.source(ir)), &ranked(ir, op.result(ir)).shape);
    verify_groups(ir, op.op(), &groups, &source.shape, shape)?;
    expect_result(ir, op.op(), expanded_type(cx, source, &groups, shape))?;
    let agree = given.len() == shape.len()
        && zip(shape, given).all(|(&own, &given)| own == DYNAMIC || own == given);
    ensure!(ir, op, agree, "has an `output_shape` that is not the shape of its result");
    index_list::verify(ir, op, "sizes", op.output_shape(ir), given)
}

pub(super) fn verify_collapse(ir: &Ir, op: CollapseShape) -> Result {
    let (cx, groups) = (ir.cx(), op.reassociation(ir));
    let (source, shape) = (ranked(ir, op.source(ir)), &ranked(ir, op.result(ir)).shape);
    verify_groups(ir, op.op(), &groups, shape, &source.shape)?;
    let apart = |dim| {
        ir.error(op, format!("joins dimension {dim} to one that does not follow it in memory"))
    };
    expect_result(ir, op.op(), collapsed_type(cx, source, &groups).map_err(apart)?)
}

/// The size of the dimension that a group of dimensions make up.
pub(super) fn joined_size(sizes: &[i64]) -> i64 {
    if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, times) }
}

/// What `memref.expand_shape` makes of a strided type.
pub(super) fn expanded_type(
    cx: &Context,
    source: &MemRefType,
    groups: &Groups,
    shape: &[i64],
) -> Type {
    let Some(mut layout) = explicit_layout(cx, source) else {
        return layout::contiguous_type(cx, source, shape);
    };
    let joined = std::mem::replace(&mut layout.strides, Shape::from_elem(1, shape.len()));
    for (group, mut stride) in zip(groups, joined) {
        for dim in group.clone().rev() {
            layout.strides[dim] = stride;
            stride = times(stride, shape[dim]);
        }
    }
    layout::strided_type(cx, source, shape, layout)
}

/// What `memref.collapse_shape` makes of a strided type, or the dimension that cannot be joined.
pub(super) fn collapsed_type(
    cx: &Context,
    source: &MemRefType,
    groups: &Groups,
) -> Result<Type, usize> {
    let shape: Shape =
        groups.iter().map(|group| joined_size(&source.shape[group.clone()])).collect();
    let Some(mut layout) = explicit_layout(cx, source) else {
        return Ok(layout::contiguous_type(cx, source, &shape));
    };
    let (sizes, split) = (&source.shape, std::mem::take(&mut layout.strides));
    for &Range { start, end } in groups {
        // The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
        let inner = (start..end).rfind(|&dim| sizes[dim] != 1).unwrap_or(start);
        let mut stride =
            if sizes[inner] == DYNAMIC && inner > start { DYNAMIC } else { split[inner] };
        layout.strides.push(stride);
        for dim in (start..end - 1).rev() {
            stride = times(stride, sizes[dim + 1]);
            if sizes[dim] != 1 && !may_equal(stride, split[dim]) {
                return Err(dim);
            }
        }
    }
    Ok(layout::strided_type(cx, source, &shape, layout))
}

fn explicit_layout(cx: &Context, memref: &MemRefType) -> Option<StridedLayout> {
    layout::strides_and_offset(cx, memref).filter(|_| !layout::is_identity(cx, memref))
}

impl Transpose {
    /// The dimension of the source for each of the result; `None` if the op does not verify.
    pub fn order(self, ir: &Ir) -> Option<SmallVec<[usize; 4]>> {
        let (map, rank) = (self.permutation(ir), ranked(ir, self.source(ir)).shape.len());
        let mut seen = vec![false; rank];
        let dimension = |result: &AffineExpr| match *result {
            AffineExpr::Dim(dim) => {
                (!std::mem::replace(seen.get_mut(dim as usize)?, true)).then_some(dim as usize)
            }
            _ => None,
        };
        let fits = map.dims as usize == rank && map.results.len() == rank && map.symbols == 0;
        map.results.iter().map(dimension).collect::<Option<_>>().filter(|_| fits)
    }
}

pub(super) fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let (cx, source, result) = (ir.cx(), ranked(ir, op.source(ir)), ranked(ir, op.result(ir)));
    let order = op
        .order(ir)
        .ok_or_else(|| ir.error(op, "needs a permutation of the source's dimensions"))?;
    let permute = |numbers: &[i64]| order.iter().map(|&dim| numbers[dim]).collect::<Shape>();
    let mut layout = strided(ir, op.source(ir));
    layout.strides = permute(&layout.strides);
    let wanted = layout::strided_type(cx, source, &permute(&source.shape), layout);
    let is_right =
        wanted == layout::strided_type(cx, result, &result.shape, strided(ir, op.result(ir)));
    ensure!(
        ir,
        op,
        is_right,
        "must have a result of type {}, or one with that layout",
        wanted.show(cx)
    );
    Ok(())
}
