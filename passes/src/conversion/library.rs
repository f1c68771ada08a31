//! Calling the C library, and support routines.

use std::fmt::Write;

use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::{func, mem};
use ropt_ir::parse::parse_text;
use ropt_ir::prelude::*;
use ropt_ir::{Mapping, Visibility};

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

/// A support routine: the text of a private function, which is emitted once for each list of types that
/// it is called with.
///
/// In the text, `$NAME` is the function's name. For a type that is given as `T`, `$T` is the type,
/// `$T_BITS` its width, and `$T_KIND` the `i` or `f` that ends the name of an op on it.
pub struct Routine {
    /// What the function's name starts with, after `ropt.`.
    pub name: &'static str,
    /// The text. It may have the ops that the running stage takes.
    pub text: &'static str,
}

impl Routine {
    /// Calls it, at the cursor.
    pub fn call(
        &'static self,
        ir: &mut Ir,
        env: &mut Env,
        types: &[(&'static str, Type)],
        arguments: &[Value],
        results: &[Type],
    ) -> Values {
        let (cx, types) = (ir.cx(), types.to_vec());
        let name = types
            .iter()
            .fold(format!("ropt.{}", self.name), |name, it| name + "." + &it.1.show(cx));
        let symbol = cx.ident(&name);
        env.request(symbol, move |ir| {
            let fill = |text: String, &(blank, ty): &(&str, Type)| {
                text.replace(&format!("${blank}_BITS"), &ty.bit_width().unwrap_or(0).to_string())
                    .replace(&format!("${blank}_KIND"), if ty.is_float() { "f" } else { "i" })
                    .replace(&format!("${blank}"), &ty.show(ir.cx()))
            };
            let text = types.iter().fold(self.text.replace("$NAME", &name), fill);
            let module = parse_text(ir.cx(), &text)?;
            module
                .ops(module.body())
                .for_each(|op| _ = ir.import(&module, op, &mut Mapping::default()));
            Ok(())
        });
        func::Call::create(ir, results, symbol, arguments).results(ir).into()
    }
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
