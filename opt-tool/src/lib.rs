//! ropt: MLIR's multi-level design, with its own back end.

pub use ropt_dialects as dialects;
pub use ropt_ir::*;
pub use ropt_passes as passes;
