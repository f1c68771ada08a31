//! Inlining, through the interfaces of calls and functions.

use hashbrown::HashMap;
use ropt_dialects::rewriting::{frees_stack, takes_stack};
use ropt_dialects::{memref, scf};
use ropt_ir::def::{LoopLike, OperandCheck, StackCell};
use ropt_ir::prelude::*;
use ropt_ir::{Mapping, Visibility};

/// Puts the bodies of functions in for their calls, callees first, and erases the private functions that
/// this leaves unused. Sizes count the ops other than constants.
pub struct Inline {
    /// The largest function that is inlined anywhere.
    pub anywhere: usize,
    /// The largest that is inlined into a loop, or at the only call of a private function.
    pub where_it_pays: usize,
}

/// A function grows by at most its own size and this many times [`Inline::where_it_pays`].
const GROWTH: usize = 16;

/// The size of a counted loop. It dwarfs the cost of a call, and grows when it is vectorized.
const COUNTED_LOOP: usize = 100;

/// Stack arrays count toward a function's size, since each inlined copy adds its own to the frame.
const STACK_ELEMENTS_PER_OP: usize = 16;

struct Function {
    op: Op,
    /// Its calls of functions of the same table, by their numbers.
    calls: Vec<(Op, usize)>,
    size: usize,
    /// How often its name stands in the table's ops.
    mentions: usize,
    /// Whether the calls in it have been dealt with.
    is_done: bool,
    /// Whether it needs a function's scope around it: for its stack memory, or for affine symbols.
    needs_scope: bool,
}

impl Pass for Inline {
    fn name(&self) -> &str {
        "inline"
    }

    fn is_local(&self) -> bool {
        false
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        if !ir.has(root, Traits::SYMBOL_TABLE) {
            return Ok(());
        }
        let mut tables = vec![root];
        while let Some(table) = tables.pop() {
            let ops: Vec<Op> = ir.ops(ir.only_block(table, 0)).collect();
            tables.extend(ops.iter().filter(|&&op| ir.has(op, Traits::SYMBOL_TABLE)));
            Table::new(ir, &ops).inline_all(ir, self, table == root)?;
        }
        Ok(())
    }
}

/// The `inline` pass, which like upstream's takes nearly all that it can.
#[derive(Default)]
pub struct InlineAndCanonicalize(super::Canonicalize);

impl Pass for InlineAndCanonicalize {
    fn name(&self) -> &str {
        "inline"
    }

    fn prelude(&self) -> Option<&dyn Pass> {
        Some(&Inline { anywhere: 1000, where_it_pays: 1000 })
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        self.0.run(ir, env, root)
    }
}

struct Table {
    functions: Vec<Function>,
    numbers: HashMap<Ident, usize>,
}

impl Table {
    fn new(ir: &Ir, ops: &[Op]) -> Self {
        let is_function = |op| ir.def(op).interface::<FunctionLike>().is_some();
        let mut table = Self { functions: Vec::new(), numbers: HashMap::new() };
        for &op in ops.iter().filter(|&&op| is_function(op)) {
            table.numbers.extend(ir.symbol_name(op).map(|name| (name, table.functions.len())));
            let calls = Vec::new();
            table.functions.push(Function {
                op,
                calls,
                size: 0,
                mentions: 0,
                is_done: false,
                needs_scope: false,
            });
        }
        let mut numbers = 0..;
        for &top in ops.iter().filter(|_| table.functions.len() > 1).collect::<Vec<_>>() {
            let own = is_function(top).then(|| numbers.next()).flatten();
            for op in [top].into_iter().chain(ir.walk(top)) {
                table.count_mentions(ir, op, 1);
                own.into_iter().for_each(|own| table.note(ir, own, op));
            }
        }
        table
    }

    fn note(&mut self, ir: &Ir, own: usize, op: Op) {
        let (def, function) = (ir.def(op), &mut self.functions[own]);
        let counts = !ir.regions(op).is_empty()
            && def.interface::<LoopLike>().is_some()
            && def != scf::While::DEF;
        function.size +=
            if counts { COUNTED_LOOP } else { usize::from(!def.has(Traits::CONSTANT)) };
        if ir.is::<memref::Alloca>(op) {
            let (cx, ty) = (ir.cx(), ir.ty(ir.result(op)));
            let lanes = ty.element(cx).and_then(|it| it.element_count(cx)).unwrap_or(1);
            let count =
                ty.element_count(cx).and_then(|it| u32::try_from(it.checked_mul(lanes)?).ok());
            function.size += count.unwrap_or(u32::MAX) as usize / STACK_ELEMENTS_PER_OP;
        }
        function.needs_scope = function.needs_scope
            || def.interface::<OperandCheck>().is_some()
            || (takes_stack(ir, op) && !is_movable_cell(ir, op, ir.regions(function.op)[0]));
        if let Some(Callee::Symbol(name)) =
            def.interface::<CallLike>().map(|it| (it.callee)(ir, op))
            && !ir
                .ancestors(op)
                .take_while(|&it| it != function.op)
                .any(|it| ir.has(it, Traits::ISOLATED))
        {
            function.calls.extend(self.numbers.get(&name).map(|&callee| (op, callee)));
        }
    }

    fn count_mentions(&mut self, ir: &Ir, op: Op, change: isize) {
        for name in ir.symbol_references(op).into_iter().filter_map(Attr::as_symbol) {
            if let Some(&number) = self.numbers.get(&name) {
                let mentions = &mut self.functions[number].mentions;
                *mentions = mentions.saturating_add_signed(change);
            }
        }
    }

