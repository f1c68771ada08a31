//! Turning a function into a flat list of steps, each op once.

use smallvec::SmallVec;

use super::run::Program;
use super::{Datum, Fault, LaneOp, Machine, Memory, Reg, Regs, Run};
use crate::def::{FunctionLike, Traits};
use crate::{Block, Ident, Ir, Loc, Op, Region, SideTable, Type, Types, Value};

/// An op takes the fuel of a jump for each this many words in its largest value.
const WORDS_PER_FUEL: u64 = 256;

/// The interface of an op that the interpreter can run: it adds the op's steps to the code. A fault that
/// it returns stops the program only if the op is reached.
///
/// For a function, it gives the code of the body, whose first registers hold the arguments.
#[derive(Clone, Copy)]
pub struct Meaning(pub fn(&mut Code, &Ir, Op) -> Run);

/// A place in the code.
#[derive(Clone, Copy, Debug)]
pub struct Label(pub(super) u32);

type Work<T> = Box<dyn Fn(&mut Machine) -> Run<T>>;

pub(super) enum Step {
    Do(Work<()>),
    /// Takes fuel for the long step that follows.
    Spend(u64),
    Jump(Label),
    Branch(Work<Label>),
    /// The register with the callee's address, the arguments and the results.
    Call(Box<(Reg, Regs, Regs)>),
    Return(Box<Regs>),
}

/// The prepared code of one function.
#[derive(Default)]
pub(super) struct Function {
    pub(super) steps: Vec<Step>,
    /// The op of each step.
    pub(super) ops: Vec<Op>,
    /// The step of each label.
    pub(super) labels: Vec<u32>,
    pub(super) registers: u32,
}

/// The code of a function while it is prepared. Steps run in order, unless they jump.
pub struct Code<'a, 'i> {
    pub(super) function: Function,
    ir: &'i Ir<'i>,
    program: &'a mut Program,
    memory: &'a mut Memory,
    registers: SideTable<Value, Reg>,
    blocks: SideTable<Block, Label>,
    current: Op,
}

impl<'a, 'i> Code<'a, 'i> {
    pub(super) fn new(
        ir: &'i Ir<'i>,
        program: &'a mut Program,
        memory: &'a mut Memory,
        current: Op,
    ) -> Self {
        let (function, registers, blocks) = Default::default();
        Self { function, ir, program, memory, registers, blocks, current }
    }

    /// The width of `index`.
    pub fn index_bits(&self) -> u32 {
        self.program.index_bits
    }

    /// The location of the op whose steps are being added.
    pub fn loc(&self) -> Loc {
        self.ir.loc(self.current)
    }

    /// A register that no value has.
    pub fn temporary(&mut self) -> Reg {
        self.function.registers += 1;
        Reg(self.function.registers - 1)
    }

    /// The register of a value.
    pub fn reg(&mut self, value: Value) -> Reg {
        self.registers.get(value).copied().unwrap_or_else(|| {
            let register = self.temporary();
            self.registers.insert(value, register);
            register
        })
    }

    /// The registers of some values.
    pub fn regs(&mut self, values: &[Value]) -> Regs {
        values.iter().map(|&value| self.reg(value)).collect()
    }

    fn push(&mut self, step: Step) {
        self.function.steps.push(step);
        self.function.ops.push(self.current);
    }

    /// Adds a step.
    pub fn step(&mut self, work: impl Fn(&mut Machine) -> Run + 'static) {
        self.push(Step::Do(Box::new(work)));
    }

    /// Adds a step that puts what `work` gives into a register.
    pub fn assign(&mut self, target: Reg, work: impl Fn(&mut Machine) -> Run<Datum> + 'static) {
        self.step(move |machine| {
            machine[target] = work(machine)?;
            Ok(())
        });
    }

    /// Adds a step that computes an op's one result from all its operands.
    pub fn compute(
        &mut self,
        op: Op,
        work: impl Fn(&Machine, &[&Datum]) -> Run<Datum> + 'static,
    ) -> Run {
        let (operands, result) = (self.regs(self.ir.operands(op)), self.reg(self.ir.result(op)));
        self.assign_from(result, operands, work);
        Ok(())
    }

