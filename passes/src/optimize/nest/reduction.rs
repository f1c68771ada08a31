//! Carried values that only accumulate, in a way whose order does not matter.

use hashbrown::HashSet;
use ropt_dialects::arith::{self, *};
use ropt_dialects::scf;
use ropt_dialects::vector::{self, CombiningKind};
use ropt_ir::prelude::*;

use super::model::Nest;

pub(super) struct Reduction {
    kind: CombiningKind,
    /// The ops that combine. Their flags do not survive a change of order.
    pub steps: Vec<Op>,
}

fn kind_of(ir: &Ir, op: Op, position: usize) -> Option<CombiningKind> {
    use CombiningKind::{Add, And, Mul, Or, Xor};
    // The binary float ops share a template, and so the place of their flags.
    let flags = || ir.attr(op, AddF::FASTMATH).and_then(|it| FastMath::get(ir.cx(), it));
    let table = [
        (AddI::DEF, Add),
        (SubI::DEF, Add),
        (MulI::DEF, Mul),
        (AndI::DEF, And),
        (OrI::DEF, Or),
        (XOrI::DEF, Xor),
        (MinSI::DEF, CombiningKind::MinSI),
        (MinUI::DEF, CombiningKind::MinUI),
        (MaxSI::DEF, CombiningKind::MaxSI),
        (MaxUI::DEF, CombiningKind::MaxUI),
        (arith::MinimumF::DEF, CombiningKind::MinimumF),
        (arith::MaximumF::DEF, CombiningKind::MaximumF),
    ];
    let inexact = [
        (AddF::DEF, Add),
        (SubF::DEF, Add),
        (MulF::DEF, Mul),
        (arith::MinNumF::DEF, CombiningKind::MinNumF),
        (arith::MaxNumF::DEF, CombiningKind::MaxNumF),
    ];
    let find = |table: &[(&OpDef, CombiningKind)]| {
        table.iter().find(|it| it.0 == ir.def(op)).map(|it| it.1)
    };
    let kind = find(&table).or_else(|| {
        find(&inexact).filter(|_| flags().is_some_and(|it| it.contains(FastMath::REASSOC)))
    });
    kind.filter(|_| position == 0 || ir.has(op, Traits::COMMUTATIVE))
}

impl Reduction {
    /// The carried value at a position, if each value that is made from it is it combined with something else.
    pub fn of(ir: &Ir, nest: &Nest, number: usize, position: usize) -> Option<Self> {
        let body = nest.loops[number].body;
        let (mut partial, mut kind, mut steps) =
            (HashSet::<Value>::from([ir.args(body)[1 + position]]), None, Vec::new());
        let mut merges = Vec::new();
        for &(op, within) in nest.ops_in(number) {
            let mut own =
                (0..).zip(ir.operands(op)).filter(|it| partial.contains(it.1)).map(|it| it.0);
            let (Some(first), second) = (own.next(), own.next()) else { continue };
            drop(own);
            let parent = ir.parent(op)?;
            if within != number {
                return None;
            } else if ir.block_of(op) == Some(body) && ir.is::<scf::Yield>(op) {
                let yields = |op, branch, at| {
                    ir.last_op(ir.only_block(op, branch))
                        .is_some_and(|end| partial.contains(&ir.operand(end, at)))
                };
                let is_whole =
                    merges.iter().all(|&(op, at)| yields(op, 0, at) && yields(op, 1, at));
                return Some(Self { kind: kind?, steps })
                    .filter(|_| is_whole && (first, second) == (position, None));
            } else if ir.is::<scf::Yield>(op) && second.is_none() {
                partial.insert(ir.results(parent)[first]);
                merges.push((parent, first));
            } else if ir.is::<Select>(op) && (first, second) == (1, Some(2)) {
                partial.insert(ir.result(op));
            } else {
                let own = kind_of(ir, op, first)
                    .filter(|&own| second.is_none() && kind.is_none_or(|it| it == own))?;
                kind = Some(own);
                steps.push(op);
                partial.insert(ir.result(op));
            }
        }
        None
    }

    /// What each lane starts from.
    pub fn start(&self, ir: &mut Ir, init: Value, ty: Type) -> Value {
        match self.kind {
            CombiningKind::Add | CombiningKind::Mul | CombiningKind::Xor => {
                arith::splat(ir, ty, self.kind.neutral(ir.cx(), ir.ty(init)))
            }
            _ => vector::Broadcast::build(ir, ty, init),
        }
    }

    /// The result, from the lanes and the value before the loop.
    pub fn finish(&self, ir: &mut Ir, lanes: Value, init: Value) -> Value {
        let op = vector::Reduction::create(ir, self.kind, lanes, Some(init));
        if ir.ty(init).is_float() {
            op.set_fastmath(ir, FastMath::REASSOC);
        }
        op.result(ir)
    }
}
