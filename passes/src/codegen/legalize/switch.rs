//! A switch as a binary search, with a jump table for each dense run of cases.

use hashbrown::HashMap;
use ropt_dialects::arith::{self, AndI, CmpI, Constant, ExtUI, IntPredicate, SubI};
use ropt_dialects::cf::{Br, Case, CondBr, Switch};
use ropt_dialects::machine::Dispatch;
use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

use super::promote::resize;
use crate::codegen::Machine;

/// Up to this many cases or tables are tested one after another, and a table has more cases than this.
const FEW: usize = 3;
/// The most entries that a table has for each of its cases.
const SPARSEST: i128 = 8;

rules! {
    pub(super) static EXPAND;

    Switch => fn search;
}

/// A block, and what it is passed.
type Edge = (Block, Values);

struct Search {
    flag: Value,
    default: Edge,
    /// The type of a table's index.
    word: Type,
}

pub(super) fn search(ir: &mut Ir, env: &mut Env, op: Switch) -> Outcome {
    let (cx, target, mut cases) = (ir.cx(), Machine::of(env).target, op.cases(ir));
    let (mut flag, block) = (op.flag(ir), ir.block_of(op.op()).ok_or("it is in no block")?);
    let default = (op.default_dest(ir), Values::from_slice(op.default_operands(ir)));
    let word = target.layout().word();
    ir.erase(op.op())?;
    ir.set_cursor(Cursor::End(block));
    // A byte is most likely a code from 0 up, which would be two runs if it were signed.
    if let Some(bits @ ..32) = ir.ty(flag).int_width().filter(|_| cases.len() > FEW) {
        flag = resize(ir, flag, word, false);
        for (value, ..) in &mut cases {
            *value = Attr::int(cx, word, zero_extend(value.as_int(cx).unwrap_or(0), bits) as i64);
        }
    }
    // The sort is stable, so of two cases with one value the first stays.
    cases.sort_by_cached_key(|case| case.0.as_big_int(cx));
    cases.dedup_by_key(|case| case.0);
    let runs = match target.jump_table() {
        Some(_) => dense_runs(cx, &cases),
        None => cases.chunks(1).collect(),
    };
    Search { flag, default, word }.branch(ir, block, &runs);
    if let Some(unused) = ir.producer(flag).filter(|&op| ir.is::<ExtUI>(op) && ir.is_unused(op)) {
        ir.erase(unused)?;
    }
    Ok(())
}

/// The values of the first and the last of sorted cases, unless one is beyond 64 bits.
fn bounds(cx: &Context, run: &[Case]) -> Option<(i64, i64)> {
    Some((run.first()?.0.as_int(cx)?, run.last()?.0.as_int(cx)?))
}

fn is_dense(cases: &[Case], (low, high): (i64, i64)) -> bool {
    i128::from(high) - i128::from(low) < SPARSEST * cases.len() as i128
}

/// Divides sorted cases into single ones, and runs that are worth a table. Each case joins the runs
/// before it for as long as the whole is dense, which takes linear time.
fn dense_runs<'a>(cx: &Context, cases: &'a [Case]) -> Vec<&'a [Case]> {
    let mut starts: Vec<usize> = Vec::new();
    for last in 0..cases.len() {
        let mut start = last;
        let can_join = |start: &mut usize| {
            let run = &cases[*start..=last];
            bounds(cx, run).is_some_and(|bounds| is_dense(run, bounds))
        };
        while let Some(earlier) = starts.pop_if(can_join) {
            start = earlier;
        }
        starts.push(start);
    }
    starts.push(cases.len());
    let runs = starts.windows(2).map(|pair| &cases[pair[0]..pair[1]]);
    runs.flat_map(|run| run.chunks(if run.len() > FEW { run.len() } else { 1 })).collect()
}

/// The most that a value can be, if it is made so that it is never negative.
fn upper_bound(ir: &Ir, mut value: Value) -> Option<i64> {
    let mut by_width = None;
    while let Some(extension) = ir.produced_by::<ExtUI>(value) {
        value = ir.operand(extension.op(), 0);
        by_width = ir.ty(value).int_width().filter(|&bits| bits < 63).map(|bits| (1 << bits) - 1);
    }
    let mask =
        ir.produced_by::<AndI>(value).and_then(|and| ir.constant_int(ir.operand(and.op(), 1)));
    mask.filter(|&mask| mask >= 0).or(by_width)
}

