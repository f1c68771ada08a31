//! The memory operand of an instruction.

use ropt_ir::prelude::*;

/// What an [`Address`] starts from. The `frame` stage turns the places in the frame into registers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Base<R = Value> {
    /// A value, or after allocation a register.
    Register(R),
    /// A symbol of this file.
    Symbol(Ident),
    /// One of the function's stack slots.
    Slot(u32),
    /// The arguments that the function was passed on the stack.
    Incoming,
    /// The arguments that it passes on the stack.
    Outgoing,
    /// The memory that it last took of the stack at run time.
    Dynamic,
}

/// How an index of 32 bits is widened.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Extension {
    /// With its sign.
    Signed = 1,
    /// With zeros.
    Unsigned = 2,
}

/// `base + index * scale + offset`, in an address space.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Address<R = Value> {
    /// What it starts from.
    pub base: Base<R>,
    /// A register, and what it is multiplied by.
    pub index: Option<(R, i64)>,
    /// Present if the index has 32 bits, and a pointer has more.
    pub extension: Option<Extension>,
    /// A constant number of bytes.
    pub offset: i64,
    /// The address space.
    pub space: i64,
}

impl<R: Copy> Base<R> {
    /// The attribute that stands for any base but a register.
    pub(super) fn to_attr(self) -> Option<Attr> {
        Some(match self {
            Base::Register(_) => return None,
            Base::Symbol(name) => Attr::symbol(name),
            Base::Slot(number) => Attr::small_i64(number as i32),
            Base::Incoming => Attr::small_i64(-1),
            Base::Outgoing => Attr::small_i64(-2),
            Base::Dynamic => Attr::small_i64(-3),
        })
    }

    pub(super) fn from_attr(cx: &Context, attr: Attr) -> Option<Self> {
        Some(match attr.as_int(cx) {
            None => Base::Symbol(attr.as_symbol()?),
            Some(-1) => Base::Incoming,
            Some(-2) => Base::Outgoing,
            Some(-3) => Base::Dynamic,
            Some(number) => Base::Slot(i32::try_from(number).ok()?.try_into().ok()?),
        })
    }
}

impl<R: Copy> Address<R> {
    /// `base + offset`, in address space 0.
    pub const fn new(base: Base<R>, offset: i64) -> Self {
        Self { base, index: None, extension: None, offset, space: 0 }
    }

    /// The base, if it is a register, and then the index.
    pub fn registers(&self) -> impl Iterator<Item = R> + use<R> {
        let base = if let Base::Register(register) = self.base { Some(register) } else { None };
        base.into_iter().chain(self.index.map(|(register, _)| register))
    }

    /// Its base, scale, offset and space, as an op keeps them. The extension lies above the scale's 32 bits.
    #[inline]
    pub(super) fn to_attrs(self, cx: &Context) -> [Option<Attr>; 4] {
        let integer = |value: i64| Attr::int(cx, Type::I64, value);
        let unless_zero = |value: i64| (value != 0).then(|| integer(value));
        [
            self.base.to_attr(),
            self.index
                .map(|(_, scale)| integer(scale | self.extension.map_or(0, |it| it as i64) << 32)),
            unless_zero(self.offset),
            unless_zero(self.space),
        ]
    }

    /// The address of those attributes, which takes the registers that it needs from `registers`.
    #[inline(always)]
    pub(super) fn from_attrs(
        cx: &Context,
        attrs: &[Option<Attr>],
        mut registers: impl Iterator<Item = R>,
    ) -> Option<Self> {
        let integer = |at: usize| attrs[at].and_then(|attr| attr.as_int(cx));
        let base = match attrs[0] {
            Some(attr) => Base::from_attr(cx, attr)?,
            None => Base::Register(registers.next()?),
        };
        let index = match integer(1) {
            Some(scale) => Some((registers.next()?, scale & 0xffff_ffff)),
            None => None,
        };
        let extension = match integer(1).map(|scale| scale >> 32) {
            Some(1) => Some(Extension::Signed),
            Some(2) => Some(Extension::Unsigned),
            _ => None,
        };
        Some(Self {
            base,
            index,
            extension,
            offset: integer(2).unwrap_or(0),
            space: integer(3).unwrap_or(0),
        })
    }
}
