//! ropt's transforms and conversions, the code generator that all targets share, and the targets.

pub mod layout;
