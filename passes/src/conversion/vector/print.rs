//! Printing a vector as loops that print its lanes.

use ropt_dialects::vector::{Print, Punctuation};
use ropt_dialects::{arith, mem, scf};
use ropt_ir::prelude::*;

use super::access::{resize, stored};
use super::elementwise::size_of;
use super::rows;
use crate::conversion::index_math::advance;
use crate::conversion::memref::stack;

/// A row with at most this many lanes is printed without a loop.
const MAX_UNROLLED: i64 = 4;

fn print(ir: &mut Ir, value: Option<Value>, punctuation: Punctuation) {
    Print::create(ir, value).set_punctuation(ir, punctuation);
}

pub(super) fn lower(ir: &mut Ir, env: &mut Env, op: Print) -> Outcome {
    let source =
        op.source(ir).filter(|&it| !rows::is_scalar(ir, it)).ok_or("it prints no vector")?;
    let (sizes, lane, width) =
        (rows::sizes(ir, source), ir.ty(source).lane(ir.cx()), rows::width(ir, source));
    let held = stored(env, rows::signless(lane))?;
    let (size, parts) = (size_of(env, held)?, env.converted(ir, source));
    if sizes.len() <= 1 && width <= MAX_UNROLLED {
        print(ir, None, Punctuation::Open);
        for at in 0..width {
            let value = rows::lane(ir, parts[0], at);
            let value = env.unconverted(ir, lane, &[value]);
            print(
                ir,
                Some(value),
                if at + 1 < width { Punctuation::Comma } else { Punctuation::Close },
            );
        }
    } else {
        let bytes = size * width * parts.len() as i64;
        let buffer = stack::take(ir, env, op.op(), mem::pointer(ir.cx(), 0), bytes.into(), 16);
        for (at, row) in (0..).zip(parts) {
            let (row, address) = (resize(ir, row, held), advance(ir, buffer, at * width * size));
            mem::Store::create(ir, row, address);
        }
        print_memory(ir, env, buffer, sizes, size, [held, lane]);
    }
    if op.punctuation(ir) != Punctuation::None {
        print(ir, None, op.punctuation(ir));
    }
    Ok(ir.erase(op.op())?)
}

/// Prints lanes of `size` bytes that lie in row-major order.
fn print_memory(
    ir: &mut Ir,
    env: &mut Env,
    start: Value,
    sizes: &[i64],
    size: i64,
    [held, lane]: [Type; 2],
) {
    let Some((&count, inner)) = sizes.split_first() else {
        let value = mem::Load::build(ir, held, start);
        let value = resize(ir, value, rows::signless(lane));
        let value = env.unconverted(ir, lane, &[value]);
        return print(ir, Some(value), Punctuation::None);
    };
    let pitch = size * inner.iter().product::<i64>();
    let bounds = [0, count * pitch, pitch].map(|it| arith::integer(ir, Type::INDEX, it));
    print(ir, None, Punctuation::Open);
    scf::For::with_body(ir, bounds, &[], |ir, offset, _| {
        let is_later = arith::CmpI::build(ir, arith::IntPredicate::Ne, offset, bounds[0]);
        scf::If::with_branches(ir, &[], is_later, |ir, is_later| {
            if is_later {
                print(ir, None, Punctuation::Comma);
            }
            Values::new()
        });
        let part = mem::Offset::build(ir, start, offset);
        print_memory(ir, env, part, inner, size, [held, lane]);
        Values::new()
    });
    print(ir, None, Punctuation::Close);
}
