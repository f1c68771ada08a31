//! The loop that runs steps. Calls use a stack of its own, so deep recursion is safe.

use std::io::Write;
use std::rc::Rc;

use super::code::{Function, Step};
use super::machine::cannot_write;
use super::{Code, Datum, Fault, FaultKind, Machine, Memory, Precision, Run, Storage};
use crate::def::FunctionLike;
use crate::{Diagnostic, Ident, Ir, Loc, Op, SideTable, Symbols, Type, Value};

/// The registers of all running functions, and one more for each, at which the stack has overflowed.
const MAX_STACK: usize = 1 << 25;
/// How many callers an error shows.
const SHOWN_CALLERS: usize = 12;

/// Runs in place of an unknown op or a function without a body. It gets the operands with their types,
/// and the types of the results.
pub(crate) type StandIn = Rc<dyn Fn(&mut Machine, &[(Datum, Type)], &[Type]) -> Run<Vec<Datum>>>;

/// What all functions of a run share.
#[derive(Default)]
pub(super) struct Program {
    pub(super) index_bits: u32,
    /// Those of globals and functions.
    pub(super) addresses: SideTable<Op, u64>,
    pub(super) stand_in: Option<StandIn>,
    symbols: Option<Symbols>,
    /// Each function's op, its number of arguments, and its code once it has been called.
    functions: Vec<(Op, usize, Option<Rc<Function>>)>,
}

impl Program {
    pub(super) fn symbol(&mut self, ir: &Ir, from: Op, name: Ident) -> Run<Op> {
        if self.symbols.is_none() {
            self.symbols = Symbols::new(ir, ir.root()).ok();
        }
        let found = self.symbols.as_ref().and_then(|symbols| symbols.lookup(ir, from, name));
        found.ok_or_else(|| {
            Fault::unsupported(format!("needs `@{}`, which is not defined", name.text(ir.cx())))
        })
    }

    pub(super) fn function_address(&mut self, memory: &mut Memory, function: Op) -> Run<u64> {
        if !self.addresses.contains(function) {
            let address = memory.allocate(Storage::Function(self.functions.len() as u32), 0)?;
            self.functions.push((function, 0, None));
            self.addresses.insert(function, address);
        }
        Ok(self.addresses[function])
    }
}

/// How a run ended early.
#[derive(Debug)]
pub struct Halt {
    /// The kind of ending.
    pub kind: FaultKind,
    /// The op, what it did, and the calls that led to it.
    pub diagnostic: Diagnostic,
}

/// Ops that are ready to run.
pub struct Fragment(Rc<Function>);

/// A running function.
struct Frame {
    function: Rc<Function>,
    /// The step after the one that is running.
    next: usize,
    base: usize,
    stack_height: usize,
}

/// Runs the functions of a module that verifies. Memory lasts from one call to the next.
pub struct Interpreter<'a> {
    ir: &'a Ir<'a>,
    program: Program,
    machine: Machine<'a>,
    callers: Vec<Frame>,
    /// How many more jumps and calls may be made. An op on a long vector counts as several.
    pub fuel: u64,
}

impl<'a> Interpreter<'a> {
    /// An interpreter whose program prints to `output`, with an `index` of 64 bits.
    pub fn new(ir: &'a Ir<'a>, output: impl Write + 'a) -> Self {
        let (memory, registers, precision, broken_promise) = Default::default();
        let machine = Machine {
            memory,
            cx: ir.cx(),
            registers,
            base: 0,
            precision,
            broken_promise,
            output: Box::new(output),
        };
        let program = Program { index_bits: 64, ..Program::default() };
        Self { ir, program, machine, callers: Vec::new(), fuel: u64::MAX }
    }

    /// Sets the width of `index` for arithmetic. Addresses keep 64 bits.
    pub fn with_index_bits(mut self, bits: u32) -> Self {
        self.program.index_bits = bits;
        self
    }

    pub(crate) fn with_stand_in(mut self, stand_in: StandIn) -> Self {
        self.program.stand_in = Some(stand_in);
        self
    }

