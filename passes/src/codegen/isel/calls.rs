//! Arguments, calls and returns, as the target's calling convention places them. What goes through
//! memory becomes ordinary loads and stores, which the target's rules then select.

use ropt_dialects::machine::{Base, FrameAddress, MachineOp, Register, RegisterClass, StackSlot};
use ropt_dialects::{arith, func, mem};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::Known;
use super::function::FunctionState;
use crate::codegen::Machine;
use crate::codegen::abi::{
    PAIR, Place, Placement, Results, SIGN_EXTEND, Signature, ZERO_EXTEND, align_up,
};
use crate::codegen::frame::STACK_ALIGNMENT;

type InRegisters<T> = SmallVec<[(Register, T); 8]>;

fn place(
    cx: &Context,
    machine: &Machine,
    (arguments, attrs): (&[Type], Option<Attr>),
    fixed: Option<usize>,
    results: &[Type],
) -> Placement {
    let word = machine.target.layout().word();
    let plain = |types: &[Type]| -> SmallVec<[Type; 16]> {
        types.iter().map(|&ty| if mem::space_of(cx, ty).is_some() { word } else { ty }).collect()
    };
    let is_pair = |&at: &usize| at + 1 < arguments.len() && has_attr(cx, attrs, at, PAIR);
    let pairs: &SmallVec<[usize; 4]> = &(0..arguments.len()).filter(is_pair).collect();
    let (arguments, results) = (&plain(arguments), &plain(results));
    machine.target.place(cx, &Signature { arguments, pairs, fixed, results })
}

/// Whether the argument or result at a position has an attribute.
fn has_attr(cx: &Context, attrs: Option<Attr>, position: usize, name: &str) -> bool {
    attrs.and_then(|all| all.as_array(cx)?.get(position)?.entry(cx, name)).is_some()
}

/// The offset of each field of a C struct, and the slot that holds it.
fn struct_layout(cx: &Context, machine: &Machine, fields: &[Type]) -> (Shape, StackSlot) {
    let (layout, mut end, mut alignment) = (machine.target.layout(), 0, 1);
    let offset = |&ty: &Type| {
        let own_alignment = layout.align_of(cx, ty).unwrap_or(1);
        let start = align_up(end, own_alignment);
        (end, alignment) =
            (start + layout.size_of(cx, ty).unwrap_or(0), alignment.max(own_alignment));
        start
    };
    (fields.iter().map(offset).collect(), [end, alignment])
}

fn field_address(ir: &mut Ir, machine: &Machine, start: Value, offset: i64) -> Value {
    let offset = arith::integer(ir, machine.target.layout().word(), offset);
    mem::Offset::build(ir, start, offset)
}

/// The type that a value has while it is in a register.
fn carrier(ty: Type, register: Register) -> Type {
    match ty.as_float() {
        Some(format) if register.class() == RegisterClass::Integer => Type::int(format.width()),
        _ => ty,
    }
}

pub(in crate::codegen) fn bitcast(ir: &mut Ir, value: Value, ty: Type) -> Value {
    if ir.ty(value) == ty { value } else { arith::Bitcast::build(ir, ty, value) }
}

/// Widens a narrow integer as its attributes ask. C takes a `bool` to be 0 or 1, so an `i1` always is.
fn extend(
    ir: &mut Ir,
    value: Value,
    attrs: Option<Attr>,
    index: usize,
    placement: &Placement,
) -> Value {
    let (cx, ty, wide) = (ir.cx(), ir.ty(value), placement.extended);
    let has = |name| has_attr(cx, attrs, index, name);
    match ty.int_width().is_some_and(|bits| Some(bits) < wide.int_width()) {
        true if placement.always_signed == Some(ty) || has(SIGN_EXTEND) => {
            arith::ExtSI::build(ir, wide, value)
        }
        true if has(ZERO_EXTEND) || ty == Type::I1 => arith::ExtUI::build(ir, wide, value),
        _ => value,
    }
}

