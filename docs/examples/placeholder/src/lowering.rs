use ropt::prelude::*;
pub static LOWERING: Lowering = Lowering::NONE;
