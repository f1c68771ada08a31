//! `vector` to a small core of ops on 1-D vectors.
//!
//! A vector of rank 2 or more becomes its innermost rows, and a 0-D vector a row of one lane. Lanes
//! lose their signedness. What is left of the dialect is listed in `CORE`.

mod access;
mod accumulate;
mod elements;
mod elementwise;
mod masks;
mod moves;
mod print;
mod rows;

use ropt_dialects::vector::{self, plan};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

use super::Lowering;

/// The lowering of `vector`, and of all ops on vectors of another rank than 1.
pub static LOWERING: Lowering = Lowering {
    patterns: &[TO_ROWS],
    kept: &[CORE],
    convert_type: Some(rows::types),
    prepare: Some(refuse_unsized),
};

/// The ops that stay, all on 1-D vectors. A broadcast is of a scalar, an extraction or insertion is of one
/// lane at a position that is dynamic or in bounds, and a shuffle has two operands of one type.
static CORE: &[&OpDef] = &[
    vector::BitCast::DEF,
    vector::Broadcast::DEF,
    vector::Extract::DEF,
    vector::Fma::DEF,
    vector::FromElements::DEF,
    vector::Insert::DEF,
    vector::Reduction::DEF,
    vector::Shuffle::DEF,
];

rules! {
    static TO_ROWS;

    vector::Broadcast => fn moves::broadcast;
    vector::Shuffle => fn moves::shuffle;
    vector::FromElements => fn moves::from_elements;
    vector::ToElements => fn moves::lower;
    vector::ShapeCast => fn moves::lower;
    vector::Transpose => fn moves::lower;
    vector::Interleave => fn moves::lower;
    vector::Deinterleave => fn moves::lower;
    vector::ExtractStridedSlice => fn moves::lower;
    vector::InsertStridedSlice => fn moves::lower;

    vector::Extract => fn elements::extract;
    vector::Insert => fn elements::insert;
    vector::Step => fn elements::step;

    vector::ConstantMask => fn masks::constant_mask;
    vector::CreateMask => fn masks::create_mask;
    vector::Mask => fn masks::mask;

    vector::Reduction => fn accumulate::reduction;
    vector::MultiReduction => fn accumulate::lower;
    vector::OuterProduct => fn accumulate::lower;
    vector::Contract => fn accumulate::lower;
    vector::Scan => fn accumulate::scan;

    vector::Load => fn access::lower;
    vector::Store => fn access::lower;
    vector::MaskedLoad => fn access::lower;
    vector::MaskedStore => fn access::lower;
    vector::ExpandLoad => fn access::lower;
    vector::CompressStore => fn access::lower;
    vector::Gather => fn access::lower;
    vector::Scatter => fn access::lower;
    vector::TransferRead => fn access::lower;
    vector::TransferWrite => fn access::lower;
    vector::TypeCast => fn access::type_cast;

    vector::Print => fn print::lower;

    vector::BitCast => fn elementwise::split;
    arith::Constant => fn elementwise::constant;
    mem::Load => fn elementwise::load;
    mem::Store => fn elementwise::store;
    _ => fn elementwise::split_if_elementwise;
}

/// Stops at the first vector that is scalable or too large.
fn refuse_unsized(ir: &mut Ir, _: &mut Env, root: Op) -> Result {
    let cx = ir.cx();
    for op in ir.walk(root) {
        ensure!(
            ir,
            op,
            !ir.is::<vector::VScale>(op),
            "cannot be lowered: only vectors of fixed size can run"
        );
        let blocks = ir.blocks_in(op);
        let values = ir.results(op).iter().chain(blocks.flat_map(|block| ir.args(block)));
        let signature = ir.def(op).interface::<FunctionLike>().map(|it| it.signature(ir, op));
        let declared =
            signature.into_iter().flat_map(|it| it.inputs.iter().chain(&it.results).copied());
        for ty in values.map(|&value| ir.ty(value)).chain(declared).filter(|ty| !ty.is_scalar()) {
            let held = ty.element(cx).filter(|_| ty.is_memref(cx));
            if let Some(reason) = plan::refusal(cx, held.unwrap_or(ty)) {
                return Err(ir.error(op, format!("cannot be lowered: {reason}")));
            }
        }
    }
    Ok(())
}