impl Search {
    fn compare(&self, ir: &mut Ir, predicate: IntPredicate, case: &Case) -> Value {
        let value = Constant::build(ir, case.0);
        CmpI::build(ir, predicate, self.flag, value)
    }

    /// Ends `block` with the tests that pick among sorted runs.
    fn branch(&self, ir: &mut Ir, block: Block, runs: &[&[Case]]) {
        ir.set_cursor(Cursor::End(block));
        match runs {
            [] => _ = Br::create(ir, self.default.0, &self.default.1),
            [[case], rest @ ..] if runs.len() <= FEW => {
                let (is_it, next) =
                    (self.compare(ir, IntPredicate::Eq, case), ir.insert_block_after(block, &[]));
                CondBr::create(ir, is_it, case.1, &case.2, next, &[]);
                self.branch(ir, next, rest);
            }
            [run, rest @ ..] if runs.len() <= FEW => self.table(ir, block, run, rest),
            _ => {
                let (low, high) = runs.split_at(runs.len() / 2);
                let is_low = self.compare(ir, IntPredicate::Slt, &high[0][0]);
                let [above, below] = [(); 2].map(|()| ir.insert_block_after(block, &[]));
                CondBr::create(ir, is_low, below, &[], above, &[]);
                self.branch(ir, below, low);
                self.branch(ir, above, high);
            }
        }
    }

    /// The flag, at least as wide as an index.
    fn widened(&self, ir: &mut Ir) -> Value {
        match ir.produced_by::<ExtUI>(self.flag) {
            _ if ir.ty(self.flag).int_width() >= self.word.int_width() => self.flag,
            Some(extension) => resize(ir, ir.operand(extension.op(), 0), self.word, false),
            None => resize(ir, self.flag, self.word, true),
        }
    }

    /// Ends `block` with a table for `run`. A flag outside of it is tested against the `later` runs.
    fn table(&self, ir: &mut Ir, mut block: Block, run: &[Case], later: &[&[Case]]) {
        let (cx, most) = (ir.cx(), upper_bound(ir, self.flag));
        let (mut low, mut high) = bounds(cx, run).expect("a dense run has bounds");
        // More entries for the default save the subtraction, and perhaps the test. The runs before this
        // one have been ruled out.
        if low > 0 && is_dense(run, (0, high)) {
            low = 0;
        }
        let covered = most.filter(|&most| low == 0 && later.is_empty() && is_dense(run, (0, most)));
        high = high.max(covered.unwrap_or(high));
        let (mut index, last) = (self.widened(ir), high - low);
        if low != 0 {
            let low = arith::integer(ir, ir.ty(index), low);
            index = SubI::build(ir, index, low);
        }
        let (edges, entries) = self.entries(cx, run, low, last);
        if covered.is_none() {
            let last = arith::integer(ir, ir.ty(index), last);
            let is_inside = CmpI::build(ir, IntPredicate::Ule, index, last);
            let [outside, inside] = [(); 2].map(|()| ir.insert_block_after(block, &[]));
            CondBr::create(ir, is_inside, inside, &[], outside, &[]);
            self.branch(ir, outside, later);
            block = inside;
            ir.set_cursor(Cursor::End(block));
        }
        if let [(only, passed)] = edges[..] {
            Br::create(ir, only, passed);
            return;
        }
        let blocks: Vec<Block> = edges.iter().map(|edge| edge.0).collect();
        let passed: Vec<Value> = edges.iter().flat_map(|edge| edge.1).copied().collect();
        let sizes: Vec<i64> = edges.iter().map(|edge| edge.1.len() as i64).collect();
        let index = resize(ir, index, self.word, false);
        Dispatch::create(ir, index, &blocks, &passed, &sizes, &entries);
    }

    /// The different edges of a table that starts at `low`, and the position among them of each entry.
    fn entries<'a>(
        &'a self,
        cx: &Context,
        run: &'a [Case],
        low: i64,
        last: i64,
    ) -> (Vec<(Block, &'a [Value])>, Vec<i64>) {
        let (mut edges, mut positions, mut cases) =
            (Vec::new(), HashMap::new(), run.iter().peekable());
        let entry = |offset| {
            let edge = match cases.next_if(|case| case.0.as_int(cx) == Some(low + offset)) {
                Some((_, block, passed)) => (*block, &passed[..]),
                None => (self.default.0, &self.default.1[..]),
            };
            *positions.entry(edge).or_insert_with(|| {
                edges.push(edge);
                edges.len() as i64 - 1
            })
        };
        let entries = (0..=last).map(entry).collect();
        (edges, entries)
    }
}
