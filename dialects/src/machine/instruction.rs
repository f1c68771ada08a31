//! What a row of an instruction table says, as data.

use ropt_ir::def::{Arity, Effect, EnumDef, SuccessorDef, TypeClass, TypeSource, ValueDef};
use ropt_ir::prelude::*;

/// A set of registers that can stand in for each other. A target has up to three.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RegisterClass {
    /// For integers and pointers.
    Integer,
    /// For floats, and vectors that share their registers.
    Float,
    /// For a third kind, such as masks.
    Other,
}

/// A physical register: its class, and its number below 63.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Register(pub(super) u8);

/// A register's name at a width in bits, where 0 is its full width; `None` if there is no such register.
pub type RegisterName = fn(Register, u32) -> Option<&'static str>;

/// Which registers a field may have.
#[derive(Clone, Copy, Debug)]
pub enum Allowed {
    /// Any of a class.
    Any(RegisterClass),
    /// Just one.
    Only(Register),
}

impl RegisterClass {
    /// Any register of the class.
    pub const fn allowed(self) -> Allowed {
        Allowed::Any(self)
    }
}

impl Register {
    /// The register of that class and number.
    pub const fn new(class: RegisterClass, number: u8) -> Self {
        assert!(number < 63);
        Self((class as u8) << 6 | number)
    }

    /// Its class.
    pub const fn class(self) -> RegisterClass {
        match self.0 >> 6 {
            0 => RegisterClass::Integer,
            1 => RegisterClass::Float,
            _ => RegisterClass::Other,
        }
    }

    /// Its number in its class.
    pub const fn number(self) -> u8 {
        self.0 & 63
    }

    /// Just this register.
    pub const fn allowed(self) -> Allowed {
        Allowed::Only(self)
    }
}

/// The width at which a register is named in assembly.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    /// All of it.
    Full,
    /// This many bits.
    Bits(u16),
    /// As many bits as the keyword field at this position stands for.
    Field(u8),
}

/// A field that is a register.
#[derive(Clone, Copy, Debug)]
pub struct RegisterField {
    /// Its place among the instruction's registers: results, temporaries, operands, then an address's.
    pub number: u8,
    /// Which registers it may be.
    pub allowed: Allowed,
    /// How it is named.
    pub width: Width,
    /// Whether it is an `early` result or a `late` operand.
    pub overlaps: bool,
    /// The number of the operand whose register it takes.
    pub reuses: Option<u8>,
}

impl RegisterField {
    /// A register that is in no row: one of an address, or one that the calling convention adds.
    pub const fn plain(allowed: Allowed) -> Self {
        Self { number: 0, allowed, width: Width::Full, overlaps: false, reuses: None }
    }
}

/// What a [`Field`] holds, and where.
pub enum FieldKind {
    /// A register.
    Register(RegisterField),
    /// An integer.
    Immediate(AttrSlot),
    /// A symbol.
    Symbol(AttrSlot),
    /// A case of an enum.
    Keyword {
        /// Where it is.
        slot: AttrSlot,
        /// The enum.
        def: &'static EnumDef,
        /// The enum's id.
        id: u32,
    },
    /// An address, in four attributes from this one on. Its alias facts come next.
    Address(AttrSlot),
    /// The successor of this number.
    Label(u8),
    /// A [`Table`]: all successors, a name in this attribute, and the entries in the next.
    Table(AttrSlot),
}

/// A jump table. In memory, each entry is the distance from the table to a block, in 32 signed bits.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The symbol that it defines.
    pub name: Ident,
    /// The blocks that it leads to.
    pub blocks: &'a [Block],
    /// For each entry, a position in `blocks`.
    pub entries: &'a [i64],
}

/// A named part of an instruction.
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// What it holds.
    pub kind: FieldKind,
}