    /// The same for an op that may be speculated: needing a poison operand makes the result poison.
    pub fn compute_or_poison(
        &mut self,
        op: Op,
        work: impl Fn(&Machine, &[&Datum]) -> Run<Datum> + 'static,
    ) -> Run {
        let ty = self.ir.ty(self.ir.result(op));
        self.compute(op, move |machine, operands| {
            work(machine, operands).or_else(|fault| match fault.0.2 {
                Some(poison) => Datum::splat(machine.cx(), ty, Datum::Poison(poison)),
                None => Err(fault),
            })
        })
    }

    fn assign_from(
        &mut self,
        target: Reg,
        operands: Regs,
        work: impl Fn(&Machine, &[&Datum]) -> Run<Datum> + 'static,
    ) {
        match *operands {
            [a] => self.assign(target, move |machine| work(machine, &[&machine[a]])),
            [a, b] => {
                self.assign(target, move |machine| work(machine, &[&machine[a], &machine[b]]))
            }
            _ => self.assign(target, move |machine| {
                let values: SmallVec<[&Datum; 6]> =
                    operands.iter().map(|&it| &machine[it]).collect();
                work(machine, &values)
            }),
        }
    }

    /// Adds a step that gives an op's one result a fixed value.
    pub fn constant(&mut self, op: Op, value: Datum) -> Run {
        let result = self.reg(self.ir.result(op));
        self.assign(result, move |_| Ok(value.clone()));
        Ok(())
    }

    /// Adds a step that puts a fixed value into a new register.
    pub fn fixed(&mut self, value: Datum) -> Reg {
        let register = self.temporary();
        self.assign(register, move |_| Ok(value.clone()));
        register
    }

    /// Adds a step that copies registers, all at once.
    pub fn copy(&mut self, to: &[Reg], from: &[Reg]) {
        let pairs = to.iter().copied().zip(from.iter().copied());
        let pairs: Vec<(Reg, Reg)> = pairs.filter(|(to, from)| to != from).collect();
        match *pairs {
            [] => {}
            [(to, from)] => self.assign(to, move |machine| Ok(machine[from].clone())),
            _ => self.step(move |machine| {
                let values: SmallVec<[Datum; 8]> =
                    pairs.iter().map(|&(_, from)| machine[from].clone()).collect();
                pairs.iter().zip(values).for_each(|(&(to, _), value)| machine[to] = value);
                Ok(())
            }),
        }
    }

    /// Adds a step that gives each of `to` the value of one of `from`, all at once.
    pub fn pass(&mut self, to: &[Value], from: &[Value]) {
        let (to, from) = (self.regs(to), self.regs(from));
        self.copy(&to, &from);
    }

    /// A label, to be [placed](Self::place) later.
    pub fn label(&mut self) -> Label {
        self.function.labels.push(u32::MAX);
        Label(self.function.labels.len() as u32 - 1)
    }

    /// Makes a label stand for the next step.
    pub fn place(&mut self, label: Label) {
        self.function.labels[label.0 as usize] = self.function.steps.len() as u32;
    }

    /// Adds a jump.
    pub fn jump(&mut self, target: Label) {
        self.push(Step::Jump(target));
    }

    /// Adds a jump to the label that `choose` gives.
    pub fn branch(&mut self, choose: impl Fn(&mut Machine) -> Run<Label> + 'static) {
        self.push(Step::Branch(Box::new(choose)));
    }

    /// Adds a jump that is taken unless `test` holds.
    pub fn jump_unless(
        &mut self,
        target: Label,
        test: impl Fn(&mut Machine) -> Run<bool> + 'static,
    ) {
        let next = self.label();
        self.branch(move |machine| Ok(if test(machine)? { next } else { target }));
        self.place(next);
    }