/// What the calling convention promises of an integer that arrives in a register. `has` tests its attributes.
fn promise(placement: &Placement, ty: Type, has: impl Fn(&str) -> bool) -> Option<Known> {
    let (bits, wide) = (ty.int_width()?, placement.extended.int_width()?);
    if placement.always_signed == Some(ty) || has(SIGN_EXTEND) {
        return Some(Known::signed(bits, wide));
    }
    has(ZERO_EXTEND).then(|| Known::unsigned(bits).below(wide))
}

/// Puts the entry instruction, at the cursor, in for the arguments of a function's entry block.
pub(super) fn receive_arguments(
    ir: &mut Ir,
    machine: &Machine,
    state: &mut FunctionState,
    function: func::Func,
) -> Result {
    let Some(block) = ir.entry_block(function.body(ir)) else { return Ok(()) };
    let (cx, signature, args) =
        (ir.cx(), function.signature(ir), Values::from_slice(ir.args(block)));
    let (placement, pointer) = (
        place(
            cx,
            machine,
            (&signature.inputs, ir.attr(function.op(), func::Func::ARG_ATTRS)),
            None,
            &signature.results,
        ),
        mem::pointer(cx, 0),
    );
    let used = || args.iter().copied().zip(placement.arguments.iter().copied());
    let mut defs = InRegisters::new();
    for (arg, place) in used().filter(|&(arg, _)| ir.is_used(arg)) {
        if let Place::Register(register) = place {
            defs.push((register, carrier(ir.ty(arg), register)));
        }
    }
    if let Results::Memory { address, .. } = placement.results {
        defs.push((address, pointer));
    }
    let mut new = NewOp::new(machine.target.entry());
    MachineOp::add_abi_values(cx, &mut new, &[], &defs);
    let entry = ir.create(&new);
    let mut received = Values::from_slice(ir.results(entry)).into_iter();
    let attrs = ir.attr(function.op(), func::Func::ARG_ATTRS);
    for (position, (arg, place)) in used().enumerate() {
        let value = match place {
            _ if !ir.is_used(arg) => continue,
            Place::Register(_) => received.next().map(|value| {
                let known =
                    promise(&placement, ir.ty(arg), |name| has_attr(cx, attrs, position, name));
                state.promised.extend(known.map(|known| (value, known)));
                bitcast(ir, value, ir.ty(arg))
            }),
            Place::Stack(offset) => {
                let address = FrameAddress::build(ir, pointer, Base::Incoming, offset);
                Some(mem::Load::build(ir, ir.ty(arg), address))
            }
        };
        value.into_iter().for_each(|value| ir.replace_all_uses(arg, value));
    }
    state.result_address = received.next();
    ir.erase_args(block, |_| true)
}

pub(super) fn select_return(ir: &mut Ir, env: &mut Env, op: func::Return) -> Outcome {
    let (cx, machine, state): (_, _, &mut FunctionState) =
        (ir.cx(), Machine::of(env), env.scratch());
    let mut values = Values::from_slice(op.operands(ir));
    if state.is_main && values.is_empty() {
        values.push(arith::integer(ir, Type::I32, 0));
    }
    let (types, mut uses) = (ir.types(&values), InRegisters::new());
    let placement = place(cx, machine, (&[], None), None, &types);
    match placement.results {
        Results::Registers(ref registers) => {
            for (index, (&register, value)) in registers.iter().zip(values).enumerate() {
                let value = extend(ir, value, state.result_attrs, index, &placement);
                uses.push((register, bitcast(ir, value, carrier(ir.ty(value), register))));
            }
        }
        Results::Memory { returned_in, .. } => {
            let start = state.result_address.ok_or("the function has other results")?;
            for (value, offset) in values.into_iter().zip(struct_layout(cx, machine, &types).0) {
                let address = field_address(ir, machine, start, offset);
                mem::Store::create(ir, value, address);
            }
            uses.extend(returned_in.map(|register| (register, start)));
        }
    }
    let mut exit = NewOp::new(machine.target.exit());
    MachineOp::add_abi_values(cx, &mut exit, &uses, &[]);
    ir.rewrite(op.op(), &exit);
    Ok(())
}

