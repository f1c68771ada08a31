//! What has changed in an [`Ir`](super::Ir), for the rewrite drivers and the verifier.

use super::{Op, PagedTable, Value};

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

/// The ops that may have changed, in themselves or in the type of a value. By default, any may have.
#[derive(Default)]
pub(crate) struct Edits(Option<PagedTable<Op, ()>>);

impl Edits {
    #[inline]
    pub(crate) fn may_include(&self, op: Op) -> bool {
        self.0.as_ref().is_none_or(|edited| edited.get(op).is_some())
    }
}

#[inline(never)]
fn mark(edited: &mut PagedTable<Op, ()>, op: Op) {
    edited.insert(op, ());
}

impl Journal {
    /// Starts to note which ops are edited.
    pub(crate) fn note_edits(&mut self) {
        self.edits = Edits(Some(PagedTable::default()));
    }

    /// Notes an edit that may concern any op.
    #[inline]
    pub(super) fn edit_all(&mut self) {
        self.edits = Edits::default();
    }

    /// Stops noting, and gives what was noted.
    #[inline]
    pub(crate) fn take_edits(&mut self) -> Edits {
        std::mem::take(&mut self.edits)
    }

    #[inline]
    pub(super) fn edit(&mut self, op: Op) {
        if let Some(edited) = &mut self.edits.0 {
            mark(edited, op);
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
