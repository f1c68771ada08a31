//! What is known of the memory that an access touches. It is always safe to drop.

use ropt_ir::prelude::*;

/// What an access is measured from. The numbers count within one function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Anchor {
    /// A stack slot, a global or a block of the heap. Two of them never overlap.
    Object(u16),
    /// A pointer that may point anywhere. Its value is the same for all accesses in one run of a block.
    Pointer(u16),
}

/// The bytes that an access touches: `alias <object 0, offset 8, size 4>`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct AliasFacts {
    /// What it is measured from.
    pub anchor: Anchor,
    /// Its distance from there, if that is constant. It has 24 bits.
    offset: Option<i32>,
    /// How many bytes it touches.
    pub size: u8,
}

/// The offsets that can be kept. The one below them stands for none.
const OFFSETS: std::ops::Range<i64> = 1 - (1 << 23)..1 << 23;

impl AliasFacts {
    /// An offset of 8 MiB or more counts as unknown.
    pub fn new(anchor: Anchor, offset: Option<i64>, size: u8) -> Self {
        Self { anchor, offset: offset.filter(|it| OFFSETS.contains(it)).map(|it| it as i32), size }
    }

    /// Whether two accesses in one block are sure to have no byte in common.
    pub fn is_apart_from(self, other: Self) -> bool {
        match (self.anchor, other.anchor, self.offset.zip(other.offset)) {
            (Anchor::Object(a), Anchor::Object(b), _) if a != b => true,
            (a, b, Some((own, others))) if a == b => {
                own + i32::from(self.size) <= others || others + i32::from(other.size) <= own
            }
            _ => false,
        }
    }

    /// They fit an attribute that needs no memory of its own.
    fn pack(self) -> i64 {
        let (is_object, number) = match self.anchor {
            Anchor::Object(number) => (1, number),
            Anchor::Pointer(number) => (0, number),
        };
        let offset = self.offset.map_or(OFFSETS.start - 1, i64::from);
        offset << 25 | is_object << 24 | i64::from(number) << 8 | i64::from(self.size)
    }

    fn unpack(bits: i64) -> Self {
        let anchor = if bits >> 24 & 1 == 1 { Anchor::Object } else { Anchor::Pointer };
        Self::new(anchor((bits >> 8) as u16), Some(bits >> 25), bits as u8)
    }
}

fn small<T: TryFrom<i64>>(parser: &mut Parser) -> Result<T> {
    T::try_from(parser.integer()?).map_err(|_| parser.error("that number is out of range"))
}

attr_type!(pub Alias: AliasFacts = "facts about what is accessed",
    get |cx, attr| int_of_type(cx, attr, Type::I64).map(AliasFacts::unpack),
    make |cx, facts| Attr::int(cx, Type::I64, facts.pack()),
    fn parse(parser: &mut Parser) -> Result<Attr> {
        parser.expect("<")?;
        let anchor = match parser.eat("object") {
            true => Anchor::Object(small(parser)?),
            false => Anchor::Pointer(parser.expect("pointer").and_then(|_| small(parser))?),
        };
        parser.expect(",")?;
        let offset = parser.eat("offset").then(|| parser.integer()).transpose()?;
        if offset.is_some() {
            parser.expect(",")?;
        }
        parser.expect("size")?;
        let facts = AliasFacts::new(anchor, offset, small(parser)?);
        parser.expect(">")?;
        Ok(Self::make(parser.cx(), facts))
    }
    fn print(printer: &mut Printer, attr: Attr) {
        let Some(facts) = Self::get(printer.cx(), attr) else { return };
        match facts.anchor {
            Anchor::Object(number) => printer.list("<object ", "", [number], Printer::integer),
            Anchor::Pointer(number) => printer.list("<pointer ", "", [number], Printer::integer),
        }
        if let Some(offset) = facts.offset {
            printer.list(", offset ", "", [offset], Printer::integer);
        }
        printer.list(", size ", ">", [facts.size], Printer::integer);
    }
);
