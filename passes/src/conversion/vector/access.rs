//! Loads, stores and transfers, as accesses of rows through pointers. Lanes that must be skipped are
//! masked off, so no branch is needed.

use std::cmp::Ordering;

use ropt_dialects::index_list::{MixedIndex, MixedIndices};
use ropt_dialects::vector::plan::{Access, Fill, Spread};
use ropt_dialects::vector::{self, CombiningKind};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

use super::elementwise::size_of;
use super::masks::inside;
use super::moves::arrange;
use super::rows;
use crate::conversion::index_math::{advance, mul};
use crate::conversion::memref::MemRef;

/// How the lanes of a row are found from its address.
#[derive(Clone, Copy)]
enum Layout {
    /// They are neighbours.
    Dense,
    /// They lie this many lanes apart.
    Strided(MixedIndex),
    /// Each lies as many lanes on as this row says.
    Indexed(Value),
}

/// A row in memory.
struct Row {
    address: Value,
    layout: Layout,
    mask: Option<Value>,
}

/// The type that holds a lane when it is an element of a memref: an integer fills its bytes.
pub(super) fn stored(env: &Env, lane: Type) -> Outcome<Type> {
    Ok(match lane.as_integer() {
        Some((width, _)) if i64::from(width) != 8 * size_of(env, lane)? => {
            let bits = Some(8 * size_of(env, lane)? as u32).filter(|&it| it <= Type::MAX_WIDTH);
            Type::int(bits.ok_or("its lanes are too wide to store")?)
        }
        _ => lane,
    })
}

/// Widens or narrows lanes, between their own type and the one that holds them.
pub(super) fn resize(ir: &mut Ir, value: Value, to: Type) -> Value {
    let (from, ty) = (rows::lane_type(ir, value), rows::with_lanes(ir, value, to));
    match from.bit_width().cmp(&to.bit_width()) {
        Ordering::Less => arith::ExtUI::build(ir, ty, value),
        Ordering::Equal => value,
        Ordering::Greater => arith::TruncI::build(ir, ty, value),
    }
}

/// Offsets of any integer type, times a stride, as `mem.gather` takes them.
fn offsets(ir: &mut Ir, row: Value, stride: MixedIndex) -> Value {
    let (lane, is_unit) = (rows::lane_type(ir, row), stride == 1.into());
    let row = match lane.int_width() {
        None => row,
        Some(32) if is_unit => row,
        Some(..32) if is_unit => arith::ExtSI::build(ir, rows::with_lanes(ir, row, Type::I32), row),
        Some(_) => arith::IndexCast::build(ir, rows::with_lanes(ir, row, Type::INDEX), row),
    };
    if is_unit {
        return row;
    }
    let stride = stride.value(ir);
    let strides = rows::repeat(ir, stride, rows::width(ir, row));
    arith::MulI::build(ir, row, strides)
}

impl Row {
    fn offsets(&self, ir: &mut Ir, width: i64) -> Option<Value> {
        match self.layout {
            Layout::Dense => None,
            Layout::Indexed(offsets) => Some(offsets),
            Layout::Strided(stride) => {
                let positions = rows::integers(ir, Type::INDEX, width, |at| at);
                Some(offsets(ir, positions, stride))
            }
        }
    }

    fn lane_address(&self, ir: &mut Ir, stride: MixedIndex, bytes: i64) -> Value {
        let bytes = mul(ir, stride, bytes);
        advance(ir, self.address, bytes)
    }

    /// `fill` gives the lanes that are masked off. A lane takes `size` bytes.
    fn load(&self, ir: &mut Ir, ty: Type, size: i64, fill: Option<Value>) -> Value {
        let (width, lane) = (ty.element_count(ir.cx()).unwrap_or(1), ty.lane(ir.cx()));
        if let Some((mask, fill)) = self.mask.zip(fill) {
            return match self.offsets(ir, width) {
                Some(offsets) => mem::lanes::Gather::build(ir, self.address, offsets, mask, fill),
                None => mem::lanes::MaskedLoad::build(ir, self.address, mask, fill),
            };
        }
        let Layout::Strided(stride) = self.layout else {
            return mem::Load::build(ir, ty, self.address);
        };
        let load = |at| {
            let address = self.lane_address(ir, stride, at * size);
            mem::Load::build(ir, lane, address)
        };
        let lanes: Values = (0..width).map(load).collect();
        rows::from_lanes(ir, &lanes)
    }

