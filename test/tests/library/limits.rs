//! Deep input works on an ordinary thread, and input past a limit gets a short located error.

use ropt::parse::{MAX_NESTING, parse};
use ropt::print::{PrintOptions, print};
use ropt::{Tool, verify};

/// Takes text through all that recurses, and gives what is printed or the rendered error.
fn process(text: String) -> Result<String, String> {
    let work = move || {
        let mut cx = Tool::new().context();
        cx.allow_unregistered = true;
        let source = cx.add_source("deep", text).unwrap();
        let mut ir = parse(&cx, source).map_err(|error| error.render(&cx, false))?;
        verify(&ir, ir.root()).map_err(|error| error.render(&cx, false))?;
        let copy = ir.duplicate();
        while let Some(op) = ir.last_op(ir.body()) {
            ir.erase(op).unwrap();
        }
        let narrow = PrintOptions { width: Some(40), debug_info: true, ..PrintOptions::default() };
        assert!(print(&copy, copy.root(), &narrow).contains("module"));
        Ok(print(&copy, copy.root(), &PrintOptions::default()))
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

fn nest(depth: usize, open: &str, core: &str, close: &str) -> String {
    open.repeat(depth) + core + &close.repeat(depth)
}

fn op_with(attribute: &str) -> String {
    format!("\"t.op\"() {{x = {attribute}}} : () -> ()\n")
}

fn each_kind_of_nesting(depth: usize) -> Vec<String> {
    let map = |expr: String| op_with(&format!("affine_map<(i)[n] -> ({expr})>"));
    let ones = "1x".repeat(depth);
    let chain: String = (0..depth).map(|at| format!("#a{} = [#a{at}]\n", at + 1)).collect();
    vec![
        nest(depth, "module {", "", "}"),
        nest(depth, "\"t.op\"() ({", "", "}) : () -> ()"),
        op_with(&nest(depth, "tuple<", "i1", ">")),
        op_with(&nest(depth, "memref<1x", "i1", ">")),
        op_with(&nest(depth, "(", "i1", ") -> ()")),
        op_with(&nest(depth, "[", "1", "]")),
        op_with(&nest(depth, "{a = ", "1", "}")),
        op_with(&format!("dense<{}> : tensor<{ones}i8>", nest(depth, "[", "1", "]"))),
        op_with(&format!("loc({})", nest(depth, "\"n\"(", "unknown", ")"))),
        map(nest(depth, "(", "i", ") floordiv n")),
        map(nest(depth, "", "i", " mod n floordiv 3").replace(" floordiv 3 mod", " ceildiv")),
        format!("#a0 = 1\n{chain}{}", op_with(&format!("#a{depth}"))),
    ]
}

fn assert_refused(text: String) {
    let error = process(text).expect_err("it is past a limit");
    assert!(error.starts_with("deep:") && error.contains("limit"), "{error}");
    assert!(error.len() < 1000, "{error}");
}

#[test]
fn nesting_up_to_the_limit_works() {
    for text in each_kind_of_nesting(MAX_NESTING - 4) {
        process(text).unwrap();
    }
}

#[test]
fn kinds_of_nesting_combine() {
    let expr = nest(256, "(", "i", ") floordiv n");
    let ty = nest(256, "tuple<", &format!("memref<1xi8, affine_map<(i)[n] -> ({expr})>>"), ">");
    let text = nest(256, "module {", &op_with(&nest(256, "[", &ty, "]")), "}");
    assert_eq!(process(text).unwrap().matches("floordiv").count(), 256);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    each_kind_of_nesting(4 * MAX_NESTING).into_iter().for_each(assert_refused);
}

fn doubling_aliases(levels: usize) -> String {
    let level = |at: usize| format!("!t{} = tuple<!t{at}, !t{at}>\n", at + 1);
    std::iter::once("!t0 = i1\n".to_owned()).chain((0..levels).map(level)).collect()
}

#[test]
fn aliases_cannot_expand_without_bound() {
    assert_refused(doubling_aliases(64));
    assert_refused(doubling_aliases(19) + &op_with("!t19").repeat(100));
}

#[test]
fn counts_allocate_nothing() {
    let splat = "dense<1> : tensor<4000000000x4000000000xi64>";
    assert!(process(op_with(splat)).unwrap().contains(splat));
    let error = process("%r:4000000000 = \"t.op\"() : () -> i1".into()).unwrap_err();
    assert!(error.contains("4000000000 are named"), "{error}");
    assert_refused(op_with(&format!("dense<[{}1]> : tensor<99xi16777215>", "1, ".repeat(98))));
}

#[test]
fn an_error_on_a_huge_line_is_short() {
    let error = process(op_with(&format!("[{}`]", "\"é\", ".repeat(20_000)))).unwrap_err();
    assert!(error.starts_with("deep:1:120016: error: ") && error.len() < 1000, "{error}");
}
