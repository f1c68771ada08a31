//! What passes can find out about values and memory.

pub mod alias;
pub mod polynomial;