    fn store(&self, ir: &mut Ir, value: Value, size: i64) {
        let width = rows::width(ir, value);
        if let Some(mask) = self.mask {
            match self.offsets(ir, width) {
                Some(offsets) => {
                    mem::lanes::Scatter::create(ir, value, self.address, offsets, mask).op()
                }
                None => mem::lanes::MaskedStore::create(ir, value, self.address, mask).op(),
            };
        } else if let Layout::Strided(stride) = self.layout {
            for at in 0..width {
                let (lane, address) =
                    (rows::lane(ir, value, at), self.lane_address(ir, stride, at * size));
                mem::Store::create(ir, lane, address);
            }
        } else {
            mem::Store::create(ir, value, self.address);
        }
    }
}

/// How many steps from `index` stay below `size`.
fn room(ir: &mut Ir, size: MixedIndex, index: Value) -> MixedIndex {
    match (size.constant(ir), ir.constant_int(index)) {
        (Some(size), Some(index)) => size.saturating_sub(index).into(),
        (_, Some(0)) => size,
        _ => {
            let size = size.value(ir);
            arith::SubI::build(ir, size, index).into()
        }
    }
}

/// The rows of an access in memory, in the order of its points.
fn locate(
    ir: &mut Ir,
    env: &mut Env,
    access: &Access,
    element: Type,
    masks: &[Values],
) -> Outcome<Vec<Row>> {
    let (size, memref) = (size_of(env, element)?, MemRef::of(ir, env, access.base)?);
    let MemRef { sizes, strides, .. } = &memref;
    // An element that is a vector brings rows of its own. Otherwise the box's last dimension is the row.
    let inner = rows::types(ir.cx(), element)
        .or((!element.is_scalar()).then(|| Types::from_slice(&[element])));
    let outer_rank = access.sizes.len().saturating_sub(inner.is_none().into());
    let (outer, width) = (&access.sizes[..outer_rank], row_width(ir, access, element));

    let mut bounds = MixedIndices::from_elem(i64::MAX.into(), access.sizes.len());
    for (bound, &(axis, _)) in bounds.iter_mut().zip(&access.axes).filter(|(_, axis)| axis.1) {
        *bound = room(ir, sizes[axis], access.indices[axis]);
    }
    let bound = bounds.get(outer_rank).filter(|it| it.constant(ir).is_none_or(|it| it < width));
    let in_bounds = bound.copied().map(|bound| rows::below(ir, bound, width));
    let last_axis = access.axes.get(outer_rank).map(|it| it.0).or(strides.len().checked_sub(1));
    let stride = last_axis.map_or(1.into(), |axis| strides[axis]);

    let mut addresses = vec![memref.address(ir, &access.indices, size)];
    for (dim, &count) in outer.iter().enumerate() {
        let stride = access.axes.get(dim).map_or(0.into(), |&(axis, _)| strides[axis]);
        let steps: MixedIndices = (0..count).map(|at| mul(ir, stride, at * size)).collect();
        let pairs =
            addresses.iter().flat_map(|&address| steps.iter().map(move |&bytes| (address, bytes)));
        addresses = pairs.map(|(address, bytes)| advance(ir, address, bytes)).collect();
    }
    let indexed =
        if let Spread::Indexed(it) = access.spread { env.converted(ir, it) } else { Values::new() };

    let mut found = Vec::new();
    for (at, (address, inside)) in addresses.into_iter().zip(inside(ir, outer, &bounds)).enumerate()
    {
        let mask =
            masks.iter().fold(in_bounds, |mask, other| rows::both(ir, mask, Some(other[at])));
        let mask = inside.restrict(ir, mask, width);
        if let Some(types) = &inner {
            let pitch = size_of(env, types[0])?;
            let row = |row| Row {
                address: advance(ir, address, row * pitch),
                layout: Layout::Dense,
                mask,
            };
            found.extend((0..types.len() as i64).map(row));
            continue;
        }
        let layout = match (access.spread, mask) {
            (Spread::Indexed(_), _) => Layout::Indexed(offsets(ir, indexed[at], stride)),
            (Spread::Packed, Some(mask)) => {
                let ones = arith::ExtUI::build(ir, rows::with_lanes(ir, mask, Type::I32), mask);
                let counts = rows::running(ir, CombiningKind::Add, ones);
                let earlier = arith::SubI::build(ir, counts, ones);
                Layout::Indexed(offsets(ir, earlier, stride))
            }
            _ if width == 1 || stride == 1.into() => Layout::Dense,
            _ => Layout::Strided(stride),
        };
        found.push(Row { address, layout, mask });
    }
    Ok(found)
}

