//! What the ops of `affine` do.

use ropt_ir::interpret::{Code, Datum, Encoding, Fault, Machine, Meaning, Reg, Regs, Run};
use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineMap, AffineOperator};

use super::*;
use crate::memref::meaning::{fill_in, transfer};
use crate::memref::{DmaEnd, DmaParts};
use crate::scf::meaning::{carry, nest};

fn bad_divisor() -> Fault {
    Fault::undefined("divides by a number that is not positive")
}

/// Expressions, and the registers of their dimensions and symbols.
struct Applied {
    results: Vec<AffineExpr>,
    dims: usize,
    inputs: Regs,
    loc: Loc,
}

impl Applied {
    fn new(code: &mut Code, map: &AffineMap, inputs: &[Value]) -> Self {
        Self::of(code, map.results.clone(), map.dims, inputs)
    }

    fn of(code: &mut Code, results: Vec<AffineExpr>, dims: u32, inputs: &[Value]) -> Self {
        Self { results, dims: dims as usize, inputs: code.regs(inputs), loc: code.loc() }
    }

    #[inline]
    fn evaluate(&self, machine: &Machine) -> Run<Shape> {
        let (inputs, mut results) = (machine.indices(&self.inputs)?, Shape::new());
        let ((dims, symbols), mut overflows) = (inputs.split_at(self.dims), false);
        for result in &self.results {
            let value = result.evaluate_noting_overflow(dims, symbols, &mut overflows);
            results.push(value.ok_or_else(bad_divisor)?);
        }
        if overflows {
            machine.break_promise(self.loc);
        }
        Ok(results)
    }

    fn reduce(&self, machine: &Machine, combine: fn(i64, i64) -> i64) -> Run<Datum> {
        let value = self.evaluate(machine)?.into_iter().reduce(combine);
        value.map(Datum::index).ok_or_else(|| Fault::undefined("has a map without results"))
    }

    /// Adds a step that puts the greatest or the least result into a new register.
    fn bound(self, code: &mut Code, combine: fn(i64, i64) -> i64) -> Reg {
        let bound = code.temporary();
        code.assign(bound, move |machine| self.reduce(machine, combine));
        bound
    }
}

/// An `affine.apply` has one result, which is its own minimum.
pub(super) const MIN: Meaning = Meaning(|code, ir, op| extreme(code, ir, op, i64::min));
pub(super) const MAX: Meaning = Meaning(|code, ir, op| extreme(code, ir, op, i64::max));

fn extreme(code: &mut Code, ir: &Ir, op: Op, combine: fn(i64, i64) -> i64) -> Run {
    let applied = Applied::new(code, Min::assume(op).map(ir), ir.operands(op));
    code.compute_or_poison(op, move |machine, _| applied.reduce(machine, combine))
}

pub(super) const FOR: Meaning = Meaning(|code, ir, op| {
    let it = For::assume(op);
    let lower =
        Applied::new(code, it.lower_bound_map(ir), it.lower_operands(ir)).bound(code, i64::max);
    let upper =
        Applied::new(code, it.upper_bound_map(ir), it.upper_operands(ir)).bound(code, i64::min);
    let step = code.fixed(Datum::index(it.step(ir)));
    carry(code, ir, op, it.inits(ir), [lower, upper, step], true);
    Ok(())
});

pub(super) const IF: Meaning = Meaning(|code, ir, op| {
    let set = If::assume(op).condition(ir);
    let (sides, are_equalities): (_, Vec<bool>) = set.constraints.iter().cloned().unzip();
    let sides = Applied::of(code, sides, set.dims, ir.operands(op));
    code.choose_region(op, move |machine| {
        let holds = |(&side, &is_equality): (&i64, &bool)| side == 0 || (side > 0 && !is_equality);
        Ok(usize::from(!sides.evaluate(machine)?.iter().zip(&are_equalities).all(holds)))
    })
});

pub(super) const PARALLEL: Meaning = Meaning(|code, ir, op| {
    let (it, body) = (Parallel::assume(op), ir.only_block(op, 0));
    let [lower, upper] = [0, 1].map(|side| {
        let (map, inputs) = it.maps(ir)[side];
        let bound = |group: &&[AffineExpr]| {
            Applied::of(code, group.to_vec(), map.dims, inputs)
                .bound(code, [i64::max, i64::min][side])
        };
        it.bounds(ir)[side].iter().map(bound).collect::<Regs>()
    });
    let steps: Regs =
        it.step_sizes(ir).iter().map(|&step| code.fixed(Datum::index(step))).collect();
    let mut reductions = Vec::new();
    for (&result, kind) in ir.results(op).iter().zip(it.kinds(ir)) {
        let (lane, total) = (ir.ty(result).lane(ir.cx()), code.reg(result));
        let identity = Datum::splat(ir.cx(), ir.ty(result), kind.neutral(lane)?)?;
        code.assign(total, move |_| Ok(identity.clone()));
        reductions.push((total, kind.meaning(lane)));
    }
    nest(code, ir.args(body), [&lower, &upper, &steps], &mut |code| {
        for (&value, (total, combine)) in code.block(body).iter().zip(reductions.clone()) {
            let value = code.reg(value);
            code.assign(total, move |machine| {
                combine.apply_to_lanes(machine, &[&machine[total], &machine[value]])
            });
        }
    });
    Ok(())
});