    /// The memory, for what is passed to a function and for what it leaves.
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.machine.memory
    }

    /// How far the values of the last run are the only right ones.
    pub fn precision(&self) -> Precision {
        self.machine.precision.get()
    }

    /// The first op of the last run that [broke a promise](Machine::break_promise).
    pub fn broken_promise(&self) -> Option<Loc> {
        self.machine.broken_promise.get()
    }

    /// The function `@main` of a module, which must have a body and take nothing.
    pub fn find_main(ir: &Ir) -> crate::Result<Op> {
        let name = ir.cx().ident("main");
        let main = ir.ops(ir.body()).find(|&op| ir.symbol_name(op) == Some(name));
        let main = main.ok_or_else(|| ir.error(ir.root(), "has no function `@main` to run"))?;
        let signature = ir.def(main).interface::<FunctionLike>().map(|it| it.signature(ir, main));
        let takes_nothing = signature.is_some_and(|signature| signature.inputs.is_empty());
        crate::ensure!(ir, main, takes_nothing, "must be a function without arguments to be run");
        Ok(main)
    }

    /// Calls a function without arguments, and gives its first result if that is an integer, or else 0.
    pub fn run_main(&mut self, main: Op) -> Result<i32, Halt> {
        let results = self.call(main, &[])?;
        let signature =
            self.ir.def(main).interface::<FunctionLike>().map(|it| it.signature(self.ir, main));
        match signature.and_then(|it| it.results.first()) {
            Some(ty) if ty.is_int_or_index() => results[0]
                .bits()
                .map(|bits| bits as i32)
                .map_err(|poison| self.halt(main, poison.into())),
            _ => Ok(0),
        }
    }

    /// Calls a function.
    pub fn call(&mut self, function: Op, arguments: &[Datum]) -> Result<Vec<Datum>, Halt> {
        let address = self.program.function_address(&mut self.machine.memory, function);
        let code = address.and_then(|address| self.code_at(address, arguments.len()));
        let code = code.map_err(|fault| self.halt(function, fault))?;
        self.run(&Fragment(code), arguments)
    }

    /// Prepares ops to run in order, apart from their function. `inputs` are what they need from outside.
    pub fn prepare(&mut self, inputs: &[Value], ops: &[Op], results: &[Value]) -> Fragment {
        let mut code =
            Code::new(self.ir, &mut self.program, &mut self.machine.memory, self.ir.root());
        let arguments: Vec<_> = inputs.iter().map(|_| code.temporary()).collect();
        let registers = code.regs(inputs);
        code.copy(&registers, &arguments);
        ops.iter().for_each(|&op| code.op(op));
        let results = code.regs(results);
        code.leave(&results);
        Fragment(Rc::new(code.function))
    }

    fn code_at(&mut self, address: u64, arguments: usize) -> Run<Rc<Function>> {
        let Some(Storage::Function(number)) = self.machine.memory.storage(address) else {
            return Err(Fault::undefined("calls what is not a function"));
        };
        let (op, _, prepared) = &self.program.functions[number as usize];
        if prepared.is_none() {
            let (ir, op) = (self.ir, *op);
            let takes = ir
                .def(op)
                .interface::<FunctionLike>()
                .map_or(0, |it| it.signature(ir, op).inputs.len());
            let mut code = Code::new(ir, &mut self.program, &mut self.machine.memory, op);
            code.op(op);
            code.step(|_| Err(Fault::undefined("ends without returning")));
            code.function.registers = code.function.registers.max(takes as u32);
            self.program.functions[number as usize] = (op, takes, Some(Rc::new(code.function)));
        }
        match &self.program.functions[number as usize] {
            (_, takes, Some(code)) if *takes == arguments => Ok(code.clone()),
            _ => Err(Fault::undefined("passes the wrong number of arguments")),
        }
    }

    /// Runs prepared ops, with a value for each of their inputs.
    pub fn run(&mut self, fragment: &Fragment, arguments: &[Datum]) -> Result<Vec<Datum>, Halt> {
        let function = fragment.0.clone();
        let machine = &mut self.machine;
        machine.precision.take();
        machine.broken_promise.take();
        machine.base = 0;
        machine.registers.clear();
        machine.registers.extend_from_slice(arguments);
        machine.registers.resize(function.registers as usize, Datum::POISON);
        self.callers.clear();
        let mut frame =
            Frame { function, next: 0, base: 0, stack_height: machine.memory.stack_height() };
        let results = self.run_frames(&mut frame);
        let flushed = self.machine.output.flush().map_err(cannot_write);
        let results = results.and_then(|results| flushed.map(|()| results));
        results.map_err(|fault| self.halt(frame.function.ops[frame.next - 1], fault))
    }

    fn run_frames(&mut self, frame: &mut Frame) -> Run<Vec<Datum>> {
        loop {
            let function = frame.function.clone();
            let step = self.run_within(&function, &mut frame.next)?;
            let (base, top) = (frame.base, self.machine.registers.len());
            match step {
                Step::Call(call) => {
                    let function = self.code_at(self.machine[call.0].bits()?, call.1.len())?;
                    if top + self.callers.len() > MAX_STACK {
                        return Err(Fault::unsupported("overflows the stack"));
                    }
                    let machine = &mut self.machine;
                    for &argument in &call.1 {
                        machine.registers.push(machine[argument].clone());
                    }
                    machine.registers.resize(top + function.registers as usize, Datum::POISON);
                    machine.base = top;
                    let callee = Frame {
                        function,
                        next: 0,
                        base: top,
                        stack_height: machine.memory.stack_height(),
                    };
                    self.callers.push(std::mem::replace(frame, callee));
                }
                Step::Return(results) => {
                    let machine = &mut self.machine;
                    machine.memory.restore_stack(frame.stack_height);
                    let Some(caller) = self.callers.pop() else {
                        return Ok(results.iter().map(|&result| machine[result].clone()).collect());
                    };
                    *frame = caller;
                    machine.base = frame.base;
                    if let Step::Call(call) = &frame.function.steps[frame.next - 1] {
                        for (&to, from) in call.2.iter().zip(results.iter()) {
                            machine[to] = machine.registers[base + from.0 as usize].clone();
                        }
                    }
                    machine.registers.truncate(base);
                }
                _ => unreachable!("other steps stay within their function"),
            }
        }
    }

    /// Runs up to a call or a return, and gives that step.
    #[inline]
    fn run_within<'f>(&mut self, function: &'f Function, next: &mut usize) -> Run<&'f Step> {
        loop {
            let step = &function.steps[*next];
            *next += 1;
            let target = match step {
                Step::Do(work) => {
                    work(&mut self.machine)?;
                    continue;
                }
                Step::Spend(fuel) => {
                    self.spend(*fuel)?;
                    continue;
                }
                Step::Jump(target) => Some(*target),
                Step::Branch(choose) => Some(choose(&mut self.machine)?),
                Step::Call(_) | Step::Return(_) => None,
            };
            self.spend(1)?;
            let Some(target) = target else { return Ok(step) };
            *next = function.labels[target.0 as usize] as usize;
        }
    }

    #[inline]
    fn spend(&mut self, fuel: u64) -> Run {
        let is_enough = fuel <= self.fuel;
        self.fuel = self.fuel.saturating_sub(fuel);
        if is_enough {
            Ok(())
        } else {
            Err(Fault::unsupported("is past the limit on running time"))
        }
    }

    #[cold]
    fn halt(&self, op: Op, fault: Fault) -> Halt {
        let (kind, message, poison) = *fault.0;
        let lead = match kind {
            FaultKind::Undefined => "undefined behaviour: ",
            FaultKind::Unsupported => "cannot interpret: ",
            FaultKind::Aborted | FaultKind::Exited(_) => "",
        };
        let ir = self.ir;
        let mut diagnostic =
            Diagnostic::error(ir.loc(op), format!("{lead}`{}` {message}", ir.name(op)));
        if let Some(poison) = poison.filter(|poison| poison.loc != Loc::UNKNOWN) {
            let origin = if poison.is_uninitialized {
                "the memory is read here"
            } else {
                "the poison comes from here"
            };
            diagnostic = diagnostic.note(poison.loc, origin);
        }
        for caller in self.callers.iter().rev().take(SHOWN_CALLERS) {
            let call = caller.function.ops[caller.next - 1];
            let name = ir.ancestors(call).find_map(|outer| ir.symbol_name(outer));
            let name = name.map_or_else(Default::default, |name| name.text(ir.cx()));
            diagnostic = diagnostic.note(ir.loc(call), format!("called from `@{name}`"));
        }
        if let Some(hidden @ 1..) = self.callers.len().checked_sub(SHOWN_CALLERS) {
            diagnostic = diagnostic.note(Loc::UNKNOWN, format!("and from {hidden} more calls"));
        }
        Halt { kind, diagnostic }
    }
}
