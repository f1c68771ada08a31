//! Small functions that together hold every op on vectors of one size, in each form that an instruction
//! selector might treat apart. Each reads its vectors from a table, at the positions that it is passed, and
//! gives a digest of the lanes that it makes.

mod arithmetic;
mod moves;
mod shapes;

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::cases::{Case, FLOAT_TESTS, INT_TESTS, is_float, width};
use crate::program::{EXACT, edges};

const INTEGERS: &[&str] = &["i8", "i16", "i32", "i64"];
const LANES: &[&str] = &["i8", "i16", "i32", "i64", "f32", "f64"];
/// The length of each table. A case starts in its first half.
const TABLE: usize = 256;

pub struct Vectors {
    /// For each of [`LANES`].
    lengths: [usize; 6],
    rng: Rng,
    pub cases: Vec<Case>,
    /// The globals and functions that the cases share, by name.
    pub shared: BTreeMap<String, String>,
}

/// A vector type.
#[derive(Clone, Copy)]
struct Row(usize, &'static str);

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "vector<{}x{}>", self.0, self.1)
    }
}

impl Row {
    fn of(self, lane: &'static str) -> Row {
        Row(self.0, lane)
    }

    fn integers(self) -> Row {
        self.of(INTEGERS[width(self.1).ilog2() as usize - 3])
    }

    fn memory(self) -> String {
        format!("memref<{TABLE}x{}>", self.1)
    }

    fn splat(self, name: &str, value: impl std::fmt::Display) -> String {
        format!("%{name} = arith.constant dense<{value}> : {self}\n")
    }

    /// Makes `%t` a mask from `%y` and `%z`.
    fn mask(self) -> String {
        let compare = if is_float(self.1) { "cmpf olt" } else { "cmpi slt" };
        format!("%t = arith.{compare}, %y, %z : {self}\n")
    }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

/// Positions in the tables.
pub fn rows(rng: &mut Rng, _: &[&str]) -> Vec<[u64; 3]> {
    (0..6).map(|_| [(); 3].map(|()| rng.u64(..TABLE as u64 / 2))).collect()
}

impl Vectors {
    pub fn of_size(bytes: usize) -> Self {
        let mut all =
            Self::with_lengths(std::array::from_fn(|at| 8 * bytes / width(LANES[at]) as usize));
        ["i8", "i16", "f32", "i64"].into_iter().for_each(|lane| all.shuffles(all.row(lane)));
        all.calls();
        all
    }

    fn with_lengths(lengths: [usize; 6]) -> Self {
        let mut all =
            Self { lengths, rng: Rng::with_seed(7), cases: Vec::new(), shared: BTreeMap::new() };
        for &lane in LANES {
            let row = all.row(lane);
            if is_float(lane) {
                all.floats(row)
            } else {
                all.integers(row)
            }
            all.comparisons(row);
            all.lanes(row);
            all.memory(row);
            LANES.iter().filter(|&&to| to != lane).for_each(|to| all.casts(lane, to));
        }
        ["f16", "bf16"].into_iter().for_each(|half| all.halves(half));
        all
    }

    fn row(&self, lane: &'static str) -> Row {
        Row(self.lengths[LANES.iter().position(|&it| it == lane).expect("it is one of them")], lane)
    }

    fn table(&mut self, name: &str, row: Row, mut bits: impl FnMut(&mut Rng) -> u64) {
        let (rng, memory) = (&mut self.rng, row.memory());
        self.shared.entry(name.into()).or_insert_with(|| {
            let values = list((0..TABLE).map(|_| format!("{:#x}", bits(rng))));
            format!("memref.global \"private\" @{name} : {memory} = dense<[{values}]>\n")
        });
    }

    /// Defines `%in`, a table of edge values and others.
    fn input(&mut self, row: Row) -> String {
        let (name, edges) = (format!("in_{}", row.1), edges(row.1));
        self.table(&name, row, |rng| match rng.u8(..3) {
            0 => ropt::zero_extend(rng.i64(..), width(row.1)),
            _ => edges[rng.usize(..edges.len())],
        });
        format!("%in = memref.get_global @{name} : {}\n", row.memory())
    }

    /// A function that hashes the first lanes of `@out_T`, in which all NaNs are alike.
    fn digest(&mut self, row: Row) {
        let (lane, memory, integer) = (row.1, row.memory(), row.integers().1);
        let bits = match is_float(lane) {
            true => format!(
                "%nan = arith.cmpf uno, %lane, %lane : {lane}\n%mark = arith.constant 7.25 : {lane}
                 %plain = arith.select %nan, %mark, %lane : {lane}\n%bits = arith.bitcast %plain : {lane} to {integer}"
            ),
            false => format!("%bits = arith.bitcast %lane : {lane} to {lane}"),
        };
        let widen = if integer == "i64" { "bitcast" } else { "extui" };
        let text = format!(
            "memref.global \"private\" @out_{lane} : {memory} = uninitialized
             func.func private @digest_{lane}(%count: index) -> i64 attributes {{no_inline}} {{
             %out = memref.get_global @out_{lane} : {memory}\n%odd = arith.constant 0x1e3779b97f4a7c15 : i64
             %zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n%turn = arith.constant 29 : i64
             %all = scf.for %at = %zero to %count step %one iter_args(%hash = %odd) -> i64 {{
             %lane = memref.load %out[%at] : {memory}\n{bits}\n%word = arith.{widen} %bits : {integer} to i64
             %sum = arith.addi %hash, %word : i64\n%high = arith.shrui %sum, %turn : i64
             %mixed = arith.xori %sum, %high : i64\n%next = arith.muli %mixed, %odd : i64
             scf.yield %next : i64\n}}\nreturn %all : i64\n}}\n"
        );
        self.shared.insert(format!("out_{lane}"), text);
    }

    /// A case that makes `%v` from `%x`, `%y` and `%z`, and after storing that runs `after` on `%out`.
    fn add_from(&mut self, table: String, from: Row, to: Row, body: &str, after: &str) {
        self.digest(to);
        let (memory, lane, mut text) = (to.memory(), to.1, table);
        for (name, at) in [("%x", "%a"), ("%y", "%b"), ("%z", "%c")] {
            if body.contains(name) || after.contains(name) {
                text += &format!("{name} = vector.load %in[{at}] : {}, {from}\n", from.memory());
            }
        }
        text += &format!(
            "%out = memref.get_global @out_{lane} : {memory}\n%first = arith.constant 0 : index\n{body}
             vector.store %v, %out[%first] : {memory}, {to}\n{after}
             %count = arith.constant {} : index\n%r = func.call @digest_{lane}(%count) : (index) -> i64",
            to.0
        );
        self.cases.push(Case { inputs: vec!["index"; 3], result: "i64", body: text });
    }

    fn add_as(&mut self, from: Row, to: Row, body: &str) {
        let table = self.input(from);
        self.add_from(table, from, to, body, "");
    }

    fn add(&mut self, row: Row, body: String) {
        self.add_as(row, row, &body);
    }
}
