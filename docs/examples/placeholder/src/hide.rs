//! The pass, and the wrong way to write it.

use ropt::dialects::scf::For;
use ropt::prelude::*;

use crate::ops::Placeholder;

/// Each run of ops in a loop's body that have the same `hole.marker`, and that marker.
fn marked_runs(ir: &Ir, root: Op) -> Vec<(Vec<Op>, Ident)> {
    let marker = |op| ir.attr_named(op, "hole.marker")?.as_string();
    let mut runs = Vec::new();
    for sweep in ir.walk(root).filter(|&op| ir.is::<For>(op)) {
        let ops: Vec<Op> = ir.ops(ir.only_block(sweep, 0)).collect();
        for run in ops.chunk_by(|&a, &b| marker(a) == marker(b)) {
            runs.extend(marker(run[0]).map(|marker| (run.to_vec(), marker)));
        }
    }
    runs
}

pub const HIDE: PassDef = PassDef::function("hide", "Puts placeholders in for marked ops", hide);

fn hide(ir: &mut Ir, _: &mut Env, root: Op) -> Result {
    for (run, marker) in marked_runs(ir, root) {
        run.iter().for_each(|&op| ir.set_attr_named(op, "hole.marker", None));
        ir.enclose(run[0], run[run.len() - 1], |ir, output_types, inputs| {
            Placeholder::create(ir, output_types, marker, inputs)
        })?;
    }
    Ok(())
}

pub const ERASE: PassDef = PassDef::function("erase", "Erases marked ops, which fails", erase);

fn erase(ir: &mut Ir, _: &mut Env, root: Op) -> Result {
    for (run, _) in marked_runs(ir, root) {
        run.into_iter().rev().try_for_each(|op| ir.erase(op))?;
    }
    Ok(())
}
