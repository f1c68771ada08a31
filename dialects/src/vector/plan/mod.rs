//! What each op does to lanes, as data. The interpreter and the lowering both follow these plans.
//!
//! A lane is numbered by its row-major position. A scalar and a 0-D vector have one.

mod access;
mod accumulation;
mod moves;

pub use access::{Access, Fill, Spread};
pub use accumulation::Accumulation;
pub use moves::{lane_sources, part_lanes};
use ropt_ir::prelude::*;

pub use crate::memref::layout::row_major_strides;

/// The most lanes that a vector may have in a program that runs.
pub const MAX_LANES: i64 = 1 << 14;

/// Why a program cannot run with values of this type, if it is a vector that is scalable, too large
/// or not of numbers.
pub fn refusal(cx: &Context, ty: Type) -> Option<String> {
    if ty.as_vector(cx)?.scalable.contains(&true) {
        return Some(format!(
            "{} is scalable, and only vectors of fixed size can run",
            ty.show(cx)
        ));
    }
    if !ty.lane(cx).is_scalar() {
        return Some(format!("the lanes of {} are not numbers", ty.show(cx)));
    }
    let fits = ty.element_count(cx).is_some_and(|lanes| lanes <= MAX_LANES);
    (!fits).then(|| format!("{} has more lanes than the limit of {MAX_LANES}", ty.show(cx)))
}

/// The number `start + point · steps` for each point of a box, in row-major order.
pub fn walk(sizes: &[i64], steps: &[i64], start: i64) -> impl Iterator<Item = i64> + use<> {
    let mut dims: smallvec::SmallVec<[_; 4]> =
        sizes.iter().zip(steps).map(|(&size, &step)| (0, size, step)).collect();
    std::iter::successors(Some(start), move |&previous| {
        let mut next = previous;
        for (index, size, step) in dims.iter_mut().rev() {
            *index += 1;
            if index < size {
                return Some(next.wrapping_add(*step));
            }
            next = next.wrapping_sub(step.wrapping_mul(*size - 1));
            *index = 0;
        }
        None
    })
}

/// The indices of the lane at a row-major position.
pub fn point_at(sizes: &[i64], mut position: i64) -> Shape {
    let mut point = Shape::from_slice(sizes);
    for index in point.iter_mut().rev() {
        (*index, position) = (position % *index, position / *index);
    }
    point
}

/// How far a step of each of `count` loops moves through a box whose dimensions follow `loops`.
pub fn loop_steps(count: usize, loops: &[usize], sizes: &[i64]) -> Shape {
    let mut steps = Shape::from_elem(0, count);
    loops.iter().zip(row_major_strides(sizes)).for_each(|(&at, stride)| steps[at] = stride);
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walks_a_box_in_row_major_order() {
        assert_eq!(walk(&[2, 3], &[1, 10], 5).collect::<Vec<_>>(), [5, 15, 25, 6, 16, 26]);
        assert_eq!(walk(&[], &[], 7).collect::<Vec<_>>(), [7]);
        assert_eq!(*point_at(&[2, 3, 4], 23), [1, 2, 3]);
    }
}