/// What finds the address of a load or a store of `ty`.
fn locate(
    code: &mut Code,
    ir: &Ir,
    op: Op,
    ty: Type,
) -> Run<impl Fn(&Machine) -> Run<(u64, Encoding)> + use<>> {
    let operands = &ir.operands(op)[usize::from(ir.results(op).is_empty())..];
    let (memref, indices) =
        (code.reg(operands[0]), Applied::new(code, Load::assume(op).map(ir), &operands[1..]));
    let encoding = Encoding::of(ir.cx(), ty)?;
    Ok(move |machine: &Machine| {
        Ok((machine[memref].as_memref()?.address(&indices.evaluate(machine)?)?, encoding))
    })
}

pub(super) const DMA_START: Meaning = Meaning(|code, ir, op| {
    let (accesses, counts) = Access::of_dma(ir, op).expect("the op is verified");
    let [source, target, tag] =
        [0, 1, 2].map(|at| DmaEnd { memref: accesses[at].memref, indices: Values::new() });
    let stride = counts.get(1).copied().zip(counts.get(2).copied());
    let ends = [&accesses[0], &accesses[1]]
        .map(|it| (code.reg(it.memref), Applied::new(code, it.map, it.inputs)));
    transfer(
        code,
        ir,
        &DmaParts { source, target, count: counts[0], tag, stride },
        move |machine, side| {
            let memref = machine[ends[side].0].as_memref()?;
            Ok((memref.address(&ends[side].1.evaluate(machine)?)?, memref.element))
        },
    )
});

pub(super) const LOAD: Meaning = Meaning(|code, ir, op| {
    let (locate, result, loc) =
        (locate(code, ir, op, ir.ty(ir.result(op)))?, code.reg(ir.result(op)), ir.loc(op));
    code.assign(result, move |machine| {
        let (address, encoding) = locate(machine)?;
        machine.memory.load(address, encoding, loc)
    });
    Ok(())
});

pub(super) const STORE: Meaning = Meaning(|code, ir, op| {
    let (locate, value) =
        (locate(code, ir, op, ir.ty(ir.operand(op, 0)))?, code.reg(ir.operand(op, 0)));
    code.step(move |machine| {
        let ((address, encoding), value) = (locate(machine)?, machine[value].clone());
        machine.memory.store(address, encoding, &value)
    });
    Ok(())
});

/// That of `vector.load` or `vector.store`, at the results of the map.
pub(super) const VECTOR_ACCESS: Meaning = Meaning(|code, ir, op| {
    let (vector, operands) = match ir.results(op) {
        [result] => (*result, ir.operands(op)),
        _ => (ir.operand(op, 0), &ir.operands(op)[1..]),
    };
    let applied = Applied::new(code, Load::assume(op).map(ir), &operands[1..]);
    let indices: Regs = applied.results.iter().map(|_| code.temporary()).collect();
    let targets = indices.clone();
    code.step(move |machine| {
        for (&target, index) in targets.iter().zip(applied.evaluate(machine)?) {
            machine[target] = Datum::index(index);
        }
        Ok(())
    });
    crate::vector::run_plain(code, ir, op, vector, operands[0], indices)
});

pub(super) const DELINEARIZE_INDEX: Meaning = Meaning(|code, ir, op| {
    let basis = Shape::from(DelinearizeIndex::assume(op).static_basis(ir));
    let (operands, results) = (code.regs(ir.operands(op)), code.regs(ir.results(op)));
    let loc = code.loc();
    code.step(move |machine| {
        let values: Vec<&Datum> = operands[1..].iter().map(|&it| &machine[it]).collect();
        let (sizes, mut rest) =
            (fill_in(&basis, &mut &values[..])?, machine[operands[0]].as_index()?);
        for (&result, &size) in results[1..].iter().rev().zip(sizes.iter().rev()) {
            machine[result] =
                Datum::index(AffineOperator::Mod.evaluate(rest, size).ok_or_else(bad_divisor)?);
            rest = rest.div_euclid(size);
        }
        machine[results[0]] = Datum::index(rest);
        let is_past_bound = sizes.len() == results.len() && !(0..sizes[0]).contains(&rest);
        if is_past_bound || sizes.iter().copied().try_fold(1, i64::checked_mul).is_none() {
            machine.break_promise(loc);
        }
        Ok(())
    });
    Ok(())
});

pub(super) const LINEARIZE_INDEX: Meaning = Meaning(|code, ir, op| {
    let it = LinearizeIndex::assume(op);
    let (basis, rank) = (Shape::from(it.static_basis(ir)), it.multi_index(ir).len());
    let (is_disjoint, loc) = (it.disjoint(ir), code.loc());
    code.compute_or_poison(op, move |machine, operands| {
        let sizes = fill_in(&basis, &mut &operands[rank..])?;
        let (outer, inner) = sizes.split_at(sizes.len() + 1 - rank);
        let mut position = operands[0].as_index()?;
        // The first digit may be negative.
        let mut is_broken = outer.first().is_some_and(|&bound| position >= bound);
        for (digit, &size) in operands[1..rank].iter().zip(inner) {
            let digit = digit.as_index()?;
            let exact = position.checked_mul(size).and_then(|it| it.checked_add(digit));
            is_broken |= exact.is_none() || (is_disjoint && !(0..size).contains(&digit));
            position = position.wrapping_mul(size).wrapping_add(digit);
        }
        if is_broken {
            machine.break_promise(loc);
        }
        Ok(Datum::index(position))
    })
});
