//! A nest of counted loops as numbers: its bounds, its subscripts, and which loops each value varies with.

use std::ops::Range;

use hashbrown::HashMap;
use ropt_dialects::{memref, scf, vector};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::analysis::alias::Access;
use crate::analysis::polynomial::{Algebra, Atom, Polynomial, Sign};

/// The limits of a nest. In a larger one, the inner loops are taken on their own.
const MAX_OPS: usize = 1000;
const MAX_REFERENCES: usize = 96;
const MAX_DEPTH: u32 = 8;

/// Steps beyond this are not multiplied.
const MAX_STEP: i64 = 1 << 16;

pub(super) struct Loop {
    /// The op changes when it gains a carried value, but its block stays.
    pub body: Block,
    pub parent: Option<usize>,
    /// Its bit in [`Nest::variance`].
    pub bit: u32,
    pub variable: Atom,
    /// The least value of the variable, and a bound on the greatest.
    pub range: [Polynomial; 2],
    pub step: Option<i64>,
    pub trips: Option<i64>,
    /// Itself and the loops in it.
    pub loops: Range<usize>,
    /// The ops in it, at any depth.
    pub ops: Range<usize>,
    pub references: Range<usize>,
}

/// A load or a store.
pub(super) struct Reference {
    pub access: Access,
    pub memref: Value,
    pub subscripts: SmallVec<[Polynomial; 2]>,
    /// How many elements it covers.
    pub lanes: i64,
    /// The innermost loop around it.
    pub within: usize,
    /// The number of the stretch of ops, between the starts and ends of loops, that it is in.
    pub stretch: u32,
    /// Whether a conditional lies between it and that loop.
    pub is_conditional: bool,
}

/// Loops are numbered in preorder, so the whole nest is loop 0.
pub(super) struct Nest {
    pub algebra: Algebra,
    pub loops: Vec<Loop>,
    /// Each with its innermost loop, in preorder.
    pub ops: Vec<(Op, usize)>,
    pub references: Vec<Reference>,
    /// For each value from inside, its innermost loop and its variance.
    values: HashMap<Value, (usize, u32)>,
    stretch: u32,
}

/// The number of trips of a signed loop, if constants give it.
pub(crate) fn trip_count(ir: &Ir, op: scf::For) -> Option<i64> {
    let [lower, upper, step] =
        [op.lower_bound(ir), op.upper_bound(ir), op.step(ir)].map(|it| ir.constant_int(it));
    let (span, step) =
        (upper?.checked_sub(lower?)?.max(0), step.filter(|&it| it > 0 && !op.unsigned_cmp(ir))?);
    upper?.checked_add(step).map(|_| (span as u64).div_ceil(step as u64) as i64)
}

impl Nest {
    /// Fails at an op that keeps the loop from being a nest, and says why.
    pub fn new(ir: &Ir, root: scf::For) -> Result<Self, (Op, &'static str)> {
        let (loops, ops, references, values) = Default::default();
        let mut nest = Self {
            algebra: Algebra::new(Type::INDEX, 64),
            loops,
            ops,
            references,
            values,
            stretch: 0,
        };
        nest.add_loop(ir, root, None)?;
        Ok(nest)
    }

    pub fn polynomial(&mut self, ir: &Ir, value: Value) -> Polynomial {
        self.algebra.of(ir, value, Sign::Signed, &|it| !self.values.contains_key(&it))
    }

    pub fn ignoring_wraps(&mut self, ir: &Ir, value: Value) -> Polynomial {
        self.algebra.ignoring_wraps(ir, value, &|it| !self.values.contains_key(&it))
    }

