//! Selecting inline assembly: each operand takes one of the forms that its constraint allows.

use ropt_dialects::machine::{InlineAsm, RegisterClass};
use ropt_dialects::mem;
use ropt_ir::prelude::*;

use super::constraints::{Choice, Complaint, Constraint, Constraints, allocatable, refusal};
use super::text::{immediate_text, register_text, replace_operands, utf8};
use crate::codegen::Machine;
use crate::codegen::isel::bitcast;

#[derive(Clone, Copy)]
enum Form<'a> {
    Immediate(i64),
    /// In an address space.
    Memory(i64),
    /// As a value of a type that the register holds.
    Register(&'a Choice, Type),
}

/// A constant that an immediate of the constraint takes, read as signed or else as unsigned.
fn immediate(ir: &Ir, constraint: &Constraint, value: Value) -> Option<i64> {
    let (signed, bits) = (ir.constant_int(value)?, ir.ty(value).int_width()?);
    let unsigned = ropt_ir::zero_extend(signed, bits) as i64;
    let readings = [if bits == 1 { unsigned } else { signed }, unsigned];
    readings.into_iter().find(|&number| constraint.immediates.iter().any(|(fits, _)| fits(number)))
}

/// The type, or else the one with the same bits, that a class of registers holds.
fn carrier(cx: &Context, machine: &Machine, ty: Type, class: RegisterClass) -> Option<Type> {
    let pairs = [
        (Type::I32, Type::F32),
        (Type::F32, Type::I32),
        (Type::I64, Type::F64),
        (Type::F64, Type::I64),
    ];
    let other = pairs.into_iter().find(|pair| pair.0 == ty).map(|pair| pair.1);
    [ty].into_iter().chain(other).find(|&ty| machine.register_class(cx, ty) == Some(class))
}

fn form_of<'a>(
    ir: &Ir,
    machine: &Machine,
    op: Op,
    number: usize,
    constraint: &'a Constraint,
    value: Value,
) -> Result<Form<'a>> {
    let (cx, ty) = (ir.cx(), ir.ty(value));
    let form = match &constraint.registers {
        _ if constraint.is_indirect => mem::space_of(cx, ty).map(Form::Memory),
        _ if let Some(number) = immediate(ir, constraint, value) => Some(Form::Immediate(number)),
        Some(choice) => carrier(cx, machine, ty, choice.class).map(|ty| Form::Register(choice, ty)),
        None => None,
    };
    form.ok_or_else(|| {
        let wanted = match &constraint.registers {
            _ if constraint.is_indirect => "a pointer".into(),
            Some(Choice { class: RegisterClass::Integer, .. }) => {
                "of a type that an integer register holds".into()
            }
            Some(_) => "of a type that a float or vector register holds".into(),
            None => constraint.immediates.iter().map(|it| it.1).collect::<Vec<_>>().join(", or "),
        };
        let error = refusal(
            ir,
            op,
            format!(
                "cannot take ${number} as `{}`, for which it must be {wanted}",
                constraint.text
            ),
        );
        let found = match (ir.constant(value), ir.producer(value)) {
            (Some(constant), _) => format!("the constant {}", constant.show(cx)),
            _ if constraint.is_result => format!("a result of type {}", ty.show(cx)),
            (_, Some(producer)) if ir.def(producer) != machine.target.entry() => {
                format!(
                    "the {} that `{}` gives here, when the program runs",
                    ty.show(cx),
                    ir.name(producer)
                )
            }
            _ => {
                format!("an argument of type {}, which arrives when the program runs", ty.show(cx))
            }
        };
        error.note(ir.value_loc(value), format!("${number} is {found}"))
    })
}

/// How the text is to mention an operand, whose number among those in registers is `number`.
fn mention(machine: &Machine, form: Form, number: usize, modifier: Option<char>) -> Option<String> {
    let target = machine.target;
    match (form, modifier) {
        (Form::Immediate(value), _) => immediate_text(target, value, modifier),
        (Form::Memory(space), None | Some('a')) => {
            let prefix = target.syntax().space_prefixes.iter().find(|it| it.0 == space);
            Some(format!("{}${{{number}:a}}", prefix.map_or("", |it| it.1)))
        }
        (Form::Memory(_), _) => None,
        (Form::Register(..), None) => Some(format!("${{{number}}}")),
        (Form::Register(choice, _), Some(letter)) => {
            let is_allowed = |it: &_| choice.among.as_ref().is_none_or(|some| some.contains(it));
            let mut allowed =
                allocatable(target).filter(|it| it.class() == choice.class).filter(is_allowed);
            allowed
                .all(|it| register_text(target, it, 0, modifier).is_some())
                .then(|| format!("${{{number}:{letter}}}"))
        }
    }
}

/// Leaves only results and operands in registers: immediates go into the text, and memory is its pointer.
pub(in crate::codegen) fn select(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (cx, machine, asm) = (ir.cx(), Machine::of(env), mem::Asm::assume(op));
    let complain = |fault: Complaint| refusal(ir, op, fault);
    let list = utf8(cx, asm.constraints(ir)).map_err(complain)?;
    let Constraints { all, values, .. } =
        Constraints::of(ir, op, machine.target, list).map_err(complain)?;
    let form = |number: usize| form_of(ir, machine, op, number, &all[number], values[number]);
    let forms = (0..all.len()).map(form).collect::<Result<Vec<_>>>()?;

    let mut kept: Vec<usize> =
        (0..all.len()).filter(|&old| !matches!(forms[old], Form::Immediate(_))).collect();
    kept.sort_by_key(|&old| !all[old].is_result);
    let mut numbers = vec![0; all.len()];
    kept.iter().enumerate().for_each(|(new, &old)| numbers[old] = new);
    let mention = |old: usize, modifier: Option<char>| {
        mention(machine, forms[old], numbers[old], modifier).ok_or_else(|| {
            let (letter, constraint) = (modifier.unwrap_or(' '), all[old].text);
            format!("has `${{{old}:{letter}}}` in its text, but `{letter}` is no modifier for all that `{constraint}` allows")
        })
    };
    let text = utf8(cx, asm.text(ir))
        .and_then(|text| replace_operands(text, all.len(), mention))
        .map_err(complain)?;
    let constraint = |&old: &usize| match all[old].tie {
        Some(tie) => numbers[tie].to_string(),
        None if all[old].is_indirect => "r".into(),
        None => all[old].text.into(),
    };
    let clobbers =
        list.split(',').map(str::trim).filter(|it| it.starts_with('~')).map(String::from);
    let list = kept.iter().map(constraint).chain(clobbers).collect::<Vec<_>>().join(",");

    let mut new = InlineAsm::describe(cx, cx.ident(text), cx.ident(list), &[]);
    if asm.aligned_stack(ir) {
        new.set_attr(InlineAsm::ALIGNED_STACK, Attr::UNIT);
    }
    for &old in &kept {
        match forms[old] {
            Form::Register(_, ty) if all[old].is_result => new.result_types.push(ty),
            Form::Register(_, ty) => new.operands.push(bitcast(ir, values[old], ty)),
            _ => new.operands.push(values[old]),
        }
    }
    let selected = ir.create(&new);
    let restore = |at: usize| bitcast(ir, ir.results(selected)[at], ir.ty(ir.results(op)[at]));
    let results: Values = (0..new.result_types.len()).map(restore).collect();
    ir.replace(op, &results);
    Ok(())
}
