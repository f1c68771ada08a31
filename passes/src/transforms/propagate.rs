//! Putting constants in the place of values that a dataflow analysis finds to be constant.

use ropt_dialects::ub;
use ropt_ir::analysis::{Domain, Facts, IntRanges, Scope};
use ropt_ir::def::KeepsOperand;
use ropt_ir::interpret::{LaneMeaning, TargetDependent};
use ropt_ir::prelude::*;
use ropt_ir::rewrite::terms::FromTerm;
use smallvec::SmallVec;

use super::dce::erase_dead;
use super::fold::folded;
use crate::layout::DataLayout;

/// Sparse conditional constant propagation: folding that follows branches, loops and calls, and ignores
/// what can never run. It changes no control flow; canonicalization then does.
pub struct PropagateConstants;

/// Replaces integers that have only one possible value, and ops that their operands' ranges make idle.
pub struct UseIntRanges;

impl Pass for PropagateConstants {
    fn name(&self) -> &str {
        "sccp"
    }

    fn is_local(&self) -> bool {
        false
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let facts = Facts::new(ir, root, Scope::Module, &Constants { ir, env });
        replace_values(ir, root, |ir, op, value| {
            Value::from_term((*facts.get(value)?)?, ir, op, ir.ty(value)).ok()
        })
    }
}

impl Pass for UseIntRanges {
    fn name(&self) -> &str {
        "int-range-optimizations"
    }

    fn is_local(&self) -> bool {
        false
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let index_bits = env.setting::<DataLayout>().map(|it| it.pointer_bits);
        let ranges = IntRanges::new(ir, root, Scope::Module, index_bits);
        // Operands are replaced on the way, so those that stay are chosen first.
        let mut kept = ropt_ir::SideTable::default();
        for op in ir.walk(root).filter(|&op| {
            index_bits.is_some() || ir.def(op).interface::<TargetDependent>().is_none()
        }) {
            if let (Some(KeepsOperand(keeps)), &[a, b]) = (ir.def(op).interface(), ir.operands(op))
                && let Some(position) =
                    ranges.get(a).zip(ranges.get(b)).and_then(|(a, b)| keeps(a, b))
            {
                kept.insert(op, position);
            }
        }
        replace_values(ir, root, |ir, op, value| match ranges.get(value)?.constant() {
            Some(number) => Value::from_term(number, ir, op, ir.ty(value)).ok(),
            None => Some(ir.operand(op, *kept.get(op)?)).filter(|&it| it != value),
        })
    }
}

/// Offers each used value with the op that defines it, and with the cursor where a new one must stand.
fn replace_values(
    ir: &mut Ir,
    root: Op,
    better: impl Fn(&mut Ir, Op, Value) -> Option<Value>,
) -> Result {
    let mut suspects = Vec::new();
    let ops = [root].into_iter().chain(ir.walk(root)).filter(|&op| !ir.has(op, Traits::CONSTANT));
    for op in ops.collect::<Vec<_>>() {
        let blocks = ir.blocks_in(op);
        let args = blocks.flat_map(|block| {
            ir.args(block).iter().copied().zip(std::iter::repeat(ir.start_of(block)))
        });
        let results = ir
            .results(op)
            .iter()
            .filter(|_| op != root)
            .map(|&result| (result, Cursor::Before(op)));
        for (value, place) in
            results.chain(args).filter(|it| ir.is_used(it.0)).collect::<SmallVec<[_; 2]>>()
        {
            ir.set_cursor_loc(ir.value_loc(value));
            if let Some(new) = ir.build_at(place, |ir| better(ir, op, value)) {
                ir.replace_all_uses(value, new);
                suspects.extend(ir.producer(new).into_iter().chain(ir.producer(value)));
            }
        }
    }
    suspects.dedup();
    erase_dead(ir, suspects)
}

struct Constants<'a, 'e> {
    ir: &'a Ir<'a>,
    env: &'a Env<'e>,
}

impl Domain for Constants<'_, '_> {
    type Fact = Option<Attr>;

    fn unknown(&self, _: Value) -> Option<Attr> {
        None
    }

    fn join(&self, old: &Option<Attr>, new: &Option<Attr>, _: bool) -> Option<Attr> {
        old.filter(|_| old == new)
    }

    fn knows(&self, op: Op) -> bool {
        self.ir.has(op, Traits::NO_EFFECTS) && self.ir.regions(op).is_empty()
    }

    /// An unknown operand is tried as poison. A result that survives that does not depend on it.
    fn infer(
        &self,
        op: Op,
        operands: &[Option<Attr>],
        values: &[Value],
    ) -> Option<SmallVec<[Option<Attr>; 2]>> {
        let ir = self.ir;
        if ir.has(op, Traits::CONSTANT) {
            return Some(values.iter().map(|&value| ir.constant(value)).collect());
        }
        let is_complete = !operands.contains(&None);
        if !is_complete
            && (operands[0].is_none() || ir.def(op).interface::<LaneMeaning>().is_none())
        {
            return None;
        }
        let poison = ub::PoisonAttr::make(ir.cx(), ());
        let operands: SmallVec<[Attr; 3]> =
            operands.iter().map(|it| it.unwrap_or(poison)).collect();
        let is_known =
            |&result: &Attr| is_complete || ub::PoisonAttr::get(ir.cx(), result).is_none();
        Some(
            folded(ir, self.env, op, &operands)?
                .into_iter()
                .map(|it| Some(it).filter(is_known))
                .collect(),
        )
    }

    fn constant(&self, _: Value, fact: &Option<Attr>) -> Option<Attr> {
        fact.filter(|it| it.as_int(self.ir.cx()).is_some())
    }
}
