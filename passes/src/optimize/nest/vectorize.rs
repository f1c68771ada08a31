//! Rewriting a loop so that its trips are the lanes of vectors. Loops inside it are shared by the lanes.

use hashbrown::HashMap;
use ropt_dialects::arith::{self, AddI, AndI, FastMath, IndexCast, Select, SubI, XOrI};
use ropt_dialects::{memref, scf, vector};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use super::lanes::{Lanes, Layout};
use super::model::Nest;
use super::stages::{Stages, advanced};
use crate::analysis::alias::Access;

/// A loop that takes some of the trips.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// So many at a time, while there are that many.
    Whole(i64),
    /// All that are left, so many at a time, under a mask.
    Masked(i64),
}

/// What the scalar loop does not get to is done by a loop for each stage before it.
pub(super) fn vectorize(ir: &mut Ir, nest: &Nest, lanes: &Lanes, stages: &[Stage]) {
    let (op, body) = (nest.op(ir, lanes.number), nest.loops[lanes.number].body);
    let step = nest.loops[lanes.number].step.unwrap_or(1);
    let mut rest = Stages::new(op);
    for &stage in stages {
        let (Stage::Whole(width) | Stage::Masked(width)) = stage;
        let (made, history) = Default::default();
        let mut emitter = Emitter {
            nest,
            lanes,
            width,
            step,
            variable: ir.args(body)[0],
            first: None,
            tail: None,
            made,
            history,
        };
        ir.build_before(op.op());
        let mut inits = Values::from_slice(op.inits(ir));
        let start = |(reduction, &init): (&super::reduction::Reduction, &Value)| {
            reduction.start(ir, init, emitter.ty(ir, ir.ty(init)))
        };
        let starts: Values = lanes.reductions.iter().zip(&inits).map(start).collect();
        if stage == Stage::Masked(width) {
            emitter.finish_under_mask(ir, op, body);
            return ir.replace(op.op(), &[]);
        }
        let groups = rest.take(ir, width, &starts, |ir, variable, carried| {
            emitter.trip(ir, body, variable, carried)
        });
        for (at, reduction) in lanes.reductions.iter().enumerate() {
            inits[at] = reduction.finish(ir, groups.results(ir)[at], inits[at]);
        }
        ir.set_operand_group(op.op(), scf::For::INITS, &inits);
    }
    rest.finish(ir);
}

/// What stands for a value of the scalar loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Vector,
    /// Its value on one of the trips. One that does not vary has only trip 0.
    Trip(i64),
}

struct Emitter<'a> {
    nest: &'a Nest,
    lanes: &'a Lanes,
    width: i64,
    step: i64,
    variable: Value,
    /// The variable on the first of the trips.
    first: Option<Value>,
    /// The lanes that are trips at all, if some may not be.
    tail: Option<Value>,
    made: HashMap<(Value, Form), Value>,
    /// The keys of `made`, so that what a region made can be forgotten after it.
    history: Vec<(Value, Form)>,
}

