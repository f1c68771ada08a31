//! What has changed in an [`Ir`](super::Ir), for the rewrite drivers and the verifier.

use super::{Handle, Op, Value};

/// Which changes a [`Journal`] records.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Watch {
    #[default]
    Nothing,
    /// Ops that were created or rewritten.
    NewOps,
    /// Those, ops that changed in any other way, and values that lost their last use.
    Everything,
}

/// The changes since a driver last looked.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) watch: Watch,
    pub(crate) ops: Vec<Op>,
    pub(crate) unused: Vec<Value>,
    edits: Edits,
}

/// By an op's index, whether the op itself or the type of one of its values may have changed. By default,
/// any may have.
#[derive(Default)]
pub(crate) struct Edits(Option<Vec<bool>>);

impl Edits {
    #[inline]
    pub(crate) fn may_include(&self, op: Op) -> bool {
        self.0.as_ref().is_none_or(|edited| edited.get(op.index()) == Some(&true))
    }
}

#[inline(never)]
fn mark(marks: &mut Vec<bool>, at: usize) {
    if marks.len() <= at {
        marks.resize(2 * at + 1, false);
    }
    marks[at] = true;
}

impl Journal {
    /// Starts to note which ops are edited.
    pub(crate) fn note_edits(&mut self) {
        self.edits = Edits(Some(Vec::new()));
    }

    /// Stops that, and gives what was noted.
    #[inline]
    pub(crate) fn take_edits(&mut self) -> Edits {
        std::mem::take(&mut self.edits)
    }

    #[inline]
    pub(super) fn edit(&mut self, op: Op) {
        if let Some(edited) = &mut self.edits.0 {
            mark(edited, op.index());
        }
    }

    #[inline]
    pub(super) fn created(&mut self, op: Op) {
        self.edit(op);
        if self.watch != Watch::Nothing {
            self.ops.push(op);
        }
    }

    #[inline]
    pub(super) fn changed(&mut self, op: Op) {
        self.edit(op);
        self.operand_replaced(op);
    }

    /// For a new operand of the old one's type.
    #[inline]
    pub(super) fn operand_replaced(&mut self, op: Op) {
        if self.watch == Watch::Everything {
            self.ops.push(op);
        }
    }
}
