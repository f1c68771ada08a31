//! What the ops do that describe a memref, or make a view of one.

use ropt_ir::interpret::{Code, Datum, Encoding, Fault, Meaning, MemRef, Run};
use ropt_ir::prelude::*;

use super::fill_in;
use crate::memref::*;

pub(crate) const DIM: Meaning = Meaning(|code, _, op| {
    code.compute_or_poison(op, |_, operands| {
        let (sizes, dim) = (&operands[0].as_memref()?.sizes, operands[1].as_index()?);
        let missing = || {
            Fault::undefined(format!(
                "asks for dimension {dim} of a memref of rank {}",
                sizes.len()
            ))
        };
        sizes.get(dim as usize).map(|&size| Datum::index(size)).ok_or_else(missing)
    })
});

pub(crate) const RANK: Meaning = Meaning(|code, _, op| {
    code.compute_or_poison(op, |_, it| Ok(Datum::index(it[0].as_memref()?.sizes.len() as i64)))
});

pub(crate) const EXTRACT_ALIGNED_POINTER: Meaning = Meaning(|code, _, op| {
    code.compute_or_poison(op, |_, it| Ok(Datum::Bits(it[0].as_memref()?.base)))
});

pub(crate) const EXTRACT_STRIDED_METADATA: Meaning = Meaning(|code, ir, op| {
    let (source, results) = (code.reg(ir.operand(op, 0)), code.regs(ir.results(op)));
    code.step(move |machine| {
        let memref = machine[source].as_memref()?.clone();
        machine[results[0]] =
            MemRef { offset: 0, sizes: Shape::new(), strides: Shape::new(), ..*memref }.into();
        let numbers = [&memref.offset].into_iter().chain(&memref.sizes).chain(&memref.strides);
        results[1..]
            .iter()
            .zip(numbers)
            .for_each(|(&result, &number)| machine[result] = Datum::index(number));
        Ok(())
    });
    Ok(())
});

/// For an op whose results are its operands.
pub(crate) const SAME: Meaning = Meaning(|code, ir, op| {
    code.pass(ir.results(op), ir.operands(op));
    Ok(())
});

pub(crate) const CAST: Meaning = Meaning(|code, ir, op| {
    let Some(ty) = ir.ty(ir.result(op)).as_memref(ir.cx()) else { return SAME.0(code, ir, op) };
    let shape = ty.shape.clone();
    code.compute_or_poison(op, move |_, operands| {
        let sizes = &operands[0].as_memref()?.sizes;
        match sizes.len() == shape.len()
            && sizes.iter().zip(&shape).all(|(&a, &b)| layout::may_equal(a, b))
        {
            true => Ok(operands[0].clone()),
            false => Err(Fault::undefined(format!(
                "gives the sizes {sizes:?} a type that they do not fit"
            ))),
        }
    })
});

/// Adds the step of an op that makes a view from its first operand and the others.
fn view(
    code: &mut Code,
    op: Op,
    make: impl Fn(&MemRef, &mut &[&Datum]) -> Run<MemRef> + 'static,
) -> Run {
    code.compute_or_poison(op, move |_, operands| {
        Ok(make(operands[0].as_memref()?, &mut &operands[1..])?.into())
    })
}

/// The static offsets, sizes and strides of a `subview` or a `reinterpret_cast`.
fn window(ir: &Ir, op: Op) -> [Shape; 3] {
    let list =
        |slot| ir.attr(op, slot).and_then(|it| I64Array::get(ir.cx(), it)).unwrap_or(&[]).into();
    [SubView::STATIC_OFFSETS, SubView::STATIC_SIZES, SubView::STATIC_STRIDES].map(list)
}

pub(crate) const REINTERPRET_CAST: Meaning = Meaning(|code, ir, op| {
    let [offset, sizes, strides] = window(ir, op);
    view(code, op, move |source, rest| {
        Ok(MemRef {
            offset: fill_in(&offset, rest)?[0],
            sizes: fill_in(&sizes, rest)?,
            strides: fill_in(&strides, rest)?,
            ..*source
        })
    })
});

