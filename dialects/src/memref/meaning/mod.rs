//! What the ops of `memref` do to memory.

mod views;

use ropt_ir::MemRefType;
use ropt_ir::interpret::{
    Code, Datum, Encoding, Fault, Machine, Meaning, MemRef, Reg, Regs, Run, Storage,
};
use ropt_ir::prelude::*;

pub(super) use self::views::*;
use super::*;
use crate::mem::meaning::fill_global;

/// A list of numbers with a value in place of each [`DYNAMIC`]. The values are taken from `dynamic`.
pub(crate) fn fill_in(statics: &[i64], dynamic: &mut &[&Datum]) -> Run<Shape> {
    let number = |&number| match number {
        DYNAMIC => Ok(dynamic.split_off_first().map_or(Ok(0), |value| value.as_index())?),
        _ => Ok(number),
    };
    statics.iter().map(number).collect()
}

/// The registers that name an element.
struct Element {
    memref: Reg,
    indices: Regs,
}

impl Element {
    fn new(code: &mut Code, memref: Value, indices: &[Value]) -> Self {
        Self { memref: code.reg(memref), indices: code.regs(indices) }
    }

    #[inline]
    fn locate(&self, machine: &Machine) -> Run<(u64, Encoding)> {
        let memref = machine[self.memref].as_memref()?;
        Ok((memref.address(&machine.indices(&self.indices)?)?, memref.element))
    }
}

fn load(code: &mut Code, element: Element, target: Reg, loc: Loc) {
    code.assign(target, move |machine| {
        let (address, encoding) = element.locate(machine)?;
        machine.memory.load(address, encoding, loc)
    });
}

fn store(code: &mut Code, element: Element, source: Reg) {
    code.step(move |machine| {
        let ((address, encoding), value) = (element.locate(machine)?, machine[source].clone());
        machine.memory.store(address, encoding, &value)
    });
}

pub(super) const LOAD: Meaning = Meaning(|code, ir, op| {
    let (element, result) =
        (Element::new(code, ir.operand(op, 0), &ir.operands(op)[1..]), code.reg(ir.result(op)));
    load(code, element, result, ir.loc(op));
    Ok(())
});

pub(super) const STORE: Meaning = Meaning(|code, ir, op| {
    let (element, value) =
        (Element::new(code, ir.operand(op, 1), &ir.operands(op)[2..]), code.reg(ir.operand(op, 0)));
    store(code, element, value);
    Ok(())
});

pub(super) const ATOMIC_RMW: Meaning = Meaning(|code, ir, op| {
    let atomic = AtomicRmw::assume(op);
    let [read, written] =
        [(); 2].map(|()| Element::new(code, atomic.memref(ir), atomic.indices(ir)));
    let (old, value, new) = (code.reg(ir.result(op)), code.reg(atomic.value(ir)), code.temporary());
    let combine = atomic.kind(ir).meaning(ir.ty(ir.result(op)));
    load(code, read, old, ir.loc(op));
    code.assign(new, move |machine| combine.apply(machine, &[&machine[old], &machine[value]]));
    store(code, written, new);
    Ok(())
});

pub(super) const GENERIC_ATOMIC_RMW: Meaning = Meaning(|code, ir, op| {
    let [read, written] =
        [(); 2].map(|()| Element::new(code, ir.operand(op, 0), &ir.operands(op)[1..]));
    let (old, body) = (code.reg(ir.result(op)), ir.only_block(op, 0));
    load(code, read, old, ir.loc(op));
    code.pass(ir.args(body), ir.results(op));
    let new = code.block(body)[0];
    let new = code.reg(new);
    store(code, written, new);
    Ok(())
});

pub(super) const ALLOC: Meaning = Meaning(|code, ir, op| allocation(code, ir, op, Storage::Heap));
pub(super) const ALLOCA: Meaning = Meaning(|code, ir, op| allocation(code, ir, op, Storage::Stack));

