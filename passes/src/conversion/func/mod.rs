//! Functions and calls, whose signatures become those of the C ABI, and function values.

mod c_interface;
mod signature;

use ropt_dialects::func::{Call, CallIndirect, Constant, Func, Return};
use ropt_dialects::mem;
use ropt_dialects::memref::layout::is_unranked;
use ropt_ir::builtin::Module;
use ropt_ir::prelude::*;

use self::c_interface::CInterface;
use self::signature::Signature;
pub(crate) use self::signature::{dictionary_at, list};
use super::memref::Unranked;
use super::{Lowering, abi, library};

/// The lowering of the `func` dialect.
pub static LOWERING: Lowering = Lowering {
    patterns: &[PATTERNS],
    kept: &[&[Func::DEF, Call::DEF, Return::DEF]],
    convert_type: Some(|cx, ty| {
        ty.as_function(cx).map(|_| Types::from_slice(&[mem::pointer(cx, 0)]))
    }),
    prepare: Some(check_top_level),
};

rules! {
    static PATTERNS;

    Func => fn function;
    Return => fn leave;
    Call => fn call;
    CallIndirect => fn call_indirect;
    Constant => fn function_address;
}

fn check_top_level(ir: &mut Ir, _: &mut Env, root: Op) -> Result {
    if root != ir.root() {
        return Ok(());
    }
    for op in ir.ops(ir.body()) {
        ensure!(ir, op, !ir.is::<Module>(op), "is in another module, and only one can be compiled");
        let stands_alone = ir.has(op, Traits::SYMBOL.with(Traits::ISOLATED));
        ensure!(ir, op, stands_alone, "is outside any function, where nothing would run it");
    }
    Ok(())
}

fn function(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let function = Func::assume(op);
    let (name, entry) = (function.sym_name(ir), ir.entry_block(function.body(ir)));
    let signature = Signature::of(ir, env, (ir, function))?;
    let interface = CInterface::of(ir, env, (ir, function))?;
    let emitted = if entry.is_some() { library::name_of_definition(env, name) } else { name };
    let is_converted = signature.ty == function.function_type(ir);
    if is_converted && emitted == name && interface.is_none() {
        return Err("its signature stays".into());
    }
    if let Some(entry) = entry.filter(|_| !is_converted) {
        let old = ir.types(ir.args(entry));
        replace_arguments(ir, entry, &signature.types(ir.cx()).inputs, |ir, mut fields| {
            abi::from_fields(ir, env, &old, &mut fields)
        })?;
    }
    signature.apply(ir, function);
    function.set_sym_name(ir, emitted);
    match interface {
        Some(interface) if entry.is_some() => interface.export(ir, env, function)?,
        Some(interface) => interface.import(ir, env, function)?,
        None => {}
    }
    Ok(())
}

/// Gives an entry block arguments of other types. `rebuild` makes of those a value for each old one.
pub(crate) fn replace_arguments(
    ir: &mut Ir,
    entry: Block,
    types: &[Type],
    rebuild: impl FnOnce(&mut Ir, &[Value]) -> Result<Values>,
) -> Result {
    let (old, loc) = (Values::from_slice(ir.args(entry)), ir.cursor_loc());
    let fields: Values = types.iter().map(|&ty| ir.add_arg(entry, ty, loc)).collect();
    let new = ir.build_at(ir.start_of(entry), |ir| rebuild(ir, &fields))?;
    old.iter().zip(new).for_each(|(&old, new)| ir.replace_all_uses(old, new));
    ir.erase_args(entry, |index| index < old.len())
}

fn converts(ir: &Ir, env: &Env, values: &[Value]) -> bool {
    values.iter().any(|&value| env.convert_type(ir.ty(value)).is_some())
}

fn leave(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    if !converts(ir, env, ir.operands(op)) {
        return Err("its types stay".into());
    }
    let mut results = Values::from_slice(ir.operands(op));
    for result in &mut results {
        if is_unranked(ir, *result) {
            let on_heap = Unranked::of(ir, env, *result)?.copy_to_heap(ir);
            *result = on_heap.to_value(ir, env, ir.ty(*result));
        }
    }
    let fields = abi::to_fields(ir, env, &results)?;
    ir.set_operands(op, &fields);
    Ok(())
}

