//! The placeholder.

use ropt::prelude::*;

ops! {
    dialect "hole";

    /// Stands for the ops in its region, which are never compiled. The assembly has `marker` instead.
    op Placeholder = "placeholder" (#marker: StringAttr, inputs: [ANY]) -> (outputs: [ANY]) {
        regions: [body: one_block],
        traits: [ISOLATED],
        terminator: Yield,
        format: "$marker `(` $inputs `)` `:` functional-type($inputs, $outputs) attr-dict-with-keyword $body",
        verify: verify_marker,
        verify_regions: verify_flows,
        implements: [Meaning(run_kept_ops)],
    }

    /// Gives the values that flow out of a placeholder.
    op Yield = "yield" (outputs: [ANY]) {
        traits: [PURE, TERMINATOR],
        parents: [Placeholder],
        format: "attr-dict ($outputs^ `:` type($outputs))?",
    }
}

/// The marker goes into the assembly as it is, so it must be only a name.
fn verify_marker(ir: &Ir, op: Placeholder) -> Result {
    let marker = op.marker(ir).bytes(ir.cx());
    let is_name = marker.first().is_some_and(u8::is_ascii_alphabetic)
        && marker.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    ensure!(ir, op, is_name, "needs a marker of letters, digits and `_` that starts with a letter");
    Ok(())
}

fn verify_flows(ir: &Ir, op: Placeholder) -> Result {
    let body = ir.only_block(op.op(), 0);
    let yielded = ir.terminator(body).map_or(&[][..], |end| ir.operands(end));
    let agree = |a, b| ir.types(a) == ir.types(b);
    ensure!(ir, op, agree(op.inputs(ir), ir.args(body)), "needs a body that takes its inputs");
    ensure!(ir, op, agree(op.outputs(ir), yielded), "needs a body that yields its outputs");
    Ok(())
}

fn run_kept_ops(code: &mut Code, ir: &Ir, op: Op) -> Run {
    let body = ir.only_block(op, 0);
    code.pass(ir.args(body), ir.operands(op));
    let yielded = code.block(body);
    code.pass(ir.results(op), yielded);
    Ok(())
}
