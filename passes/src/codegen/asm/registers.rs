//! The registers of inline assembly.
//!
//! Every register is first picked here, which either proves that the constraints can be met or tells why
//! not. Only assembly that is as simple as an ordinary instruction is then left to the allocator's choice.

use ropt_dialects::machine::{Allowed, InlineAsm, Register, RegisterField, Reinterpret};
use ropt_ir::prelude::*;

use super::constraints::{Complaint, Constraints, allocatable, name_of, refusal};
use super::text::{register_text, replace_operands, utf8};
use crate::codegen::{Machine, Target};

/// The most results and operands that are left to the allocator.
const FEW: usize = 6;

/// What inline assembly asks of the allocator.
pub(in crate::codegen) struct Demands {
    /// For each result, and then each operand.
    pub fields: Vec<RegisterField>,
    /// What else it overwrites. None is the register of a result.
    pub clobbers: Vec<Register>,
}

fn constraints<'c>(ir: &Ir<'c>, target: &dyn Target, op: InlineAsm) -> Result<Constraints<'c>> {
    let parsed = utf8(ir.cx(), op.constraints(ir))
        .and_then(|list| Constraints::of(ir, op.op(), target, list));
    let parsed = parsed.map_err(|fault| refusal(ir, op, fault))?;
    let are_registers = parsed.all.iter().all(|it| it.registers.is_some() && !it.is_indirect);
    if !are_registers {
        return Err(refusal(ir, op, "takes operands in registers only"));
    }
    Ok(parsed)
}

/// The value whose register a value shares.
fn origin(ir: &Ir, mut value: Value) -> Value {
    while let Some(cast) = ir.produced_by::<Reinterpret>(value) {
        value = cast.input(ir);
    }
    value
}

/// A register for each constraint, out of `free`. A register can serve one operand, and then one result.
fn pick(
    target: &dyn Target,
    constraints: &Constraints,
    free: &[Register],
) -> Result<Vec<Register>, Complaint> {
    const READ: u8 = 1;
    const WRITTEN: u8 = 2;
    let all = &constraints.all;
    let mut sides: Vec<u8> = all
        .iter()
        .map(|it| {
            if it.is_early {
                READ | WRITTEN
            } else if it.is_result {
                WRITTEN
            } else {
                READ
            }
        })
        .collect();
    all.iter().filter_map(|it| it.tie).for_each(|result| sides[result] |= READ);
    let allowed = |at: usize| -> Vec<Register> {
        let Some(choice) = &all[at].registers else { return Vec::new() };
        let is_allowed = |it: &Register| match choice.among.as_deref() {
            // A register that is named may be clobbered as well.
            Some([only]) => it == only,
            among => {
                it.class() == choice.class
                    && among.is_none_or(|some| some.contains(it))
                    && !constraints.clobbers.contains(it)
            }
        };
        free.iter().copied().filter(is_allowed).collect()
    };
    let mut order: Vec<usize> = (0..all.len()).filter(|&at| all[at].tie.is_none()).collect();
    order.sort_by_cached_key(|&at| (allowed(at).len(), sides[at] != READ | WRITTEN));
    let (mut picked, mut taken) = (vec![free[0]; all.len()], [[0; 64]; 3]);
    for at in order {
        let taken_of = |it: &Register| taken[it.class() as usize][usize::from(it.number())];
        let fitting = allowed(at).into_iter().filter(|it| taken_of(it) & sides[at] == 0);
        picked[at] = fitting.min_by_key(|it| taken_of(it) == 0).ok_or_else(|| match allowed(at)[..] {
            [only] => format!("needs `{}` for two values at once", name_of(target, only, 0).unwrap_or("")),
            _ => format!("has no register left for `{}`: its other operands and its clobbers take them all", all[at].text),
        })?;
        taken[picked[at].class() as usize][usize::from(picked[at].number())] |= sides[at];
    }
    Ok((0..all.len()).map(|at| picked[all[at].tie.unwrap_or(at)]).collect())
}

