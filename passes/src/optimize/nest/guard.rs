//! Run-time tests that choose between a rewritten loop and the loop as it was.

use ropt_dialects::arith::{self, AddI, AndI, CmpI, IntPredicate, MaxSI, MinSI, OrI, Select};
use ropt_dialects::index_list::MixedIndex::{self, Dynamic, Static};
use ropt_dialects::{memref, scf};
use ropt_ir::Mapping;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::model::Nest;
use crate::analysis::polynomial::Polynomial;
use crate::conversion::index_math::{add, mul};
use crate::layout::DataLayout;

/// The most tests before one loop.
const MAX_TESTS: usize = 24;

/// Nests are only reshaped for targets whose pointers have 64 bits.
const LAYOUT: DataLayout = DataLayout::PLAIN_64;

/// At least one of these is at least 0.
pub(super) type Clause = SmallVec<[Polynomial; 2]>;

/// Two memrefs share no memory.
#[derive(Clone, PartialEq)]
pub(super) struct Apart {
    pub memrefs: [Value; 2],
    /// It will also do if they are one and the same.
    pub may_be_same: bool,
    /// How many elements past its end a memref may be accessed.
    pub overrun: i64,
}

#[derive(Clone, Default)]
pub(super) struct Tests {
    apart: Vec<Apart>,
    clauses: Vec<Clause>,
}

/// What must hold for a rewrite to be right.
#[derive(Clone, Default)]
pub(super) struct Needs {
    /// What can be tested once, before the nest.
    pub of_nest: Tests,
    /// What is tested before the loop that the questions had as their scope.
    pub of_scope: Tests,
}

impl Needs {
    pub fn is_empty(&self) -> bool {
        self.of_nest.count() + self.of_scope.count() == 0
    }

    pub fn are_few(&self) -> bool {
        self.of_nest.count() + self.of_scope.count() <= MAX_TESTS
    }

    pub fn add(&mut self, other: Needs) {
        self.of_nest.add(other.of_nest);
        self.of_scope.add(other.of_scope);
    }
}

impl Tests {
    pub fn count(&self) -> usize {
        self.apart.len() + self.clauses.len()
    }

    pub fn add(&mut self, other: Tests) {
        other.apart.into_iter().for_each(|it| self.add_apart(it));
        other.clauses.into_iter().for_each(|it| self.add_clause(it));
    }

    pub fn add_apart(&mut self, new: Apart) {
        match self
            .apart
            .iter_mut()
            .find(|it| new.memrefs.iter().all(|memref| it.memrefs.contains(memref)))
        {
            Some(known) => {
                known.may_be_same &= new.may_be_same;
                known.overrun = known.overrun.max(new.overrun);
            }
            None => self.apart.push(new),
        }
    }

    /// Clauses that differ only in their constants become one, which implies both.
    pub fn add_clause(&mut self, new: Clause) {
        let is_alike = |known: &&mut Clause| {
            known.len() == new.len()
                && known.iter().zip(&new).all(|(a, b)| a.minus(b).as_constant().is_some())
        };
        match self.clauses.iter_mut().find(is_alike) {
            Some(known) => {
                known.iter_mut().zip(new).for_each(|(a, b)| a.constant = a.constant.min(b.constant))
            }
            None => self.clauses.push(new),
        }
    }

    /// Whether all of them hold, computed at the cursor. `None` if there are none.
    pub fn build(&self, ir: &mut Ir, nest: &Nest) -> Option<Value> {
        let mut all: Vec<Value> = self.apart.iter().map(|apart| apart.build(ir)).collect();
        for clause in &self.clauses {
            let holds = |polynomial: &Polynomial| {
                let variable =
                    nest.build(ir, &polynomial.clone().shifted(polynomial.constant.wrapping_neg()));
                let least = arith::integer(ir, Type::INDEX, polynomial.constant.wrapping_neg());
                CmpI::build(ir, IntPredicate::Sge, variable, least)
            };
            let alternatives: Values = clause.iter().map(holds).collect();
            all.extend(alternatives.into_iter().reduce(|a, b| OrI::build(ir, a, b)));
        }
        all.into_iter().reduce(|a, b| AndI::build(ir, a, b))
    }
}

/// Whether the bytes that a memref spans can be found and compared with those of another.
pub(super) fn has_extent(ir: &Ir, memref: Value) -> bool {
    let (cx, ty) = (ir.cx(), ir.ty(memref));
    memref::layout::space(cx, ty)
        .is_none_or(|space| space.as_int(cx).is_some_and(|it| LAYOUT.has_space(it)))
        && ty.as_memref(cx).is_some_and(|it| {
            memref::layout::strides_and_offset(cx, it).is_some()
                && LAYOUT.size_of(cx, it.element).is_some()
        })
}

