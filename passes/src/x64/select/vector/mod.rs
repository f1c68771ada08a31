//! Selection for vectors. A rule names the SSE row at any span, and `refine` picks the encoding.

pub(in crate::x64) mod build;
pub(super) mod convert;
pub(super) mod integer;
pub(super) mod lanes;
pub(super) mod masks;
pub(super) mod memory;
mod picks;
pub(in crate::x64) mod shuffle;
