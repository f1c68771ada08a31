//! The meaning of `vector.print`: the text that `mlir-runner` prints.

use ropt_ir::Signedness;
use ropt_ir::interpret::{Datum, Fault, Meaning, Run, decode_float};
use ropt_ir::prelude::*;

use super::check_sizes;
use crate::mem::library::format_float;
use crate::vector::{Print, Punctuation};

pub(crate) const PRINT: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    let (cx, op) = (ir.cx(), Print::assume(op));
    let end = op.string_literal(ir).map_or(op.punctuation(ir).text().as_bytes(), |it| it.bytes(cx));
    let end = end.split(|&byte| byte == 0).next().unwrap_or(end).to_vec();
    if let Some(source) = op.source(ir) {
        let (ty, source) = (ir.ty(source), code.reg(source));
        let sizes =
            ty.shape(cx).map_or(&[][..], |sizes| if sizes.is_empty() { &[1] } else { sizes });
        let (sizes, lane) = (Shape::from_slice(sizes), ty.lane(cx));
        code.step(move |machine| {
            let mut text = String::new();
            write_lanes(&mut text, lane, &sizes, machine[source].lanes())?;
            machine.print(text)
        });
    }
    code.step(move |machine| machine.print(&end));
    Ok(())
});

fn write_lanes(text: &mut String, lane: Type, sizes: &[i64], lanes: &[Datum]) -> Run {
    let Some((&size, inner)) = sizes.split_first() else {
        return number(lane, &lanes[0]).map(|number| text.push_str(&number));
    };
    for (index, part) in lanes.chunks(lanes.len() / size as usize).enumerate() {
        text.push_str(if index == 0 { Punctuation::Open } else { Punctuation::Comma }.text());
        write_lanes(text, lane, inner, part)?;
    }
    text.push_str(Punctuation::Close.text());
    Ok(())
}

fn number(ty: Type, value: &Datum) -> Run<String> {
    match ty.as_integer() {
        Some((width @ 2.., Signedness::Signless | Signedness::Signed)) => {
            Ok(value.signed(width)?.to_string())
        }
        _ if ty.is_float() => {
            let unsupported = || Fault::unsupported("prints a float type that is not supported");
            Ok(format_float(decode_float(ty, value.bits()?).ok_or_else(unsupported)?))
        }
        _ => Ok(value.unsigned()?.to_string()),
    }
}
