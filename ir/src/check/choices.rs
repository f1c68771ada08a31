//! The decisions that make one instance of a rule, which can be drawn, replayed or counted through.

use fastrand::Rng;

/// One decision.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub taken: usize,
    pub options: usize,
    /// Whether it is the setting of an op's flags.
    pub is_flags: bool,
}

/// Follows a script as far as that goes. After it, it takes the first option, or with a seed any.
pub(super) struct Choices {
    pub script: Vec<Choice>,
    position: usize,
    /// The seed of what is drawn outside the script, such as wide constants.
    pub seed: Option<u64>,
    /// For what is outside the script.
    pub values: Rng,
    decisions: Rng,
}

impl Choices {
    pub fn new(script: Vec<Choice>, seed: Option<u64>) -> Self {
        let mut values = Rng::with_seed(seed.unwrap_or(0));
        Self { script, position: 0, seed, decisions: values.fork(), values }
    }

    /// The same decisions, from the start.
    pub fn replay(&self) -> Self {
        Self::new(self.script.clone(), self.seed)
    }

    /// One of `options`. A draw among flags favours the first, which has none.
    pub fn index(&mut self, options: usize, is_flags: bool) -> usize {
        if self.position == self.script.len() {
            let is_drawn = self.seed.is_some() && !(is_flags && self.decisions.bool());
            let taken = if is_drawn { self.decisions.usize(..options) } else { 0 };
            self.script.push(Choice { taken, options, is_flags });
        }
        self.position += 1;
        self.script[self.position - 1].taken % options
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.index(items.len(), false)])
    }

    /// Whether a rare variation is made. It never is while counting through.
    pub fn sometimes(&mut self, one_in: u32) -> bool {
        self.seed.is_some() && self.values.u32(..one_in) == 0
    }

    /// The script that comes next when counting through all of them.
    pub fn successor(mut self) -> Option<Self> {
        while let Some(last) = self.script.pop() {
            if last.taken + 1 < last.options {
                self.script.push(Choice { taken: last.taken + 1, ..last });
                return Some(Self::new(self.script, None));
            }
        }
        None
    }
}
