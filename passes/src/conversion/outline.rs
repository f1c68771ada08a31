//! Moving the parts of a very large function into functions of their own.
//!
//! They are then compiled on all threads, each in a cache and in memory that the one before has freed.
//! A part starts and ends outside every loop, so it is called at most once for each call of the whole.

use hashbrown::{HashMap, HashSet};
use ropt_dialects::cf;
use ropt_dialects::func::{Call, Func, Return};
use ropt_dialects::rewriting::takes_stack;
use ropt_ir::Severity;
use ropt_ir::analysis::Cfg;
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;

use crate::codegen::Machine;

/// A function with fewer ops stays whole.
const LARGE_FUNCTION: usize = 3000;
/// A part ends once it has this many ops.
const FULL_PART: usize = 1000;
/// A shorter run of ops is not worth a call.
const LEAST_PART: usize = 200;
/// A part has at least this many ops for each value that goes in or out.
const OPS_PER_CROSSING: usize = 12;

/// The dialects whose ops are known to tie nothing to the frame, unless they [take stack](takes_stack).
const MOVABLE_DIALECTS: [&str; 11] =
    ["affine", "arith", "cf", "func", "index", "math", "memref", "scf", "simd", "ub", "vector"];

/// C's functions that may return again later, into the frame that called them.
const RETURNING_TWICE: [&str; 6] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "getcontext", "vfork"];

/// Divides the large functions of a module, and tells whether there were any.
pub(super) fn divide(ir: &mut Ir, env: &mut Env) -> Result<bool> {
    if ir.op_count() < LARGE_FUNCTION {
        return Ok(false);
    }
    let is_large = |&function: &Func| ir.walk(function.op()).nth(LARGE_FUNCTION).is_some();
    let functions = ir.ops(ir.body()).filter_map(|op| ir.cast(op));
    let mut has_divided = false;
    for function in functions.filter(is_large).collect::<Vec<_>>() {
        has_divided |= divide_function(ir, env, function)?;
    }
    Ok(has_divided)
}

fn divide_function(ir: &mut Ir, env: &mut Env, function: Func) -> Result<bool> {
    let (cx, body) = (ir.cx(), function.body(ir));
    let cfg = Cfg::new(ir, body);
    ir.erase_blocks(&cfg.unreachable(ir, body))?;
    cfg.blocks().iter().for_each(|&block| ir.move_block(block, body, None));
    let (bounds, stem) = (bounds(&steps(ir, &cfg)), function.sym_name(ir).bytes(cx));
    let names = (1..).map(|number| cx.ident([stem, format!(".part.{number}").as_bytes()].concat()));
    let names = names.filter(|&name| env.symbol(name).is_none()).take(bounds.len());
    // From the last on, the rest of a part's block is short, and so quick to split off.
    let (mut count, mut last_moved) = (0, None);
    for (&(first, end), name) in bounds.iter().zip(names.collect::<Vec<_>>()).rev() {
        let end = last_moved.filter(|&(start, _)| start == end).map_or(end, |(_, call)| call);
        if let Some(part) = Part::new(ir, first, end) {
            last_moved = Some((first, part.move_out(ir, function, name)));
            count += 1;
        }
    }
    if count > 0 && env.setting::<Machine>().is_some_and(|it| it.explain) {
        let text = format!(
            "{count} parts of this function become functions of their own, because it has more than \
            {LARGE_FUNCTION} ops"
        );
        env.report(Diagnostic::new(Severity::Remark, ir.loc(function.op()), text));
    }
    Ok(count > 0)
}

/// An op that is on every path and in no loop, with the blocks between it and the next such op.
struct Step {
    first: Op,
    size: usize,
    can_move: bool,
}

/// What ties ops to the frame of their function.
#[derive(Default)]
struct Ties {
    is_movable_kind: OpMap<bool>,
    /// Stack memory, and views of it. It would no longer share a slot if it were passed to a call.
    on_stack: HashSet<Value>,
}

