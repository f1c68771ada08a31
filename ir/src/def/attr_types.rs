//! The builtin kinds of attribute, for op declarations.

use crate::parse::{Parser, TokenKind};
use crate::print::Printer;
use crate::{AffineMap, Attr, AttrKind, Context, Ident, IntegerSet, Result, Type};

/// Declares an [`AttrType`](crate::def::AttrType): its Rust type, description, `get` and `make`, and any
/// other methods.
///
/// ```text
/// attr_type!(pub Even: i64 = "an even integer",
///     get |cx, attr| attr.as_int(cx).filter(|value| value % 2 == 0),
///     make |cx, value| Attr::int(cx, Type::I64, value));
/// ```
/// A Rust type that borrows from the context is declared as `Name<'c>: &'c T`.
#[macro_export]
macro_rules! attr_type {
    ($vis:vis $name:ident: $($rest:tt)*) => { $crate::attr_type!($vis $name<'c>: $($rest)*); };
    ($vis:vis $name:ident<$c:lifetime>: $value:ty = $description:literal,
     get |$get_cx:pat_param, $attr:ident| $get:expr,
     make |$make_cx:pat_param, $made:pat_param| $make:expr $(, $($method:item)*)?) => {
        #[doc = concat!("The attribute is ", $description, ".")]
        $vis struct $name;

        impl $crate::def::AttrType for $name {
            type Value<$c> = $value;
            const DESCRIPTION: &'static str = $description;

            #[inline]
            fn get($get_cx: &$crate::Context, $attr: $crate::Attr) -> Option<Self::Value<'_>> {
                $get
            }

            #[inline]
            fn make($make_cx: &$crate::Context, $made: Self::Value<'_>) -> $crate::Attr {
                $make
            }

            $($($method)*)?
        }
    };
}

attr_type!(pub AnyAttr: Attr = "any attribute", get |_, attr| Some(attr), make |_, attr| attr);

attr_type!(pub TypedAttr: Attr = "an attribute that has a type",
    get |cx, attr| attr.ty(cx).map(|_| attr),
    make |_, attr| attr);

attr_type!(pub Flag: () = "`unit`, whose presence is what counts",
    get |_, attr| (attr == Attr::UNIT).then_some(()),
    make |_, ()| Attr::UNIT);

attr_type!(pub BoolAttr: bool = "`true` or `false`",
    get |_, attr| attr.as_bool(),
    make |_, value| Attr::bool(value));

attr_type!(pub StringAttr: Ident = "a string",
    get |_, attr| attr.as_string(),
    make |_, text| Attr::string(text),
    fn is_next(parser: &Parser) -> bool {
        parser.kind() == TokenKind::String
    }
    fn parse(parser: &mut Parser) -> Result<Attr> {
        parser.string().map(Attr::string)
    }
);

attr_type!(pub SymbolName: Ident = "a string, which the custom syntax writes as `@name`",
    get |_, attr| attr.as_string(),
    make |_, name| Attr::string(name),
    fn is_next(parser: &Parser) -> bool {
        parser.kind() == TokenKind::Symbol
    }
    fn parse(parser: &mut Parser) -> Result<Attr> {
        parser.symbol_name().map(Attr::string)
    }
    fn print(printer: &mut Printer, attr: Attr) {
        printer.attribute(attr.as_string().map_or(attr, Attr::symbol));
    }
);

attr_type!(pub SymbolRef: Ident = "a reference such as `@name`",
    get |_, attr| attr.as_symbol(),
    make |_, name| Attr::symbol(name));

attr_type!(pub TypeAttr: Type = "a type", get |_, attr| attr.as_type(), make |_, ty| Attr::of_type(ty));

attr_type!(pub ArrayAttr<'c>: &'c [Attr] = "an array",
    get |cx, attr| attr.as_array(cx),
    make |cx, items| Attr::array(cx, items.iter().copied()));

attr_type!(pub DictionaryArray<'c>: &'c [Attr] = "an array of dictionaries",
    get |cx, attr| attr.as_array(cx).filter(|all| all.iter().all(|it| it.as_dictionary(cx).is_some())),
    make |cx, items| Attr::array(cx, items.iter().copied()));

attr_type!(pub AffineMapAttr<'c>: &'c AffineMap = "an affine map",
    get |cx, attr| attr.as_affine_map(cx),
    make |cx, map| Attr::new(cx, AttrKind::AffineMap(map.clone())));

attr_type!(pub IntegerSetAttr<'c>: &'c IntegerSet = "an integer set",
    get |cx, attr| attr.as_integer_set(cx),
    make |cx, set| Attr::new(cx, AttrKind::IntegerSet(set.clone())));

/// The value of an integer attribute, if its type is `ty`.
#[inline]
pub fn int_of_type(cx: &Context, attr: Attr, ty: Type) -> Option<i64> {
    attr.as_int(cx).filter(|_| attr.ty(cx) == Some(ty))
}

macro_rules! integer_attrs {
    ($($name:ident $ty:ident $description:literal,)*) => {$(
        attr_type!(pub $name: i64 = $description,
            get |cx, attr| int_of_type(cx, attr, Type::$ty),
            make |cx, value| Attr::int(cx, Type::$ty, value),
            fn is_next(parser: &Parser) -> bool {
                parser.at_integer()
            }
            fn parse(parser: &mut Parser) -> Result<Attr> {
                parser.attribute_of_type(Type::$ty)
            }
            fn print(printer: &mut Printer, attr: Attr) {
                printer.attribute_without_type(attr);
            }
        );
    )*};
}

integer_attrs! {
    I32Attr I32 "an integer of type i32",
    I64Attr I64 "an integer of type i64",
    IndexAttr INDEX "an integer of type index",
}

macro_rules! array_attrs {
    ($($name:ident $ty:ident $description:literal,)*) => {$(
        attr_type!(pub $name<'c>: &'c [i64] = $description,
            get |cx, attr| attr.as_dense_array(cx, Type::$ty),
            make |cx, values| Attr::dense_array(cx, Type::$ty, values),
            fn is_next(parser: &Parser) -> bool {
                parser.at("[")
            }
            fn parse(parser: &mut Parser) -> Result<Attr> {
                let mut values = crate::Shape::new();
                parser.list("[", "]", |parser| parser.integer_of_type(Type::$ty).map(|it| values.push(it)))?;
                Ok(Attr::dense_array(parser.cx(), Type::$ty, &values))
            }
            fn print(printer: &mut Printer, attr: Attr) {
                let values = attr.as_dense_array(printer.cx(), Type::$ty).unwrap_or(&[]);
                printer.list("[", "]", values, |printer, &value| printer.integer(value));
            }
        );
    )*};
}

array_attrs! {
    I32Array I32 "an `array<i32: ...>`",
    I64Array I64 "an `array<i64: ...>`",
}
