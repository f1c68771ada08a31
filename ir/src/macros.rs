//! The doors to the procedural macros. They pass on the path of this crate, so that the macros work
//! in a crate that depends on `ropt` alone.

/// Declares ops, types and attributes. Each op gets a typed view, a builder, a verifier, a parser and a printer, and `OPS`
/// lists them all for the [`DialectDef`](crate::def::DialectDef).
///
/// ```
/// use ropt_ir::prelude::*;
///
/// ops! {
///     dialect "toy";
///
///     /// Limits a number to at most `bound`.
///     op Clamp = "clamp" <T: INTEGER> (input: T, #bound: I64Attr) -> (result: T) {
///         traits: [PURE],
///         format: "$input `to` $bound attr-dict `:` type($input)",
///     }
/// }
/// ```
///
/// # The signature
///
/// | Form | Declares |
/// |---|---|
/// | `<T: INTEGER>` | A type variable, with an optional [constraint](crate::def::constraints) |
/// | `x: T`, `x: T?`, `x: [T]` | One, an optional or any number of operands or results |
/// | `x: index`, `x: i1`, `x: f32` | Values of exactly that type |
/// | `x: { function }` | Values of exactly the type that a `fn(&Context) -> Type` makes |
/// | `x: MEMREF` | Values that each meet a constraint |
/// | `x: Span`, `<S: Span>` | Values of a declared type, with any parameters |
/// | `x: ELEMENT_OF(y)` | The type that a [function](crate::def::TypeFunction) gives for `y`'s, or a variable's |
/// | `x: type_of(y)` | The type of the value or attribute `y` |
/// | `x: VECTOR + type_of(y)` | Both |
/// | `#a: I64Attr`, `#a: I64Attr?` | A required or optional [attribute](crate::def::AttrType) |
/// | `#a: I64Attr = 1`, `#a: I64Attr? = 1` | One with a default, which is stored or only implied |
/// | `#a: Flag` | A unit attribute, read as a `bool` |
/// | `^to`, `^to(args)` | A successor, and the operand group that it is passed |
/// | `^[to](args / sizes)` | Any number of successors, which divide `args` as the attribute `sizes` says |
///
/// # The body
///
/// | Field | Holds |
/// |---|---|
/// | `regions` | `[body: one_block, rest: [any]]`; the kinds are `any`, `one_block` and `at_most_one_block` |
/// | `traits` | Constants of [`Traits`](crate::def::Traits) |
/// | `effects` | `[Read(source), Write]`: an [`EffectKind`](crate::def::EffectKind), and the value that names the memory |
/// | `parents`, `terminator` | The ops that it must be in; the op that ends its blocks |
/// | `default_dialect` | The dialect whose name the ops in it may leave out |
/// | `format` | The custom syntax, in the language of MLIR's `assemblyFormat` |
/// | `parse`, `print` | `fn(&mut Parser, &mut ParsedOp) -> Result` and `fn(&mut Printer, &Ir, Self)`, in place of `format` |
/// | `name`, `names` | A name for its first result, or `fn(&Ir, Self, &mut ResultNames)` |
/// | `infer` | `fn(&Context, operand types.., attributes..) -> Result<Type, String>`, or `Types` unless it has one result |
/// | `verify`, `verify_regions` | `fn(&Ir, Self) -> Result`, run before and after the ops in it are verified |
/// | `verify_symbols` | `fn(&Ir, Self, &Symbols) -> Result` |
/// | `implements` | A value of each interface |
///
/// A hook may be a closure, which gets `Self`. A function may take a plain `Op`, and so serve several ops.
///
/// `template Binary <T> (lhs: T, rhs: T) -> (result: T) { ... }` names a signature and a body, and
/// `op Add = "add": Binary { ... }` or `op Sub = "sub": Binary;` uses it. Lists in the op's body add to
/// the template's; other fields replace them. A template can build on another in the same way.
///
/// # Types and attributes
///
/// ```
/// # use ropt_ir::prelude::*;
/// ops! {
///     dialect "toy";
///
///     /// A number with `fraction` bits after the point: `!toy.fixed<i16, 8>`.
///     type Fixed = "fixed" (storage: INTEGER, #fraction: I64Attr) {
///         verify: |cx, it| if it.fraction(cx) >= 0 { Ok(()) } else { Err("needs 0 or more bits".into()) },
///     }
///
///     /// `#toy.limits<0 to 9>`, which an op's format writes as `<0 to 9>`.
///     attr Limits = "limits" (#low: I64Attr, #high: I64Attr) { format: "`<` $low `to` $high `>`" }
///
///     /// The integer that holds a number.
///     op Bits = "bits" (input: Fixed, #limits: Limits?) -> (result: Fixed::STORAGE(input));
/// }
/// ```
///
/// A parameter is a type that meets a constraint, or after `#` an attribute. The last may be optional. The
/// body may have `format`, or `parse` and `print`, and `verify` and `implements`; see
/// [`ParametricDef`](crate::def::ParametricDef). `TYPES` and `ATTRS` list them for the dialect.
///
/// `Fixed::ty(cx, parameters)` and `Limits::new(cx, parameters)` make one, and `of(cx, it)` gives a view
/// with an accessor per parameter. For signatures, a type has a function per parameter that is a type,
/// such as `Fixed::STORAGE`. If that is its one parameter, `OF` goes the other way.
///
/// # What is generated for an op
///
/// - An accessor per part, a setter per attribute, and a slot constant per part, such as `Clamp::INPUT`.
/// - `create(ir, result types, arguments)` makes the op at the cursor. The arguments are its operands,
///   required attributes and successors, as declared. Result types that follow from them are left out.
/// - `build`, for an op of one result, does the same and gives that result.
/// - `describe(cx, arguments)` gives a [`NewOp`](crate::NewOp) without result types.
#[macro_export]
macro_rules! ops {
    ($($declarations:tt)*) => { $crate::__macros::ops! { [$crate] $($declarations)* } };
}

