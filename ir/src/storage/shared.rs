//! Making each constant once for a function, rather than once for each use.

use hashbrown::HashMap;

use super::{Block, Ir, Value};
use crate::Attr;
use crate::def::Traits;

/// The constants at the start of each entry block, while they are shared.
pub(super) type SharedConstants = Option<HashMap<(Block, Attr), Value>>;

impl Ir<'_> {
    /// Runs `work`, during which [`Ir::shared_constant`] shares. That is for a pass after which it does
    /// not matter where constants stand: a third of the ops that lowering makes would be constants.
    pub fn sharing_constants<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.shared_constants.replace(HashMap::new());
        let outcome = work(self);
        self.shared_constants = outer;
        outcome
    }

    /// A constant that can be used at the cursor. `make` builds one for `value`, unless constants are
    /// being shared and the function has it already.
    #[inline]
    pub fn shared_constant(&mut self, value: Attr, make: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(entry) = self.shared_constants.as_ref().and_then(|_| self.entry_before_cursor())
        else {
            return make(self);
        };
        let known = self.shared_constants.as_ref().and_then(|all| all.get(&(entry, value)));
        if let Some(&known) = known.filter(|&&it| self.contains_value(it)) {
            return known;
        }
        let made = self.build_at(self.start_of(entry), make);
        self.shared_constants.get_or_insert_default().insert((entry, value), made);
        made
    }

    /// The entry block of the function that the cursor is in. `None` also for a cursor in that very
    /// block, which may be ahead of the shared constants.
    fn entry_before_cursor(&self) -> Option<Block> {
        let own = self.cursor_block()?;
        let mut region = self.region_of(own)?;
        loop {
            let owner = self.region_owner(region)?;
            if self.has(owner, Traits::ISOLATED) {
                let is_function = !self.has(owner, Traits::SYMBOL_TABLE);
                return self.entry_block(region).filter(|&entry| is_function && entry != own);
            }
            region = self.region_of(self.block_of(owner)?)?;
        }
    }
}
