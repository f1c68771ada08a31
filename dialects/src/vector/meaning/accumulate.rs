//! The meanings of the ops that combine lanes.

use ropt_ir::interpret::{Datum, LaneMeaning, LaneOp, Machine, Meaning, Run};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::{check_sizes, is_vector, masking, meaningless, pack};
use crate::vector::plan::{Accumulation, loop_steps, row_major_strides, walk};
use crate::vector::types::{shape, vector};
use crate::vector::{CombiningKind, Reduction, Scan};
use crate::{arith, math};

/// That of `math.fma`.
pub(crate) const FMA: LaneMeaning = LaneMeaning(|lane| {
    math::Fma::DEF.interface::<LaneMeaning>().expect("`math.fma` has a meaning").0(lane)
});

fn combiner(kind: CombiningKind, lane: Type) -> LaneOp {
    LaneOp::new(kind.arith_op(lane), &[lane; 2], lane, &[])
}

/// The arithmetic of one step of an [`Accumulation`].
struct Arithmetic {
    extend: Option<LaneOp>,
    multiply: LaneOp,
    fuse: Option<LaneOp>,
    combine: LaneOp,
}

impl Arithmetic {
    fn new(plan: &Accumulation, from: Type, lane: Type) -> Self {
        let extension = if lane.is_float() { arith::ExtF::DEF } else { arith::ExtSI::DEF };
        Self {
            extend: (from != lane).then(|| LaneOp::new(extension, &[from], lane, &[])),
            multiply: combiner(CombiningKind::Mul, lane),
            fuse: plan.is_fused.then(|| LaneOp::new(math::Fma::DEF, &[lane; 3], lane, &[])),
            combine: combiner(plan.kind, lane),
        }
    }

    fn step(&self, machine: &Machine, acc: Option<&Datum>, factors: &mut [Datum]) -> Run<Datum> {
        if let Some(extend) = &self.extend {
            for factor in &mut *factors {
                *factor = extend.apply(machine, &[factor])?;
            }
        }
        let term = match (&*factors, acc, &self.fuse) {
            ([lhs, rhs], Some(acc), Some(fuse)) => return fuse.apply(machine, &[lhs, rhs, acc]),
            ([lhs, rhs], ..) => self.multiply.apply(machine, &[lhs, rhs])?,
            _ => factors[0].clone(),
        };
        match acc {
            Some(acc) => self.combine.apply(machine, &[acc, &term]),
            None => Ok(term),
        }
    }
}

/// Any op that an [`Accumulation`] describes.
pub(crate) const ACCUMULATE: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    let (cx, result, plan) =
        (ir.cx(), ir.result(op), Accumulation::of(ir, op).map_err(meaningless)?);
    let lane = ir.ty(result).lane(cx);
    let arithmetic = Arithmetic::new(&plan, vector(ir, plan.factors[0].0).element, lane);
    let steps = |value, loops: &[usize]| loop_steps(plan.extents.len(), loops, shape(ir, value));
    let factors: Vec<_> = plan
        .factors
        .iter()
        .map(|(value, loops)| (code.reg(*value), steps(*value, loops)))
        .collect();
    let (result_steps, acc) = (steps(result, &plan.result_loops), plan.acc.map(|it| code.reg(it)));
    let is_reduction = ir.is::<Reduction>(op);
    // An outer product without an accumulator has nothing to keep in the lanes that are masked off.
    let mask =
        masking(ir, op).filter(|_| acc.is_some() || is_reduction).map(|it| code.reg(it.mask(ir)));
    let start = mask.map(|_| Datum::from_attr(cx, plan.kind.start(cx, lane), 64)).transpose()?;
    let (is_vector, count) =
        (is_vector(ir, result), shape(ir, result).iter().product::<i64>() as usize);
    let (extents, target) = (plan.extents, code.reg(result));

    code.assign(target, move |machine| {
        let mut sums: Vec<Option<Datum>> = match acc {
            Some(acc) => machine[acc].lanes().iter().cloned().map(Some).collect(),
            None => vec![start.clone(); count],
        };
        let mut walks: SmallVec<[_; 2]> = factors
            .iter()
            .map(|(factor, steps)| (machine[*factor].lanes(), walk(&extents, steps, 0)))
            .collect();
        for (step, at) in walk(&extents, &result_steps, 0).enumerate() {
            let mut lanes: SmallVec<[Datum; 2]> = walks
                .iter_mut()
                .filter_map(|(lanes, walk)| Some(lanes[walk.next()? as usize].clone()))
                .collect();
            let sum = &mut sums[at as usize];
            match mask.map_or(Ok(true), |mask| machine[mask].lanes()[step].as_bool()) {
                Ok(true) => *sum = Some(arithmetic.step(machine, sum.as_ref(), &mut lanes)?),
                Ok(false) => {}
                Err(poison) => *sum = Some(Datum::Poison(poison)),
            }
        }
        Ok(pack(is_vector, sums.into_iter().flatten()))
    });
    Ok(())
});

pub(crate) const SCAN: Meaning = Meaning(|code, ir, op| {
    check_sizes(ir, op)?;
    let op = Scan::assume(op);
    op.check_fit(ir).map_err(meaningless)?;
    let (source, along, is_inclusive) =
        (vector(ir, op.source(ir)), op.reduction_dim(ir) as usize, op.inclusive(ir));
    let combine = combiner(op.kind(ir), source.element);
    let (mut sizes, mut strides) = (source.shape.clone(), row_major_strides(&source.shape));
    let (length, stride) = (sizes.remove(along) as usize, strides.remove(along) as usize);
    let [source, initial, dest, last] =
        [op.source(ir), op.initial_value(ir), op.dest(ir), op.accumulated_value(ir)]
            .map(|it| code.reg(it));
    code.step(move |machine| {
        let (inputs, mut outputs, mut ends) =
            (machine[source].lanes(), machine[source].lanes().to_vec(), Vec::new());
        for (first, initial) in walk(&sizes, &strides, 0).zip(machine[initial].lanes()) {
            let at = |index: usize| first as usize + index * stride;
            if !is_inclusive {
                outputs[at(0)] = initial.clone();
            }
            for index in 1..length {
                let input = &inputs[at(if is_inclusive { index } else { index - 1 })];
                outputs[at(index)] = combine.apply(machine, &[&outputs[at(index - 1)], input])?;
            }
            ends.push(outputs[at(length - 1)].clone());
        }
        (machine[dest], machine[last]) = (Datum::vector(outputs), Datum::vector(ends));
        Ok(())
    });
    Ok(())
});