/// Whether any row of an instruction table might ask the same.
fn is_simple(ir: &Ir, constraints: &Constraints, free: &[Register]) -> bool {
    let Constraints { all, values, clobbers } = constraints;
    let has_room = |class| free.iter().filter(|it| it.class() == class).count() >= 2 * all.len();
    let is_shared = |at: usize| {
        values.iter().filter(|&&it| origin(ir, it) == origin(ir, values[at])).count() > 1
    };
    let mut ties = all.iter().enumerate().filter_map(|(at, it)| Some((at, it.tie?)));
    clobbers.is_empty()
        && all.len() <= FEW
        && all
            .iter()
            .flat_map(|it| &it.registers)
            .all(|it| it.among.is_none() && has_room(it.class))
        && ties.next().is_none_or(|(at, result)| !is_shared(at) && !all[result].is_early)
        && ties.next().is_none()
}

/// `moves_stack` tells whether the function needs its frame pointer.
pub(in crate::codegen) fn demands(
    ir: &Ir,
    target: &dyn Target,
    op: InlineAsm,
    moves_stack: bool,
) -> Result<Demands> {
    let constraints = constraints(ir, target, op)?;
    let (all, kept) =
        (&constraints.all, Some(target.registers().frame_pointer).filter(|_| moves_stack));
    if let Some(kept) = kept {
        let mut choices = all.iter().flat_map(|it| &it.registers);
        let is_named = constraints.clobbers.contains(&kept)
            || choices.any(|it| it.among.as_deref() == Some(&[kept]));
        let name = name_of(target, kept, 0).unwrap_or("");
        if is_named {
            return Err(refusal(
                ir,
                op,
                format!(
                    "cannot use `{name}`: it is the frame pointer, in a function that takes stack at run time"
                ),
            ));
        }
    }
    let free: Vec<Register> = allocatable(target).filter(|&it| Some(it) != kept).collect();
    let picked = pick(target, &constraints, &free).map_err(|fault| refusal(ir, op, fault))?;
    let is_simple = is_simple(ir, &constraints, &free);
    let field = |(at, register): (usize, &Register)| match is_simple {
        true => RegisterField {
            overlaps: all[at].is_early,
            reuses: all.iter().position(|it| it.tie == Some(at)).map(|operand| operand as u8),
            ..RegisterField::plain(Allowed::Any(register.class()))
        },
        false => RegisterField::plain(Allowed::Only(*register)),
    };
    let results = &picked[..ir.results(op.op()).len()];
    let clobbers = constraints
        .clobbers
        .iter()
        .copied()
        .filter(|it| free.contains(it) && !results.contains(it));
    Ok(Demands {
        fields: picked.iter().enumerate().map(field).collect(),
        clobbers: clobbers.collect(),
    })
}

/// Writes registers into the text, in place of the op's values. Its constraints become the list of the
/// registers that it overwrites.
pub(in crate::codegen) fn assign(
    ir: &mut Ir,
    machine: &Machine,
    op: InlineAsm,
    registers: &[Register],
) -> Result {
    let (cx, target) = (ir.cx(), machine.target);
    let Constraints { values, clobbers, .. } = constraints(ir, target, op)?;
    let mention = |number: usize, modifier| {
        let bytes = target.layout().size_of(cx, ir.ty(values[number])).unwrap_or(0);
        register_text(target, registers[number], 8 * bytes as u32, modifier)
            .ok_or_else(|| format!("has a modifier that does not apply to ${number}"))
    };
    let text = utf8(cx, op.text(ir)).and_then(|text| replace_operands(text, values.len(), mention));
    let text = text.map_err(|fault| refusal(ir, op, fault))?;
    let written = registers[..ir.results(op.op()).len()].iter().chain(&clobbers);
    let list: Vec<String> =
        written.map(|&it| format!("~{{{}}}", name_of(target, it, 0).unwrap_or(""))).collect();
    op.set_text(ir, cx.ident(text));
    op.set_constraints(ir, cx.ident(list.join(",")));
    ir.set_operands(op.op(), &[]);
    ir.erase_results(op.op())
}

/// After allocation, the registers that it overwrites, and whether its function needs the frame of one
/// that calls: an aligned stack, and the return address put away.
pub(in crate::codegen) fn written(
    ir: &Ir,
    target: &dyn Target,
    op: InlineAsm,
) -> Result<(Vec<Register>, bool)> {
    let clobbers = constraints(ir, target, op)?.clobbers;
    let calls = op.aligned_stack(ir)
        || clobbers.iter().any(|it| target.inline_assembly().spare.contains(it));
    Ok((clobbers, calls))
}
