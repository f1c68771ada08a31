//! The sets of cases, each of which is one module.

use std::sync::{LazyLock, OnceLock};

use crate::cases::{Case, Cases};
use crate::common::with_module;
use crate::program::{self, Call, Rows};
use crate::vectors::{self, Vectors};

pub static SCALARS: LazyLock<Suite> =
    LazyLock::new(|| Suite::new("scalars".into(), Cases::all().0, "", program::rows));

/// With the bytes of their vectors.
pub static VECTORS: [(i64, LazyLock<Suite>); 3] = [
    (16, LazyLock::new(|| Suite::of_vectors(16))),
    (32, LazyLock::new(|| Suite::of_vectors(32))),
    (64, LazyLock::new(|| Suite::of_vectors(64))),
];

pub static ODD_LENGTHS: LazyLock<Suite> = LazyLock::new(|| {
    Suite::with_vectors("vectors of odd lengths".into(), Vectors::of_odd_lengths())
});

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
    pub module: String,
    rows: Rows,
    calls: OnceLock<Vec<Call>>,
}

impl Suite {
    fn new(name: String, cases: Vec<Case>, shared: &str, rows: Rows) -> Self {
        Self { name, module: program::module(&cases) + shared, cases, rows, calls: OnceLock::new() }
    }

    fn of_vectors(bytes: usize) -> Self {
        Self::with_vectors(format!("vectors of {bytes} bytes"), Vectors::of_size(bytes))
    }

    fn with_vectors(name: String, Vectors { cases, shared, .. }: Vectors) -> Self {
        let shared: String = shared.into_values().collect();
        Self::new(name, cases, &shared, vectors::rows)
    }

    pub fn calls(&self) -> &[Call] {
        self.calls.get_or_init(|| {
            with_module(&self.module, |ir| Ok(program::calls(ir, &self.cases, self.rows)))
                .unwrap_or_else(|error| panic!("{}", error.message().unwrap_or_default()))
        })
    }
}