impl Ties {
    /// Whether an op must stay. It is asked of producers before their users.
    fn binds(&mut self, ir: &Ir, op: Op) -> bool {
        if takes_stack(ir, op) || ir.operands(op).iter().any(|it| self.on_stack.contains(it)) {
            self.on_stack.extend(ir.results(op).iter().filter(|&&it| ir.ty(it).is_memref(ir.cx())));
            return true;
        }
        let returns_twice = |call: Call| RETURNING_TWICE.contains(&&*call.callee(ir).text(ir.cx()));
        let kind = self.is_movable_kind.entry(ir.def(op));
        !*kind.or_insert_with_key(|def| MOVABLE_DIALECTS.contains(&def.dialect()))
            || ir.is::<Return>(op)
            || ir.cast(op).is_some_and(returns_twice)
    }
}

fn steps(ir: &Ir, cfg: &Cfg) -> Vec<Step> {
    // A difference array: its sum up to a block counts the edges that skip the block or close a loop
    // around it.
    let mut changes = vec![0_isize; cfg.blocks().len() + 1];
    for to in 0..cfg.blocks().len() {
        for from in cfg.predecessors(to as u32).iter().map(|&it| it as usize) {
            let (start, end) = if from < to { (from + 1, to) } else { (to, from + 1) };
            changes[start] += 1;
            changes[end] -= 1;
        }
    }
    let (mut steps, mut edges_around, mut ties) = (Vec::<Step>::new(), 0, Ties::default());
    for (&block, change) in cfg.blocks().iter().zip(changes) {
        edges_around += change;
        for op in ir.ops(block) {
            steps.extend((edges_around == 0).then_some(Step {
                first: op,
                size: 0,
                can_move: true,
            }));
            let step = steps.last_mut().expect("no edge leads around the entry block");
            for inner in [op].into_iter().chain(ir.walk(op)) {
                step.can_move &= !ties.binds(ir, inner);
                step.size += 1;
            }
        }
    }
    steps
}

/// The first op of each part, and the op after it.
fn bounds(steps: &[Step]) -> Vec<(Op, Op)> {
    let (mut bounds, mut open) = (Vec::new(), None);
    for step in steps {
        let ends = |&mut (_, size): &mut (Op, usize)| size >= FULL_PART || !step.can_move;
        if let Some((first, LEAST_PART..)) = open.take_if(ends) {
            bounds.push((first, step.first));
        }
        if step.can_move {
            open.get_or_insert((step.first, 0)).1 += step.size;
        }
    }
    bounds
}

/// A run of ops and blocks with one way in and one way out.
struct Part {
    first: Op,
    /// The op after it.
    end: Op,
    /// All its ops, at any depth.
    ops: Vec<Op>,
    members: HashSet<Op>,
    /// The values that it takes from before it, in the order of their first uses.
    inputs: Vec<Value>,
    outputs: Vec<Value>,
}

/// The op that makes a value, if it is better to copy that than to pass the value.
fn free_producer(ir: &Ir, value: Value) -> Option<Op> {
    let is_free = |&op: &Op| {
        ir.is_speculatable(op)
            && ir.operands(op).is_empty()
            && ir.results(op).len() == 1
            && MOVABLE_DIALECTS.contains(&ir.def(op).dialect())
    };
    ir.producer(value).filter(is_free)
}

fn copy_of(ir: &mut Ir, op: Op) -> Value {
    ir.set_cursor_loc(ir.loc(op));
    let copy = ir.create(&ir.describe(op));
    ir.result(copy)
}

