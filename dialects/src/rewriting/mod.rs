//! What the patterns of several dialects share.

mod stack;

use ropt_ir::interpret::{Datum, Int};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

pub use self::stack::{frees_stack, takes_stack};
pub(crate) use self::stack::{may_take_stack, require_bounded_stack};
use crate::{arith, ub};

/// The width of `index` that canonical patterns may assume. A pass puts it in [`Env::scratch`].
/// Without it, they do only what is right for both 32 and 64 bits.
#[derive(Clone, Copy, Default)]
pub struct IndexWidth(pub Option<u32>);

impl IndexWidth {
    /// The least and the greatest width that the lanes of a type may have.
    pub(crate) fn range_of(env: &mut Env, ty: Type) -> (u32, u32) {
        let known = ty.lane(env.cx()).bit_width().or(env.scratch::<Self>().0);
        known.map_or((32, 64), |width| (width, width))
    }
}

/// Whether patterns may rely on hints that a program may break and still run: `disjoint`, and the outer bound of a
/// basis. `--canonicalize` does, as mlir-opt's does, and the optimizer does not. It is in [`Env::scratch`].
#[derive(Clone, Copy, Default)]
pub struct TrustsHints(pub bool);

/// For each item of a list, whether it is to go.
pub(crate) type Doomed = SmallVec<[bool; 8]>;

/// Declines for `reason`, unless `condition` holds.
#[inline]
pub(crate) fn require(condition: bool, reason: &'static str) -> Outcome {
    if condition { Ok(()) } else { Err(reason.into()) }
}

/// Puts a value in for an op's one result, and erases the op.
pub(crate) fn replace_by(ir: &mut Ir, op: impl Into<Op>, value: Value) -> Outcome {
    ir.replace(op.into(), &[value]);
    Ok(())
}

/// Turns an op into another in place, and keeps the attributes that it does not declare.
pub(crate) fn update(ir: &mut Ir, op: impl Into<Op>, mut new: NewOp) -> Outcome {
    let op = op.into();
    new.extra_attrs = ir.extra_dictionary(op);
    ir.rewrite(op, &new);
    Ok(())
}

/// Makes an op of one result whose attributes all have defaults, and gives that result.
#[inline]
pub fn build_plain(ir: &mut Ir, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
    let mut new = NewOp::new(def);
    new.operands.extend_from_slice(operands);
    new.result_types.push(ty);
    new.fill_defaults(ir.cx());
    let op = ir.create(&new);
    ir.result(op)
}

/// What a value is the negation of.
pub(crate) fn negated(ir: &Ir, value: Value) -> Option<Value> {
    let not = ir.produced_by::<arith::XOrI>(value)?;
    (int(ir, not.rhs(ir)) == Some(-1)).then(|| not.lhs(ir))
}

/// Matches `ub.poison`.
#[inline]
pub fn poison(ir: &Ir, value: Value) -> bool {
    ir.produced_by::<ub::Poison>(value).is_some()
}

/// Replaces an op's one result by poison.
pub fn replace_by_poison(ir: &mut Ir, op: impl Into<Op>) -> Outcome {
    let op = op.into();
    let poison = ub::Poison::build(ir, ir.ty(ir.result(op)));
    replace_by(ir, op, poison)
}

/// The number that a constant is, or has in every lane.
#[inline]
pub fn uniform(ir: &Ir, value: Value) -> Option<Attr> {
    let (cx, constant) = (ir.cx(), ir.constant(value)?);
    match constant.as_dense(cx) {
        Some(dense) => dense.splat(cx),
        None => constant.ty(cx).is_some_and(Type::is_scalar).then_some(constant),
    }
}

/// The integer that a constant has in every lane, at a width, read as signed or as unsigned. `None` also
/// if it is too wide to compute with.
pub(crate) fn exact(ir: &Ir, value: Value, width: u32, is_signed: bool) -> Option<Int> {
    let number = uniform(ir, value).filter(|_| width <= Datum::MAX_WIDTH)?;
    let small = number.as_int(ir.cx()).map(Int::from);
    let number = small.or_else(|| number.as_big_int(ir.cx()).map(Int::from))?;
    Some(if is_signed { number.wrap_signed(width) } else { number.wrap_unsigned(width) })
}