    fn add_loop(
        &mut self,
        ir: &Ir,
        op: scf::For,
        parent: Option<usize>,
    ) -> Result<(), (Op, &'static str)> {
        let (number, body) = (self.loops.len(), ir.only_block(op.op(), 0));
        let (bit, variable) = (parent.map_or(1, |it| self.loops[it].bit << 1), ir.args(body)[0]);
        if op.unsigned_cmp(ir) || ![Type::INDEX, Type::I64, Type::I32].contains(&ir.ty(variable)) {
            return Err((
                op.op(),
                "counts in a type other than index, i64 or i32, or without a sign",
            ));
        }
        if bit >> MAX_DEPTH != 0 {
            return Err((op.op(), "is nested too deep"));
        }
        let of_bounds = self.variance_of(&ir.operands(op.op())[..3]);
        self.values.extend(ir.args(body).iter().map(|&arg| (arg, (number, 2 * bit - 1))));
        self.values.insert(variable, (number, bit | of_bounds));
        let (trips, step) = (
            trip_count(ir, op),
            ir.constant_int(op.step(ir)).filter(|it| (1..=MAX_STEP).contains(it)),
        );
        let lower = self.polynomial(ir, op.lower_bound(ir));
        let last = match trips.zip(step) {
            Some((trips, step)) => lower.clone().shifted((trips - 1).wrapping_mul(step)),
            None => self.polynomial(ir, op.upper_bound(ir)).shifted(-1),
        };
        let variable = self.polynomial(ir, variable).atoms().next().unwrap_or_default();
        let [loops, ops, references] =
            [number, self.ops.len(), self.references.len()].map(|it| it..it);
        self.loops.push(Loop {
            body,
            parent,
            bit,
            variable,
            range: [lower, last],
            step,
            trips,
            loops,
            ops,
            references,
        });
        self.stretch += 1;
        self.add_block(ir, body, number, 0)?;
        self.stretch += 1;
        let ends = (self.loops.len(), self.ops.len(), self.references.len());
        let own = &mut self.loops[number];
        (own.loops.end, own.ops.end, own.references.end) = ends;
        Ok(())
    }

    fn add_block(
        &mut self,
        ir: &Ir,
        block: Block,
        within: usize,
        conditionals: u32,
    ) -> Result<(), (Op, &'static str)> {
        for op in ir.ops(block) {
            self.ops.push((op, within));
            let mut variance = self.variance_of(ir.operands(op));
            if self.ops.len() > MAX_OPS
                || self.references.len() > MAX_REFERENCES
                || conditionals > MAX_DEPTH
            {
                return Err((op, "is past the size of a nest"));
            } else if let Some(inner) = ir.cast(op) {
                self.add_loop(ir, inner, Some(within))?;
                variance = 2 * self.loops[within].bit - 1;
            } else if ir.is::<scf::If>(op) {
                for block in ir.regions(op).iter().filter_map(|&region| ir.entry_block(region)) {
                    self.add_block(ir, block, within, conditionals + 1)?;
                    variance |=
                        ir.last_op(block).map_or(0, |end| self.variance_of(ir.operands(end)));
                }
            } else if let Some(access) = Access::of(ir, op) {
                self.add_reference(ir, access, within, conditionals > 0)
                    .ok_or((op, "is no access to a row of a memref"))?;
            } else if !ir.has(op, Traits::NO_EFFECTS) || !ir.regions(op).is_empty() {
                return Err((op, "has effects or regions that loop transforms do not know"));
            }
            self.values.extend(ir.results(op).iter().map(|&result| (result, (within, variance))));
        }
        Ok(())
    }

    fn add_reference(
        &mut self,
        ir: &Ir,
        access: Access,
        within: usize,
        is_conditional: bool,
    ) -> Option<()> {
        let (&memref, indices) = access.place(ir).split_first()?;
        let (ty, element) = (ir.ty(access.value(ir)), ir.ty(memref).as_memref(ir.cx())?.element);
        let lanes = match ir.def(access.op) {
            def if def == memref::Load::DEF || def == memref::Store::DEF => 1,
            def if def == vector::Load::DEF || def == vector::Store::DEF => {
                let is_row =
                    |shape: &&[i64]| shape.len() == 1 && !indices.is_empty() && element.is_scalar();
                ty.shape(ir.cx()).filter(is_row).and(ty.element_count(ir.cx()))?
            }
            _ => return None,
        };
        let subscripts = indices.iter().map(|&index| self.polynomial(ir, index)).collect();
        self.references.push(Reference {
            access,
            memref,
            subscripts,
            lanes,
            within,
            stretch: self.stretch,
            is_conditional,
        });
        Some(())
    }

