//! Rules over converted types: to no value, to one and to two.

use ropt::dialects::arith::{AddI, CmpI, IntPredicate};
use ropt::dialects::cf::CondBr;
use ropt::interpret::Interpreter;
use ropt::prelude::*;

static DIALECT: DialectDef = DialectDef { ops: &[OPS], types: TYPES, ..DialectDef::named("till") };

ops! {
    dialect "till";

    /// An `i64`.
    type Cents = "cents";
    /// Nothing at run time.
    type Receipt = "receipt";
    /// Cents, and an `i8` that counts them.
    type Basket = "basket";

    /// A constant.
    op Price = "price" (#value: I64Attr) -> (result: Cents) { format: "$value attr-dict" }
    /// Holds nothing.
    op Empty = "empty" () -> (result: Basket) { format: "attr-dict" }
    /// One more item.
    op Put = "put" (basket: Basket, item: Cents) -> (result: Basket) { format: "$basket `,` $item attr-dict" }
    /// The sum and the count.
    op Pay = "pay" (basket: Basket) -> (sum: i64, receipt: Receipt, count: i8) { format: "$basket attr-dict" }
    /// Goes on with the sum, unless it is zero.
    op IfOwed = "if_owed" (basket: Basket, ^yes, ^no) {
        traits: [TERMINATOR],
        format: "$basket `,` $yes `,` $no attr-dict",
    }
    /// Has rules with the wrong numbers of parts.
    op Odd = "odd" (basket: Basket) -> (result: Cents) { format: "$basket attr-dict" }
}

rules! {
    static RULES;

    Price(value) => parts(value);
    Empty() => parts(0, 0);
    Put(parts(sum, count), parts(item)) => parts(AddI(sum, item), AddI(count, 1));
    Pay(parts(sum, count)) => (sum, parts(), count);
    IfOwed(parts(sum, _), yes, no) => CondBr(CmpI(IntPredicate::Ne, sum, 0: i64), yes, [], no, []);
    Odd(parts(sum)) => parts(sum);
    Odd(parts(sum, count)) => parts(sum, count);
}

fn convert(cx: &Context, ty: Type) -> Option<Types> {
    let all: [(Type, &[Type]); 3] = [
        (Receipt::ty(cx), &[]),
        (Cents::ty(cx), &[Type::I64]),
        (Basket::ty(cx), &[Type::I64, Type::I8]),
    ];
    all.into_iter().find(|&(own, _)| own == ty).map(|(_, parts)| parts.into())
}

static LOWERING: Lowering =
    Lowering { patterns: &[RULES], convert_type: Some(convert), ..Lowering::NONE };

/// What a program prints once it is lowered, or the error.
fn output(body: &str) -> String {
    let tool = Tool::new().dialect(&DIALECT).lowering(&LOWERING);
    let (cx, text) =
        (tool.context(), format!("func.func @main() {{ %empty = till.empty\n{body} }}"));
    let mut ir = ropt::parse::parse_text(&cx, &text).unwrap();
    if let Err(error) = tool.run_passes(&mut ir, "lower", &mut Vec::new()) {
        return error.render(&cx, false);
    }
    let mut printed = Vec::new();
    Interpreter::new(&ir, &mut printed).run_main(Interpreter::find_main(&ir).unwrap()).unwrap();
    String::from_utf8(printed).unwrap()
}

#[test]
fn parts_are_taken_and_given() {
    let body = "%price = till.price 250
          %one = till.put %empty, %price
          %two = till.put %one, %price
          till.if_owed %two, ^pay, ^leave
        ^pay:
          %sum, %receipt, %count = till.pay %two
          vector.print %sum : i64
          vector.print %count : i8
          return
        ^leave:
          return";
    assert_eq!(output(body), "500\n2\n");
}

#[test]
fn the_wrong_number_of_parts_declines() {
    let error = output("%odd = till.odd %empty\nreturn");
    assert!(error.contains("`parts(sum)` does not match"), "{error}");
    assert!(error.contains("the result's type does not convert to 2 parts"), "{error}");
}
