//! Attributes that are one of a list of keywords, or a set of them.

use crate::diagnostic::suggestion;
use crate::parse::{Parser, TokenKind};
use crate::print::Printer;
use crate::{Attr, Context, Result, Type, name_hash};

/// How an enum is kept in an attribute, which decides its syntax.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EnumStorage {
    /// A plain integer of this type. An op's format writes the bare keyword.
    Integer(Type),
    /// `#dialect.name<keyword>`. An op's format writes `<keyword>`.
    Bracketed,
    /// `#dialect<name keyword>`. An op's format writes the bare keyword.
    Bare,
}

/// An enum or a set of flags. [`enum_attr!`](crate::enum_attr) and [`flags_attr!`](crate::flags_attr)
/// declare them.
pub struct EnumDef {
    /// The full name, such as `arith.overflow`.
    pub name: &'static str,
    /// How it is stored.
    pub storage: EnumStorage,
    /// Each keyword and its value. Of flags, those that stand for several come first.
    pub cases: &'static [(&'static str, u32)],
    /// For a set of flags, what is written between them.
    pub separator: Option<&'static str>,
}

impl EnumDef {
    /// What tells its attributes from those of other enums.
    #[inline]
    pub const fn id(&self) -> u32 {
        name_hash(self.name) as u32 >> 4
    }

    /// The attribute for a value.
    pub fn make(&self, cx: &Context, value: u32) -> Attr {
        match self.storage {
            EnumStorage::Integer(ty) => Attr::int(cx, ty, value.into()),
            _ => Attr::enumerant(self.id(), value),
        }
    }

    /// Whether the parser is at the start of the form that an op's format uses.
    pub fn is_next(&self, parser: &Parser) -> bool {
        match self.storage {
            EnumStorage::Bracketed => parser.at("<") || parser.kind() == TokenKind::Hash,
            _ => self.cases.iter().any(|(keyword, _)| parser.at(keyword)),
        }
    }

    /// Reads the form that an op's format uses, which also ends the full form.
    pub fn parse(&self, parser: &mut Parser) -> Result<Attr> {
        let bracketed = self.storage == EnumStorage::Bracketed;
        if parser.kind() == TokenKind::Hash {
            return parser.attribute();
        }
        if bracketed {
            parser.expect("<")?;
        }
        let mut value = self.parse_case(parser)?;
        while self.separator.is_some_and(|separator| parser.eat(separator.trim())) {
            value |= self.parse_case(parser)?;
        }
        if bracketed {
            parser.expect(">")?;
        }
        Ok(self.make(parser.cx(), value))
    }

    fn parse_case(&self, parser: &mut Parser) -> Result<u32> {
        let word = parser.text().trim_matches('"');
        let Some(&(_, value)) = self.cases.iter().find(|&&(keyword, _)| keyword == word) else {
            let keywords: Vec<&str> = self.cases.iter().map(|&(keyword, _)| keyword).collect();
            let (all, hint) = (keywords.join(", "), suggestion(word, keywords));
            return Err(parser.error(format!("`{word}` is not one of {all}{hint}")));
        };
        parser.advance();
        Ok(value)
    }

    /// Writes the form that an op's format uses, which also ends the full form.
    pub fn print(&self, printer: &mut Printer, value: u32) {
        let bracketed = self.storage == EnumStorage::Bracketed;
        printer.text(if bracketed { "<" } else { "" });
        let exact = self.cases.iter().find(|&&(_, case)| case == value);
        let (mut left, mut separator) = (value, "");
        for &(keyword, case) in exact.map_or(self.cases, std::slice::from_ref) {
            if exact.is_some() || (case != 0 && left & case == case) {
                printer.text(separator);
                printer.text(keyword);
                (left, separator) = (left & !case, self.separator.unwrap_or(""));
            }
        }
        printer.text(if bracketed { ">" } else { "" });
    }
}

