//! `affine.linearize_index` and `affine.delinearize_index`, and how they undo each other.

use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineMap};
use smallvec::SmallVec;

use crate::affine::{Apply, DelinearizeIndex, LinearizeIndex};
use crate::arith;
use crate::index_list::{self, MixedIndex, MixedIndices};
use crate::rewriting::*;

/// The radix of each digit. Only the first may have none.
type Radices = SmallVec<[Option<MixedIndex>; 4]>;

const ONE: Option<MixedIndex> = Some(MixedIndex::Static(1));

fn radices(ir: &Ir, digits: usize, values: &[Value], statics: &[i64]) -> Radices {
    let basis = index_list::folded(ir, &index_list::merge(values, statics), |it| it > 0);
    std::iter::repeat_n(None, digits - basis.len()).chain(basis.into_iter().map(Some)).collect()
}

fn split_radices(ir: &Ir, op: DelinearizeIndex) -> Radices {
    radices(ir, op.multi_index(ir).len(), op.dynamic_basis(ir), op.static_basis(ir))
}

fn joined_radices(ir: &Ir, op: LinearizeIndex) -> Radices {
    radices(ir, op.multi_index(ir).len(), op.dynamic_basis(ir), op.static_basis(ir))
}

fn basis(radices: &[Option<MixedIndex>]) -> (Values, Shape) {
    index_list::split(&radices.iter().flatten().copied().collect::<MixedIndices>())
}

fn delinearize(ir: &mut Ir, number: Value, radices: &[Option<MixedIndex>]) -> Values {
    if radices.len() < 2 {
        return radices.iter().map(|_| number).collect();
    }
    let ((values, statics), types) = (basis(radices), vec![Type::INDEX; radices.len()]);
    DelinearizeIndex::create(ir, &types, number, &values, &statics).multi_index(ir).into()
}

fn linearize(
    ir: &mut Ir,
    digits: &[Value],
    radices: &[Option<MixedIndex>],
    is_disjoint: bool,
) -> Value {
    match *digits {
        [] => arith::integer(ir, Type::INDEX, 0),
        [only] => only,
        _ => {
            let (values, statics) = basis(radices);
            let op = LinearizeIndex::create(ir, digits, &values, &statics);
            op.set_disjoint(ir, is_disjoint);
            op.linear_index(ir)
        }
    }
}

/// The radix of the one digit that stands for several.
fn product(ir: &mut Ir, radices: &[Option<MixedIndex>]) -> Option<MixedIndex> {
    let (mut expr, mut symbols) = (AffineExpr::from(1), Values::new());
    for &radix in radices {
        expr = match radix? {
            MixedIndex::Static(number) => expr * number,
            MixedIndex::Dynamic(value) => {
                symbols.push(value);
                expr * AffineExpr::Symbol(symbols.len() as u32 - 1)
            }
        };
    }
    Some(expr.as_constant().map(MixedIndex::Static).unwrap_or_else(|| {
        let map = AffineMap { dims: 0, symbols: symbols.len() as u32, results: vec![expr] };
        Apply::build(ir, &map, &symbols).into()
    }))
}

/// Constants go into the basis, and a digit whose radix is 1 is 0.
pub(super) fn plain_delinearize(ir: &mut Ir, env: &mut Env, op: DelinearizeIndex) -> Outcome {
    let radices = split_radices(ir, op);
    let trusts_bound = radices.len() > 1 && env.scratch::<TrustsHints>().0;
    let is_zero = |(position, &radix): (usize, &_)| radix == ONE && (position > 0 || trusts_bound);
    let doomed: Doomed = radices.iter().enumerate().map(is_zero).collect();
    let has_constants = basis(&radices).0.len() < op.dynamic_basis(ir).len();
    require(has_constants || radices.len() == 1 || doomed.contains(&true), "it needs every digit")?;
    let mut kept = delinearize(ir, op.linear_index(ir), &spared(&radices, &doomed)).into_iter();
    let digit = |&is_zero: &bool| {
        let own = if is_zero { None } else { kept.next() };
        own.unwrap_or_else(|| arith::integer(ir, Type::INDEX, 0))
    };
    let digits: Values = doomed.iter().map(digit).collect();
    ir.replace(op.op(), &digits);
    Ok(())
}

