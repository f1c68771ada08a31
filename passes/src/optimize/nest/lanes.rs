//! Whether the trips of a loop can be the lanes of vectors, and what each op then becomes.

use hashbrown::{HashMap, HashSet};
use ropt_dialects::{arith, memref, scf};
use ropt_ir::prelude::*;

use super::dependence::Question;
use super::guard::Needs;
use super::model::{Nest, Reference};
use super::reduction::Reduction;

/// How the lanes of a load or a store lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// All at one place.
    Same,
    /// One after another.
    Rising,
    /// One before another.
    Falling,
    /// Anywhere, so that each is accessed alone.
    Scattered,
}

pub(super) struct Lanes {
    pub number: usize,
    pub bit: u32,
    pub reductions: Vec<Reduction>,
    /// The values that vary and are needed as vectors. Others that vary only make addresses.
    pub vectors: HashSet<Value>,
    /// Each load and store, with whether it must leave out the lanes that do not reach it.
    pub accesses: HashMap<Op, (Layout, bool)>,
    /// The bytes of the widest lane.
    pub widest: u32,
    /// Whether the last trip is in the first lane.
    pub is_reversed: bool,
    /// Whether the whole body can run under a mask.
    pub can_be_masked: bool,
}

/// The bytes of a type that a lane can have.
pub(super) fn lane_bytes(ty: Type) -> Option<u32> {
    match ty {
        Type::INDEX => Some(8),
        Type::I1 => Some(1),
        Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64 => {
            ty.bit_width().map(|it| it / 8)
        }
        _ => None,
    }
}