/// The items that are not doomed.
pub(crate) fn spared<T: Copy>(items: &[T], doomed: &[bool]) -> SmallVec<[T; 4]> {
    items.iter().zip(doomed).filter(|(_, doomed)| !**doomed).map(|(&item, _)| item).collect()
}

/// Takes the doomed ones out of the operands from `start` on.
pub(crate) fn drop_operands(ir: &mut Ir, op: Op, start: usize, doomed: &[bool]) {
    let (fixed, rest) = ir.operands(op).split_at(start);
    let kept: Values = fixed.iter().copied().chain(spared(rest, doomed)).collect();
    ir.set_operands(op, &kept);
}

/// Replaces an op by one that has its blocks, and lacks the doomed results, which must be unused.
pub(crate) fn drop_results(ir: &mut Ir, op: Op, doomed: &[bool]) -> Outcome {
    let mut new = ir.describe(op);
    new.result_types = spared(&new.result_types, doomed);
    for index in 0..ir.regions(op).len() {
        let region = ir.create_region();
        ir.move_blocks(ir.regions(op)[index], region, None);
        new.regions.push(region);
    }
    let made = ir.build_at(Cursor::Before(op), |ir| ir.create(&new));
    for (index, old) in spared(ir.results(op), doomed).into_iter().enumerate() {
        ir.replace_all_uses(old, ir.results(made)[index]);
    }
    Ok(ir.erase(op)?)
}

/// The op that ends a block of an op with structured control flow.
pub(crate) fn end_of(ir: &Ir, block: Block) -> Op {
    ir.last_op(block).expect("a verified block has a terminator")
}

/// Whether a block holds nothing but its terminator.
pub(crate) fn is_hollow(ir: &Ir, block: Block) -> bool {
    ir.first_op(block) == ir.last_op(block)
}

/// The ops of a block and all the ops in them.
pub(crate) fn ops_within(ir: &Ir, block: Block) -> impl Iterator<Item = Op> {
    ir.ops(block).flat_map(|op| std::iter::once(op).chain(ir.walk(op)))
}

/// Moves a block's ops to `place` and erases it, with its terminator. Gives that one's operands.
pub(crate) fn splice(ir: &mut Ir, block: Block, place: Cursor, args: &[Value]) -> Result<Values> {
    let end = end_of(ir, block);
    ir.inline_block(block, place, args)?;
    let yielded = Values::from_slice(ir.operands(end));
    ir.erase(end).map(|()| yielded)
}

/// Replaces an op by the block of one of its regions, which may be empty.
pub(crate) fn inline_region(ir: &mut Ir, op: Op, region: usize, args: &[Value]) -> Outcome {
    let Some(block) = ir.entry_block(ir.regions(op)[region]) else { return Ok(ir.erase(op)?) };
    require(ir.has(end_of(ir, block), Traits::RETURN_LIKE), "its block does not yield")?;
    let yielded = splice(ir, block, Cursor::Before(op), args)?;
    ir.replace(op, &yielded);
    Ok(())
}

/// Makes the uses of an `i1` within a block uses of a constant, and tells whether there were any.
pub(crate) fn assume_within(ir: &mut Ir, block: Block, condition: Value, holds: bool) -> bool {
    let uses = |&op: &Op| ir.operands(op).contains(&condition);
    let users: SmallVec<[Op; 4]> = ops_within(ir, block).filter(uses).collect();
    if users.is_empty() {
        return false;
    }
    let build = |ir: &mut Ir| arith::Constant::build(ir, Attr::bool(holds));
    let known = ir.build_at(ir.start_of(block), build);
    for user in users {
        let swap = |&operand: &Value| if operand == condition { known } else { operand };
        ir.set_operands(user, &ir.operands(user).iter().map(swap).collect::<Values>());
    }
    true
}
