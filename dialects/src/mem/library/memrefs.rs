//! `printMemrefF32` and its kin, for a memref or for the descriptor that it is lowered to.

use std::fmt::Write;

use ropt_ir::interpret::{Datum, Encoding, Machine, MemRef, Memory, Run, decode_float};
use ropt_ir::prelude::*;
use ropt_ir::sign_extend;

use super::{Function, VOID, format_float};

pub(super) fn printer(cx: &Context, name: &str, inputs: &[Type]) -> Option<Function> {
    let element = match name.trim_start_matches("_mlir_ciface_").strip_prefix("printMemref")? {
        "I16" => Type::I16,
        "I32" => Type::I32,
        "I64" => Type::I64,
        "Ind" => Type::INDEX,
        "F16" => Type::F16,
        "BF16" => Type::BF16,
        "F32" => Type::F32,
        "F64" => Type::F64,
        _ => return None,
    };
    let encoding = Encoding::of(cx, element).ok()?;
    let is_pointer = |ty| crate::mem::space_of(cx, ty).is_some();
    let read: fn(&Memory, &[Datum], Encoding) -> Run<MemRef> = match *inputs {
        [ty] if ty.is_memref(cx) => {
            |_, it, element| Ok(MemRef { element, ..MemRef::clone(it[0].as_memref()?) })
        }
        [ty] if is_pointer(ty) => |memory, it, element| {
            let unranked = words(memory, it[0].bits()?, 2)?;
            descriptor(memory, unranked[0] as usize, unranked[1] as u64, element)
        },
        [rank, ty] if rank.is_int_or_index() && is_pointer(ty) => {
            |memory, it, element| descriptor(memory, it[0].bits()? as usize, it[1].bits()?, element)
        }
        _ => return None,
    };
    Some(Box::new(move |machine, values| {
        let memref = read(&machine.memory, values, encoding)?;
        print(machine, &memref, element).map(|()| VOID)
    }))
}

fn words(memory: &Memory, address: u64, count: usize) -> Run<Shape> {
    let word = |at: u64| {
        Ok(memory.load(address.wrapping_add(8 * at), Encoding::WORD, Loc::UNKNOWN)?.as_index()?)
    };
    (0..count as u64).map(word).collect()
}

fn descriptor(memory: &Memory, rank: usize, address: u64, element: Encoding) -> Run<MemRef> {
    let words = words(memory, address, rank.saturating_mul(2).saturating_add(3))?;
    let (sizes, strides) = words[3..].split_at(rank);
    let (allocation, base, offset) = (words[0] as u64, words[1] as u64, words[2]);
    Ok(MemRef { allocation, base, offset, sizes: sizes.into(), strides: strides.into(), element })
}

fn print(machine: &mut Machine, memref: &MemRef, element: Type) -> Run {
    let MemRef { base, offset, sizes, strides, .. } = memref;
    let rank = sizes.len();
    let mut text = format!(
        "Unranked Memref base@ = {base:#x} rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?} data = \n"
    );
    text.push_str(if rank == 0 { "[" } else { "" });
    write_elements(&mut text, &machine.memory, memref, element, &mut Shape::new())?;
    text.push_str(if rank == 0 { "]\n" } else { "\n" });
    machine.print(text)
}

/// Writes the elements whose indices start with `indices`.
fn write_elements(
    text: &mut String,
    memory: &Memory,
    memref: &MemRef,
    element: Type,
    indices: &mut Shape,
) -> Run {
    let (rank, depth) = (memref.sizes.len(), indices.len() + 1);
    let Some(&size) = memref.sizes.get(indices.len()) else {
        let bits = memory.load(memref.address(indices)?, memref.element, Loc::UNKNOWN)?.bits()?;
        let integer = || match element.bit_width() {
            Some(width) => sign_extend(bits as i64, width).to_string(),
            None => bits.to_string(),
        };
        text.push_str(&decode_float(element, bits).map_or_else(integer, format_float));
        return Ok(());
    };
    text.push('[');
    for index in 0..size {
        if index > 0 {
            let (line_break, indent) = if depth < rank { ("\n", depth) } else { ("", rank) };
            _ = write!(text, ", {line_break}{:indent$}", "");
        }
        indices.push(index);
        write_elements(text, memory, memref, element, indices)?;
        indices.pop();
    }
    text.push(']');
    Ok(())
}