impl Emitter<'_> {
    fn ty(&self, ir: &Ir, lane: Type) -> Type {
        Type::vector(ir.cx(), &[self.width], lane)
    }

    fn varies(&self, value: Value) -> bool {
        self.lanes.varies(self.nest, value)
    }

    fn bind(&mut self, old: Value, form: Form, new: Value) -> Value {
        self.made.insert((old, form), new);
        self.history.push((old, form));
        new
    }

    fn bind_all(&mut self, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().zip(new) {
            self.bind(old, if self.varies(old) { Form::Vector } else { Form::Trip(0) }, new);
        }
    }

    /// The lane of a trip, and the trip of a lane.
    fn mirror(&self, position: i64) -> i64 {
        if self.lanes.is_reversed { self.width - 1 - position } else { position }
    }

    fn trip(&mut self, ir: &mut Ir, body: Block, variable: Value, carried: &[Value]) -> Values {
        self.first = Some(variable);
        self.bind_all(&ir.args(body)[1..], carried);
        self.region(ir, body, self.tail, &Values::from_slice(&ir.args(body)[1..]))
    }

    fn finish_under_mask(&mut self, ir: &mut Ir, op: scf::For, body: Block) {
        let (upper, ty) = (op.upper_bound(ir), ir.ty(self.variable));
        let step = arith::integer(ir, ty, self.width);
        scf::For::with_body(ir, [op.lower_bound(ir), upper, step], &[], |ir, variable, _| {
            let left = SubI::build(ir, upper, variable);
            let left =
                if ty == Type::INDEX { left } else { IndexCast::build(ir, Type::INDEX, left) };
            self.tail = Some(vector::CreateMask::build(ir, self.ty(ir, Type::I1), &[left]));
            self.trip(ir, body, variable, &[])
        });
    }

    /// Makes a block's ops in a new region, and gives what it yields for each of `results`.
    fn region(
        &mut self,
        ir: &mut Ir,
        block: Block,
        mask: Option<Value>,
        results: &[Value],
    ) -> Values {
        let mark = self.history.len();
        let yielded = self.block(ir, block, mask, results);
        for key in self.history.drain(mark..) {
            self.made.remove(&key);
        }
        yielded
    }

    fn block(
        &mut self,
        ir: &mut Ir,
        block: Block,
        mask: Option<Value>,
        results: &[Value],
    ) -> Values {
        for op in ir.ops(block).collect::<Vec<_>>() {
            ir.set_cursor_loc(ir.loc(op));
            if ir.is::<scf::Yield>(op) {
                let each = |(at, &result): (usize, &Value)| match self.varies(result) {
                    true => self.vector(ir, ir.operand(op, at)),
                    false => self.scalar(ir, ir.operand(op, at), 0),
                };
                return results.iter().enumerate().map(each).collect();
            } else if let Some(access) = Access::of(ir, op) {
                self.access(ir, access, mask);
            } else if let Some(inner) = ir.cast(op) {
                self.inner_loop(ir, inner, mask);
            } else if let Some(choice) = ir.cast(op) {
                self.choice(ir, choice, mask);
            } else if !ir.results(op).iter().any(|&it| self.varies(it)) {
                self.copy(ir, op, 0);
            } else if ir.results(op).iter().any(|it| self.lanes.vectors.contains(it)) {
                self.widen(ir, op);
            }
        }
        Values::new()
    }

    fn copy(&mut self, ir: &mut Ir, op: Op, trip: i64) -> Op {
        let mut new = ir.describe(op);
        new.operands.iter_mut().for_each(|it| *it = self.scalar(ir, *it, trip));
        let made = ir.create(&new);
        for (&old, &new) in ir.results(op).iter().zip(ir.results(made)) {
            self.bind(old, Form::Trip(trip), new);
        }
        made
    }

    fn widen(&mut self, ir: &mut Ir, op: Op) {
        if self.lanes.counts(ir, self.nest, op) {
            let counted = self.counted(ir, ir.result(op));
            self.bind(ir.result(op), Form::Vector, counted);
            return;
        }
        let mut new = ir.describe(op);
        new.operands.iter_mut().for_each(|it| *it = self.vector(ir, *it));
        new.result_types.iter_mut().for_each(|it| *it = self.ty(ir, *it));
        let made = ir.create(&new);
        if self.lanes.reductions.iter().any(|it| it.steps.contains(&op)) {
            // A lane's partial result may overflow where the running one did not.
            let cx = ir.cx();
            arith::clear_overflow_flags(ir, made);
            if let Some(slot) = new.def.attr_slot(b"fastmath") {
                let flags = ir
                    .attr(made, slot)
                    .and_then(|it| FastMath::get(cx, it))
                    .map_or(0, FastMath::bits);
                let kept = FastMath::from_bits(flags & !(FastMath::NINF | FastMath::NNAN).bits());
                ir.set_attr(made, slot, kept.map(|it| FastMath::make(cx, it)));
            }
        }
        self.bind_all(ir.results(op), ir.results(made));
    }

    fn scalar(&mut self, ir: &mut Ir, value: Value, trip: i64) -> Value {
        let trip = if self.varies(value) { trip } else { 0 };
        if let Some(&known) = self.made.get(&(value, Form::Trip(trip))) {
            return known;
        }
        let made = match (self.first.filter(|_| value == self.variable), ir.producer(value)) {
            (Some(first), _) => advanced(ir, first, trip * self.step),
            _ if !self.varies(value) => return value,
            (_, Some(op)) if ir.has(op, Traits::NO_EFFECTS) => {
                ropt_ir::with_stack(|| self.copy(ir, op, trip));
                return self.made[&(value, Form::Trip(trip))];
            }
            _ => vector::Extract::build(
                ir,
                ir.ty(value),
                self.made[&(value, Form::Vector)],
                &[],
                &[self.mirror(trip)],
            ),
        };
        self.bind(value, Form::Trip(trip), made)
    }

    fn vector(&mut self, ir: &mut Ir, value: Value) -> Value {
        if let Some(&known) = self.made.get(&(value, Form::Vector)) {
            return known;
        }
        let ty = self.ty(ir, ir.ty(value));
        let made = match ir.produced_by::<arith::Constant>(value).and(ir.constant(value)) {
            _ if value == self.variable => self.counted(ir, value),
            Some(constant) => arith::splat(ir, ty, constant),
            None => {
                let scalar = self.scalar(ir, value, 0);
                vector::Broadcast::build(ir, ty, scalar)
            }
        };
        self.bind(value, Form::Vector, made)
    }

    /// The lanes of a value that each trip adds the loop's step to.
    fn counted(&mut self, ir: &mut Ir, value: Value) -> Value {
        let (cx, ty, first) = (ir.cx(), self.ty(ir, ir.ty(value)), self.scalar(ir, value, 0));
        let distances =
            (0..self.width).map(|lane| Attr::int(cx, ir.ty(value), self.mirror(lane) * self.step));
        let distances = DenseElements::from_scalars(cx, ty, distances);
        let (first, distances) =
            (vector::Broadcast::build(ir, ty, first), arith::Constant::build(ir, distances));
        AddI::build(ir, first, distances)
    }

    fn access(&mut self, ir: &mut Ir, access: Access, mask: Option<Value>) {
        let ((layout, is_masked), value) = (self.lanes.accesses[&access.op], access.value(ir));
        let (place, ty) = (Values::from_slice(access.place(ir)), self.ty(ir, ir.ty(value)));
        let place_on = |this: &mut Self, ir: &mut Ir, trip| -> Values {
            place.iter().map(|&it| this.scalar(ir, it, trip)).collect()
        };
        let loaded = match layout {
            Layout::Same => {
                self.copy(ir, access.op, 0);
                return;
            }
            Layout::Scattered if access.stored.is_some() => {
                for trip in 0..self.width {
                    let (place, lanes) = (place_on(self, ir, trip), self.vector(ir, value));
                    let lane =
                        vector::Extract::build(ir, ir.ty(value), lanes, &[], &[self.mirror(trip)]);
                    memref::Store::create(ir, lane, place[0], &place[1..]);
                }
                return;
            }
            Layout::Scattered => {
                let loads: Vec<Op> = (0..self.width)
                    .map(|lane| self.copy(ir, access.op, self.mirror(lane)))
                    .collect();
                let lanes: Values = loads.into_iter().map(|load| ir.result(load)).collect();
                vector::FromElements::build(ir, ty, &lanes)
            }
            Layout::Rising | Layout::Falling => {
                let falls = layout == Layout::Falling;
                let place = place_on(self, ir, if falls { self.width - 1 } else { 0 });
                let (width, is_turned) = (self.width, falls != self.lanes.is_reversed);
                let turn = |ir: &mut Ir, lanes| match is_turned {
                    true => vector::Shuffle::build(
                        ir,
                        ir.ty(lanes),
                        lanes,
                        lanes,
                        &Vec::from_iter((0..width).rev()),
                    ),
                    false => lanes,
                };
                let mask = if is_masked { mask } else { self.tail }.map(|mask| turn(ir, mask));
                if access.stored.is_some() {
                    let lanes = self.vector(ir, value);
                    let lanes = turn(ir, lanes);
                    match mask {
                        Some(mask) => {
                            _ = vector::MaskedStore::create(ir, place[0], &place[1..], mask, lanes)
                        }
                        None => _ = vector::Store::create(ir, lanes, place[0], &place[1..]),
                    }
                    return;
                }
                let lanes = match mask {
                    Some(mask) => {
                        let zeros = arith::zero(ir, ty);
                        vector::MaskedLoad::build(ir, ty, place[0], &place[1..], mask, zeros)
                    }
                    None => vector::Load::build(ir, ty, place[0], &place[1..]),
                };
                turn(ir, lanes)
            }
        };
        self.bind(value, Form::Vector, loaded);
    }

    fn inner_loop(&mut self, ir: &mut Ir, op: scf::For, mask: Option<Value>) {
        let (body, results) = (ir.only_block(op.op(), 0), op.results(ir).to_vec());
        let bounds = [0, 1, 2].map(|at| self.scalar(ir, ir.operand(op.op(), at), 0));
        let inits: Values =
            op.inits(ir).to_vec().into_iter().map(|it| self.vector(ir, it)).collect();
        let made = scf::For::with_body(ir, bounds, &inits, |ir, variable, carried| {
            self.bind_all(&ir.args(body)[..1], &[variable]);
            self.bind_all(&ir.args(body)[1..], carried);
            self.region(ir, body, mask, &results)
        });
        self.bind_all(&results, made.results(ir));
    }

    fn choice(&mut self, ir: &mut Ir, op: scf::If, mask: Option<Value>) {
        let (condition, results) = (op.condition(ir), op.results(ir).to_vec());
        let blocks = [op.then_region(ir), op.else_region(ir)].map(|it| ir.entry_block(it));
        if !self.varies(condition) {
            let ty = |&it: &Value| if self.varies(it) { self.ty(ir, ir.ty(it)) } else { ir.ty(it) };
            let (types, condition) =
                (results.iter().map(ty).collect::<Types>(), self.scalar(ir, condition, 0));
            let made = scf::If::with_branches(ir, &types, condition, |ir, holds| {
                blocks[usize::from(!holds)]
                    .map(|it| self.region(ir, it, mask, &results))
                    .unwrap_or_default()
            });
            return self.bind_all(&results, made.results(ir));
        }
        let holds = self.vector(ir, condition);
        let all = arith::integer(ir, ir.ty(holds), -1);
        let [yes, no] =
            [(blocks[0], holds), (blocks[1], XOrI::build(ir, holds, all))].map(|(block, own)| {
                let own = mask.map_or(own, |outer| AndI::build(ir, outer, own));
                block.map(|it| self.block(ir, it, Some(own), &results)).unwrap_or_default()
            });
        let chosen: Values =
            yes.into_iter().zip(no).map(|(yes, no)| Select::build(ir, holds, yes, no)).collect();
        self.bind_all(&results, &chosen);
    }
}
