//! Functions, calls and returns whose types change. Each rewrite takes one step, and the driver repeats it.
//!
//! A value crosses a call in its converted form, with what the C ABI adds: a half is the low bits of an
//! `f32`, an integer is extended if its attributes ask, and the words of a pair are marked as such.

use ropt_dialects::arith::{self, Bitcast, ExtUI, OrI, TruncI};
use ropt_dialects::{func, mem};
use ropt_ir::prelude::*;

use super::scalars;
use super::types::{Step, holds, is_half};
use crate::codegen::Machine;
use crate::codegen::abi::{PAIR, SIGN_EXTEND, ZERO_EXTEND};
use crate::conversion::func::{dictionary_at, list, replace_arguments};

const ATTRS: [&str; 2] = ["arg_attrs", "res_attrs"];

fn step(env: &Env, ty: Type) -> Option<Step> {
    Step::of(Machine::of(env), env.cx(), ty)
}

fn goes_as_float(env: &Env, ty: Type) -> bool {
    is_half(ty) && step(env, ty).is_some() && holds(Machine::of(env), env.cx(), Type::F32)
}

fn passed_types(env: &Env, ty: Type) -> Types {
    if goes_as_float(env, ty) { Types::from_slice(&[Type::F32]) } else { env.convert_types(&[ty]) }
}

/// The types that are passed for `types`, and their `arg_attrs` or `res_attrs`.
fn passed(env: &Env, types: &[Type], attrs: Option<Attr>) -> (Types, Option<Attr>) {
    let (cx, mut all, mut dictionaries) = (env.cx(), Types::new(), Vec::new());
    let empty = dictionary_at(cx, None, 0);
    for (position, &ty) in types.iter().enumerate() {
        let parts = passed_types(env, ty);
        let first = match step(env, ty) {
            Some(Step::Expand(2, _)) => Attr::dictionary(cx, [(cx.ident(PAIR), Attr::UNIT)]),
            _ => dictionary_at(cx, attrs.filter(|_| parts.len() == 1), position),
        };
        dictionaries.extend((0..parts.len()).map(|part| if part == 0 { first } else { empty }));
        all.extend(parts);
    }
    (all, list(cx, dictionaries))
}

fn send(ir: &mut Ir, env: &mut Env, values: &[Value], attrs: Option<Attr>) -> Values {
    let (cx, mut sent) = (ir.cx(), Values::new());
    for (position, &value) in values.iter().enumerate() {
        let has = |name| dictionary_at(cx, attrs, position).entry(cx, name).is_some();
        match step(env, ir.ty(value)) {
            Some(Step::AsBits) if goes_as_float(env, ir.ty(value)) => {
                let bits = env.converted(ir, value)[0];
                // Some ABIs want a narrow float inside a NaN, and the others ignore those bits.
                let (low, nan) =
                    (ExtUI::build(ir, Type::I32, bits), arith::integer(ir, Type::I32, -1 << 16));
                let boxed = OrI::build(ir, low, nan);
                sent.push(Bitcast::build(ir, Type::F32, boxed));
            }
            Some(Step::Promote(_)) if has(SIGN_EXTEND) || has(ZERO_EXTEND) => {
                sent.push(scalars::extended(ir, env, value, has(SIGN_EXTEND)))
            }
            _ => sent.extend(env.converted(ir, value)),
        }
    }
    sent
}

fn receive(ir: &mut Ir, env: &mut Env, types: &[Type], mut parts: &[Value]) -> Values {
    let each = |&ty: &Type| {
        let own = parts.split_off(..passed_types(env, ty).len()).expect("all parts are passed");
        if !goes_as_float(env, ty) {
            return env.unconverted(ir, ty, own);
        }
        let boxed = Bitcast::build(ir, Type::I32, own[0]);
        let bits = TruncI::build(ir, Type::I16, boxed);
        env.unconverted(ir, ty, &[bits])
    };
    types.iter().map(each).collect()
}

pub(super) fn function(ir: &mut Ir, env: &mut Env, function: func::Func) -> Outcome {
    let (op, old) = (function.op(), function.signature(ir));
    let [inputs, results] =
        [0, 1].map(|at| passed(env, [&old.inputs, &old.results][at], ir.attr_named(op, ATTRS[at])));
    if let Some(entry) = ir.entry_block(function.body(ir)) {
        replace_arguments(ir, entry, &inputs.0, |ir, parts| {
            Ok(receive(ir, env, &old.inputs, parts))
        })?;
    }
    let history: &mut ResultAttrs = env.scratch();
    if history.0.replace(op) != Some(op) {
        history.1.clear();
    }
    history.1.push(ir.attr_named(op, ATTRS[1]));
    function.set_function_type(ir, Type::function(ir.cx(), &inputs.0, &results.0));
    ir.set_attr_named(op, ATTRS[0], inputs.1);
    ir.set_attr_named(op, ATTRS[1], results.1);
    Ok(())
}

/// The `res_attrs` that the current function had before each of its steps, which its returns take too.
#[derive(Default)]
struct ResultAttrs(Option<Op>, Vec<Option<Attr>>);

pub(super) fn leave(ir: &mut Ir, env: &mut Env, op: func::Return) -> Outcome {
    let mut values = Values::from_slice(op.operands(ir));
    for attrs in env.scratch::<ResultAttrs>().1.clone() {
        values = send(ir, env, &values, attrs);
    }
    ir.set_operands(op.op(), &values);
    Ok(())
}

pub(super) fn call(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (mut new, attrs) = (ir.describe(op), ATTRS.map(|name| ir.attr_named(op, name)));
    let arguments: Values =
        new.operands.drain(usize::from(ir.is::<mem::CallPointer>(op))..).collect();
    let (types, results) = (ir.types(&arguments), ir.types(ir.results(op)));
    if let Some(fixed) = ir.cast::<mem::CallLibrary>(op).and_then(|call| call.fixed(ir)) {
        let count: usize =
            types.iter().take(fixed as usize).map(|&ty| passed_types(env, ty).len()).sum();
        new.set_attr(mem::CallLibrary::FIXED, Attr::int(ir.cx(), Type::I64, count as i64));
    }
    let result_attrs;
    (new.result_types, result_attrs) = passed(env, &results, attrs[1]);
    new.operands.extend(send(ir, env, &arguments, attrs[0]));
    let call = ir.create(&new);
    ir.set_attr_named(call, ATTRS[0], passed(env, &types, attrs[0]).1);
    ir.set_attr_named(call, ATTRS[1], result_attrs);
    let values = receive(ir, env, &results, &Values::from_slice(ir.results(call)));
    ir.replace(op, &values);
    Ok(())
}