/// The [`AttrType`](crate::def::AttrType) of a type with `DEF`, `bits` and `from_bits`.
#[doc(hidden)]
#[macro_export]
macro_rules! enum_attr_type {
    ($name:ident, $full_name:literal) => {
        impl $crate::def::AttrType for $name {
            type Value<'c> = Self;
            const DESCRIPTION: &'static str = concat!("a case of `", $full_name, "`");

            #[inline]
            fn get(cx: &$crate::Context, attr: $crate::Attr) -> Option<Self> {
                Self::from_bits(match Self::DEF.storage {
                    $crate::def::EnumStorage::Integer(ty) => {
                        $crate::def::attr_types::int_of_type(cx, attr, ty)?.try_into().ok()?
                    }
                    _ => attr.as_enumerant(const { Self::DEF.id() })?,
                })
            }

            #[inline]
            fn make(cx: &$crate::Context, value: Self) -> $crate::Attr {
                match Self::DEF.storage {
                    $crate::def::EnumStorage::Integer(_) => Self::DEF.make(cx, value.bits()),
                    _ => $crate::Attr::enumerant(const { Self::DEF.id() }, value.bits()),
                }
            }

            fn is_next(parser: &$crate::parse::Parser) -> bool {
                Self::DEF.is_next(parser)
            }

            fn parse(parser: &mut $crate::parse::Parser) -> $crate::Result<$crate::Attr> {
                Self::DEF.parse(parser)
            }

            fn print(printer: &mut $crate::print::Printer, attr: $crate::Attr) {
                match Self::get(printer.cx(), attr) {
                    Some(value) => Self::DEF.print(printer, value.bits()),
                    None => printer.attribute(attr),
                }
            }
        }
    };
}

/// Declares a Rust enum that is also an attribute. List its `DEF` in the dialect's `enums`.
///
/// ```text
/// enum_attr! {
///     /// Which way to turn.
///     pub enum Turn = "toy.turn", Bracketed { Left = "left", Right = "right" }
/// }
/// ```
/// The word after the name is an [`EnumStorage`]. Cases count from 0, or are `Left = "left" = 4`.
#[macro_export]
macro_rules! enum_attr {
    ($(#[$doc:meta])* $vis:vis enum $name:ident = $full_name:literal, $storage:ident $(($ty:expr))? {
        $($case:ident = $keyword:literal $(= $value:literal)?),* $(,)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        $vis enum $name {
            $(#[doc = concat!("`", $keyword, "`.")] $case $(= $value)?,)*
        }

        impl $name {
            /// The declaration.
            pub const DEF: &'static $crate::def::EnumDef = &$crate::def::EnumDef {
                name: $full_name,
                storage: $crate::def::EnumStorage::$storage $(($ty))?,
                cases: &[$(($keyword, Self::$case as u32)),*],
                separator: None,
            };

            /// The number that stands for it.
            pub const fn bits(self) -> u32 {
                self as u32
            }

            /// The case that a number stands for.
            #[inline]
            pub const fn from_bits(bits: u32) -> Option<Self> {
                match bits {
                    $(_ if bits == Self::$case as u32 => Some(Self::$case),)*
                    _ => None,
                }
            }

            /// How it is written.
            pub const fn keyword(self) -> &'static str {
                match self { $(Self::$case => $keyword,)* }
            }
        }

        $crate::enum_attr_type!($name, $full_name);
    };
}

/// Declares a set of flags that is also an attribute. List its `DEF` in the dialect's `enums`.
///
/// ```text
/// flags_attr! {
///     /// What a box is open on.
///     pub struct Sides = "toy.sides", ", " { NONE = "none" = 0, TOP = "top" = 1, LEFT = "left" = 2 }
/// }
/// ```
/// The string after the name is written between flags. `&` and `|` combine sets.
#[macro_export]
macro_rules! flags_attr {
    ($(#[$doc:meta])* $vis:vis struct $name:ident = $full_name:literal, $separator:literal {
        $($case:ident = $keyword:literal = $value:literal),* $(,)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
        $vis struct $name(u32);

        impl $name {
            $(#[doc = concat!("`", $keyword, "`.")] pub const $case: Self = Self($value);)*

            /// The declaration.
            pub const DEF: &'static $crate::def::EnumDef = &$crate::def::EnumDef {
                name: $full_name,
                storage: $crate::def::EnumStorage::Bracketed,
                cases: &[$(($keyword, $value)),*],
                separator: Some($separator),
            };

            /// The number that stands for it.
            pub const fn bits(self) -> u32 {
                self.0
            }

            /// The set that a number stands for.
            pub const fn from_bits(bits: u32) -> Option<Self> {
                if bits & !(0 $(| $value)*) == 0 { Some(Self(bits)) } else { None }
            }

            /// Whether it has all of `flags`.
            pub const fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        $crate::enum_attr_type!($name, $full_name);
    };
}
