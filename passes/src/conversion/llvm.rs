//! The `llvm` dialect to `mem`: a struct becomes its fields, and assembly gets a result for each.

use ropt_dialects::llvm::{self, AsmDialect, ExtractValue, InlineAsm, IntToPtr, PtrToInt};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

use super::Lowering;
use crate::codegen::Machine;

/// The lowering of `llvm`.
pub static LOWERING: Lowering =
    Lowering { patterns: &[PATTERNS], convert_type: Some(convert_type), ..Lowering::NONE };

rules! {
    static PATTERNS;

    InlineAsm => fn assembly;
    ExtractValue => fn extract;
    IntToPtr => fn to_pointer;
    PtrToInt => fn to_integer;
}

fn convert_type(cx: &Context, ty: Type) -> Option<Types> {
    match (llvm::space_of(cx, ty), llvm::fields(cx, ty)) {
        (Some(space), _) => Some(Types::from_slice(&[mem::pointer(cx, space)])),
        (_, Some(fields)) => Some(fields.flat_map(|field| parts(cx, field)).collect()),
        _ => llvm::is_void(cx, ty).then(Types::new),
    }
}

fn parts(cx: &Context, ty: Type) -> Types {
    convert_type(cx, ty).unwrap_or_else(|| Types::from_slice(&[ty]))
}

fn assembly(ir: &mut Ir, env: &mut Env, op: InlineAsm) -> Outcome {
    let (cx, operands) = (ir.cx(), Values::from_slice(op.operands(ir)));
    if op.asm_dialect(ir) == Some(AsmDialect::Intel) {
        return Err(ir
            .error(op, "must be written in AT&T syntax, not `asm_dialect = intel`")
            .into());
    }
    let results: Types = op.res(ir).map(|result| parts(cx, ir.ty(result))).unwrap_or_default();
    // The legalizer would split or widen any other type, of which the text knows nothing.
    let is_whole = |ty: Type| {
        let machine = env.setting::<Machine>();
        matches!(env.convert_types(&[ty])[..], [one] if llvm::fields(cx, ty).is_none()
            && machine.is_none_or(|machine| machine.register_class(cx, one).is_some()))
    };
    if let Some(ty) = ir.types(&operands).iter().chain(&results).find(|&&ty| !is_whole(ty)) {
        let message =
            format!("has a value of type {}, which no one register of this CPU holds", ty.show(cx));
        return Err(ir.error(op, message).into());
    }
    let operands = env.converted_all(ir, &operands);
    let mut new = mem::Asm::describe(cx, op.asm_string(ir), op.constraints(ir), &operands);
    new.result_types = env.convert_types(&results);
    if op.is_pure(ir) {
        new.def = mem::PureAsm::DEF;
    }
    if op.is_align_stack(ir) {
        new.set_attr(mem::Asm::ALIGNED_STACK, Attr::UNIT);
    }
    let made = ir.create(&new);
    let results = Values::from_slice(ir.results(made));
    env.replace_converted(ir, op, &results);
    Ok(())
}

fn extract(ir: &mut Ir, env: &mut Env, op: ExtractValue) -> Outcome {
    let (cx, mut ty, mut start) = (ir.cx(), ir.ty(op.container(ir)), 0);
    for &position in op.position(ir) {
        let mut fields = llvm::fields(cx, ty).ok_or("it is no struct")?;
        start +=
            env.convert_types(&fields.by_ref().take(position as usize).collect::<Types>()).len();
        ty = fields.next().ok_or("it has no such field")?;
    }
    let (all, count) = (env.converted(ir, op.container(ir)), env.convert_types(&[ty]).len());
    env.replace_converted(ir, op, &all[start..][..count]);
    Ok(())
}

fn to_pointer(ir: &mut Ir, env: &mut Env, op: IntToPtr) -> Outcome {
    let address = arith::IndexCastUI::build(ir, Type::INDEX, op.arg(ir));
    let pointer = mem::FromInteger::build(ir, parts(ir.cx(), ir.ty(op.res(ir)))[0], address);
    env.replace_converted(ir, op, &[pointer]);
    Ok(())
}

fn to_integer(ir: &mut Ir, env: &mut Env, op: PtrToInt) -> Outcome {
    let pointer = env.converted(ir, op.arg(ir))[0];
    let address = mem::ToInteger::build(ir, Type::INDEX, pointer);
    let integer = arith::IndexCastUI::build(ir, ir.ty(op.res(ir)), address);
    ir.replace(op.op(), &[integer]);
    Ok(())
}