fn allocation(code: &mut Code, ir: &Ir, op: Op, storage: Storage) -> Run {
    let ty = layout::ranked(ir, ir.result(op)).clone();
    let element = Encoding::of(ir.cx(), ty.element)?;
    let (operands, result) = (code.regs(ir.operands(op)), code.reg(ir.result(op)));
    code.assign(result, move |machine| {
        let values: Vec<&Datum> = operands.iter().map(|&it| &machine[it]).collect();
        let view = arrange(machine.cx(), &ty, element, &values)?;
        let address = machine.memory.allocate(storage, extent(&view)?)?;
        Ok(MemRef { allocation: address, base: address, ..view }.into())
    });
    Ok(())
}

/// The view at address 0 that a type has, given its dynamic sizes and then its symbols.
fn arrange(cx: &Context, ty: &MemRefType, element: Encoding, mut values: &[&Datum]) -> Run<MemRef> {
    let mut view = MemRef::packed(0, fill_in(&ty.shape, &mut values)?, element);
    let Some(layout) = ty.layout else { return Ok(view) };
    let not_strided = || Fault::unsupported("has a layout that is not strides and an offset");
    let strided = layout::strides_and_offset(cx, ty).ok_or_else(not_strided)?;
    if let Some(map) = layout.as_affine_map(cx) {
        let symbols = fill_in(&vec![DYNAMIC; map.symbols as usize], &mut values)?;
        let position = |unit: Option<usize>| {
            let dims: Shape = (0..ty.shape.len()).map(|dim| (Some(dim) == unit).into()).collect();
            map.results[0].evaluate(&dims, &symbols).ok_or_else(not_strided)
        };
        view.offset = position(None)?;
        for (dim, stride) in view.strides.iter_mut().enumerate() {
            *stride = position(Some(dim))?.wrapping_sub(view.offset);
        }
    } else {
        view.offset = fill_in(&[strided.offset], &mut values)?[0];
        view.strides = fill_in(&strided.strides, &mut values)?;
    }
    Ok(view)
}

/// The bytes from a view's base to the end of its last element.
fn extent(view: &MemRef) -> Run<u64> {
    if view.sizes.iter().any(|&size| size < 0) {
        return Err(Fault::undefined(format!("has the negative sizes {:?}", view.sizes)));
    } else if view.sizes.contains(&0) {
        return Ok(0);
    }
    let reach = view
        .sizes
        .iter()
        .zip(&view.strides)
        .map(|(size, stride)| (size - 1).saturating_mul(*stride).max(0));
    let last = reach.fold(view.offset.max(0), i64::saturating_add);
    Ok((last as u64 + 1).saturating_mul(view.element.size() as u64))
}

pub(super) const REALLOC: Meaning = Meaning(|code, ir, op| {
    let shape = layout::ranked(ir, ir.result(op)).shape.clone();
    let (operands, result) = (code.regs(ir.operands(op)), code.reg(ir.result(op)));
    code.assign(result, move |machine| {
        let old = machine[operands[0]].as_memref()?.clone();
        let size: Vec<&Datum> = operands[1..].iter().map(|&it| &machine[it]).collect();
        let new = MemRef::packed(0, fill_in(&shape, &mut &size[..])?, old.element);
        let address = machine.memory.allocate(Storage::Heap, extent(&new)?)?;
        machine.memory.copy(address, old.base, extent(&old)?.min(extent(&new)?) as usize)?;
        machine.memory.free(old.allocation)?;
        Ok(MemRef { allocation: address, base: address, ..new }.into())
    });
    Ok(())
});

pub(super) const DEALLOC: Meaning = Meaning(|code, ir, op| {
    let memref = code.reg(ir.operand(op, 0));
    code.step(move |machine| {
        let address = machine[memref].as_memref()?.allocation;
        machine.memory.free(address)
    });
    Ok(())
});

