//! What the ops of `index` compute, where no op of `arith` does the same.

use ropt_ir::interpret::Stop;

use super::Predicate;
use crate::arith::meaning::{compare, lane_meanings};

lane_meanings! {
    SIZE_OF = |lane| lane.int(lane.index_bits());
    CMP = |lane| compare(lane, lane.attr::<Predicate>().ok_or(Stop::Unsupported)?.into());
}