    /// A set with the bit of each loop from one trip of which to the next a value may change. It takes a load
    /// from a fixed address to be fixed, which holds once dependences have been ruled out.
    pub fn variance(&self, value: Value) -> u32 {
        self.values.get(&value).map_or(0, |it| it.1)
    }

    pub fn variance_of(&self, values: &[Value]) -> u32 {
        values.iter().fold(0, |all, &value| all | self.variance(value))
    }

    pub fn is_inside(&self, value: Value, number: usize) -> bool {
        self.values.get(&value).is_some_and(|it| self.loops[number].loops.contains(&it.0))
    }

    /// Whether a polynomial can be computed before a loop.
    pub fn is_fixed(&self, polynomial: &Polynomial, number: usize) -> bool {
        polynomial.atoms().all(|atom| !self.is_inside(self.algebra.value(atom).0, number))
    }

    pub fn op(&self, ir: &Ir, number: usize) -> scf::For {
        loop_of(ir, self.loops[number].body)
    }

    pub fn is_innermost(&self, number: usize) -> bool {
        self.loops[number].loops.len() == 1
    }

    pub fn children(&self, number: usize) -> impl Iterator<Item = usize> {
        self.loops[number].loops.clone().filter(move |&it| self.loops[it].parent == Some(number))
    }

    /// A loop and those around it, up to and with `outermost`.
    pub fn chain(&self, inner: usize, outermost: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(inner), |&it| self.loops[it].parent)
            .take_while(move |&it| it >= outermost)
    }

    pub fn ops_in(&self, number: usize) -> &[(Op, usize)] {
        &self.ops[self.loops[number].ops.clone()]
    }

    pub fn references_in(&self, number: usize) -> &[Reference] {
        &self.references[self.loops[number].references.clone()]
    }

    /// How many elements a reference moves on from one trip of a loop to the next, if that is a constant.
    pub fn stride(&self, ir: &Ir, reference: &Reference, number: usize) -> Option<i64> {
        let (own, ty) = (&self.loops[number], memref::layout::ranked(ir, reference.memref));
        if self.variance_of(reference.access.place(ir)) & own.bit == 0 {
            return Some(0);
        }
        let strides = memref::layout::strides_and_offset(ir.cx(), ty)
            .filter(|_| self.variance(reference.memref) & own.bit == 0)?
            .strides;
        reference.subscripts.iter().zip(strides).try_fold(0_i64, |sum, (subscript, stride)| {
            let (factor, rest) = subscript.split(own.variable)?;
            let is_even =
                rest.atoms().all(|atom| self.variance(self.algebra.value(atom).0) & own.bit == 0);
            match factor.as_constant().filter(|_| is_even)? {
                0 => Some(sum),
                _ if stride == DYNAMIC => None,
                factor => sum.checked_add(factor.checked_mul(stride)?.checked_mul(own.step?)?),
            }
        })
    }

    /// Computes a polynomial at the cursor, as an `index`.
    pub fn build(&self, ir: &mut Ir, polynomial: &Polynomial) -> Value {
        let depth = |_: &Ir, value| self.values.get(&value).map_or(0, |it| self.loops[it.0].bit);
        self.algebra.build(ir, polynomial, &depth)
    }
}

pub(super) fn loop_of(ir: &Ir, body: Block) -> scf::For {
    scf::For::assume(ir.block_owner(body).expect("a loop's body stays in a loop"))
}
