//! What a target tells the shared code generator.

use ropt_dialects::machine::{Address, MachineOp, Register, RegisterClass};
use ropt_ir::prelude::*;

use super::abi::{Callee, Placement, Signature};
use super::asm::InlineAssembly;
use super::frame::{Frame, Move, STACK_ALIGNMENT};
use super::isel::UpperBits;
use super::legalize::Entry;
use super::{Reach, Syntax, Toolchain};
use crate::layout::DataLayout;
use crate::optimize::Costs;

/// The registers that the allocator may use.
pub struct Registers {
    /// Those that a call overwrites. They are used first.
    pub volatile: &'static [Register],
    /// Those that a function must give back unchanged.
    pub preserved: &'static [Register],
    /// The preserved register that is set aside in a function whose stack pointer moves.
    pub frame_pointer: Register,
}

/// A machine: a dialect, a legality table, rules and an ABI.
pub trait Target: Sync {
    /// Its names: that of `--target` first, then others that a triple may start with.
    fn names(&self) -> &'static [&'static str];

    /// The CPUs that `--cpu` can name, the portable one first. Each has all that the one before has.
    fn cpus(&self) -> &'static [&'static str];

    /// The position in [`Target::cpus`] of the CPU that this program runs on.
    fn native_cpu(&self) -> usize {
        0
    }

    /// What links and runs its programs on this host.
    fn toolchain(&self) -> Toolchain {
        let name = self.names()[0];
        Toolchain::debian(name, &format!("{name}-linux-gnu"), name)
    }

    /// The dialect of its instructions.
    fn dialect(&self) -> &'static DialectDef;

    /// The width of pointers, and the address spaces.
    fn layout(&self) -> DataLayout;

    /// The registers that hold a type on a CPU; `None` if none do. Pointers are asked about as integers.
    fn register_class(&self, cx: &Context, cpu: usize, ty: Type) -> Option<RegisterClass>;

    /// What `legalize` does with each op and type, on a CPU.
    fn legality(&self, cpu: usize) -> Vec<Entry>;

    /// The figures by which the optimizer shapes loops for a CPU.
    fn costs(&self, _cpu: usize) -> Costs {
        Costs::SCALAR
    }

    /// The rules that turn legal ops into instructions. Calls and returns need none.
    fn selection(&self) -> &'static [&'static [Pattern]];

    /// What instructions leave in the upper bits of their results, so that extensions which change nothing
    /// are removed. [`upper_bits!`](crate::upper_bits) makes the table. Constants may be listed too.
    fn upper_bits(&self) -> &'static [(&'static [&'static OpDef], UpperBits)] {
        &[]
    }

    /// The rules for the constants and addresses that no instruction absorbed.
    fn materialization(&self) -> &'static [&'static [Pattern]];

    /// Whether making a constant or an address takes enough to be worth a register throughout a loop.
    fn is_costly(&self, _ir: &Ir, _constant: Op) -> bool {
        false
    }

    /// Runs on each function once all its ops are instructions, and before they get registers.
    fn refine(&self, _ir: &mut Ir, _machine: &Machine, _body: Region) -> Result {
        Ok(())
    }

    /// Where the calling convention puts arguments and results.
    fn place(&self, cx: &Context, signature: &Signature) -> Placement;

    /// The instruction at which a function's arguments arrive. It has no fields.
    fn entry(&self) -> &'static OpDef;

    /// The instruction that returns. It has no fields.
    fn exit(&self) -> &'static OpDef;

    /// The instruction that calls.
    fn call(&self, cx: &Context, callee: Callee) -> NewOp;

    /// For an instruction that calls, the one with the same fields that jumps there and so leaves the function.
    fn tail_call(&self, _call: &OpDef) -> Option<&'static OpDef> {
        None
    }

    /// The instruction that jumps to its one label.
    fn jump(&self) -> &'static OpDef;

    /// The instruction that jumps through a table, if there is one. Its fields are the table's address,
    /// an index as wide as that, and the table.
    fn jump_table(&self) -> Option<&'static OpDef> {
        None
    }

    /// How far its branches go; `None` if that is far enough for any function.
    fn reach(&self) -> Option<&'static Reach> {
        None
    }

    /// Negates the test of a branch if it can, and tells whether it did. The caller swaps the labels.
    fn negate_branch(&self, ir: &mut Ir, branch: MachineOp) -> bool;

    /// The registers.
    fn registers(&self) -> &'static Registers;

    /// How many bytes of a preserved register outlast a call. Where a function has a wider value in a
    /// class, its calls count as overwriting all of the class.
    fn preserved_bytes(&self) -> i64 {
        i64::MAX
    }

    /// What the stack pointer is a multiple of at a call, in bytes: at most [`STACK_ALIGNMENT`].
    fn stack_alignment(&self) -> i64 {
        STACK_ALIGNMENT
    }

    /// Makes, at the cursor, the instructions for a copy that the allocator asks for.
    fn copy(&self, ir: &mut Ir, cpu: usize, copy: Move);

    /// Runs at `-O2` on each function once it has registers and a frame, to use shorter forms that only show
    /// then. From here on, nothing is put between two instructions of a block.
    fn peephole(&self, _ir: &mut Ir, _body: Region) -> Result {
        Ok(())
    }

    /// Makes, at the cursor, the instructions that set a frame up.
    fn prologue(&self, ir: &mut Ir, frame: &Frame);

    /// Makes, at the cursor, the instructions that take a frame down.
    fn epilogue(&self, ir: &mut Ir, frame: &Frame);

    /// The address, for the instruction at the cursor, of a place in the frame. It may first make
    /// instructions that bring the place within reach.
    fn frame_address(
        &self,
        ir: &mut Ir,
        frame: &Frame,
        place: Address<Register>,
    ) -> Address<Register>;

    /// The constraints and modifiers of its inline assembly.
    fn inline_assembly(&self) -> &'static InlineAssembly {
        &InlineAssembly::PLAIN
    }

    /// The directives that start a file for a CPU, with `; ` between them.
    fn preamble(&self, _cpu: usize) -> &'static str {
        ""
    }

    /// How its assembly is spelt.
    fn syntax(&self) -> &'static Syntax;
}

/// The target of a run, and the choices made for it. The pass manager holds it as a setting.
#[derive(Clone, Copy)]
pub struct Machine {
    /// The target.
    pub target: &'static dyn Target,
    /// The position of the CPU in [`Target::cpus`].
    pub cpu: usize,
    /// Whether the code's speed is worth compile time.
    pub optimize: bool,
    /// Whether passes report what they did, and why.
    pub explain: bool,
    /// Whether the register allocator's work is checked.
    pub check: bool,
}

impl Machine {
    /// The machine of the run that `env` belongs to.
    ///
    /// # Panics
    /// If [`Backend::configure`](super::Backend::configure) was not called on its pass manager.
    pub fn of<'a>(env: &Env<'a>) -> &'a Machine {
        env.setting().expect("a stage of code generation needs `Backend::configure`")
    }

    /// The registers that hold a type, which may be a pointer.
    #[inline]
    pub fn register_class(&self, cx: &Context, ty: Type) -> Option<RegisterClass> {
        if ty.is_scalar() {
            return self.target.register_class(cx, self.cpu, ty);
        }
        match ropt_dialects::mem::space_of(cx, ty) {
            Some(space) => self.target.layout().has_space(space).then_some(RegisterClass::Integer),
            None => self.target.register_class(cx, self.cpu, ty),
        }
    }
}