impl Part {
    /// `None` if too much would have to be passed, or something that is not passed simply.
    fn new(ir: &Ir, first: Op, end: Op) -> Option<Self> {
        let (mut ops, mut outer_values, mut defined) = (Vec::new(), Vec::new(), HashSet::new());
        let mut op = first;
        while op != end {
            ops.extend([op].into_iter().chain(ir.walk(op)));
            outer_values.extend(ir.results(op));
            op = ir.next_op(op).or_else(|| {
                let block = ir.next_block(ir.block_of(op)?)?;
                outer_values.extend(ir.args(block));
                ir.first_op(block)
            })?;
        }
        defined.extend(outer_values.iter().copied());
        let (members, body): (HashSet<Op>, _) =
            (ops.iter().copied().collect(), ir.region_of(ir.block_of(first)?));
        let is_new_input = |&value: &Value| {
            ir.defining_block(value).and_then(|it| ir.region_of(it)) == body
                && defined.insert(value)
        };
        let used = ops.iter().flat_map(|&op| ir.operands(op));
        let inputs: Vec<Value> = used.copied().filter(is_new_input).collect();
        outer_values.retain(|&value| ir.users(value).any(|user| !members.contains(&user)));
        let crossing = inputs.iter().chain(&outer_values);
        let crossing = ir.types(&passed(ir, crossing));
        let is_simple = |ty: &Type| {
            ty.as_memref(ir.cx()).is_some()
                || *ty == Type::INDEX
                || [Type::F32, Type::F64].contains(ty)
                || ty.int_width().is_some_and(|bits| bits <= 64)
        };
        (crossing.len() * OPS_PER_CROSSING <= ops.len() && crossing.iter().all(is_simple))
            .then_some(Self { first, end, ops, members, inputs, outputs: outer_values })
    }

    /// Makes it a function right after `whole`, and gives the call that takes its place.
    fn move_out(self, ir: &mut Ir, whole: Func, name: Ident) -> Op {
        let (arguments, results) = (passed(ir, &self.inputs), passed(ir, &self.outputs));
        let (argument_types, result_types) = (ir.types(&arguments), ir.types(&results));
        let before = ir.block_of(self.first).expect("the op is in a block");
        let (after, start) = (ir.split_block(self.end), ir.split_block(self.first));

        ir.build_before(self.first);
        ir.set_cursor(ir.after(whole.op()));
        let function =
            Func::create(ir, name, Type::function(ir.cx(), &argument_types, &result_types));
        function.set_sym_visibility(ir, Some(ir.cx().ident("private")));
        let (body, mut next) = (function.body(ir), Some(start));
        while let Some(block) = next.filter(|&it| it != after) {
            next = ir.next_block(block);
            ir.move_block(block, body, None);
        }
        ir.set_cursor(Cursor::End(before));
        let call = Call::create(ir, &result_types, name, &arguments).op();

        let mut returned = Values::from_slice(ir.results(call)).into_iter();
        for &output in &self.outputs {
            let outside = match free_producer(ir, output) {
                Some(op) => copy_of(ir, op),
                None => returned.next().expect("each output that is passed has a result"),
            };
            ir.replace_uses_if(output, outside, |_, used| !self.members.contains(&used.op));
        }
        cf::Br::create(ir, after, &[]);
        ir.set_cursor(Cursor::End(ir.last_block(body).expect("the part has a block")));
        Return::create(ir, &results);

        ir.set_cursor(Cursor::Before(self.first));
        let inside = |&input: &Value| match free_producer(ir, input) {
            Some(op) => (input, copy_of(ir, op)),
            None => (input, ir.add_arg(start, ir.ty(input), ir.value_loc(input))),
        };
        let inside: HashMap<Value, Value> = self.inputs.iter().map(inside).collect();
        for &op in &self.ops {
            for index in 0..ir.operands(op).len() {
                inside.get(&ir.operand(op, index)).inspect(|&&it| ir.set_operand(op, index, it));
            }
        }
        call
    }
}

/// Those of the values that are passed, not made again.
fn passed<'a>(ir: &Ir, values: impl IntoIterator<Item = &'a Value>) -> Values {
    values.into_iter().copied().filter(|&it| free_producer(ir, it).is_none()).collect()
}