fn row_width(ir: &Ir, access: &Access, element: Type) -> i64 {
    *element.shape(ir.cx()).unwrap_or(&access.sizes).last().unwrap_or(&1)
}

/// The rows that an access reads; none for a write. `mask` and `pass_thru` are those of a `vector.mask`.
pub(super) fn build(
    ir: &mut Ir,
    env: &mut Env,
    op: Op,
    mask: Option<Value>,
    pass_thru: Option<Value>,
) -> Outcome<Values> {
    let (cx, access) = (ir.cx(), Access::of(ir, op)?);
    let element = ir.ty(access.base).element(cx).ok_or("it needs a memref")?;
    ensure!(
        ir,
        op,
        mask.is_none() || element.is_scalar(),
        "cannot be masked when its elements are vectors"
    );
    let (lane, width) = (rows::lane_type(ir, access.vector), row_width(ir, &access, element));
    let held = if element.is_scalar() { stored(env, lane)? } else { lane };
    let (size, part) = (size_of(env, held)?, element.element_count(cx).unwrap_or(1));
    let masks: Vec<Values> =
        mask.into_iter().chain(access.mask).map(|it| env.converted(ir, it)).collect();
    let places = locate(ir, env, &access, element, &masks)?;
    let can_mask = stored(env, held)? == held || places.iter().all(|row| row.mask.is_none());
    ensure!(ir, op, can_mask, "needs `in_bounds` for elements of {}", element.show(cx));
    let lanes_of = move |parts: i64| parts * part..(parts + 1) * part;

    if access.is_write {
        let from = env.converted(ir, access.vector);
        let lanes = access.parts_of_points(ir).flat_map(lanes_of).collect();
        for (place, row) in places.iter().zip(arrange(ir, &from, lanes, width)) {
            let row = resize(ir, row, held);
            place.store(ir, row, size);
        }
        return Ok(Values::new());
    }

    let mut fills = Values::new();
    if let Some(Fill::Padding(fill) | Fill::PassThru(fill)) = access.fill
        && places.iter().any(|row| row.mask.is_some())
    {
        for row in env.converted(ir, fill) {
            let row = if rows::is_scalar(ir, row) { rows::repeat(ir, row, width) } else { row };
            fills.push(resize(ir, row, held));
        }
    }
    let (ty, mut fills) = (Type::vector(cx, &[width], held), fills.into_iter().cycle());
    let load = |place: &Row| {
        let row = place.load(ir, ty, size, fills.next());
        resize(ir, row, lane)
    };
    let loaded: Values = places.iter().map(load).collect();
    let lanes: Vec<i64> = access.points_of_parts(ir).flat_map(lanes_of).collect();
    let width = rows::width(ir, access.vector);
    let chosen = pass_thru
        .map(|other| (arrange(ir, &masks[0], lanes.clone(), width), env.converted(ir, other)));
    let mut parts = arrange(ir, &loaded, lanes, width);
    if let Some((masks, others)) = chosen {
        for (at, row) in parts.iter_mut().enumerate() {
            *row = arith::Select::build(ir, masks[at], *row, others[at]);
        }
    }
    Ok(parts)
}

pub(super) fn lower(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let parts = build(ir, env, op, None, None)?;
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn type_cast(ir: &mut Ir, env: &mut Env, op: vector::TypeCast) -> Outcome {
    let cx = ir.cx();
    let bytes = |value| {
        let ty: Type = ir.ty(value);
        Some(size_of(env, ty.element(cx)?).ok()?.wrapping_mul(ty.element_count(cx)?))
    };
    ensure!(ir, op, bytes(op.source(ir)) == bytes(op.result(ir)), "{}", vector::TypeCast::PADDED);
    let (source, sizes) = (MemRef::of(ir, env, op.source(ir))?, rows::sizes(ir, op.result(ir)));
    let sizes = sizes.iter().map(|&size| size.into()).collect();
    MemRef::contiguous(ir, source.allocated, source.aligned, sizes).replace(ir, env, op.op())
}
