//! The meanings of the ops that read and write memory. Lanes are bounded by the allocation, not by the
//! row or the view.

use ropt_ir::interpret::{Code, Datum, Encoding, Fault, Machine, Meaning, MemRef, Reg, Regs, Run};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::{check_sizes, masking, meaningless};
use crate::vector::plan::{Access, Fill, Spread};
use crate::vector::types::vector;

/// Finds the points of an [`Access`] in memory.
struct Locator {
    base: Reg,
    indices: Regs,
    sizes: Shape,
    axes: SmallVec<[(usize, bool); 4]>,
    is_packed: bool,
    /// The offsets of [`Spread::Indexed`], and their width.
    offsets: Option<(Reg, u32)>,
    masks: Regs,
}

impl Locator {
    /// The address of each point, unless it is skipped.
    fn addresses(&self, machine: &Machine) -> Run<Vec<Option<u64>>> {
        let (memref, start) = (machine[self.base].as_memref()?, machine.indices(&self.indices)?);
        let pitch = (*memref.strides.last().unwrap_or(&1) as u64)
            .wrapping_mul(memref.element.size() as u64);
        let (mut addresses, mut taken) = (Vec::new(), 0);
        MemRef::for_each_index(&self.sizes, |point| {
            let (at, mut indices, mut is_set) = (addresses.len(), start.clone(), true);
            if point.last() == Some(&0) {
                taken = 0;
            }
            let mut steps = Shape::from_slice(point);
            if let Some(last) = steps.last_mut().filter(|_| self.is_packed) {
                *last = taken;
            }
            for (&(axis, is_checked), &step) in self.axes.iter().zip(&steps) {
                is_set &= !is_checked || indices[axis].saturating_add(step) < memref.sizes[axis];
                indices[axis] = indices[axis].wrapping_add(step);
            }
            for &mask in &self.masks {
                is_set = is_set && machine[mask].lanes()[at].as_bool()?;
            }
            let further = match self.offsets {
                Some((offsets, width)) if is_set => {
                    machine[offsets].lanes()[at].signed(width)?.low_bits()
                }
                _ => *steps.get(self.axes.len()).unwrap_or(&0) as u64,
            };
            let address =
                memref.unchecked_address(&indices).wrapping_add(further.wrapping_mul(pitch));
            taken += i64::from(is_set);
            addresses.push(is_set.then_some(address));
            Ok(())
        })?;
        Ok(addresses)
    }
}

/// Any op that an [`Access`] describes.
pub(crate) const ACCESS: Meaning = Meaning(|code, ir, op| {
    let access = Access::of(ir, op).map_err(meaningless)?;
    let indices = code.regs(&access.indices);
    run(code, ir, op, &access, indices)
});

/// Adds the steps of a load or store of `vector` that starts at the indices in these registers.
pub(crate) fn run_plain(
    code: &mut Code,
    ir: &Ir,
    op: Op,
    vector: Value,
    base: Value,
    indices: Regs,
) -> Run {
    let access = Access::dense(ir, op, vector, base, &[]).map_err(meaningless)?;
    run(code, ir, op, &access, indices)
}

fn run(code: &mut Code, ir: &Ir, op: Op, access: &Access, indices: Regs) -> Run {
    check_sizes(ir, op)?;
    let (outer, cx) = (masking(ir, op), ir.cx());
    let element = ir.ty(access.base).element(cx).unwrap_or(Type::NONE);
    if outer.is_some() && !element.is_scalar() {
        return Err(Fault::unsupported("cannot be masked when its elements are vectors"));
    }
    let outer_mask = outer.map(|it| code.reg(it.mask(ir)));
    let locator = Locator {
        base: code.reg(access.base),
        indices,
        sizes: access.sizes.clone(),
        axes: access.axes.clone(),
        is_packed: access.spread == Spread::Packed,
        offsets: match access.spread {
            Spread::Indexed(it) => {
                Some((code.reg(it), vector(ir, it).element.bit_width().unwrap_or(64)))
            }
            _ => None,
        },
        masks: outer_mask.into_iter().chain(access.mask.map(|it| code.reg(it))).collect(),
    };
    let (encoding, target, loc) = (Encoding::of(cx, element)?, code.reg(access.vector), ir.loc(op));
    let part_lanes = Datum::lane_count(cx, element)?;
    if access.is_write {
        let parts: Vec<i64> = access.parts_of_points(ir).collect();
        code.step(move |machine| {
            let value = machine[target].clone();
            for (address, &part) in locator.addresses(machine)?.into_iter().zip(&parts) {
                let Some(address) = address else { continue };
                let lanes =
                    value.lanes().chunks(part_lanes.unwrap_or(1)).nth(part as usize).unwrap_or(&[]);
                machine.memory.store(
                    address,
                    encoding,
                    &super::pack(part_lanes.is_some(), lanes.iter().cloned()),
                )?;
            }
            Ok(())
        });
        return Ok(());
    }
    let points: Vec<i64> = access.points_of_parts(ir).collect();
    let fill = access.fill.map(|fill| match fill {
        Fill::Padding(value) => (code.reg(value), false),
        Fill::PassThru(value) => (code.reg(value), true),
    });
    let pass_thru = outer_mask.zip(outer.and_then(|it| it.pass_thru(ir)).map(|it| code.reg(it)));
    code.assign(target, move |machine| {
        let (addresses, mut lanes) = (locator.addresses(machine)?, Vec::new());
        for &point in &points {
            let point = point as usize;
            match (addresses[point], pass_thru, fill) {
                (Some(address), ..) => {
                    lanes.extend_from_slice(machine.memory.load(address, encoding, loc)?.lanes())
                }
                (_, Some((mask, other)), _)
                    if machine[mask].lanes()[point].as_bool() == Ok(false) =>
                {
                    lanes.push(machine[other].lanes()[lanes.len()].clone());
                }
                (.., Some((other, true))) => lanes.push(machine[other].lanes()[point].clone()),
                (.., Some((padding, false))) => lanes.extend_from_slice(machine[padding].lanes()),
                (.., None) => unreachable!("a read that skips points has a fill"),
            }
        }
        Ok(Datum::vector(lanes))
    });
    Ok(())
}

pub(crate) const TYPE_CAST: Meaning = Meaning(|code, ir, op| {
    let cx = ir.cx();
    let [from, to] = [ir.operand(op, 0), ir.result(op)]
        .map(|it| ir.ty(it).as_memref(cx).expect("the op declares a memref"));
    let (old, element, sizes) =
        (Encoding::of(cx, from.element)?, Encoding::of(cx, to.element)?, to.shape.clone());
    let bytes = |sizes: &[i64], element: Encoding| {
        sizes.iter().fold(element.size() as i64, |it, &size| it.wrapping_mul(size))
    };
    if bytes(&from.shape, old) != bytes(&sizes, element) {
        return Err(Fault::unsupported(crate::vector::TypeCast::PADDED));
    }
    code.compute(op, move |_, operands| {
        let source = operands[0].as_memref()?;
        let view = MemRef::packed(source.unchecked_address(&[]), sizes.clone(), element);
        Ok(MemRef { allocation: source.allocation, ..view }.into())
    })
});
