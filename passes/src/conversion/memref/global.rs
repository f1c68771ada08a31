//! Globals.

use ropt_dialects::mem;
use ropt_dialects::memref::{GetGlobal, Global, layout};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use super::MemRefInfo;
use super::allocation::{Blueprint, CACHE_LINE, WORTH_ALIGNING};
use crate::conversion::library;

/// An array of this many bytes or more is aligned to as many, for the sake of vector loads.
const ARRAY_ALIGNMENT: i64 = 16;

/// Whether another file defines it. None can define a private one, so that is just uninitialized.
fn is_external(ir: &Ir, global: Global) -> bool {
    global.initial_value(ir).is_none() && ir.visibility(global.op()) != ropt_ir::Visibility::Private
}

pub(super) fn define(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let global = Global::assume(op);
    let (ty, value, name) = (global.r#type(ir), global.initial_value(ir), global.sym_name(ir));
    let blueprint = Blueprint::new(ir, env, ty, (&[], &[]), global.alignment(ir))?;
    let size = blueprint.bytes.constant(ir).ok_or("its size is not known")?;
    let contents = match value {
        None | Some(Attr::UNIT) => None,
        Some(elements) => Some(contents(ir, env, ty, elements)?),
    };
    let is_array = value.is_some() && size >= ARRAY_ALIGNMENT;
    let wanted = if size >= WORTH_ALIGNING { CACHE_LINE } else { ARRAY_ALIGNMENT };
    let alignment = blueprint.alignment.max(if is_array { wanted } else { 1 });
    let is_external = is_external(ir, global);
    let name = if is_external { name } else { library::name_of_definition(env, name) };
    let new = mem::Global::create(ir, name, size, alignment);
    new.set_constant(ir, global.constant(ir));
    new.set_external(ir, is_external);
    ir.set_attr(new.op(), mem::Global::SYM_VISIBILITY, ir.attr(op, Global::SYM_VISIBILITY));
    ir.set_attr(new.op(), mem::Global::CONTENTS, contents);
    Ok(ir.erase(op)?)
}

/// Dense elements whose bytes are those of the memory.
fn contents(ir: &Ir, env: &mut Env, ty: Type, elements: Attr) -> Outcome<Attr> {
    let cx = ir.cx();
    let elements =
        elements.to_dense(cx).ok_or("the numbers of its initial value are not at hand")?;
    let dense = elements.as_dense(cx).ok_or("its initial value is not numbers")?;
    let memref = ty.as_memref(cx).ok_or("it has no rank")?;
    let strided = layout::strides_and_offset(cx, memref).ok_or("it has no strides")?;
    if strided.offset != 0 || strided.strides != layout::row_major_strides(&memref.shape) {
        return Err("only a global in row-major order can have an initial value".into());
    }
    let written = DenseElements::element_bytes(cx, memref.element);
    let kept = MemRefInfo::of(ir, env, ty)?.element.size as usize;
    if written == kept {
        return Ok(elements);
    }
    let resize = |element: &[u8]| {
        element.iter().copied().chain(std::iter::repeat(0)).take(kept).collect::<Vec<_>>()
    };
    let bytes = dense.bytes().chunks(written.max(1)).flat_map(resize).collect();
    let width = u32::try_from(8 * kept)
        .ok()
        .filter(|&it| it <= Type::MAX_WIDTH)
        .ok_or("its elements are too wide")?;
    Ok(DenseElements::from_bytes(cx, Type::tensor(cx, &memref.shape, Type::int(width)), bytes))
}

pub(super) fn get(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (name, ty) = (GetGlobal::assume(op).name(ir), ir.ty(ir.result(op)));
    let is_external = env.symbol(name).is_some_and(|(module, global)| {
        module.cast::<Global>(global).is_some_and(|it| is_external(module, it))
    });
    let name = if is_external { name } else { library::name_of_definition(env, name) };
    let blueprint = Blueprint::new(ir, env, ty, (&[], &[]), None)?;
    let address = mem::AddressOf::create(ir, blueprint.pointer, name);
    address.set_external(ir, is_external || library::is_exported(env, name));
    blueprint.at(address.result(ir), address.result(ir)).replace(ir, env, op)
}