    /// Functions of a nested table are kept, since they can be named from outside it.
    fn inline_all(mut self, ir: &mut Ir, limits: &Inline, may_erase: bool) -> Result {
        let mut is_seen = vec![false; self.functions.len()];
        for start in 0..is_seen.len() {
            let is_new = !std::mem::replace(&mut is_seen[start], true);
            let mut path = Vec::from_iter(is_new.then_some((start, 0)));
            while let Some((caller, position)) = path.pop() {
                let Some(&(_, callee)) = self.functions[caller].calls.get(position) else {
                    self.inline_into(ir, limits, caller, may_erase)?;
                    continue;
                };
                path.push((caller, position + 1));
                path.extend(
                    (!std::mem::replace(&mut is_seen[callee], true)).then_some((callee, 0)),
                );
            }
        }
        Ok(())
    }

    fn inline_into(
        &mut self,
        ir: &mut Ir,
        limits: &Inline,
        caller: usize,
        may_erase: bool,
    ) -> Result {
        let (own, mut room) = (
            self.functions[caller].op,
            self.functions[caller].size + GROWTH * limits.where_it_pays,
        );
        for (call, number) in std::mem::take(&mut self.functions[caller].calls) {
            let callee = &self.functions[number];
            let Function { op, size, needs_scope, .. } = *callee;
            let is_last = may_erase && callee.mentions == 1 && is_erasable(ir, op);
            let may_repeat = may_repeat(ir, call, own);
            let limit = if is_last || may_repeat { limits.where_it_pays } else { limits.anywhere };
            let is_in_scope = ir.parent(call) == Some(own)
                && !may_repeat
                && ir.single_block(ir.regions(op)[0]).is_some();
            if !callee.is_done
                || size > limit.min(room)
                || ir.entry_block(ir.regions(op)[0]).is_none()
                || (needs_scope && !is_in_scope)
                || [call, op].iter().any(|&it| ir.attr_named(it, "no_inline").is_some())
            {
                continue;
            }
            self.count_mentions(ir, call, -1);
            if is_last {
                splice(ir, call, own, ir.regions(op)[0])?;
                ir.erase(op)?;
            } else {
                ir.walk(op).for_each(|copied| self.count_mentions(ir, copied, 1));
                let copy = ir.create_region();
                ir.clone_blocks(ir.regions(op)[0], copy, None, &mut Mapping::default());
                splice(ir, call, own, copy)?;
            }
            room -= size;
            self.functions[caller].size += size;
            self.functions[caller].needs_scope |= needs_scope;
        }
        self.functions[caller].is_done = true;
        Ok(())
    }
}

/// A function with attributes of other dialects, such as `llvm.emit_c_interface`, may be seen from outside.
fn is_erasable(ir: &Ir, function: Op) -> bool {
    ir.visibility(function) == Visibility::Private
        && ir.extra_attrs(function).is_empty()
        && !ir.is_entry_point(function)
}

/// Whether an op takes stack memory for one element, once for each run of a function's body.
fn is_movable_cell(ir: &Ir, op: Op, body: Region) -> bool {
    ir.def(op).interface::<StackCell>().is_some_and(|cell| cell.0(ir, op).is_some())
        && ir.operands(op).is_empty()
        && ir.block_of(op) == ir.entry_block(body)
}

/// Any block but the first of its region may be on a cycle.
fn may_repeat(ir: &Ir, call: Op, function: Op) -> bool {
    [call].into_iter().chain(ir.ancestors(call)).take_while(|&op| op != function).any(|op| {
        let block = ir.block_of(op);
        ir.def(op).interface::<LoopLike>().is_some()
            || block.and_then(|block| ir.entry_block(ir.region_of(block)?)) != block
    })
}

/// Moves the blocks of a function's body in for a call in `caller`.
fn splice(ir: &mut Ir, call: Op, caller: Op, body: Region) -> Result {
    let (Some(entry), Some(interface)) =
        (ir.entry_block(body), ir.def(call).interface::<CallLike>())
    else {
        return Ok(());
    };
    let arguments = Values::from_slice(ir.operand_group(call, interface.arguments));
    // In a loop of the caller that is no scope, stack memory would otherwise pile up.
    let scope = [call]
        .into_iter()
        .chain(ir.ancestors(call))
        .find(|&it| ir.parent(it).is_none_or(|it| it == caller || frees_stack(ir, it)));
    let first = scope.and_then(|it| ir.entry_block(ir.region_of(ir.block_of(it)?)?));
    for cell in ir.ops(entry).filter(|&op| is_movable_cell(ir, op, body)).collect::<Vec<_>>() {
        first.into_iter().for_each(|first| ir.move_op(cell, ir.start_of(first)));
    }
    let ends = ir.blocks(body).filter_map(|block| ir.last_op(block));
    let returns: Vec<Op> = ends.filter(|&end| ir.has(end, Traits::RETURN_LIKE)).collect();
    if let (Some(_), &[end]) = (ir.single_block(body), &returns[..]) {
        ir.inline_block(entry, Cursor::Before(call), &arguments)?;
        ir.replace(call, &Values::from_slice(ir.operands(end)));
        return ir.erase(end);
    }
    for end in returns {
        ir.rewrite(end, &scf::Yield::describe(ir.cx(), ir.operands(end)));
    }
    for (position, &argument) in arguments.iter().enumerate() {
        ir.replace_all_uses(ir.args(entry)[position], argument);
    }
    ir.erase_args(entry, |_| true)?;
    ir.build_before(call);
    let wrapper = scf::ExecuteRegion::create(ir, &ir.types(ir.results(call)));
    ir.move_blocks(body, wrapper.body(ir), None);
    ir.replace(call, &Values::from_slice(wrapper.results(ir)));
    Ok(())
}
