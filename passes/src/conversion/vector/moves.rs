//! Moving lanes between rows, with as few shuffles as the pattern allows.

use hashbrown::HashMap;
use ropt_dialects::vector::{self, POISON_INDEX, plan};
use ropt_ir::prelude::*;

use super::rows::{self, IS_CORE};

/// The side of the largest squares in which rows are transposed.
const MAX_TILE: i64 = 16;
/// Vector units interleave two rows in one step within blocks of this size.
const BLOCK_BITS: u32 = 128;

/// A lane of a row, or a scalar; `None` for poison.
type Pick = Option<(Value, i64)>;

/// Rows and scalars, whose lanes are numbered through.
struct Pool {
    rows: Values,
    /// The number of each row's first lane.
    starts: Vec<i64>,
}

impl Pool {
    fn new(ir: &Ir, rows: Values) -> Self {
        let start = |next: &mut i64, &row: &Value| {
            Some(std::mem::replace(next, *next + rows::width(ir, row)))
        };
        Self { starts: rows.iter().scan(0, start).collect(), rows }
    }

    fn pick(&self, lane: i64) -> Pick {
        let row = self.starts.partition_point(|&start| start <= lane).checked_sub(1)?;
        Some((self.rows[row], lane - self.starts[row]))
    }
}

/// Makes rows of `width` from the listed lanes of `from`, which are numbered through its rows.
pub(super) fn arrange(ir: &mut Ir, from: &[Value], mut lanes: Vec<i64>, width: i64) -> Values {
    let (mut from, lane_type) = (Values::from_slice(from), rows::lane_type(ir, from[0]));
    transpose_tiles(ir, &mut from, &mut lanes, width);
    let (pool, mut made) = (Pool::new(ir, from), HashMap::new());
    let row = |lanes| {
        *made.entry(lanes).or_insert_with(|| {
            let picks: Vec<Pick> = <[i64]>::iter(lanes).map(|&lane| pool.pick(lane)).collect();
            assemble(ir, &picks, lane_type)
        })
    };
    lanes.chunks(width as usize).map(row).collect()
}

/// Where new rows run down the columns of the old, transposes squares of the old rows in place and
/// renumbers `lanes`. A square of side n takes n log n shuffles, where picking its lanes takes n² moves.
fn transpose_tiles(ir: &mut Ir, from: &mut [Value], lanes: &mut [i64], width: i64) {
    let (columns, count) = (rows::width(ir, from[0]), from.len() as i64);
    let &mut [0, step @ 1..=i64::MAX, ..] = lanes else { return };
    let distance = step / columns;
    let is_uniform = from.iter().all(|&row| ir.ty(row) == ir.ty(from[0]));
    if step % columns != 0 || count % distance != 0 || !is_uniform {
        return;
    }
    let side: i64 = 1 << (width | columns | (count / distance) | MAX_TILE).trailing_zeros();
    let lane_bits = rows::lane_type(ir, from[0]).bit_width().unwrap_or(64);
    let block = side.min((BLOCK_BITS / lane_bits.max(1)).max(1).next_power_of_two().into());
    // Each round trades one bit of the row's number for one of the lane's. Within a block the rounds
    // interleave, which takes the lane's highest bit and gives it a new lowest.
    for bit in (0..side.ilog2()).rev().map(|round| 1 << round) {
        let pick = |at: i64| match bit < block {
            true => at - at % block + at % block / 2 + at % 2 * columns,
            false if at & bit == 0 => at,
            false => columns + at - bit,
        };
        let upper: Vec<i64> = (0..columns).map(pick).collect();
        let lower: Vec<i64> = upper.iter().map(|at| at + bit.max(block / 2)).collect();
        for row in (0..count).filter(|row| (row / distance) & bit == 0) {
            let (first, second) = (row as usize, (row + bit * distance) as usize);
            (from[first], from[second]) = (
                vector::Shuffle::of(ir, from[first], from[second], &upper),
                vector::Shuffle::of(ir, from[first], from[second], &lower),
            );
        }
    }
    for lane in lanes.iter_mut().filter(|lane| **lane != POISON_INDEX) {
        let (down, across) = (*lane / columns / distance % side, *lane % columns % side);
        *lane += (across - down) * (step - 1);
    }
}