pub(super) const ALLOCA_SCOPE: Meaning = Meaning(|code, ir, op| {
    let height = code.temporary();
    code.assign(height, |machine| Ok(Datum::Bits(machine.memory.stack_height() as u64)));
    code.region(ir.regions(op)[0], ir.results(op));
    crate::mem::meaning::restore_stack(code, height);
    Ok(())
});

pub(super) const GET_GLOBAL: Meaning = Meaning(|code, ir, op| {
    let symbol = code.symbol(op, GetGlobal::assume(op).name(ir))?;
    let (cx, global, ty) = (ir.cx(), Global::assume(symbol), layout::ranked(ir, ir.result(op)));
    let view = arrange(cx, ty, Encoding::of(cx, ty.element)?, &[])?;
    let is_private = ir.visibility(symbol) == ropt_ir::Visibility::Private;
    let contents = global
        .initial_value(ir)
        .or(is_private.then_some(Attr::UNIT))
        .ok_or_else(|| Fault::unsupported("needs a global that another file defines"))?;
    let contents = contents.to_dense(cx).unwrap_or(contents);
    if contents != Attr::UNIT && contents.as_dense(cx).is_none() {
        return Err(Fault::unsupported("needs a global whose contents are not dense numbers"));
    }
    let address = code.global_address(symbol, |memory| {
        let address = memory.allocate(Storage::Global, extent(&view)?)?;
        fill_global(memory, cx, address, Some(contents))?;
        if global.constant(ir) {
            memory.make_constant(address);
        }
        Ok(address)
    })?;
    code.constant(op, MemRef { allocation: address, base: address, ..view }.into())
});

pub(super) const COPY_ELEMENTS: Meaning = Meaning(|code, ir, op| {
    let [source, target] = [0, 1].map(|at| code.reg(ir.operand(op, at)));
    code.step(move |machine| {
        let (from, to) =
            (machine[source].as_memref()?.clone(), machine[target].as_memref()?.clone());
        if from.sizes != to.sizes {
            return Err(Fault::undefined(format!(
                "copies from the sizes {:?} to {:?}",
                from.sizes, to.sizes
            )));
        }
        MemRef::for_each_index(&from.sizes, |indices| {
            machine.memory.copy(
                to.unchecked_address(indices),
                from.unchecked_address(indices),
                from.element.size(),
            )
        })
    });
    Ok(())
});

pub(super) const DMA_START: Meaning = Meaning(|code, ir, op| {
    let parts = DmaStart::assume(op).parts(ir);
    let ends = [&parts.source, &parts.target].map(|it| Element::new(code, it.memref, &it.indices));
    transfer(code, ir, &parts, move |machine, side| ends[side].locate(machine))
});

/// A DMA. `locate` finds the first element of the source, side 0, and of the target.
pub(crate) fn transfer(
    code: &mut Code,
    ir: &Ir,
    parts: &DmaParts,
    locate: impl Fn(&Machine, usize) -> Run<(u64, Encoding)> + 'static,
) -> Run {
    let strided_side = parts.strided_side(ir);
    let (distance, length) = parts.stride.unwrap_or((parts.count, parts.count));
    let numbers = [parts.count, distance, length].map(|number| code.reg(number));
    code.step(move |machine| {
        let [count, distance, length] = numbers.map(|number| machine[number].as_index());
        let (count, distance, length) = (count?, distance?, length?);
        if count > 0 && length <= 0 {
            return Err(Fault::undefined(format!("copies in runs of {length} elements")));
        }
        for at in 0..count {
            let address = |side: usize| {
                let (start, element) = locate(machine, side)?;
                let spread = (at / length).wrapping_mul(distance).wrapping_add(at % length);
                let skipped = if side == strided_side { spread } else { at };
                let bytes = skipped.wrapping_mul(element.size() as i64);
                Run::Ok((start.wrapping_add_signed(bytes), element.size()))
            };
            let ((source, size), (target, _)) = (address(0)?, address(1)?);
            machine.memory.copy(target, source, size)?;
        }
        Ok(())
    });
    Ok(())
}
