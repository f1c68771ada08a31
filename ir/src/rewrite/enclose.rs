//! Moving a run of ops into a region of their own.

use hashbrown::HashSet;
use indexmap::IndexSet;

use crate::def::{OpView, Traits};
use crate::{Cursor, Ir, NewOp, Op, OperandSlot, Result, Type, Value, Values, ensure};

impl Ir<'_> {
    /// Puts one op in for those from `first` to `last`, and moves them into its first region.
    ///
    /// `holder` makes that op at the cursor. It is given the types of the values that flow out, in the
    /// order of their definitions, and the values that flow in, in the order of their first uses. The
    /// region gets a block that takes what flows in, and hands what flows out to the op's `terminator`.
    ///
    /// Fails, changing nothing, unless they are a run in one block, without its terminator.
    ///
    /// # Panics
    /// If `V` declares no region or no `terminator`.
    pub fn enclose<V: OpView>(
        &mut self,
        first: Op,
        last: Op,
        holder: impl FnOnce(&mut Self, &[Type], &[Value]) -> V,
    ) -> Result<V> {
        let terminator = V::DEF.terminator.expect("an op that encloses others has a terminator")();
        let next = |&op: &Op| self.next_op(op).filter(|_| op != last);
        let run: Vec<Op> = std::iter::successors(Some(first), next).collect();
        ensure!(
            self,
            last,
            run.ends_with(&[last]),
            "does not follow `{}` in its block",
            self.name(first)
        );
        ensure!(
            self,
            last,
            !self.has(last, Traits::TERMINATOR),
            "ends its block, so it cannot move"
        );
        let inside: Vec<Op> =
            run.iter().flat_map(|&op| std::iter::once(op).chain(self.walk(op))).collect();
        let (inputs, outputs) = self.flows(&run, &inside);

        self.build_before(first);
        let passed: Values = inputs.iter().copied().collect();
        let holder = holder(self, &self.types(&outputs), &passed);
        let block = self.append_block(self.regions(holder.op())[0], &self.types(&passed));
        run.iter().for_each(|&op| self.move_op(op, Cursor::End(block)));
        for &op in &inside {
            for index in 0..self.operands(op).len() {
                if let Some(position) = inputs.get_index_of(&self.operand(op, index)) {
                    self.set_operand(op, index, self.args(block)[position]);
                }
            }
        }
        let inside: HashSet<Op> = inside.into_iter().collect();
        for (index, &output) in outputs.iter().enumerate() {
            let result = self.results(holder.op())[index];
            self.replace_uses_if(output, result, |_, used| !inside.contains(&used.op));
        }
        let mut end = NewOp::new(terminator);
        end.push_group(OperandSlot(0), &outputs);
        self.build_at(Cursor::End(block), |ir| ir.create(&end));
        self.set_cursor(self.after(holder.op()));
        Ok(holder)
    }

    /// The values that flow into a run, and out of it. `inside` has its ops and those in them.
    fn flows(&self, run: &[Op], inside: &[Op]) -> (IndexSet<Value>, Values) {
        let members: HashSet<Op> = inside.iter().copied().collect();
        let is_outer = |&value: &Value| {
            let owner = || self.block_owner(self.defining_block(value)?);
            self.producer(value).or_else(owner).is_none_or(|op| !members.contains(&op))
        };
        let escapes = |&value: &Value| self.users(value).any(|user| !members.contains(&user));
        let inputs = inside.iter().flat_map(|&op| self.operands(op)).copied().filter(is_outer);
        let outputs = run.iter().flat_map(|&op| self.results(op)).copied().filter(escapes);
        (inputs.collect(), outputs.collect())
    }
}
