//! The assembly of a global.

use std::fmt::Write;

use ropt_dialects::mem;
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

pub(super) fn write(out: &mut String, ir: &Ir, global: mem::Global) -> Result {
    if global.external(ir) {
        return Ok(());
    }
    let (cx, size, contents) = (ir.cx(), global.size(ir), global.contents(ir));
    let (bytes, element_bytes, repeats) = match contents {
        None => (&[][..], 1, 1),
        Some(text) if let Some(text) = text.as_string() => (text.bytes(cx), 1, 1),
        Some(elements) => {
            let dense = elements
                .as_dense(cx)
                .ok_or_else(|| ir.error(global, "needs a string or dense numbers"))?;
            let count = dense.ty.element_count(cx).unwrap_or(0);
            let element_bytes = DenseElements::element_bytes(cx, dense.element_type(cx));
            (dense.bytes(), element_bytes, if dense.is_splat(cx) { count } else { 1 })
        }
    };
    let is_zero = bytes.iter().all(|&byte| byte == 0);
    let filled = if is_zero { 0 } else { repeats.saturating_mul(bytes.len() as i64) };
    ensure!(ir, global, filled <= size, "has {filled} bytes of contents, but a size of {size}");
    out.push_str(match (global.constant(ir), is_zero) {
        (_, true) => "\t.bss\n",
        (true, _) => "\t.section .rodata\n",
        _ => "\t.data\n",
    });
    let name = super::start_symbol(out, ir, global.op(), "object", global.alignment(ir).ilog2());
    match contents.and_then(Attr::as_string) {
        _ if is_zero => {}
        Some(_) => write_text(out, bytes),
        None if repeats == 1 => write_numbers(out, bytes, element_bytes),
        None => {
            _ = writeln!(out, "\t.rept {repeats}");
            write_numbers(out, bytes, element_bytes);
            out.push_str("\t.endr\n");
        }
    }
    if filled < size {
        _ = writeln!(out, "\t.zero {}", size - filled);
    }
    _ = writeln!(out, "\t.size {name}, {size}");
    Ok(())
}

fn write_text(out: &mut String, bytes: &[u8]) {
    out.push_str("\t.ascii \"");
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte.into()),
            _ => _ = write!(out, "\\{byte:03o}"),
        }
    }
    out.push_str("\"\n");
}

fn write_numbers(out: &mut String, bytes: &[u8], element_bytes: usize) {
    let power = element_bytes.trailing_zeros().min(3) as usize;
    let (directive, width) =
        (["\t.byte ", "\t.2byte ", "\t.4byte ", "\t.8byte "][power], 1 << power);
    for line in bytes.chunks(8 * width) {
        for (index, number) in line.chunks(width).enumerate() {
            out.push_str(if index == 0 { directive } else { ", " });
            let value =
                number.iter().rev().fold(0_u64, |value, &byte| value << 8 | u64::from(byte));
            out.push_str(itoa::Buffer::new().format(value));
        }
        out.push('\n');
    }
}