    /// For a terminator: goes to the successor whose position `choose` gives, with its arguments.
    pub fn branch_to_successor(
        &mut self,
        op: Op,
        choose: impl Fn(&Machine) -> Run<usize> + 'static,
    ) -> Run {
        let ir = self.ir;
        let edge = |(block, passed): (Block, &[Value])| match passed {
            [] => self.block_label(block),
            _ => self.label(),
        };
        let labels: SmallVec<[Label; 2]> = ir.edges(op).map(edge).collect();
        if labels.len() > 1 {
            let labels = labels.clone();
            self.branch(move |machine| Ok(labels[choose(machine)?]));
        }
        for ((block, passed), &label) in ir.edges(op).zip(&labels) {
            if !passed.is_empty() {
                self.place(label);
                self.pass(ir.args(block), passed);
            } else if labels.len() > 1 {
                continue;
            }
            let target = self.block_label(block);
            self.jump(target);
        }
        Ok(())
    }

    fn block_label(&mut self, block: Block) -> Label {
        self.blocks.get(block).copied().unwrap_or_else(|| {
            let label = self.label();
            self.blocks.insert(block, label);
            label
        })
    }

    /// Adds a call of the function whose address is in `callee`.
    pub fn call(&mut self, callee: Reg, arguments: &[Value], results: &[Value]) {
        let call = (callee, self.regs(arguments), self.regs(results));
        self.push(Step::Call(Box::new(call)));
    }

    /// Adds a return from the function.
    pub fn leave(&mut self, results: &[Reg]) {
        self.push(Step::Return(Box::new(results.into())));
    }

    /// The op that defines a symbol, as the op `from` sees it.
    pub fn symbol(&mut self, from: Op, name: Ident) -> Run<Op> {
        self.program.symbol(self.ir, from, name)
    }

    /// The address of a function.
    pub fn function_address(&mut self, function: Op) -> Run<u64> {
        self.program.function_address(self.memory, function)
    }

    /// The address of a global. `create` allocates and fills it, when it is first asked for.
    pub fn global_address(
        &mut self,
        global: Op,
        create: impl FnOnce(&mut Memory) -> Run<u64>,
    ) -> Run<u64> {
        if !self.program.addresses.contains(global) {
            self.program.addresses.insert(global, create(self.memory)?);
        }
        Ok(self.program.addresses[global])
    }

    /// Adds the steps of an op.
    pub fn op(&mut self, op: Op) {
        let outer = std::mem::replace(&mut self.current, op);
        let start = self.function.steps.len();
        if let Err(fault) = self.try_op(op) {
            self.function.steps.truncate(start);
            self.function.ops.truncate(start);
            if self.stand_in_for(op).is_none() {
                self.step(move |_| Err(Fault(fault.0.clone())));
            }
        }
        self.current = outer;
    }

    fn stand_in_for(&mut self, op: Op) -> Option<()> {
        let (ir, stand_in) = (self.ir, self.program.stand_in.clone()?);
        let signature = ir.def(op).interface::<FunctionLike>().map(|it| it.signature(ir, op));
        let (inputs, types, results): (Vec<(Reg, Type)>, Types, Regs) = match signature {
            Some(signature) => (
                (0..).map(Reg).zip(signature.inputs.iter().copied()).collect(),
                Types::from_slice(&signature.results),
                signature.results.iter().map(|_| self.temporary()).collect(),
            ),
            None if ir.def(op).name != ir.name(op)
                && ir.regions(op).is_empty()
                && ir.next_op(op).is_some() =>
            {
                (
                    ir.operands(op).iter().map(|&it| (self.reg(it), ir.ty(it))).collect(),
                    ir.types(ir.results(op)),
                    self.regs(ir.results(op)),
                )
            }
            None => return None,
        };
        let targets = results.clone();
        self.step(move |machine| {
            let inputs: Vec<_> = inputs.iter().map(|&(it, ty)| (machine[it].clone(), ty)).collect();
            let values = stand_in(machine, &inputs, &types)?;
            targets.iter().zip(values).for_each(|(&to, value)| machine[to] = value);
            Ok(())
        });
        signature.inspect(|_| self.leave(&results));
        Some(())
    }

