//! What the ops of `scf` do. Parallel loops run in sequence.

use ropt_ir::interpret::{Code, Datum, Fault, Meaning, Reg, Regs};
use ropt_ir::prelude::*;

use super::*;
use crate::index_list::MixedIndex;

/// The registers of a counted loop.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub variable: Reg,
    pub lower: Reg,
    pub upper: Reg,
    pub step: Reg,
    /// The width at which they are signed; `None` if they are unsigned.
    pub signed: Option<u32>,
}

impl Counter {
    /// Adds a loop around the steps that `body` adds. The variable never wraps: the loop ends first.
    pub fn repeat(self, code: &mut Code, width: u32, body: impl FnOnce(&mut Code)) {
        let read = move |value: &Datum| {
            self.signed.map_or_else(|| value.unsigned(), |width| value.signed(width))
        };
        let (start, end) = (code.label(), code.label());
        code.copy(&[self.variable], &[self.lower]);
        code.branch(move |machine| {
            if read(&machine[self.lower])? >= read(&machine[self.upper])? {
                return Ok(end);
            }
            let step = read(&machine[self.step])?;
            if step > 0 {
                Ok(start)
            } else {
                Err(Fault::undefined(format!("has the step {step}, which is not positive")))
            }
        });
        code.place(start);
        body(code);
        code.branch(move |machine| {
            let next = read(&machine[self.variable])? + read(&machine[self.step])?;
            if next >= read(&machine[self.upper])? {
                return Ok(end);
            }
            machine[self.variable] = Datum::int(next, width);
            Ok(start)
        });
        code.place(end);
    }
}

/// Adds a loop over `index` for each variable, outermost first. `bounds` are lower, upper and step.
pub(crate) fn nest(
    code: &mut Code,
    variables: &[Value],
    bounds: [&[Reg]; 3],
    body: &mut dyn FnMut(&mut Code),
) {
    let Some((&variable, inner)) = variables.split_first() else { return body(code) };
    let ([lower, upper, step], width) = (bounds.map(|it| it[0]), code.index_bits());
    let counter = Counter { variable: code.reg(variable), lower, upper, step, signed: Some(width) };
    counter.repeat(code, width, |code| nest(code, inner, bounds.map(|it| &it[1..]), body));
}

/// Adds a loop whose block takes the variable and then the carried values.
pub(crate) fn carry(
    code: &mut Code,
    ir: &Ir,
    op: Op,
    inits: &[Value],
    bounds: [Reg; 3],
    is_signed: bool,
) {
    let (body, [lower, upper, step]) = (ir.only_block(op, 0), bounds);
    let (variable, carried) = (ir.args(body)[0], &ir.args(body)[1..]);
    let width = ir.ty(variable).bit_width().unwrap_or(code.index_bits());
    let counter = Counter {
        variable: code.reg(variable),
        lower,
        upper,
        step,
        signed: is_signed.then_some(width),
    };
    code.pass(carried, inits);
    counter.repeat(code, width, |code| {
        let yielded = code.block(body);
        code.pass(carried, yielded);
    });
    code.pass(ir.results(op), carried);
}

pub(super) const FOR: Meaning = Meaning(|code, ir, op| {
    let (bounds, it) = ([0, 1, 2].map(|at| code.reg(ir.operand(op, at))), For::assume(op));
    carry(code, ir, op, it.inits(ir), bounds, !it.unsigned_cmp(ir));
    Ok(())
});

pub(super) const WHILE: Meaning = Meaning(|code, ir, op| {
    let (before, after, start, end) =
        (ir.only_block(op, 0), ir.only_block(op, 1), code.label(), code.label());
    code.pass(ir.args(before), ir.operands(op));
    code.place(start);
    let passed = code.block(before);
    let condition = code.reg(passed[0]);
    code.jump_unless(end, move |machine| Ok(machine[condition].as_bool()?));
    code.pass(ir.args(after), &passed[1..]);
    let yielded = code.block(after);
    code.pass(ir.args(before), yielded);
    code.jump(start);
    code.place(end);
    code.pass(ir.results(op), &passed[1..]);
    Ok(())
});

pub(super) const IF: Meaning = Meaning(|code, ir, op| {
    let condition = code.reg(ir.operand(op, 0));
    code.choose_region(op, move |machine| Ok(usize::from(!machine[condition].as_bool()?)))
});

pub(super) const INDEX_SWITCH: Meaning = Meaning(|code, ir, op| {
    let (flag, cases) = (code.reg(ir.operand(op, 0)), IndexSwitch::assume(op).cases(ir).to_vec());
    code.choose_region(op, move |machine| {
        let flag = machine[flag].as_index()?;
        Ok(cases.iter().position(|&case| case == flag).map_or(0, |at| at + 1))
    })
});

pub(super) const EXECUTE_REGION: Meaning = Meaning(|code, ir, op| {
    code.region(ir.regions(op)[0], ir.results(op));
    Ok(())
});

pub(super) const PARALLEL: Meaning = Meaning(|code, ir, op| {
    let (it, body) = (Parallel::assume(op), ir.only_block(op, 0));
    let [lower, upper, step] =
        [it.lower_bounds(ir), it.upper_bounds(ir), it.steps(ir)].map(|it| code.regs(it));
    code.pass(ir.results(op), it.inits(ir));
    nest(code, ir.args(body), [&lower, &upper, &step], &mut |code| {
        let (values, reduce) = (code.block(body), ir.terminator(body));
        for (index, (&total, &value)) in ir.results(op).iter().zip(values).enumerate() {
            let Some(combiner) = reduce.map(|reduce| ir.only_block(reduce, index)) else { return };
            code.pass(ir.args(combiner), &[total, value]);
            let combined = code.block(combiner);
            code.pass(&[total], combined);
        }
    });
    Ok(())
});

pub(super) const FORALL: Meaning = Meaning(|code, ir, op| {
    if !ir.results(op).is_empty() {
        return Err(Fault::unsupported("has tensors as results"));
    }
    let mut register = |bound: MixedIndex| match bound {
        MixedIndex::Static(number) => code.fixed(Datum::index(number)),
        MixedIndex::Dynamic(value) => code.reg(value),
    };
    let [lower, upper, step] =
        Forall::assume(op).bounds(ir).map(|it| it.into_iter().map(&mut register).collect::<Regs>());
    let body = ir.only_block(op, 0);
    nest(code, ir.args(body), [&lower, &upper, &step], &mut |code| _ = code.block(body));
    Ok(())
});
