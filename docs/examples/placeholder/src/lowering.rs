//! A placeholder becomes one line of assembly: its marker, and the register of each output and input.

use ropt::dialects::mem::Asm;
use ropt::prelude::*;

use crate::ops::Placeholder;

pub static LOWERING: Lowering = Lowering { patterns: &[RULES], ..Lowering::NONE };

rules! {
    static RULES;

    Placeholder => fn lower_placeholder;
}

fn lower_placeholder(ir: &mut Ir, env: &mut Env, op: Placeholder) -> Outcome {
    let inputs = env.converted_all(ir, &Values::from_slice(op.inputs(ir)));
    let types = env.convert_types(&ir.types(op.outputs(ir)));
    let registers: Vec<_> = (0..types.len() + inputs.len()).map(|at| format!("${at}")).collect();
    let text = format!("{} {}", op.marker(ir).text(ir.cx()), registers.join(", "));
    let constraints = "=&r,".repeat(types.len()) + &"r,".repeat(inputs.len()) + "~{cc},~{memory}";
    let line = Asm::create(ir, &types, ir.cx().ident(text), ir.cx().ident(constraints), &inputs);
    env.replace_converted(ir, op, &Values::from_slice(line.results(ir)));
    Ok(())
}
