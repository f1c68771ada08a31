//! Giving the long-lived values of a large function a home in the frame, before allocation.
//!
//! The allocator's time grows with the number of blocks that each value lives through, which in a long
//! function is quadratic. Nearly all such values would be spilled in any case.

use hashbrown::HashMap;
use ropt_dialects::machine::{self, Reload, Spill};
use ropt_ir::SideTable;
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;

use crate::codegen::Machine;
use crate::codegen::abi::align_up;
use crate::codegen::frame::STACK_ALIGNMENT;

/// A use is far from its value if more blocks lie between them, and a loop is large if it has more.
const NEAR: u32 = 40;

/// How many values may live through the average block before they are given homes.
const TOLERATED: u64 = 24;

/// What is known of a block, by its number.
#[derive(Clone, Copy)]
struct Place {
    /// The header of the outermost loop around it that is not large, and the block before that loop.
    small_loop: Option<(u32, u32)>,
    /// The header and the last block of the innermost large loop around it.
    large_loop: Option<(u32, u32)>,
}

impl Place {
    /// The last block that a value from block `home` must live to, for a use here.
    fn reach(self, own: u32, home: u32) -> u32 {
        self.large_loop.filter(|it| home < it.0).map_or(own, |it| it.1)
    }
}

fn places(cfg: &Cfg) -> Vec<Place> {
    let dominators = Dominators::new(cfg);
    let (loops, numbers) = (Loops::new(cfg, &dominators), 0..cfg.blocks().len() as u32);
    let mut ends: Vec<u32> = numbers.clone().collect();
    for number in numbers.clone().rev() {
        let around = loops
            .innermost(number)
            .and_then(|it| if it == number { loops.outer(it) } else { Some(it) });
        around
            .into_iter()
            .for_each(|it| ends[it as usize] = ends[it as usize].max(ends[number as usize]));
    }
    let mut places = Vec::<Place>::with_capacity(ends.len());
    for number in numbers {
        let of = |header: Option<u32>| {
            header.map_or(Place { small_loop: None, large_loop: None }, |it| places[it as usize])
        };
        let (header, end) = (loops.innermost(number), ends[number as usize]);
        let mut place = of(if header == Some(number) { loops.outer(number) } else { header });
        if header == Some(number) && end - number > NEAR {
            place.large_loop = Some((number, end));
        } else if header == Some(number) {
            place.small_loop =
                place.small_loop.or(dominators.parent(number).map(|before| (number, before)));
        }
        places.push(place);
    }
    places
}

/// Stores each value with a far use when it is made, and loads it before that use or the loop around it.
pub(super) fn give_homes(ir: &mut Ir, machine: &Machine, function: machine::Func, cfg: &Cfg) {
    let blocks = cfg.blocks();
    if blocks.len() <= 4 * NEAR as usize {
        return;
    }
    let (places, mut far, mut total) = (places(cfg), Vec::new(), 0);
    // For each value, its block and the last that it lives to.
    let mut spans = SideTable::<Value, (u32, u32)>::with_capacity(ir.value_count());
    for (number, &block) in (0..).zip(blocks) {
        ir.args(block).iter().for_each(|&arg| _ = spans.insert(arg, (number, number)));
        for op in ir.ops(block) {
            for (at, &value) in ir.operands(op).iter().enumerate() {
                let Some((home, last)) = spans.get_mut(value) else { continue };
                let reach = places[number as usize].reach(number, *home);
                total += u64::from(reach.saturating_sub(*last));
                *last = reach.max(*last);
                far.extend(
                    (reach - *home > NEAR && number != *home).then_some((op, at, number, *home)),
                );
            }
            ir.results(op).iter().for_each(|&result| _ = spans.insert(result, (number, number)));
        }
    }
    if total <= TOLERATED * blocks.len() as u64 {
        return;
    }
    let (mut slots, layout) = (function.stack_slots(ir).to_vec(), machine.target.layout());
    let (slot, mut size) = (slots.len() as i64, 0);
    let (mut offsets, mut loaded) = (HashMap::new(), HashMap::new());
    for (op, at, number, home) in far {
        let (value, ty) = (ir.operand(op, at), ir.ty(ir.operand(op, at)));
        let bytes =
            layout.size_of(ir.cx(), ty).unwrap_or(0).max(i64::from(layout.pointer_bits / 8));
        let offset = *offsets.entry(value).or_insert_with(|| {
            size = align_up(size, bytes.min(STACK_ALIGNMENT)) + bytes;
            ir.build_before(op);
            ir.set_cursor(
                ir.producer(value)
                    .map_or_else(|| ir.start_of(blocks[home as usize]), |it| ir.after(it)),
            );
            Spill::create(ir, value, slot, size - bytes, bytes);
            size - bytes
        });
        let before = places[number as usize]
            .small_loop
            .filter(|it| machine.optimize && home < it.0)
            .map(|it| it.1);
        let reloaded = *loaded.entry((value, before.unwrap_or(number))).or_insert_with(|| {
            ir.build_before(before.and_then(|it| ir.last_op(blocks[it as usize])).unwrap_or(op));
            Reload::build(ir, ty, slot, offset, bytes)
        });
        ir.set_operand(op, at, reloaded);
    }
    slots.push([size, STACK_ALIGNMENT]);
    function.set_stack_slots(ir, &slots);
}
