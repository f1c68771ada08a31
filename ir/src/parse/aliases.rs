//! Aliases such as `#map` and `!pair`, and the limits on what they expand to.

use super::{MAX_NESTING, Parser, TokenKind};
use crate::{Attr, Diagnostic, Loc, Result};

/// How many bytes of text the aliases used inside one alias may stand for.
pub const MAX_ALIAS_BYTES: usize = 16 << 20;
/// How many bytes all uses of aliases may stand for, on top of 64 times the size of the input.
pub const MAX_EXPANDED_BYTES: usize = 256 << 20;

/// What a short text stands for, so that using it counts against the limits as the long one would.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    depth: usize,
    bytes: usize,
}

impl<'c> Parser<'c> {
    /// Reads `#name = attribute` or `!name = type`.
    pub(super) fn alias(&mut self) -> Result {
        let (loc, kind, name) = (self.loc(), self.kind(), self.advance());
        if name.contains('.') {
            let message = "an alias has no `.` in its name: that marks a dialect's name";
            return Err(Diagnostic::error(loc, message));
        } else if self.aliases.contains_key(name) {
            return Err(Diagnostic::error(loc, format!("`{name}` is defined twice")));
        }
        self.expect("=")?;
        let start = self.token.start;
        let (value, mut cost) = self.measured(|parser| match kind {
            TokenKind::Hash => parser.attribute(),
            _ => parser.ty().map(Attr::of_type),
        })?;
        if cost.bytes > MAX_ALIAS_BYTES {
            let limit = MAX_ALIAS_BYTES >> 20;
            let message = format!("`{name}` expands past the limit of {limit} MiB");
            return Err(Diagnostic::error(loc, message));
        }
        self.expanded -= cost.bytes;
        cost.bytes += self.previous_end - start;
        self.aliases.insert(name, (value, cost));
        Ok(())
    }

    /// What the alias that was just read stands for. A type is given as an attribute.
    pub(super) fn aliased(&mut self, name: &str, loc: Loc) -> Result<Attr> {
        let Some(&(value, cost)) = self.aliases.get(name) else {
            self.refuse_as_scout()?;
            let hint = crate::diagnostic::suggestion(name, self.aliases.keys().copied());
            return Err(Diagnostic::error(loc, format!("`{name}` is not defined above{hint}")));
        };
        self.spend(cost, loc).map(|()| value)
    }

    /// Runs `parse`, and tells how deep it went and what its aliases stood for.
    pub(super) fn measured<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Cost)> {
        let (deepest, expanded) = (std::mem::replace(&mut self.deepest, self.depth), self.expanded);
        let parsed = parse(self)?;
        let cost = Cost { depth: self.deepest - self.depth, bytes: self.expanded - expanded };
        self.deepest = self.deepest.max(deepest);
        Ok((parsed, cost))
    }

    #[inline]
    pub(super) fn spend(&mut self, cost: Cost, loc: Loc) -> Result {
        self.deepest = self.deepest.max(self.depth + cost.depth);
        self.expanded += cost.bytes;
        if self.deepest > MAX_NESTING {
            Err(super::too_deep(loc))
        } else if self.expanded > MAX_EXPANDED_BYTES + 64 * self.text.len() {
            let limit = MAX_EXPANDED_BYTES >> 20;
            Err(Diagnostic::error(loc, format!("aliases expand past the limit of {limit} MiB")))
        } else {
            Ok(())
        }
    }
}