/// A function of the module, as the code that uses it must know it.
struct Target {
    symbol: Ident,
    is_external: bool,
    signature: Option<Signature>,
}

impl Target {
    fn named(ir: &Ir, env: &mut Env, name: Ident) -> Result<Self> {
        let found =
            env.symbol(name).and_then(|(module, op)| Some((module, module.cast::<Func>(op)?)));
        let Some(found @ (module, function)) = found else {
            return Ok(Self { symbol: name, is_external: false, signature: None });
        };
        let has_attrs = [Func::ARG_ATTRS, Func::RES_ATTRS]
            .iter()
            .any(|&slot| module.attr(function.op(), slot).is_some());
        let signature = has_attrs.then(|| Signature::of(ir, env, found)).transpose()?;
        let (symbol, is_external) = if module.entry_block(function.body(module)).is_some() {
            (library::name_of_definition(env, name), false)
        } else if let Some(interface) = CInterface::of(ir, env, found)? {
            (interface.request_adapter(env), false)
        } else {
            (name, true)
        };
        Ok(Self { symbol, is_external, signature })
    }
}

fn call(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let callee = Call::assume(op).callee(ir);
    let target = Target::named(ir, env, callee)?;
    let attrs = target.signature.map_or([None; 2], |it| it.attrs);
    let is_done = target.symbol == callee
        && attrs == [Call::ARG_ATTRS, Call::RES_ATTRS].map(|slot| ir.attr(op, slot))
        && !converts(ir, env, ir.operands(op))
        && !converts(ir, env, ir.results(op));
    if is_done {
        return Err("it already follows the ABI".into());
    }
    let arguments = abi::to_fields(ir, env, &Values::from_slice(ir.operands(op)))?;
    let results = abi::field_types(ir, env, &ir.types(ir.results(op)))?;
    let new = Call::create(ir, &results, target.symbol, &arguments).op();
    ir.set_attr(new, Call::ARG_ATTRS, attrs[0]);
    ir.set_attr(new, Call::RES_ATTRS, attrs[1]);
    ir.set_attr(new, Call::NO_INLINE, ir.attr(op, Call::NO_INLINE));
    Ok(replace_call(ir, env, op, new)?)
}

fn call_indirect(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let callee = CallIndirect::assume(op).callee(ir);
    let attrs = [CallIndirect::ARG_ATTRS, CallIndirect::RES_ATTRS].map(|slot| ir.attr(op, slot));
    let signature = Signature::new(ir, env, ir.ty(callee), attrs)?;
    let fields = abi::to_fields(ir, env, &Values::from_slice(ir.operands(op)))?;
    let results = &signature.types(ir.cx()).results;
    let new = mem::CallPointer::create(ir, results, fields[0], &fields[1..]).op();
    ir.set_attr(new, mem::CallPointer::ARG_ATTRS, signature.attrs[0]);
    ir.set_attr(new, mem::CallPointer::RES_ATTRS, signature.attrs[1]);
    Ok(replace_call(ir, env, op, new)?)
}

fn replace_call(ir: &mut Ir, env: &mut Env, old: Op, new: Op) -> Result {
    let fields = Values::from_slice(ir.results(new));
    let mut results = abi::from_fields(ir, env, &ir.types(ir.results(old)), &mut &fields[..])?;
    for result in &mut results {
        if is_unranked(ir, *result) {
            let on_stack = Unranked::of(ir, env, *result)?.move_to_stack(ir, env, old);
            *result = on_stack.to_value(ir, env, ir.ty(*result));
        }
    }
    ir.replace(old, &results);
    Ok(())
}

fn function_address(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let target = Target::named(ir, env, Constant::assume(op).value(ir))?;
    let address = mem::AddressOf::create(ir, mem::pointer(ir.cx(), 0), target.symbol);
    address.set_external(ir, target.is_external || library::is_exported(env, target.symbol));
    env.replace_converted(ir, op, &[address.result(ir)]);
    Ok(())
}