/// Declares a list of [`Pattern`](crate::rewrite::Pattern)s, for canonicalization, lowering or
/// instruction selection alike.
///
/// ```text
/// rules! {
///     /// Identities of addition.
///     pub static SIMPLIFY;
///
///     AddI(x, 0) => x;
///     SubI(x, x) => 0;
///     AddI(AddI(x, int(a)), int(b)): T if is_narrow(T) => AddI(x, { a.wrapping_add(b) });
///     for (Min, LESS) in [(MinSI, Slt), (MinUI, Ult)] {
///         Min(a, b) => Select(CmpI(LESS, a, b), a, b);
///     }
///     Switch => fn lower_switch;
/// }
/// ```
///
/// # The left side
///
/// | Form | Matches |
/// |---|---|
/// | `Op(a, b)` | That op, or a value that it produces. The arguments are those of its builder. A commutative op matches either way round |
/// | `Op(a, b, flags = f)` | The same, and the value of an optional attribute |
/// | `x`, `T`, `_` | Anything. A name that stands twice must be the same thing twice |
/// | `x @ pattern` | The pattern, and names what it matched |
/// | `4`, `-1` | That integer, or a constant that is it in every lane |
/// | `i32`, `f64`, `index`, `Kind::Case` | What equals it |
/// | `test(a, b)` | What makes `test(ir, it)` give `Some((a, b))`, or with no arguments `true` |
/// | `parts(a, b)` | In a conversion, a value whose type converts to that many, and names those |
/// | `pattern: type` | The pattern, if the value's type matches too |
/// | `... if condition` | The same, if Rust code that sees the names, `ir` and `env` agrees |
///
/// # The right side
///
/// | Form | Gives |
/// |---|---|
/// | `Op(a, b)`, `Op(a, b): type` | A new op. Without a type that is given or follows, it has the root's. At the top, the root is rewritten in place |
/// | `Op(a, b, flags = f)` | The same with an optional attribute. No flag is ever carried over unasked |
/// | `helper(a, b)` | What `helper(ir, a, b)` returns |
/// | `{ rust }`, `4`, `x` | That value. Where a `Value` is wanted, an integer becomes a constant: `4: type`, or of the op's type |
/// | `[a, b]`, `[]` | Those values, for an argument that is a list |
/// | `parts(a, b)` | In a conversion, a result whose type converts, by the values that stand for it |
/// | `(a, b)`, `()` | A value for each of the root's results |
/// | `... where x = term, y = term` | The same, with terms that are built first and once |
///
/// Of two rules that match, the one that tests more wins, and then the earlier. `Op => fn name;` adds a
/// Rust pattern, `fn(&mut Ir, &mut Env, Op) -> Outcome`, which is tried after the rules. `_ => fn name;`
/// adds one for all ops, which is tried last.
#[macro_export]
macro_rules! rules {
    ($($rules:tt)*) => { $crate::__macros::rules! { [$crate] $($rules)* } };
}
