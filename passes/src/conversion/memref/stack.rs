//! Where stack memory comes from, and when it is freed.
//!
//! A *site* is an op that needs stack memory: an alloca, or one that makes the fields of an unranked
//! memref. It gets a slot of the frame if its size is constant and it never needs two pieces at once,
//! and may share that with others.
//! Any other moves the stack pointer, which the op around it puts back where that is safe.

use std::ops::RangeInclusive;

use hashbrown::{HashMap, HashSet};
use ropt_dialects::func::{Func, Return};
use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::memref::layout::is_unranked;
use ropt_dialects::rewriting::{frees_stack, takes_stack};
use ropt_dialects::{affine, mem, memref, scf};
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use super::sharing::{Life, Sharing};

/// The sites that cannot have a slot of the frame, whatever their size.
#[derive(Default)]
struct Growing(HashSet<Op>);

/// Takes stack memory for a site.
pub(crate) fn take(
    ir: &mut Ir,
    env: &mut Env,
    site: Op,
    pointer: Type,
    bytes: MixedIndex,
    alignment: i64,
) -> Value {
    let entry = ir.enclosing::<Func>(site).and_then(|function| ir.entry_block(function.body(ir)));
    let is_growing = env.scratch::<Growing>().0.contains(&site);
    match (entry, bytes.constant(ir)) {
        (Some(entry), Some(bytes)) if !is_growing => {
            let sharing: &mut Sharing = env.scratch();
            ir.build_at(ir.start_of(entry), |ir| sharing.take(ir, site, pointer, bytes, alignment))
        }
        _ => {
            let bytes = bytes.value(ir);
            mem::Alloca::build(ir, pointer, bytes, alignment)
        }
    }
}

/// Decides about each site, while the loops and scopes around it can still be seen.
pub(super) fn plan(ir: &mut Ir, env: &mut Env, root: Op) -> Result {
    let (mut freeing, mut outlived, mut cycles) = (Vec::new(), HashSet::new(), Cycles::default());
    let mut in_frame = Vec::new();
    for site in ir.walk(root).filter(|&op| takes_stack(ir, op)) {
        let is_function = |op| ir.has(op, Traits::ISOLATED);
        let has_fixed_size = has_fixed_size(ir, site);
        let may_share = has_fixed_size && ir.is::<memref::Alloca>(site);
        if let Some(users) = all_users(ir, site) {
            in_frame.extend(may_share.then_some((site, Life::Users(users))));
            let around = ir.ancestors(site).find(|&op| !ir.has(op, Traits::TERMINATOR));
            freeing.extend(around.filter(|&op| !has_fixed_size && !is_function(op)));
            continue;
        }
        let ends_life =
            |op| is_function(op) || (ir.is::<memref::Alloca>(site) && frees_stack(ir, op));
        let between = || ir.ancestors(site).take_while(|&op| !ends_life(op));
        let repeats = between().any(|op| may_repeat_body(ir, op))
            || [site].into_iter().chain(between()).any(|op| cycles.around(ir, op).is_some());
        if repeats || !has_fixed_size {
            env.scratch::<Growing>().0.insert(site);
            outlived.extend(between());
            freeing.extend(
                ir.ancestors(site).find(|&op| ends_life(op)).filter(|&op| !is_function(op)),
            );
        } else if let Some(scope) = ir.ancestors(site).find(|&op| may_share && ends_life(op)) {
            in_frame.push((site, Life::Within(scope)));
        }
    }
    *env.scratch() = Sharing::default();
    let function_of = |(site, _): &(Op, Life)| ir.enclosing::<Func>(*site);
    for allocas in in_frame.chunk_by(|a, b| function_of(a) == function_of(b)) {
        if let Some(function) = function_of(&allocas[0]).filter(|_| allocas.len() > 1) {
            Sharing::plan(ir, env, &mut cycles, function.op(), allocas);
        }
    }
    for op in freeing {
        if outlived.insert(op) {
            free_stack_of(ir, op);
        }
    }
    Ok(())
}

fn is_call(ir: &Ir, op: Op) -> bool {
    ir.def(op).interface::<CallLike>().is_some()
}

