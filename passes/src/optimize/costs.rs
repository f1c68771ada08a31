//! What the optimizer needs to know of a CPU.

/// How an address may add an index register to its base.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Indexing {
    /// It cannot.
    None,
    /// Times 1 or the size of the access, and then without a displacement.
    BySize,
    /// Times 1, 2, 4 or 8, and with a displacement.
    Scaled,
}

/// The figures by which loops are shaped. They steer choices, and never decide whether code is right.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// The bytes of the vectors that loops are rewritten to use; 0 if they stay scalar.
    pub vector_bytes: u32,
    /// The registers for floats and vectors.
    pub float_registers: u32,
    /// The registers for integers and pointers.
    pub integer_registers: u32,
    /// The cycles from one float addition to the next that needs its result.
    pub float_latency: u32,
    /// How many plain loads a masked load is worth; `None` if it is done lane by lane.
    pub masked_load: Option<u32>,
    /// How many plain stores a masked store is worth; `None` if it is done lane by lane.
    pub masked_store: Option<u32>,
    /// The bytes of the cache that the data of a tile should fit.
    pub cache_bytes: u32,
    /// What addresses can do.
    pub indexing: Indexing,
}

impl Costs {
    /// A small machine without vectors.
    pub const SCALAR: Costs = Costs {
        vector_bytes: 0,
        float_registers: 16,
        integer_registers: 12,
        float_latency: 4,
        masked_load: None,
        masked_store: None,
        cache_bytes: 256 << 10,
        indexing: Indexing::None,
    };
}
