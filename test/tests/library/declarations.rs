//! Declared types, attributes, inference and interfaces.

use ropt::parse::parse_text;
use ropt::prelude::*;
use ropt::print::print;

static DIALECT: DialectDef = DialectDef {
    ops: &[OPS],
    types: TYPES,
    attrs: ATTRS,
    enums: &[Order::DEF],
    ..DialectDef::named("grid")
};

struct Cost(u32);

enum_attr! {
    /// Which index changes fastest.
    pub enum Order = "grid.order", Bare { Rows = "rows", Columns = "columns" }
}

ops! {
    dialect "grid";

    /// Cells in rows and columns.
    type Grid = "of" (cell: FLOAT, #rows: I64Attr, #columns: I64Attr, #order: Order?) {
        format: "`<` $cell `,` $rows `by` $columns (`in` $order^)? `>`",
        verify: |cx, it| if it.rows(cx) > 0 { Ok(()) } else { Err("needs a row".into()) },
        implements: [Cost(7)],
    }

    /// A grid that is not there yet.
    type Promise = "promise" (grid: Grid);

    /// Orders ops.
    type Token = "token";

    /// What is added at two edges.
    attr Margin = "margin" (#top: I64Attr, #label: StringAttr?);

    /// Puts rows on top.
    op Stack = "stack" (base: Grid, more: [Grid], #margin: Margin?, #twice: Flag) -> (result: Grid) {
        format: "$base `[` $more `]` (`with` $margin^)? attr-dict `:` type($base) `[` type($more) `]`",
        infer: stacked,
        implements: [Cost(3)],
    }

    /// The first cell.
    op Corner = "corner" (grid: Grid) -> (cell: Grid::CELL(grid)) {
        format: "$grid attr-dict `:` type($grid)",
        verify: |ir, op| {
            ensure!(ir, op, ir.ty(op.cell(ir)) != Type::F16, "cannot read halves");
            Ok(())
        },
    }

    /// Promises a grid.
    op Later = "later" (grid: Grid, after: Token?) -> (promise: Promise::OF(grid)) {
        format: "$grid (`after` $after^)? attr-dict `for` type($grid)",
    }

    /// A wide number, and when it was read.
    op Clock = "clock" () -> (time: { |_| Type::int(128) }, done: Token) { format: "attr-dict" }

    /// Gives its operands back.
    op Same = "same" (first: [ANY], second: [ANY]) -> (results: [ANY]) {
        format: "$first `and` $second attr-dict `:` type($first) `and` type($second)",
        infer: |_, first, second| Ok(second.iter().chain(first).copied().collect()),
    }
}

fn stacked(
    cx: &Context,
    base: Type,
    more: &[Type],
    margin: Option<Margin>,
    twice: bool,
) -> Result<Type, String> {
    let base = Grid::of(cx, base).ok_or("needs a grid")?;
    let mut rows = base.rows(cx) + margin.map_or(0, |margin| margin.top(cx));
    for grid in more.iter().filter_map(|&ty| Grid::of(cx, ty)) {
        if grid.columns(cx) != base.columns(cx) {
            return Err("needs grids of one width".into());
        }
        rows += grid.rows(cx);
    }
    Ok(Grid::ty(cx, base.cell(cx), rows << u8::from(twice), base.columns(cx), base.order(cx)))
}

fn context() -> Context {
    Tool::new().dialect(&DIALECT).context()
}

/// The printed text of a function with this body, or its error.
fn reprinted(body: &str) -> String {
    let text = format!(
        "!a = !grid.of<f32, 2 by 3>
        func.func @f(%a: !a, %b: !grid.of<f16, 1 by 4 in columns>, %t: !grid.token) {{ {body}\nreturn }}"
    );
    let cx = context();
    let ir = parse_text(&cx, &text).and_then(|ir| ropt::verify(&ir, ir.root()).map(|()| ir));
    ir.map_or_else(|error| error.to_string(), |ir| print(&ir, ir.root(), &Default::default()))
}

#[track_caller]
fn assert_gives(body: &str, wanted: &str) {
    let text = reprinted(body);
    assert!(text.contains(wanted), "{text}");
}

#[test]
fn types_and_attributes_print_as_they_are_written() {
    assert_gives("", "%arg1: !grid.of<f16, 1 by 4 in columns>, %arg2: !grid.token)");
    assert_gives("%0 = grid.stack %a[] with <1, \"x\"> : !a[]", "with <1, \"x\"> :");
    assert_gives(
        "%0 = grid.stack %a[] with #grid.margin<1> {m = #grid.margin<2>} : !a[]",
        "with <1> {m = #grid.margin<2>}",
    );
}

#[test]
fn parameters_are_checked() {
    let error = |ty: &str| reprinted(&format!("%0 = ub.poison : {ty}"));
    assert_eq!(error("!grid.of<i8, 1 by 1>"), "error: `cell` of `grid.of` must be a float");
    assert_eq!(error("!grid.of<f32, 0 by 1>"), "error: `grid.of` needs a row");
    assert_eq!(error("!grid.promise<f32>"), "error: `grid` of `grid.promise` must be a `!grid.of`");
}

#[test]
fn result_types_follow_in_text() {
    let with_type = |op: &str, ty: &str| {
        assert_gives(&format!("{op}\n%9 = grid.same %0 and : {ty} and"), "module")
    };
    with_type("%0 = grid.corner %a : !a", "f32");
    with_type("%0 = grid.later %a after %t for !a", "!grid.promise<!a>");
    with_type("%0, %1 = grid.clock", "i128");
    with_type("%1, %0 = grid.clock", "!grid.token");
    with_type("%0 = grid.stack %a[%a, %a] with <1> {twice} : !a[!a, !a]", "!grid.of<f32, 14 by 3>");
    with_type("%0, %1 = grid.same %a and %t : !a and !grid.token", "!grid.token");
}

#[test]
fn wrong_types_are_refused() {
    assert_gives(
        "%0 = grid.stack %a[%b] : !a[!grid.of<f16, 1 by 4 in columns>]",
        "`grid.stack` needs grids of one width",
    );
    assert_gives(
        "%0 = grid.stack %a[%t] : !a[!grid.token]",
        "needs `more` to be a `!grid.of`, not !grid.token",
    );
    assert_gives(
        "%0 = \"grid.stack\"(%a, %a) : (!a, !a) -> !a",
        "needs results of (!grid.of<f32, 4 by 3>), not (!grid.of<f32, 2 by 3>)",
    );
    assert_gives(
        "%0 = grid.corner %b : !grid.of<f16, 1 by 4 in columns>",
        "`grid.corner` cannot read halves",
    );
}

#[test]
fn builders_infer_and_interfaces_are_found() {
    let cx = context();
    let mut ir = Ir::new(&cx);
    let grid = ropt::dialects::ub::Poison::build(
        &mut ir,
        Grid::ty(&cx, Type::F64, 2, 3, Some(Order::Rows)),
    );
    let stack = Stack::create(&mut ir, grid, &[grid]);
    assert_eq!(ir.ty(stack.result(&ir)).show(&cx), "!grid.of<f64, 4 by 3 in rows>");
    assert_eq!(Attr::from(Margin::new(&cx, 1, None)).show(&cx), "#grid.margin<1>");
    assert_eq!(ir.def(stack.op()).interface().map(|Cost(cost)| *cost), Some(3));
    assert_eq!(Grid::DEF.interface().map(|Cost(cost)| *cost), Some(7));
    assert!(Corner::DEF.interface::<Cost>().is_none());
}
