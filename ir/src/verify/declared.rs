//! Checking an op against its declaration: counts, attributes and types.

use smallvec::SmallVec;

use crate::def::{Arity, TypeSource, ValueDef};
use crate::{Ir, Op, OperandSlot, Result, ResultSlot, Type, Value, ensure};

pub(super) fn check(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    ensure!(
        ir,
        op,
        ir.attr_slots(op).len() == def.attr_slot_count(),
        "has the attributes of another op"
    );
    if def.segmented {
        check_segments(ir, op)?;
    } else {
        check_count(
            ir,
            op,
            "operands",
            def.operands.iter().map(|it| it.arity),
            ir.operands(op).len(),
        )?;
    }
    check_count(ir, op, "results", def.results.iter().map(|it| it.arity), ir.results(op).len())?;
    check_count(ir, op, "regions", def.regions.iter().map(|it| it.arity), ir.regions(op).len())?;
    check_count(
        ir,
        op,
        "successors",
        def.successors.iter().map(|it| it.arity),
        ir.successors(op).len(),
    )?;
    for (attr, value) in def.attrs.iter().zip(ir.attr_slots(op)) {
        let (name, kind) = (attr.name, attr.codec.description);
        match *value {
            None => ensure!(ir, op, attr.optional, "needs the attribute `{name}`"),
            Some(value) => {
                ensure!(ir, op, (attr.codec.test)(ir.cx(), value), "needs `{name}` to be {kind}")
            }
        }
    }
    check_types(ir, op)
}

#[inline]
fn check_count(
    ir: &Ir,
    op: Op,
    what: &str,
    arities: impl Iterator<Item = Arity>,
    count: usize,
) -> Result {
    let (mut least, mut optional, mut variadic) = (0, 0, 0);
    for arity in arities {
        match arity {
            Arity::One => least += 1,
            Arity::Optional => optional += 1,
            Arity::Variadic => variadic += 1,
        }
    }
    let bound = if optional + variadic > 0 { "at least " } else { "" };
    ensure!(ir, op, count >= least, "needs {bound}{least} {what}, not {count}");
    ensure!(
        ir,
        op,
        variadic > 0 || count <= least + optional,
        "takes {} {what}, not {count}",
        least + optional
    );
    ensure!(
        ir,
        op,
        variadic < 2 || (count - least) % variadic == 0,
        "needs groups of {what} of one size"
    );
    Ok(())
}

fn check_segments(ir: &Ir, op: Op) -> Result {
    let (def, mut total) = (ir.def(op), 0);
    for (operand, size) in def.operands.iter().zip(&ir.attr_slots(op)[def.attrs.len()..]) {
        let size = size.and_then(|size| size.as_int(ir.cx())).unwrap_or(0);
        let fits = match operand.arity {
            Arity::One => size == 1,
            Arity::Optional => size == 0 || size == 1,
            Arity::Variadic => size >= 0,
        };
        ensure!(
            ir,
            op,
            fits,
            "has `operandSegmentSizes` that give {size} values to `{}`",
            operand.name
        );
        total += size;
    }
    let count = ir.operands(op).len() as i64;
    ensure!(
        ir,
        op,
        total == count,
        "has {count} operands, but its `operandSegmentSizes` add up to {total}"
    );
    Ok(())
}

fn check_types(ir: &Ir, op: Op) -> Result {
    let (cx, def) = (ir.cx(), ir.def(op));
    let mut classes: SmallVec<[Option<Type>; 8]> = SmallVec::from_elem(None, def.types.len());
    let name_of = |class: u8| {
        let mut members = def.operands.iter().chain(def.results).filter(|it| it.class == class);
        members.next().map_or("", |it| it.name)
    };
    let mut check = |declared: &ValueDef, values: &[Value]| -> Result {
        let (class, name) = (&def.types[usize::from(declared.class)], declared.name);
        for ty in values.iter().map(|&value| ir.ty(value)) {
            let known = &mut classes[usize::from(declared.class)];
            if known.replace(ty).is_some_and(|first| first == ty) {
                continue;
            }
            if let Some(constraint) = class.constraint {
                let wanted = constraint.description;
                ensure!(
                    ir,
                    op,
                    (constraint.test)(cx, ty),
                    "needs `{name}` to be {wanted}, not {}",
                    ty.show(cx)
                );
            }
        }
        Ok(())
    };
    let operands =
        (0..).zip(def.operands).map(|(slot, it)| (it, ir.operand_group(op, OperandSlot(slot))));
    let results =
        (0..).zip(def.results).map(|(slot, it)| (it, ir.result_group(op, ResultSlot(slot))));
    let groups: SmallVec<[(&ValueDef, &[Value]); 8]> = operands.chain(results).collect();
    groups.iter().rev().try_for_each(|(declared, values)| check(declared, values))?;

    for &(declared, values) in groups.iter().filter(|(_, values)| !values.is_empty()) {
        let source = def.types[usize::from(declared.class)].source;
        let wanted = match source {
            TypeSource::Each => continue,
            TypeSource::Derived(_, from) if classes[usize::from(from)].is_none() => continue,
            TypeSource::Free => classes[usize::from(declared.class)],
            _ => source.implied(cx, ir.attr_slots(op), &classes),
        };
        if let Some(ty) = values.iter().map(|&value| ir.ty(value)).find(|&ty| Some(ty) != wanted) {
            let wanted = wanted.map_or("which has none".into(), |ty| ty.show(cx));
            let wanted = match source {
                TypeSource::Derived(how, from) => {
                    format!("{} of `{}`, {wanted}", how.description, name_of(from))
                }
                TypeSource::Attr(slot) => {
                    format!("the type of `{}`, {wanted}", def.attrs[usize::from(slot.0)].name)
                }
                TypeSource::Free => format!("the type of `{}`, {wanted}", name_of(declared.class)),
                _ => format!("type {wanted}"),
            };
            return Err(ir.error(
                op,
                format!("needs `{}` to have {wanted}, not {}", declared.name, ty.show(cx)),
            ));
        }
    }
    Ok(())
}