/// The last digit that went into a number comes out again, whole or as several.
pub(super) fn undo_linearize(ir: &mut Ir, env: &mut Env, op: DelinearizeIndex) -> Outcome {
    let joined = ir.produced_by::<LinearizeIndex>(op.linear_index(ir)).filter(|it| it.disjoint(ir));
    let joined = joined
        .filter(|_| env.scratch::<TrustsHints>().0)
        .ok_or("its number is not made of disjoint digits")?;
    let (own, mut theirs) = (split_radices(ir, op), joined_radices(ir, joined));
    let mut digits = Values::from_slice(joined.multi_index(ir));
    let (last, radix) = digits.pop().zip(theirs.pop().flatten()).ok_or("no digit has a radix")?;
    let spans = |&start: &usize| {
        let times = |all: i64, it: &Option<MixedIndex>| all.checked_mul((*it)?.constant(ir)?);
        own[start..] == [Some(radix)]
            || own[start..].iter().try_fold(1, times).map(Into::into) == Some(radix)
    };
    let start = (1..own.len()).rfind(spans).ok_or("the last radices do not agree")?;
    let rest = linearize(ir, &digits, &theirs, true);
    let results = [delinearize(ir, rest, &own[..start]), delinearize(ir, last, &own[start..])];
    ir.replace(op.op(), &results.concat());
    Ok(())
}

/// Constants go into the basis, and digits that add nothing are left out.
pub(super) fn plain_linearize(ir: &mut Ir, env: &mut Env, op: LinearizeIndex) -> Outcome {
    let (digits, radices, is_disjoint) =
        (op.multi_index(ir), joined_radices(ir, op), op.disjoint(ir));
    let is_trusted = is_disjoint && env.scratch::<TrustsHints>().0;
    let is_needless = |(position, (&digit, &radix)): (usize, (&Value, &Option<MixedIndex>))| {
        let known = ir.constant_int(digit);
        // A constant shows whether the hint holds. The first digit may be negative even so.
        let is_below_one = known.map_or(is_trusted && position > 0, |it| it == 0);
        (known == Some(0) && position == 0) || (radix == ONE && is_below_one && digits.len() > 1)
    };
    let doomed: Doomed = digits.iter().zip(&radices).enumerate().map(is_needless).collect();
    let has_constants = basis(&radices).0.len() < op.dynamic_basis(ir).len();
    require(has_constants || digits.len() < 2 || doomed.contains(&true), "it needs every digit")?;
    let number = linearize(ir, &spared(digits, &doomed), &spared(&radices, &doomed), is_disjoint);
    replace_by(ir, op, number)
}

/// Neighbouring digits of one number, with the same radices, need not be taken apart.
pub(super) fn undo_delinearize(ir: &mut Ir, _: &mut Env, op: LinearizeIndex) -> Outcome {
    let (mut digits, mut own) = (Values::from_slice(op.multi_index(ir)), joined_radices(ir, op));
    let run_at = |start: usize| {
        let Origin::Result(source, first) = ir.origin(digits[start]) else { return None };
        let (source, first) = (ir.cast::<DelinearizeIndex>(source)?, first as usize);
        let (all, theirs) = (source.multi_index(ir), split_radices(ir, source));
        let pairs = digits[start..]
            .iter()
            .zip(&own[start..])
            .zip(all[first..].iter().zip(&theirs[first..]));
        let length = 1 + pairs.skip(1).take_while(|(mine, other)| mine == other).count();
        let is_private = all[first..first + length].iter().all(|&it| ir.has_one_use(it));
        let is_alike = is_private && (first == 0 || own[start] == theirs[first]);
        (length > 1 && (is_alike || length == all.len())).then_some((
            start..start + length,
            source,
            first..first + length,
            theirs,
        ))
    };
    let found = (0..digits.len()).find_map(run_at);
    let (run, source, their_run, mut theirs) = found.ok_or("it joins no neighbouring digits")?;
    let old = Values::from_slice(source.multi_index(ir));
    let merged = if their_run.len() == old.len() {
        source.linear_index(ir)
    } else {
        let mut new = ir.build_at(Cursor::Before(source.op()), |ir| {
            theirs[their_run.start] = product(ir, &theirs[their_run.clone()]);
            theirs.drain(their_run.start + 1..their_run.end);
            delinearize(ir, source.linear_index(ir), &theirs)
        });
        let merged = new.remove(their_run.start);
        for (&old, new) in old[..their_run.start].iter().chain(&old[their_run.end..]).zip(new) {
            ir.replace_all_uses(old, new);
        }
        (digits, own) = (op.multi_index(ir).into(), joined_radices(ir, op));
        merged
    };
    if run.len() < digits.len() {
        own[run.start] = product(ir, &own[run.clone()]);
    }
    digits[run.start] = merged;
    digits.drain(run.start + 1..run.end);
    own.drain(run.start + 1..run.end);
    let number = linearize(ir, &digits, &own, op.disjoint(ir));
    replace_by(ir, op, number)
}