    /// A cast of a memref converts nothing: it reads the same bytes as another type.
    fn cast_elements(&mut self, source: Value, result: Value) -> Run {
        let (ir, cx) = (self.ir, self.ir.cx());
        let width = |value| ir.ty(value).element(cx).map(|it| it.bit_width().unwrap_or(64));
        if width(source) != width(result) {
            return Err(Fault::unsupported("changes the size of a memref's elements"));
        }
        self.pass(&[result], &[source]);
        Ok(())
    }

    /// Keeps the time that fuel buys bounded, whatever the op's types.
    fn charge_for_size(&mut self, op: Op) -> Run {
        let (ir, mut words) = (self.ir, 0);
        for &value in ir.operands(op).iter().chain(ir.results(op)) {
            let width = Datum::lane_width(ir.cx(), ir.ty(value), self.index_bits())?;
            let lanes = Datum::lane_count(ir.cx(), ir.ty(value)).ok().flatten().unwrap_or(1);
            words = words.max(lanes as u64 * u64::from(width.div_ceil(64)));
        }
        if words >= WORDS_PER_FUEL {
            self.push(Step::Spend(words / WORDS_PER_FUEL));
        }
        Ok(())
    }

    fn try_op(&mut self, op: Op) -> Run {
        let ir = self.ir;
        self.charge_for_size(op)?;
        if let Some(Meaning(prepare)) = ir.def(op).interface() {
            return prepare(self, ir, op);
        }
        let no_meaning = || Fault::unsupported("has no meaning that the interpreter knows");
        ir.results(op).first().ok_or_else(no_meaning)?;
        for (index, &result) in ir.results(op).iter().enumerate() {
            let lane_op = LaneOp::of(ir, op, index, self.index_bits()).ok_or_else(no_meaning)?;
            if ir.operands(op).len() == 1 && ir.ty(result).is_memref(ir.cx()) {
                return self.cast_elements(ir.operand(op, 0), result);
            }
            let (operands, target) = (self.regs(ir.operands(op)), self.reg(result));
            match Datum::lane_count(ir.cx(), ir.ty(result))? {
                None => self
                    .assign_from(target, operands, move |machine, it| lane_op.apply(machine, it)),
                Some(_) => self.assign_from(target, operands, move |machine, it| {
                    lane_op.apply_to_lanes(machine, it)
                }),
            }
        }
        Ok(())
    }

    /// Adds the steps of a block's ops, up to its terminator, and gives that terminator's operands.
    pub fn block(&mut self, block: Block) -> &'i [Value] {
        let (ir, terminator) = (self.ir, self.ir.terminator(block));
        ir.ops(block).filter(|&op| Some(op) != terminator).for_each(|op| self.op(op));
        terminator.map_or(&[], |terminator| ir.operands(terminator))
    }

    /// Runs the region of `op` whose position `choose` gives, for the op's results. It may be empty.
    pub fn choose_region(
        &mut self,
        op: Op,
        choose: impl Fn(&Machine) -> Run<usize> + 'static,
    ) -> Run {
        let (ir, end) = (self.ir, self.label());
        let labels: SmallVec<[Label; 2]> = ir.regions(op).iter().map(|_| self.label()).collect();
        let targets = labels.clone();
        self.branch(move |machine| Ok(targets[choose(machine)?]));
        for (&region, label) in ir.regions(op).iter().zip(labels) {
            self.place(label);
            self.region(region, ir.results(op));
            self.jump(end);
        }
        self.place(end);
        Ok(())
    }

    /// Adds the steps of all blocks of a region. A terminator that is [`Traits::RETURN_LIKE`] and has no
    /// meaning of its own puts its operands into `results`, and goes on after the region.
    pub fn region(&mut self, region: Region, results: &[Value]) {
        let (ir, end) = (self.ir, self.label());
        for block in ir.blocks(region) {
            let label = self.block_label(block);
            self.place(label);
            let yielded = self.block(block);
            match ir.terminator(block) {
                Some(op)
                    if !ir.has(op, Traits::RETURN_LIKE)
                        || ir.def(op).interface::<Meaning>().is_some() =>
                {
                    self.op(op)
                }
                _ => {
                    self.pass(results, yielded);
                    if ir.next_block(block).is_some() {
                        self.jump(end);
                    }
                }
            }
        }
        self.place(end);
    }
}
