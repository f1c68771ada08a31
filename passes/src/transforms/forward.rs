//! Loads whose value is at hand, and stores that are overwritten unread.

use hashbrown::HashMap;
use ropt_ir::analysis::Cfg;
use ropt_ir::def::LoopLike;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::analysis::alias::{self, Access};

/// How many accesses are remembered.
const REMEMBERED: usize = 16;

/// How many ops of a region are searched for writes before all is taken to be written.
const SEARCHED: usize = 200;

/// The accesses whose value memory still holds, each with whether it is a store that nothing has read.
#[derive(Clone, Default)]
struct Known(SmallVec<[(Access, bool); REMEMBERED]>);

/// Forwards within blocks, into regions, and into blocks with one predecessor. It compares operands, so it
/// is best run after CSE.
pub(crate) fn forward_memory(ir: &mut Ir, root: Op) -> Result {
    Known::default().enter(ir, root)
}

impl Known {
    fn enter(&self, ir: &mut Ir, op: Op) -> Result {
        for index in 0..ir.regions(op).len() {
            let region = ir.regions(op)[index];
            if let Some(block) = ir.single_block(region) {
                self.clone().block(ir, block)?;
                continue;
            }
            let mut inherited = HashMap::<Block, Known>::new();
            for &block in Cfg::new(ir, region).blocks() {
                let mut known = inherited.remove(&block).unwrap_or_default();
                known.block(ir, block)?;
                for &next in ir.block_successors(block) {
                    if !known.0.is_empty() && ir.predecessor_count(next) == 1 {
                        inherited.insert(next, known.clone());
                    }
                }
            }
        }
        Ok(())
    }

    fn block(&mut self, ir: &mut Ir, block: Block) -> Result {
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            next = ir.next_op(op);
            if let Some(access) = Access::of(ir, op) {
                self.access(ir, access)?;
            } else if !ir.has(op, Traits::NO_EFFECTS) {
                self.mark_read();
                if ir.regions(op).is_empty() {
                    self.forget_writes(ir, op);
                } else {
                    self.nested(ir, op)?;
                }
            }
        }
        self.mark_read();
        Ok(())
    }

    fn mark_read(&mut self) {
        self.0.iter_mut().for_each(|(_, is_unread)| *is_unread = false);
    }

    fn access(&mut self, ir: &mut Ir, access: Access) -> Result {
        let same = self.0.iter().position(|(known, _)| known.is_same(ir, access));
        let held = same.map(|at| self.0[at].0.value(ir));
        match (access.stored, held) {
            (None, Some(held)) => {
                ir.replace(access.op, &[held]);
                return Ok(());
            }
            (Some(stored), Some(held)) if stored == held => return ir.erase(access.op),
            (None, None) => {
                for (known, is_unread) in &mut self.0 {
                    *is_unread = *is_unread && !known.may_overlap(ir, access);
                }
            }
            (Some(_), _) => {
                if let Some((overwritten, true)) = same.map(|at| self.0.remove(at)) {
                    ir.erase(overwritten.op)?;
                }
                self.0.retain(|(known, _)| !known.may_overlap(ir, access));
            }
        }
        if self.0.len() == REMEMBERED {
            self.0.remove(0);
        }
        self.0.push((access, access.stored.is_some()));
        Ok(())
    }

    fn nested(&mut self, ir: &mut Ir, op: Op) -> Result {
        let runs_once = ir.is::<ropt_dialects::scf::If>(op);
        if runs_once {
            self.enter(ir, op)?;
        }
        for (count, inner) in [op].into_iter().chain(ir.walk(op)).enumerate() {
            if count == SEARCHED || self.0.is_empty() {
                self.0.clear();
                break;
            }
            self.forget_writes(ir, inner);
        }
        match ir.def(op).interface::<LoopLike>() {
            _ if runs_once => Ok(()),
            Some(_) if !ir.has(op, Traits::ISOLATED) => self.enter(ir, op),
            _ => forward_memory(ir, op),
        }
    }

    /// Forgets what the op itself may write.
    fn forget_writes(&mut self, ir: &Ir, op: Op) {
        let def = ir.def(op);
        if def.effects.is_empty() && !def.has(Traits::NO_EFFECTS.with(Traits::RECURSIVE_EFFECTS)) {
            self.0.clear();
        }
        for effect in def.effects {
            match (effect.kind, effect.value(ir, op)) {
                (EffectKind::Read | EffectKind::Allocate, _) => {}
                (_, None) => self.0.clear(),
                (_, Some(memory)) => {
                    let written = alias::root(ir, memory);
                    let root = |known: &Access| alias::root(ir, known.place(ir)[0]);
                    self.0.retain(|(known, _)| alias::are_apart(ir, root(known), written));
                }
            }
        }
    }
}