pub(crate) const SUB_VIEW: Meaning = Meaning(|code, ir, op| {
    let ([offsets, sizes, steps], kept) =
        (window(ir, op), SubView::assume(op).kept_dimensions(ir).unwrap_or_default());
    view(code, op, move |source, rest| {
        let (offsets, sizes, steps) =
            (fill_in(&offsets, rest)?, fill_in(&sizes, rest)?, fill_in(&steps, rest)?);
        let skipped = offsets
            .iter()
            .zip(&source.strides)
            .map(|(offset, stride)| offset.wrapping_mul(*stride));
        Ok(MemRef {
            offset: skipped.fold(source.offset, i64::wrapping_add),
            sizes: kept.iter().map(|&dim| sizes[dim]).collect(),
            strides: kept.iter().map(|&dim| steps[dim].wrapping_mul(source.strides[dim])).collect(),
            ..*source
        })
    })
});

pub(crate) const VIEW: Meaning = Meaning(|code, ir, op| {
    let ty = layout::ranked(ir, ir.result(op));
    let (shape, element) = (ty.shape.clone(), Encoding::of(ir.cx(), ty.element)?);
    view(code, op, move |source, rest| {
        let base = source.unchecked_address(&fill_in(&[DYNAMIC], rest)?);
        Ok(MemRef {
            allocation: source.allocation,
            ..MemRef::packed(base, fill_in(&shape, rest)?, element)
        })
    })
});

pub(crate) const RESHAPE: Meaning = Meaning(|code, ir, op| {
    let loc = ir.loc(op);
    code.compute(op, move |machine, operands| {
        let (source, list) = (operands[0].as_memref()?, operands[1].as_memref()?);
        let size =
            |at| Ok(machine.memory.load(list.address(&[at])?, list.element, loc)?.as_index()?);
        let sizes = (0..list.sizes[0]).map(size).collect::<Run<Shape>>()?;
        Ok(MemRef { strides: MemRef::packed_strides(&sizes), sizes, ..**source }.into())
    })
});

pub(crate) const EXPAND_SHAPE: Meaning = Meaning(|code, ir, op| {
    let expand = ExpandShape::assume(op);
    let (groups, shape) = (expand.reassociation(ir), Shape::from(expand.static_output_shape(ir)));
    view(code, op, move |source, rest| {
        let sizes = fill_in(&shape, rest)?;
        let mut strides = Shape::from_elem(1, sizes.len());
        let product = |group: &std::ops::Range<usize>| {
            sizes[group.clone()].iter().copied().fold(1, i64::wrapping_mul)
        };
        if groups.iter().zip(&source.sizes).any(|(group, &size)| product(group) != size) {
            return Err(Fault::undefined(format!(
                "splits the sizes {:?} into {sizes:?}",
                source.sizes
            )));
        }
        for (group, &stride) in groups.iter().zip(&source.strides) {
            for (dim, packed) in group.clone().zip(MemRef::packed_strides(&sizes[group.clone()])) {
                strides[dim] = packed.wrapping_mul(stride);
            }
        }
        Ok(MemRef { sizes, strides, ..*source })
    })
});

pub(crate) const COLLAPSE_SHAPE: Meaning = Meaning(|code, ir, op| {
    let groups = CollapseShape::assume(op).reassociation(ir);
    view(code, op, move |source, _| {
        let size = |group: &std::ops::Range<usize>| {
            source.sizes[group.clone()].iter().copied().fold(1, i64::wrapping_mul)
        };
        // The stride of a dimension of size 1 means nothing.
        let innermost = |group: &std::ops::Range<usize>| {
            group.clone().rfind(|&dim| source.sizes[dim] != 1).unwrap_or(group.end - 1)
        };
        let strides = groups.iter().map(|group| source.strides[innermost(group)]).collect();
        Ok(MemRef { sizes: groups.iter().map(size).collect(), strides, ..*source })
    })
});

pub(crate) const TRANSPOSE: Meaning = Meaning(|code, ir, op| {
    let order = Transpose::assume(op).order(ir).unwrap_or_default();
    view(code, op, move |source, _| {
        let permuted = |numbers: &Shape| order.iter().map(|&dim| numbers[dim]).collect();
        Ok(MemRef { sizes: permuted(&source.sizes), strides: permuted(&source.strides), ..*source })
    })
});
