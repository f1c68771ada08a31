//! Checking an op against its declaration: counts, attributes and types.

use crate::def::{Arity, ClassTypes, InferTypes, OpDef, TypeSource, ValueDef};
use crate::{Diagnostic, Ir, Op, OperandSlot, Result, Type, Value, ensure};

pub(super) fn check(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    let (operands, results, attrs) = (ir.operands(op), ir.results(op), ir.attr_slots(op));
    let (regions, successors) = (ir.regions(op).len(), ir.successors(op).len());
    ensure!(ir, op, attrs.len() == def.attr_slot_count(), "has the attributes of another op");
    let operand_share = match def.segmented {
        true => check_segments(ir, op).map(|()| 0)?,
        false => share(ir, op, "operands", def.operands, |it| it.arity, operands.len())?,
    };
    let result_share = share(ir, op, "results", def.results, |it| it.arity, results.len())?;
    if regions + successors + def.regions.len() + def.successors.len() > 0 {
        share(ir, op, "regions", def.regions, |it| it.arity, regions)?;
        share(ir, op, "successors", def.successors, |it| it.arity, successors)?;
    }
    for (attr, value) in def.attrs.iter().zip(attrs) {
        let (name, kind) = (attr.name, attr.codec.description);
        match *value {
            None => ensure!(ir, op, attr.optional, "needs the attribute `{name}`"),
            Some(value) => {
                ensure!(ir, op, (attr.codec.test)(ir.cx(), value), "needs `{name}` to be {kind}")
            }
        }
    }
    let mut classes = ClassTypes::default();
    let mut types = TypeCheck { ir, op, def, classes: classes.of(def) };
    let mut rest = operands;
    for (slot, declared) in (0..).zip(def.operands) {
        let size = match declared.arity {
            Arity::One => 1,
            _ if def.segmented => ir.operand_range(op, OperandSlot(slot)).len(),
            _ => operand_share,
        };
        types.group(declared, rest.split_off(..size).unwrap_or(&[]))?;
    }
    rest = results;
    for declared in def.results {
        let size = if declared.arity == Arity::One { 1 } else { result_share };
        types.group(declared, rest.split_off(..size).unwrap_or(&[]))?;
    }
    types.sources()?;
    def.infer.map_or(Ok(()), |infer| check_inferred(ir, op, infer))
}

fn check_inferred(ir: &Ir, op: Op, infer: InferTypes) -> Result {
    let inferred = infer(ir.cx(), &ir.types(ir.operands(op)), ir.attr_slots(op));
    let (wanted, own) = (inferred.map_err(|it| ir.error(op, it))?, ir.types(ir.results(op)));
    let show = |all: &[Type]| all.iter().map(|ty| ty.show(ir.cx())).collect::<Vec<_>>().join(", ");
    ensure!(ir, op, own == wanted, "needs results of ({}), not ({})", show(&wanted), show(&own));
    Ok(())
}

/// Checks how many there are of something, and gives the size of each group that can vary.
#[inline(always)]
fn share<T>(
    ir: &Ir,
    op: Op,
    what: &str,
    groups: &[T],
    arity: impl Fn(&T) -> Arity,
    count: usize,
) -> Result<usize> {
    let mut least = 0;
    // As a sum it would be vectorized, which takes longer for so few groups.
    while groups.get(least).is_some_and(|it| arity(it) == Arity::One) {
        least += 1;
    }
    if least + 1 < groups.len() {
        least += groups[least..].iter().filter(|it| arity(it) == Arity::One).count();
    }
    if count == least {
        return Ok(0);
    }
    let varying = groups.len() - least;
    let is_unbounded = groups.iter().any(|it| arity(it) == Arity::Variadic);
    let spare = count.checked_sub(least).filter(|_| is_unbounded || count <= groups.len());
    match spare {
        Some(spare) if varying == 1 => Ok(spare),
        Some(spare) if spare % varying == 0 => Ok(spare / varying),
        _ => Err(miscount(ir, op, what, [least, groups.len(), count], is_unbounded)),
    }
}

#[cold]
fn miscount(
    ir: &Ir,
    op: Op,
    what: &str,
    [least, groups, count]: [usize; 3],
    is_unbounded: bool,
) -> Diagnostic {
    let bound = if groups > least { "at least " } else { "" };
    let problem = match count {
        _ if count < least => format!("needs {bound}{least} {what}, not {count}"),
        _ if count > groups && !is_unbounded => format!("takes {groups} {what}, not {count}"),
        _ => format!("needs groups of {what} of one size"),
    };
    ir.error(op, problem)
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

struct TypeCheck<'a> {
    ir: &'a Ir<'a>,
    op: Op,
    def: &'static OpDef,
    /// The type that each class has so far.
    classes: &'a mut [Option<Type>],
}

impl TypeCheck<'_> {
    /// Checks that each value meets its class's constraint, and agrees with the others of the class.
    #[inline(always)]
    fn group(&mut self, declared: &ValueDef, values: &[Value]) -> Result {
        let (ir, index) = (self.ir, usize::from(declared.class));
        for &value in values {
            let ty = ir.ty(value);
            let earlier = self.classes[index].replace(ty);
            if earlier == Some(ty) {
                continue;
            }
            let class = &self.def.types[index];
            if let Some(constraint) = class.constraint.filter(|it| !(it.test)(ir.cx(), ty)) {
                return Err(self.error(declared.name, "be", constraint.description, ty));
            }
            if let Some(earlier) = earlier.filter(|_| !matches!(class.source, TypeSource::Each)) {
                let first = self.name_of(declared.class);
                let wanted = format!("the type of `{first}`, {}", earlier.show(ir.cx()));
                return Err(self.error(declared.name, "have", &wanted, ty));
            }
        }
        Ok(())
    }

    /// Checks the classes whose type follows from something else.
    #[inline]
    fn sources(&self) -> Result {
        for ((index, class), &own) in (0..).zip(self.def.types).zip(&*self.classes) {
            let wanted = match class.source {
                TypeSource::Free | TypeSource::Each => continue,
                TypeSource::Derived(_, from) if self.classes[usize::from(from)].is_none() => {
                    continue;
                }
                source => source.implied(self.ir.cx(), self.ir.attr_slots(self.op), self.classes),
            };
            if let Some(ty) = own.filter(|_| own != wanted) {
                return Err(self.wrong_source(index, wanted, ty));
            }
        }
        Ok(())
    }

    #[cold]
    fn wrong_source(&self, class: u8, wanted: Option<Type>, ty: Type) -> Diagnostic {
        let wanted = wanted.map_or("which has none".into(), |ty| ty.show(self.ir.cx()));
        let wanted = match self.def.types[usize::from(class)].source {
            TypeSource::Derived(how, from) => {
                format!("{} of `{}`, {wanted}", how.description, self.name_of(from))
            }
            TypeSource::Attr(slot) => {
                format!("the type of `{}`, {wanted}", self.def.attrs[usize::from(slot.0)].name)
            }
            _ => format!("type {wanted}"),
        };
        self.error(self.name_of(class), "have", &wanted, ty)
    }

    fn name_of(&self, class: u8) -> &'static str {
        let mut all = self.def.operands.iter().chain(self.def.results);
        all.find(|it| it.class == class).map_or("", |it| it.name)
    }

    #[cold]
    fn error(&self, name: &str, verb: &str, wanted: &str, ty: Type) -> Diagnostic {
        let ty = ty.show(self.ir.cx());
        self.ir.error(self.op, format!("needs `{name}` to {verb} {wanted}, not {ty}"))
    }
}
