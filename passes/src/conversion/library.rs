//! Calling the C library.

use std::fmt::Write;

use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::mem;
use ropt_ir::Visibility;
use ropt_ir::prelude::*;

/// Calls a function of the C library.
pub fn call(ir: &mut Ir, name: &str, arguments: &[Value], results: &[Type]) -> mem::CallLibrary {
    mem::CallLibrary::create(ir, results, ir.cx().ident(name), arguments)
}

/// Calls `malloc`, for a pointer of that type.
pub fn malloc(ir: &mut Ir, pointer: Type, bytes: MixedIndex) -> Value {
    let bytes = bytes.value(ir);
    call(ir, "malloc", &[bytes], &[pointer]).results(ir)[0]
}

/// Calls `memcpy`.
pub fn memcpy(ir: &mut Ir, target: Value, source: Value, bytes: MixedIndex) {
    let bytes = bytes.value(ir);
    call(ir, "memcpy", &[target, source, bytes], &[]);
}

/// Asks the module for a constant C string, and gives the name of that global.
pub fn request_string(env: &mut Env, text: &[u8]) -> Ident {
    let mut name = String::from("ropt.text.");
    for &byte in text {
        match byte.is_ascii_alphanumeric() {
            true => name.push(byte.into()),
            false => _ = write!(name, "_{byte:02x}"),
        }
    }
    let (name, contents, size) = (env.cx().ident(name), env.cx().ident(text), text.len() + 1);
    env.request(name, move |ir| {
        let global = mem::Global::create(ir, name, size as i64, 1).op();
        ir.set_attr(global, mem::Global::SYM_VISIBILITY, Some(private(ir.cx())));
        ir.set_attr(global, mem::Global::CONSTANT, Some(Attr::UNIT));
        ir.set_attr(global, mem::Global::CONTENTS, Some(Attr::string(contents)));
        Ok(())
    });
    name
}

/// The visibility of a private symbol.
pub fn private(cx: &Context) -> Attr {
    Attr::string(cx.ident("private"))
}

/// Whether the module exports a symbol. In a shared library, the one that counts may then be the
/// executable's, so its address must come from the dynamic linker.
pub fn is_exported(env: &Env, name: Ident) -> bool {
    env.symbol(name).is_some_and(|(module, op)| module.visibility(op) == Visibility::Public)
}

/// The name under which a definition is emitted. A private one that is named like a function that
/// compiled code may call gets another, or the assembler would bind those calls to it.
pub fn name_of_definition(env: &Env, name: Ident) -> Ident {
    let cx = env.cx();
    let is_private = |(module, op): (&Ir, Op)| module.visibility(op) != Visibility::Public;
    if !is_library_name(name.bytes(cx)) || !env.symbol(name).is_some_and(is_private) {
        return name;
    }
    cx.ident([b"ropt.private.", name.bytes(cx)].concat())
}

/// Whether lowering or the code generator may call a function of that name: one of the C library,
/// the maths library in any precision, or the compiler's own.
fn is_library_name(name: &[u8]) -> bool {
    #[rustfmt::skip]
    let is_math = |name: &[u8]| matches!(name,
        b"acos" | b"acosh" | b"asin" | b"asinh" | b"atan" | b"atan2" | b"atanh" | b"cbrt" | b"ceil"
        | b"copysign" | b"cos" | b"cosh" | b"erf" | b"erfc" | b"exp" | b"exp2" | b"exp10" | b"expm1"
        | b"fabs" | b"floor" | b"fma" | b"fmax" | b"fmin" | b"fmod" | b"hypot" | b"ldexp" | b"log"
        | b"log10" | b"log1p" | b"log2" | b"nearbyint" | b"pow" | b"rint" | b"round" | b"roundeven"
        | b"sin" | b"sincos" | b"sinh" | b"sqrt" | b"tan" | b"tanh" | b"trunc");
    #[rustfmt::skip]
    let is_plain = matches!(name,
        b"abort" | b"calloc" | b"fflush" | b"free" | b"malloc" | b"memcpy" | b"memmove" | b"memset"
        | b"printf" | b"puts");
    let precisions: [&[u8]; 4] = [b"", b"f", b"l", b"f128"];
    is_plain
        || name.starts_with(b"__")
        || precisions.iter().any(|suffix| name.strip_suffix(*suffix).is_some_and(is_math))
}