/// The base pointer of a memref, and the addresses at which its elements start and end.
fn extent(ir: &mut Ir, value: Value) -> ([Value; 3], i64) {
    let (cx, ty) = (ir.cx(), memref::layout::ranked(ir, value));
    let (base, bytes) = (
        memref::ExtractAlignedPointer::build(ir, value),
        LAYOUT.size_of(cx, ty.element).unwrap_or(1),
    );
    let (mut low, mut high) = (Static(0), Static(1));
    if memref::layout::is_identity(cx, ty) {
        for (at, &size) in (0..).zip(&ty.shape) {
            let position = (size == DYNAMIC).then(|| arith::integer(ir, Type::INDEX, at));
            let size =
                position.map_or(Static(size), |at| Dynamic(memref::Dim::build(ir, value, at)));
            high = mul(ir, high, size);
        }
    } else {
        let mut new = memref::ExtractStridedMetadata::describe(cx, value);
        new.result_types = Types::from_elem(Type::INDEX, 2 + 2 * ty.shape.len());
        new.result_types[0] = memref::layout::contiguous_type(cx, ty, &[]);
        let op = ir.create(&new);
        let parts = Values::from_slice(&ir.results(op)[1..]);
        let zero = arith::integer(ir, Type::INDEX, 0);
        (low, high) = (Dynamic(parts[0]), add(ir, parts[0], 1));
        for at in 1..=ty.shape.len() {
            let last = add(ir, parts[at], -1);
            let reach = mul(ir, last, parts[at + ty.shape.len()]).value(ir);
            let (down, up) = (MinSI::build(ir, reach, zero), MaxSI::build(ir, reach, zero));
            (low, high) = (add(ir, low, down), add(ir, high, up));
        }
    }
    let mut address = |elements: MixedIndex| {
        let offset = mul(ir, elements, bytes);
        add(ir, base, offset).value(ir)
    };
    ([base, address(low), address(high)], bytes)
}

impl Apart {
    fn build(&self, ir: &mut Ir) -> Value {
        let [([a, a_start, mut a_end], a_bytes), ([b, b_start, mut b_end], b_bytes)] =
            self.memrefs.map(|it| extent(ir, it));
        let is_same = CmpI::build(ir, IntPredicate::Eq, a, b);
        if self.overrun > 0 {
            let [none, some] = [0, self.overrun * a_bytes.max(b_bytes)]
                .map(|it| arith::integer(ir, Type::INDEX, it));
            let margin = Select::build(ir, is_same, some, none);
            [a_end, b_end] = [a_end, b_end].map(|end| AddI::build(ir, end, margin));
        }
        let [before, after] = [(a_end, b_start), (b_end, a_start)]
            .map(|(end, start)| CmpI::build(ir, IntPredicate::Ule, end, start));
        let apart = OrI::build(ir, before, after);
        if self.may_be_same { OrI::build(ir, apart, is_same) } else { apart }
    }
}

/// Moves a loop into a conditional, whose other branch gets a copy.
pub(super) fn version(ir: &mut Ir, op: Op, condition: Value) -> scf::If {
    wrap(ir, op, condition, |ir| {
        let copy = ir.clone_op(op, &mut Mapping::default());
        ir.results(copy).into()
    })
}

/// Moves an op into a conditional. `otherwise` fills the other branch.
pub(super) fn wrap(
    ir: &mut Ir,
    op: Op,
    condition: Value,
    otherwise: impl Fn(&mut Ir) -> Values,
) -> scf::If {
    ir.build_before(op);
    let branch = |ir: &mut Ir, holds| if holds { ir.results(op).into() } else { otherwise(ir) };
    let wrapper = scf::If::with_branches(ir, &ir.types(ir.results(op)), condition, branch);
    let block = ir.only_block(wrapper.op(), 0);
    for at in 0..ir.results(op).len() {
        ir.replace_uses_if(ir.results(op)[at], wrapper.results(ir)[at], |ir, it| {
            ir.block_of(it.op) != Some(block)
        });
    }
    ir.move_op(op, ir.start_of(block));
    wrapper
}

/// The conditional around a nest, once something has been assumed of it.
#[derive(Default)]
pub(super) struct Guard(Option<scf::If>);

impl Guard {
    /// Call it before the rewrite that needs the tests.
    pub fn assume(&mut self, ir: &mut Ir, nest: &Nest, tests: &Tests) {
        let root = nest.op(ir, 0).op();
        // Earlier rewrites may have put values between the conditional and the nest, which the tests may need.
        let wrapper = self.0.filter(|it| !tests.uses_any_in(ir, nest, it.op()));
        ir.build_before(wrapper.map_or(root, |it| it.op()));
        let Some(holds) = tests.build(ir, nest) else { return };
        match wrapper {
            Some(wrapper) => {
                let both = AndI::build(ir, wrapper.condition(ir), holds);
                ir.set_operand(wrapper.op(), 0, both);
            }
            None => self.0 = Some(version(ir, root, holds)),
        }
    }
}

impl Tests {
    fn uses_any_in(&self, ir: &Ir, nest: &Nest, op: Op) -> bool {
        let atoms = self
            .clauses
            .iter()
            .flatten()
            .flat_map(Polynomial::atoms)
            .map(|it| nest.algebra.value(it).0);
        let mut values = atoms.chain(self.apart.iter().flat_map(|it| it.memrefs));
        let owner = |value| ir.block_owner(ir.defining_block(value)?);
        values.any(|it| {
            owner(it).is_some_and(|own| own == op || ir.ancestors(own).any(|it| it == op))
        })
    }
}