fn has_fixed_size(ir: &Ir, site: Op) -> bool {
    match ir.cast::<memref::Reshape>(site) {
        Some(reshape) => ir.ty(reshape.shape(ir)).element_count(ir.cx()).is_some(),
        None if ir.is::<memref::Alloca>(site) => {
            ir.operands(site).iter().all(|&size| ir.constant(size).is_some())
        }
        None => ir.is::<memref::Cast>(site),
    }
}

/// The ops that use a site's memory, unless that may be reached other than through values that the site
/// dominates. If not, what it gave earlier is dead whenever it runs again.
fn all_users(ir: &Ir, site: Op) -> Option<Vec<Op>> {
    // A view of an alloca is the same memory, but only an unranked memref refers to fields.
    let is_alloca = ir.is::<memref::Alloca>(site);
    let refers =
        |&value: &Value| ir.ty(value).is_memref(ir.cx()) && (is_alloca || is_unranked(ir, value));
    let mut pending: Vec<Value> = ir.results(site).iter().copied().filter(refers).collect();
    let (mut seen, mut users) = (HashSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        for user in ir.users(value).filter(|&user| !ir.is::<Return>(user)) {
            let is_understood = match ir.def(user).effects {
                [] if is_call(ir, user) => !is_alloca,
                [] => {
                    ir.has(user, Traits::NO_EFFECTS)
                        && !ir.is::<memref::ExtractAlignedPointer>(user)
                }
                _ => true,
            };
            let is_stored = ir.may_write(user)
                && ir
                    .operands(user)
                    .iter()
                    .any(|&it| ir.ty(it).element(ir.cx()) == Some(ir.ty(value)));
            // A value of another dialect's type may hold on to the memory.
            let is_plain = |ty: Type| {
                ty.is_memref(ir.cx())
                    || ty.lane(ir.cx()).is_int_or_index()
                    || ty.lane(ir.cx()).is_float()
            };
            let is_wrapped =
                !is_call(ir, user) && !ir.results(user).iter().all(|&it| is_plain(ir.ty(it)));
            if !is_understood || is_wrapped || is_stored || ir.has(user, Traits::TERMINATOR) {
                return None;
            }
            users.push(user);
            pending.extend(
                ir.results(user).iter().copied().filter(|it| refers(it) && seen.insert(*it)),
            );
        }
    }
    Some(users)
}

pub(super) fn may_repeat_body(ir: &Ir, op: Op) -> bool {
    let runs_once = [
        memref::AllocaScope::DEF,
        scf::If::DEF,
        scf::IndexSwitch::DEF,
        scf::ExecuteRegion::DEF,
        affine::If::DEF,
    ];
    !runs_once.contains(&ir.def(op))
}

/// For each region, its blocks in order, and the span of that order that holds every cycle.
#[derive(Default)]
pub(super) struct Cycles(HashMap<Region, (Cfg, Option<RangeInclusive<u32>>)>);

impl Cycles {
    /// The span of its region's blocks, if branches may lead back to an op.
    pub(super) fn around(&mut self, ir: &Ir, op: Op) -> Option<RangeInclusive<u32>> {
        let (block, region) = ir.block_of(op).and_then(|it| Some((it, ir.region_of(it)?)))?;
        if ir.entry_block(region) == Some(block) {
            return None;
        }
        let (cfg, span) = self.0.entry(region).or_insert_with(|| {
            let cfg = Cfg::new(ir, region);
            let back_edge =
                |to| Some((to, *cfg.predecessors(to).last().filter(|&&from| from >= to)?));
            let edges = (0..cfg.blocks().len() as u32).filter_map(back_edge);
            let span = edges.reduce(|(first, last), (_, from)| (first, last.max(from)));
            (cfg, span.map(|(first, last)| first..=last))
        });
        span.clone().filter(|span| cfg.number(block).is_some_and(|it| span.contains(&it)))
    }
}

/// Puts the stack pointer back whenever control enters one of an op's regions, and after the op.
fn free_stack_of(ir: &mut Ir, op: Op) {
    ir.build_before(op);
    let top = mem::StackSave::build(ir, mem::pointer(ir.cx(), 0));
    let entries = ir.regions(op).iter().filter_map(|&region| ir.entry_block(region));
    let mut places: Vec<Cursor> = entries.map(|entry| ir.start_of(entry)).collect();
    places.push(ir.after(op));
    for place in places {
        ir.build_at(place, |ir| mem::StackRestore::create(ir, top));
    }
}