/// A piece of an instruction's assembly text.
pub enum Piece {
    /// Text as it stands.
    Text(&'static str),
    /// The field at a position, and for a register perhaps another width.
    Field(u8, Option<u16>),
    /// The address at a position, without its closing bracket, so that the text can add to it.
    OpenAddress(u8),
    /// The register that the address at a position starts from.
    Base(u8),
    /// The offset of the address at a position.
    Offset(u8),
}

/// What an instruction does besides computing its results.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Properties(u16);

impl Properties {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// It changes the condition flags.
    pub const FLAGS: Self = Self(1);
    /// It reads memory.
    pub const READS: Self = Self(1 << 1);
    /// It writes memory, or has another effect for which it must stay where it is.
    pub const WRITES: Self = Self(1 << 2);
    /// It calls a function, which overwrites the registers that are not preserved.
    pub const CALLS: Self = Self(1 << 3);
    /// It has more operands and results than its fields, in registers that the calling convention fixes.
    pub const ABI: Self = Self(1 << 4);
    /// It leaves the function.
    pub const RETURNS: Self = Self(1 << 5);
    /// Control does not come back from it.
    pub const STOPS: Self = Self(1 << 6);
    /// It changes the stack pointer by an amount that is not known.
    pub const MOVES_STACK: Self = Self(1 << 7);
    /// It is [`InlineAsm`](super::InlineAsm), whose text and constraints stand in for a row.
    pub const INLINE: Self = Self(1 << 15);
    /// All that it does is copy its operand, or the low part that it names.
    pub const COPIES: Self = Self(1 << 12);

    /// The union.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A row of an instruction table. It is the interface by which shared code knows machine ops.
///
/// With one label it is a jump, whose operands become the block's arguments. With two it is a branch:
/// its text goes to the first, and otherwise control goes on to the second. With a table, its text goes
/// to any of its successors.
pub struct Instruction {
    /// Its inputs, then its results and temporaries.
    pub fields: &'static [Field],
    /// How many fields are results.
    pub results: u8,
    /// How many fields are temporaries.
    pub temporaries: u8,
    /// How many fields are register operands.
    pub operands: u8,
    /// How many fields are labels; 255 if it has a table.
    pub labels: u8,
    /// What else it does.
    pub properties: Properties,
    /// Its assembly text.
    pub text: &'static [Piece],
    /// How many lines that has.
    pub lines: u8,
    /// The names of its target's registers.
    pub register_name: RegisterName,
    /// The op with the same fields that does the same in another encoding.
    pub variant: Option<&'static OpDef>,
}

impl Instruction {
    /// Whether it has any of these properties.
    #[inline]
    pub const fn has(&self, properties: Properties) -> bool {
        self.properties.0 & properties.0 != 0
    }

    /// Whether it jumps through a table, and so never goes on to the next block by itself.
    #[inline]
    pub const fn is_table(&self) -> bool {
        self.labels == u8::MAX
    }

    /// The parts of an op's declaration that follow from a row.
    #[doc(hidden)]
    pub const fn op_def(&self, name: &'static str) -> OpDef {
        const fn label(operands: Option<OperandSlot>, arity: Arity) -> SuccessorDef {
            SuccessorDef { name: "labels", arity, operands, sizes: None }
        }
        const EACH: TypeClass = TypeClass { source: TypeSource::Each, constraint: None };
        const READ: Effect = Effect { kind: EffectKind::Read, on: None };
        const WRITE: Effect = Effect { kind: EffectKind::Write, on: None };
        let ends_block = self.labels > 0 || self.has(Properties::RETURNS.with(Properties::STOPS));
        let writes = Properties::WRITES.with(Properties::ABI).with(Properties::MOVES_STACK);
        let effects: &[Effect] = match self.has(Properties::READS) {
            _ if self.has(writes) => &[READ, WRITE],
            true => &[READ],
            false => &[],
        };
        let traits = if effects.is_empty() { Traits::NO_EFFECTS } else { Traits::NONE };
        OpDef {
            traits: if ends_block { traits.with(Traits::TERMINATOR) } else { traits },
            operands: &[ValueDef { name: "operands", arity: Arity::Variadic, class: 0 }],
            results: &[ValueDef { name: "results", arity: Arity::Variadic, class: 1 }],
            types: &[EACH, EACH],
            successors: match self.labels {
                0 => &[],
                1 => const { &[label(Some(OperandSlot(0)), Arity::One)] },
                _ => const { &[label(None, Arity::Variadic)] },
            },
            effects,
            parse: Some(super::syntax::parse),
            print: Some(super::syntax::print),
            verify: Some(super::verify::instruction),
            ..OpDef::named(name)
        }
    }
}
