//! Branches in the middle of a block, for patterns whose one op needs a loop or a test.

use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::{arith, cf};
use ropt_ir::prelude::*;

/// Splits the block at the cursor, which is before an op, and gives the second half. The cursor is
/// then at the end of the first half, which needs a terminator.
pub fn split_at_cursor(ir: &mut Ir) -> (Block, Block) {
    let (Cursor::Before(next), Some(head)) = (ir.cursor(), ir.cursor_block()) else {
        panic!("a pattern builds before an op")
    };
    let tail = ir.split_block(next);
    ir.set_cursor(Cursor::End(head));
    (head, tail)
}

/// Builds a loop whose index goes from 0 up to `count`. `body` takes the index and the values that
/// are carried, which start as `initial`, and gives the next of those. The last are returned.
pub fn counted_loop<const N: usize>(
    ir: &mut Ir,
    count: impl Into<MixedIndex>,
    initial: [Value; N],
    body: impl FnOnce(&mut Ir, Value, [Value; N]) -> [Value; N],
) -> [Value; N] {
    let (resume, count) = (ir.cursor(), count.into().value(ir));
    let start: Values = [MixedIndex::Static(0).value(ir)].into_iter().chain(initial).collect();
    let (head, exit) = split_at_cursor(ir);
    let test = ir.insert_block_after(head, &ir.types(&start));
    let work = ir.insert_block_after(test, &[]);
    cf::Br::create(ir, test, &start);

    ir.set_cursor(Cursor::End(test));
    let (index, carried) = (ir.args(test)[0], std::array::from_fn(|at| ir.args(test)[at + 1]));
    let goes_on = arith::CmpI::build(ir, arith::IntPredicate::Slt, index, count);
    cf::CondBr::create(ir, goes_on, work, &[], exit, &[]);

    ir.set_cursor(Cursor::End(work));
    let back = cf::Br::create(ir, test, &start).op();
    ir.set_cursor(Cursor::Before(back));
    let next = body(ir, index, carried);
    let following = super::index_math::add(ir, index, 1).value(ir);
    ir.set_operands(back, &[following].into_iter().chain(next).collect::<Values>());
    ir.set_cursor(resume);
    carried
}