fn assemble(ir: &mut Ir, picks: &[Pick], lane_type: Type) -> Value {
    let (width, mut known) = (picks.len() as i64, picks.iter().flatten().copied());
    let Some((first, first_lane)) = known.clone().next() else {
        return rows::poison(ir, width, lane_type);
    };
    let is_whole = !rows::is_scalar(ir, first) && rows::width(ir, first) == width;
    if is_whole
        && picks.iter().zip(0..).all(|(pick, at)| pick.is_none_or(|pick| pick == (first, at)))
    {
        return first;
    }
    if known.clone().all(|pick| pick == (first, first_lane)) {
        let scalar = rows::lane(ir, first, first_lane);
        return rows::repeat(ir, scalar, width);
    }
    let second = known.clone().map(|(row, _)| row).find(|&row| row != first).unwrap_or(first);
    if known.all(|(row, _)| (row == first || row == second) && !rows::is_scalar(ir, row)) {
        let common = rows::width(ir, first).max(rows::width(ir, second));
        let index = |(row, lane)| if row == first { lane } else { common + lane };
        let mask: Vec<i64> = picks.iter().map(|pick| pick.map_or(POISON_INDEX, index)).collect();
        let [first, second] = [first, second].map(|row| rows::padded(ir, row, common));
        return vector::Shuffle::of(ir, first, second, &mask);
    }
    let row_of = |at: usize| picks[at].map(|(row, _)| row);
    let seams: Vec<usize> = (1..picks.len()).filter(|&at| row_of(at - 1) != row_of(at)).collect();
    if 2 * seams.len() >= picks.len() && !picks.contains(&None) {
        let lanes: Values =
            picks.iter().flatten().map(|&(row, lane)| rows::lane(ir, row, lane)).collect();
        return rows::from_lanes(ir, &lanes);
    }
    let (left, right) = picks.split_at(*seams.get(seams.len() / 2).unwrap_or(&(picks.len() / 2)));
    let halves = [left, right].map(|half| (assemble(ir, half, lane_type), half.len() as i64));
    let joined =
        halves.into_iter().flat_map(|(row, width)| (0..width).map(move |at| Some((row, at))));
    assemble(ir, &joined.collect::<Vec<_>>(), lane_type)
}

/// Lowers any op that only moves lanes.
pub(super) fn lower(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (lanes, result) = (plan::lane_sources(ir, op), ir.results(op)[0]);
    let from = env.converted_all(ir, &Values::from_slice(ir.operands(op)));
    let parts = if rows::is_scalar(ir, result) {
        let pool = Pool::new(ir, from);
        lanes
            .iter()
            .filter_map(|&lane| pool.pick(lane))
            .map(|(row, at)| rows::lane(ir, row, at))
            .collect()
    } else {
        arrange(ir, &from, lanes, rows::width(ir, result))
    };
    env.replace_converted(ir, op, &parts);
    Ok(())
}

fn lower_unless(is_core: bool, ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    if is_core { Err(IS_CORE.into()) } else { lower(ir, env, op) }
}

pub(super) fn broadcast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    lower_unless(
        rows::is_row(ir, ir.result(op)) && rows::is_scalar(ir, ir.operand(op, 0)),
        ir,
        env,
        op,
    )
}

pub(super) fn from_elements(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    lower_unless(rows::is_row(ir, ir.result(op)), ir, env, op)
}

pub(super) fn shuffle(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (lhs, rhs) = (ir.operand(op, 0), ir.operand(op, 1));
    lower_unless(rows::is_row(ir, lhs) && ir.ty(lhs) == ir.ty(rhs), ir, env, op)
}
