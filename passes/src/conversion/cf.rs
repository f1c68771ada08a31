//! Branches whose values change type, and `cf.assert`.

use ropt_dialects::{arith, cf, mem};
use ropt_ir::prelude::*;

use super::{Lowering, control, library};

/// The lowering of the `cf` dialect.
pub static LOWERING: Lowering = Lowering {
    patterns: &[PATTERNS],
    kept: &[&[cf::Br::DEF, cf::CondBr::DEF, cf::Switch::DEF]],
    ..Lowering::NONE
};

rules! {
    static PATTERNS;

    cf::Br => fn Env::convert_branch;
    cf::CondBr => fn Env::convert_branch;
    cf::Switch => fn Env::convert_branch;
    cf::Assert => fn assert;
}

fn assert(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (assert, pointer) = (cf::Assert::assume(op), mem::pointer(ir.cx(), 0));
    let region = ir.block_of(op).and_then(|it| ir.region_of(it)).ok_or("it is in no region")?;
    let (_, holds) = control::split_at_cursor(ir);
    let fails = ir.append_block(region, &[]);
    cf::CondBr::create(ir, assert.condition(ir), holds, &[], fails, &[]);

    ir.set_cursor(Cursor::End(fails));
    let message = library::request_string(env, assert.msg(ir).bytes(ir.cx()));
    let message = mem::AddressOf::build(ir, pointer, message);
    library::call(ir, "puts", &[message], &[]);
    // `abort` would drop what is buffered, this message included.
    let all_streams = arith::integer(ir, Type::INDEX, 0);
    let all_streams = mem::FromInteger::build(ir, pointer, all_streams);
    library::call(ir, "fflush", &[all_streams], &[]);
    library::call(ir, "abort", &[], &[]);
    mem::Trap::create(ir);
    Ok(ir.erase(op)?)
}