/// A callee may count on the full alignment of a wide vector on the stack. For one, this lowers the stack
/// pointer, and gives its old value.
fn align_stack(
    ir: &mut Ir,
    machine: &Machine,
    arguments: &[Value],
    placement: &Placement,
) -> Option<Value> {
    let (cx, layout) = (ir.cx(), machine.target.layout());
    let on_stack =
        arguments.iter().zip(&placement.arguments).filter(|it| matches!(it.1, Place::Stack(_)));
    let alignments = on_stack.filter_map(|(&value, _)| layout.align_of(cx, ir.ty(value)));
    let alignment = alignments.max().filter(|&it| it > STACK_ALIGNMENT)?;
    let top = mem::StackSave::build(ir, mem::pointer(cx, 0));
    let address = mem::ToInteger::build(ir, layout.word(), top);
    let mask = arith::integer(ir, layout.word(), -alignment);
    let lowered = arith::AndI::build(ir, address, mask);
    let lowered = mem::FromInteger::build(ir, ir.ty(top), lowered);
    mem::StackRestore::create(ir, lowered);
    Some(top)
}

pub(super) fn select_call(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (cx, machine, state): (_, _, &mut FunctionState) =
        (ir.cx(), Machine::of(env), env.scratch());
    let (callee, arguments, fixed) =
        match (ir.cast::<func::Call>(op), ir.cast::<mem::CallLibrary>(op)) {
            (Some(call), _) => (Callee::Symbol(call.callee(ir)), call.operands(ir), None),
            (_, Some(call)) => (Callee::Symbol(call.callee(ir)), call.operands(ir), call.fixed(ir)),
            _ => (Callee::Value(ir.operand(op, 0)), &ir.operands(op)[1..], None),
        };
    let (arguments, types) = (Values::from_slice(arguments), ir.types(ir.results(op)));
    let attrs = ir.attr_named(op, "arg_attrs");
    let placement = place(
        cx,
        machine,
        (&ir.types(&arguments), attrs),
        fixed.map(|count| count as usize),
        &types,
    );
    let (pointer, mut uses) = (|| mem::pointer(cx, 0), InRegisters::new());
    state.outgoing = state.outgoing.max(placement.stack_bytes);
    let old_top = align_stack(ir, machine, &arguments, &placement);
    for (index, (value, &place)) in arguments.into_iter().zip(&placement.arguments).enumerate() {
        let value = extend(ir, value, attrs, index, &placement);
        match place {
            Place::Register(register) => {
                uses.push((register, bitcast(ir, value, carrier(ir.ty(value), register))))
            }
            Place::Stack(offset) => {
                let address = FrameAddress::build(ir, pointer(), Base::Outgoing, offset);
                mem::Store::create(ir, value, address);
            }
        }
    }
    uses.extend(
        placement
            .implicit
            .map(|(register, value)| (register, arith::integer(ir, Type::I32, value))),
    );
    let call = |ir: &mut Ir, uses: &[(Register, Value)], defs: &[(Register, Type)]| {
        let mut new = machine.target.call(cx, callee);
        MachineOp::add_abi_values(cx, &mut new, uses, defs);
        ir.create(&new)
    };
    let results: Values = match placement.results {
        Results::Registers(ref registers) => {
            let defs: InRegisters<Type> =
                registers.iter().zip(&types).map(|(&it, &ty)| (it, carrier(ty, it))).collect();
            let made = call(ir, &uses, &defs);
            // C compilers do not all extend the results that are marked, so only the convention counts.
            let known = |(&value, &ty)| Some((value, promise(&placement, ty, |_| false)?));
            state.promised.extend(ir.results(made).iter().zip(&types).filter_map(known));
            types
                .iter()
                .enumerate()
                .map(|(index, &ty)| bitcast(ir, ir.results(made)[index], ty))
                .collect()
        }
        Results::Memory { address, .. } => {
            let (offsets, slot) = struct_layout(cx, machine, &types);
            let start = state.add_slot(ir, pointer(), slot);
            uses.push((address, start));
            call(ir, &uses, &[]);
            let load = |(&ty, offset)| {
                let address = field_address(ir, machine, start, offset);
                mem::Load::build(ir, ty, address)
            };
            types.iter().zip(offsets).map(load).collect()
        }
    };
    if let Some(top) = old_top {
        mem::StackRestore::create(ir, top);
    }
    ir.replace(op, &results);
    Ok(())
}
