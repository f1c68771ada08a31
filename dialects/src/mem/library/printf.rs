//! C's `printf`, without flags, widths and precisions.

use ropt_ir::interpret::{Datum, Fault, Machine, Run, decode_float};
use ropt_ir::{Type, sign_extend, zero_extend};

/// A float as `%g` writes it: six digits, with an exponent only if it is large or small.
pub fn format_float(value: f64) -> String {
    if !value.is_finite() {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if value.is_nan() { "nan" } else { "inf" });
    }
    let trim = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let scientific = format!("{value:.5e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..6 => trim(&format!("{value:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trim(digits)),
    }
}

/// Prints, and gives the number of bytes.
pub(super) fn print(
    machine: &mut Machine,
    mut format: &[u8],
    values: &[Datum],
    types: &[Type],
) -> Run<Datum> {
    let (mut text, mut arguments) = (Vec::new(), values.iter().zip(types));
    let unknown = || Fault::unsupported("uses a `printf` conversion that is not supported");
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let longs = format.iter().take_while(|byte| b"lz".contains(byte)).count();
        let (conversion, width) =
            (*format.get(longs).ok_or_else(unknown)?, if longs > 0 { 64 } else { 32 });
        format = &format[longs + 1..];
        if conversion == b'%' {
            text.push(b'%');
            continue;
        }
        let (value, &ty) =
            arguments.next().ok_or_else(|| Fault::undefined("passes `printf` too few values"))?;
        let bits = value.bits()?;
        let float = || decode_float(ty, bits).ok_or_else(unknown);
        text.extend(match conversion {
            b'd' | b'i' => sign_extend(bits as i64, width).to_string().into_bytes(),
            b'u' => zero_extend(bits as i64, width).to_string().into_bytes(),
            b'x' => format!("{:x}", zero_extend(bits as i64, width)).into_bytes(),
            b'p' => format!("{bits:#x}").into_bytes(),
            b'g' => format_float(float()?).into_bytes(),
            b'f' if float()?.is_finite() => format!("{:.6}", float()?).into_bytes(),
            b'f' => format_float(float()?).into_bytes(),
            b'c' => vec![bits as u8],
            b's' => machine.memory.c_string(bits)?,
            _ => return Err(unknown()),
        });
    }
    machine.print(&text).map(|()| Datum::Bits(text.len() as u64))
}
