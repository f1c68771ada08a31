//! The constants that are kept in memory.

use ropt_dialects::mem;
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

/// What the names of the pool's entries start with.
const POOL: &[u8] = b"ropt.constant.";

/// Whether a symbol is a [`pool_entry`], which never changes and is aligned to its size.
pub fn is_pool_entry(cx: &Context, name: Ident) -> bool {
    name.bytes(cx).starts_with(POOL)
}

/// The name of a read-only global that holds a number or elements. All who ask for one share it.
pub fn pool_entry(env: &mut Env, constant: Attr) -> Ident {
    let (cx, mut bytes) = (env.cx(), Vec::new());
    match constant.as_dense(cx) {
        Some(dense) => (0..dense.ty.element_count(cx).unwrap_or(0))
            .for_each(|at| bytes.extend(dense.bytes_at(cx, at as usize))),
        None => DenseElements::push_scalar(cx, constant, &mut bytes),
    }
    let digits = bytes
        .iter()
        .rev()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    let name = cx.ident(POOL.iter().copied().chain(digits).collect::<Vec<u8>>());
    env.request(name, move |ir| {
        let (cx, size) = (ir.cx(), bytes.len() as i64);
        let global = mem::Global::create(ir, name, size, 1 << size.trailing_zeros().min(6));
        global.set_sym_visibility(ir, Some(cx.ident("private")));
        global.set_constant(ir, true);
        global.set_contents(
            ir,
            Some(DenseElements::from_bytes(cx, Type::vector(cx, &[size], Type::I8), bytes)),
        );
        Ok(())
    });
    name
}