impl Lanes {
    /// Looks at the ops alone. [`Lanes::legality`] looks at the dependences.
    pub fn of(ir: &Ir, nest: &Nest, number: usize) -> Result<Self, &'static str> {
        let own = &nest.loops[number];
        own.step.ok_or("its step is no constant")?;
        let reductions =
            (0..ir.args(own.body).len() - 1).map(|at| Reduction::of(ir, nest, number, at));
        let reductions: Vec<_> = reductions.collect::<Option<_>>().ok_or(
            "a value that it carries is no reduction whose order is free, as that of floats is only with `reassoc`",
        )?;
        let (vectors, accesses, can_be_masked) =
            (HashSet::new(), HashMap::new(), reductions.is_empty() && own.step == Some(1));
        let mut lanes = Self {
            number,
            bit: own.bit,
            reductions,
            vectors,
            accesses,
            widest: 1,
            is_reversed: false,
            can_be_masked,
        };
        for reference in nest.references_in(number) {
            lanes.add_access(ir, nest, reference)?;
        }
        for &(op, _) in nest.ops_in(number).iter().rev() {
            lanes.add_op(ir, nest, op)?;
        }
        let count = |layout| lanes.accesses.values().filter(|it| it.0 == layout).count();
        lanes.is_reversed = count(Layout::Falling) > count(Layout::Rising);
        lanes.can_be_masked &= count(Layout::Falling) + count(Layout::Scattered) == 0;
        Ok(lanes)
    }

    pub fn varies(&self, nest: &Nest, value: Value) -> bool {
        nest.variance(value) & self.bit != 0
    }

    /// Whether only some lanes may reach an op.
    fn is_masked(&self, ir: &Ir, nest: &Nest, op: Op) -> bool {
        let own = ir.block_owner(nest.loops[self.number].body);
        let mut around = ir.ancestors(op).take_while(|&it| Some(it) != own);
        around.any(|it| ir.is::<scf::If>(it) && self.varies(nest, ir.operand(it, 0)))
    }

    fn add_access(
        &mut self,
        ir: &Ir,
        nest: &Nest,
        reference: &Reference,
    ) -> Result<(), &'static str> {
        let access = reference.access;
        let is_row = || {
            let layout = memref::layout::strides_and_offset(
                ir.cx(),
                memref::layout::ranked(ir, reference.memref),
            );
            layout.is_some_and(|it| it.strides.last() == Some(&1))
        };
        let layout = match nest.stride(ir, reference, self.number) {
            _ if nest.variance_of(access.place(ir)) & self.bit == 0 => Layout::Same,
            _ if self.varies(nest, reference.memref) => {
                return Err("a memref changes from trip to trip");
            }
            Some(1) if is_row() => Layout::Rising,
            Some(-1) if is_row() => Layout::Falling,
            _ => Layout::Scattered,
        };
        let is_twin = |it: &Reference| {
            it.within == reference.within && !it.is_conditional && it.access.is_same(ir, access)
        };
        let is_masked = reference.is_conditional
            && self.is_masked(ir, nest, access.op)
            && (access.stored.is_some() || !nest.references_in(self.number).iter().any(is_twin));
        if is_masked && layout != Layout::Rising {
            return Err("an access under a condition is not to consecutive elements");
        }
        if layout != Layout::Same && (reference.lanes > 1 || ir.ty(access.value(ir)) == Type::I1) {
            return Err("it accesses vectors or bits");
        }
        self.accesses.insert(access.op, (layout, is_masked));
        Ok(())
    }

    fn want(&mut self, ir: &Ir, nest: &Nest, value: Value) -> Result<(), &'static str> {
        self.widest = self
            .widest
            .max(lane_bytes(ir.ty(value)).ok_or("it computes in a type that lanes do not have")?);
        self.vectors.extend(self.varies(nest, value).then_some(value));
        Ok(())
    }

    /// Users come before producers.
    fn add_op(&mut self, ir: &Ir, nest: &Nest, op: Op) -> Result<(), &'static str> {
        let (operands, results) = (ir.operands(op), ir.results(op));
        let wanted: &[Value] = if let Some(&(layout, _)) = self.accesses.get(&op) {
            if results.is_empty() {
                &operands[..1]
            } else if layout == Layout::Same {
                &[]
            } else {
                results
            }
        } else if ir.is::<scf::For>(op) {
            if operands[..3].iter().any(|&it| self.varies(nest, it)) || self.is_masked(ir, nest, op)
            {
                return Err("the loops inside it differ from trip to trip");
            }
            &operands[3..]
        } else if ir.is::<scf::If>(op) {
            if self.varies(nest, operands[0]) { operands } else { &[] }
        } else if ir.is::<scf::Yield>(op) {
            let outer = ir.parent(op).filter(|&it| ir.is::<scf::If>(it));
            for (at, &value) in operands.iter().enumerate() {
                if outer.is_none_or(|it| self.varies(nest, ir.results(it)[at])) {
                    self.want(ir, nest, value)?;
                }
            }
            &[]
        } else {
            self.can_be_masked &= ir.is_speculatable(op);
            if !ir.is_speculatable(op) && self.is_masked(ir, nest, op) {
                return Err("an op that may be undefined is under a condition");
            }
            if !results.iter().any(|it| self.vectors.contains(it)) || self.counts(ir, nest, op) {
                return Ok(());
            }
            if !ir.has(op, Traits::ELEMENTWISE) || !matches!(ir.def(op).dialect(), "arith" | "math")
            {
                return Err("an op has no form for vectors");
            }
            results.iter().try_for_each(|&it| self.want(ir, nest, it))?;
            operands
        };
        wanted.iter().try_for_each(|&it| self.want(ir, nest, it))
    }

    /// Whether an op casts the loop's variable, so that its lanes can be counted in their own type.
    pub fn counts(&self, ir: &Ir, nest: &Nest, op: Op) -> bool {
        ir.is::<arith::IndexCast>(op)
            && ir.operand(op, 0) == ir.args(nest.loops[self.number].body)[0]
    }

    /// What comes first in the body still does so for all lanes, unless an inner loop repeats both.
    pub fn keeps_order(
        &self,
        ir: &Ir,
        nest: &Nest,
        (a, b): (&Reference, &Reference),
        question: Question,
        needs: &mut Needs,
    ) -> bool {
        let repeats = nest
            .chain(a.within, self.number + 1)
            .any(|it| nest.loops[it].loops.contains(&b.within));
        nest.are_independent(ir, a, b, question, needs)
            && (!repeats || nest.are_independent(ir, b, a, question, needs))
    }

    /// What it takes to run `width` trips at once, tested before the loop `scope`.
    pub fn legality(
        &self,
        ir: &Ir,
        nest: &Nest,
        width: i64,
        scope: usize,
    ) -> Result<Needs, &'static str> {
        let (question, mut needs) =
            (Question { scope, ..Question::new(self.number, Some(width)) }, Needs::default());
        for (a, b) in nest.pairs(self.number) {
            if !self.keeps_order(ir, nest, (a, b), question, &mut needs) {
                return Err("one trip may touch what another writes");
            }
        }
        needs.are_few().then_some(needs).ok_or("it would take too many run-time tests")
    }
}
