//! `vector.print` of numbers, strings and punctuation, as calls of `printf`.

use hashbrown::HashMap;
use ropt_dialects::arith::{self, IntPredicate};
use ropt_dialects::{math, mem, vector};
use ropt_ir::Signedness;
use ropt_ir::prelude::*;

use super::Lowering;
use super::library::{self, Routine};

/// The lowering of all that `vector.print` takes, apart from vectors.
pub static LOWERING: Lowering = Lowering { patterns: &[PATTERNS], ..Lowering::NONE };

rules! {
    static PATTERNS;

    vector::Print => fn print_scalar;
}

/// How `printf` is told about a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Specifier {
    Nothing,
    Signed,
    Unsigned,
    Float,
    Digits,
}

/// The format strings that the function has asked for.
#[derive(Default)]
struct Formats(HashMap<(Specifier, vector::Punctuation, Option<Ident>), Ident>);

fn print_scalar(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let print = vector::Print::assume(op);
    let is_wide = |&source: &Value| ir.ty(source).as_integer().is_some_and(|(bits, _)| bits > 64);
    if let Some(source) = print.source(ir).filter(is_wide) {
        return print_wide(ir, env, print, source);
    }
    let (specifier, number) = match print.source(ir) {
        Some(source) => widen(ir, env, source).map(|(specifier, it)| (specifier, Some(it)))?,
        None => (Specifier::Nothing, None),
    };
    let format = format_string(env, specifier, print.punctuation(ir), print.string_literal(ir));
    let format = mem::AddressOf::build(ir, mem::pointer(ir.cx(), 0), format);
    let arguments: Values = [format].into_iter().chain(number).collect();
    let call = library::call(ir, "printf", &arguments, &[]);
    ir.set_attr(call.op(), mem::CallLibrary::FIXED, Some(Attr::small_i64(1)));
    Ok(ir.erase(op)?)
}

static PRINT_WIDE: Routine = Routine { name: "print", text: include_str!("print-wide.mlir") };

fn print_wide(ir: &mut Ir, env: &mut Env, print: vector::Print, source: Value) -> Outcome {
    let bits = ir.ty(source).as_integer().map_or(0, |(bits, _)| bits.next_multiple_of(64));
    (bits <= Type::MAX_WIDTH).then_some(()).ok_or("its integer is too wide to print")?;
    let format =
        format_string(env, Specifier::Digits, print.punctuation(ir), print.string_literal(ir));
    let format = mem::AddressOf::build(ir, mem::pointer(ir.cx(), 0), format);
    let number = env.converted(ir, source)[0];
    let (ty, zero) = (ir.ty(number), arith::integer(ir, ir.ty(number), 0));
    let (size, test) = match ir.ty(source).is_unsigned() {
        true => (number, IntPredicate::Ult),
        false => (math::AbsI::build(ir, number), IntPredicate::Slt),
    };
    let is_negative = arith::CmpI::build(ir, test, number, zero);
    let whole = Type::int(bits);
    let size = if whole == ty { size } else { arith::ExtUI::build(ir, whole, size) };
    PRINT_WIDE.call(ir, env, &[("T", whole)], &[format, size, is_negative], &[]);
    Ok(ir.erase(print.op())?)
}

/// Makes a number an `i64` or an `f64`.
fn widen(ir: &mut Ir, env: &mut Env, number: Value) -> Outcome<(Specifier, Value)> {
    let ty = ir.ty(number);
    if ty == Type::INDEX {
        return Ok((Specifier::Unsigned, arith::IndexCastUI::build(ir, Type::I64, number)));
    }
    let width = ty.bit_width().ok_or("it does not print a single number")?;
    if width > 64 {
        return Err("a float of more than 64 bits cannot be printed".into());
    }
    let specifier = match ty.as_integer() {
        None => Specifier::Float,
        Some((1, Signedness::Signless) | (_, Signedness::Unsigned)) => Specifier::Unsigned,
        Some(_) => Specifier::Signed,
    };
    let number = env.converted(ir, number)[0];
    let wide = match specifier {
        _ if width == 64 => number,
        Specifier::Float => arith::ExtF::build(ir, Type::F64, number),
        Specifier::Unsigned => arith::ExtUI::build(ir, Type::I64, number),
        _ => arith::ExtSI::build(ir, Type::I64, number),
    };
    Ok((specifier, wide))
}

fn format_string(
    env: &mut Env,
    specifier: Specifier,
    punctuation: vector::Punctuation,
    string: Option<Ident>,
) -> Ident {
    let key = (specifier, punctuation, string);
    if let Some(&name) = env.scratch::<Formats>().0.get(&key) {
        return name;
    }
    let mut text = Vec::from(["", "%lld", "%llu", "%g", "%s"][specifier as usize]);
    match string {
        Some(string) => {
            let pieces: Vec<_> = string.bytes(env.cx()).split(|&byte| byte == b'%').collect();
            text.extend(pieces.join(&b"%%"[..]));
        }
        None => text.extend(punctuation.text().bytes()),
    }
    let name = library::request_string(env, &text);
    env.scratch::<Formats>().0.insert(key, name);
    name
}
