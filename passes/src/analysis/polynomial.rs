//! Indices and addresses as polynomials, in arithmetic that wraps at the width of a pointer.

use hashbrown::HashMap;
use ropt_dialects::arith::{self, *};
use ropt_dialects::mem;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

/// A value that is not taken apart. Atoms are numbered from 1, as an [`Algebra`] meets them.
pub type Atom = u32;

/// A product of atoms, the highest first, filled up with 0.
type Monomial = [Atom; 3];

/// A polynomial with more terms is left as an atom.
const MAX_TERMS: usize = 12;

/// How many ops deep a value is taken apart.
const REACH: u32 = 24;

/// A sum of multiples of products of atoms.
#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub struct Polynomial {
    terms: SmallVec<[(Monomial, i64); 3]>,
    /// The term without atoms.
    pub constant: i64,
}

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant }
    }
}

impl Polynomial {
    /// Just that atom.
    pub fn atom(atom: Atom) -> Self {
        Self { terms: SmallVec::from_slice(&[([atom, 0, 0], 1)]), constant: 0 }
    }

    /// Its value, if it has no atoms.
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Its atoms, some perhaps twice.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.iter().flat_map(|term| term.0).filter(|&atom| atom != 0)
    }

    /// Whether it has atoms, and each term with atoms is subtracted.
    pub fn only_falls(&self) -> bool {
        !self.terms.is_empty() && self.terms.iter().all(|term| term.1 < 0)
    }

    /// Whether its value cannot wrap when each atom is a signed number of 32 bits.
    pub fn fits_64_bits(&self) -> bool {
        let greatest = |(monomial, factor): (Monomial, i64)| {
            (factor as f64).abs()
                * monomial
                    .iter()
                    .filter(|&&atom| atom != 0)
                    .map(|_| 2_f64.powi(31))
                    .product::<f64>()
        };
        self.all_terms().map(greatest).sum::<f64>() < 1.9 * 2_f64.powi(62)
    }

    fn add_term(&mut self, monomial: Monomial, factor: i64) {
        match self.terms.binary_search_by_key(&monomial, |term| term.0) {
            _ if monomial[0] == 0 => self.constant = self.constant.wrapping_add(factor),
            Ok(at) if self.terms[at].1 == factor.wrapping_neg() => _ = self.terms.remove(at),
            Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(factor),
            Err(_) if factor == 0 => {}
            Err(at) => self.terms.insert(at, (monomial, factor)),
        }
    }

    fn all_terms(&self) -> impl Iterator<Item = (Monomial, i64)> {
        self.terms.iter().copied().chain([([0; 3], self.constant)])
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i64, other: &Self) -> Self {
        other
            .all_terms()
            .for_each(|(monomial, own)| self.add_term(monomial, own.wrapping_mul(factor)));
        self
    }

    /// `self + number`.
    pub fn shifted(mut self, number: i64) -> Self {
        self.constant = self.constant.wrapping_add(number);
        self
    }

    /// `self - other`.
    pub fn minus(&self, other: &Self) -> Self {
        self.clone().plus(-1, other)
    }

    /// `factor * self`.
    pub fn scaled(&self, factor: i64) -> Self {
        Self::default().plus(factor, self)
    }

    /// The product, unless its degree would be above 3.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut product = self.scaled(other.constant);
        for &([d, e, f], theirs) in &other.terms {
            for ([a, b, c], own) in self.all_terms().filter(|term| term.1 != 0) {
                let mut atoms = [a, b, c, d, e, f];
                atoms.sort_unstable_by(|a, b| b.cmp(a));
                let [a, b, c, 0, ..] = atoms else { return None };
                product.add_term([a, b, c], own.wrapping_mul(theirs));
            }
        }
        Some(product)
    }

    /// The factor of an atom and the rest, unless it has a higher power of the atom.
    pub fn split(&self, atom: Atom) -> Option<(Self, Self)> {
        let (mut factor, mut rest) = (Self::default(), Self::from(self.constant));
        for &(monomial, own) in &self.terms {
            let others = match monomial {
                [a, b, c] | [b, a, c] | [b, c, a] if a == atom => [b, c, 0],
                _ => {
                    rest.terms.push((monomial, own));
                    continue;
                }
            };
            if others.contains(&atom) {
                return None;
            }
            factor.add_term(others, own);
        }
        Some((factor, rest))
    }
}

/// How an integer that is narrower than a pointer is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sign {
    /// Extended with its sign. Also used for a value that needs no extension.
    Signed,
    /// Extended with zeros.
    Unsigned,
}

/// Turns values into [`Polynomial`]s and back. It looks into narrow arithmetic only where a flag says
/// that it does not wrap.
pub struct Algebra {
    word: Type,
    bits: u32,
    atoms: Vec<(Value, Sign)>,
    known: HashMap<(Value, Sign), Polynomial>,
    /// Whether arithmetic of 32 bits is looked into without a flag.
    ignores_wrapping: bool,
}

impl Algebra {
    /// `word` is `index`, or after legalization the integer type of a pointer's `bits`.
    pub fn new(word: Type, bits: u32) -> Self {
        Self { word, bits, atoms: Vec::new(), known: HashMap::new(), ignores_wrapping: false }
    }

    /// Forgets all atoms.
    pub fn clear(&mut self) {
        self.atoms.clear();
        self.known.clear();
    }

    /// What an atom stands for.
    pub fn value(&self, atom: Atom) -> (Value, Sign) {
        self.atoms[atom as usize - 1]
    }

    /// An integer or pointer as a polynomial. A product of two values for which `is_fixed` holds is one atom.
    pub fn of(
        &mut self,
        ir: &Ir,
        value: Value,
        sign: Sign,
        is_fixed: &dyn Fn(Value) -> bool,
    ) -> Polynomial {
        self.within(ir, value, sign, is_fixed, REACH)
    }

    /// What a signed integer of 32 bits is, provided that the polynomial's value fits it. Values that are
    /// fixed are read as they always are.
    pub fn ignoring_wraps(
        &mut self,
        ir: &Ir,
        value: Value,
        is_fixed: &dyn Fn(Value) -> bool,
    ) -> Polynomial {
        let is_leaf = |&(value, _): &(Value, Sign)| ir.producer(value).is_none() || is_fixed(value);
        let leaves = self
            .known
            .iter()
            .filter(|it| is_leaf(it.0))
            .map(|(&key, it)| (key, it.clone()))
            .collect();
        let mut strict = std::mem::replace(&mut self.known, leaves);
        self.ignores_wrapping = true;
        let polynomial = self.of(ir, value, Sign::Signed, is_fixed);
        strict.extend(self.known.drain().filter(|it| is_leaf(&it.0)));
        (self.known, self.ignores_wrapping) = (strict, false);
        polynomial
    }

    fn narrow_width(&self, ty: Type) -> Option<u32> {
        ty.int_width().filter(|&width| width < self.bits)
    }

    fn within(
        &mut self,
        ir: &Ir,
        value: Value,
        sign: Sign,
        is_fixed: &dyn Fn(Value) -> bool,
        reach: u32,
    ) -> Polynomial {
        let narrow = self.narrow_width(ir.ty(value));
        if let Some(number) = ir.constant_int(value) {
            let zeros = narrow.filter(|_| sign == Sign::Unsigned);
            return zeros.map_or(number, |width| ropt_ir::zero_extend(number, width) as i64).into();
        }
        let key = (value, if narrow.is_some() { sign } else { Sign::Signed });
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let op = ir.producer(value).filter(|_| reach > 0);
        let parts = op.and_then(|op| self.take_apart(ir, op, key.1, is_fixed, reach - 1));
        let polynomial = parts.filter(|it| it.terms.len() <= MAX_TERMS).unwrap_or_else(|| {
            self.atoms.push(key);
            Polynomial::atom(self.atoms.len() as Atom)
        });
        self.known.insert(key, polynomial.clone());
        polynomial
    }

    fn take_apart(
        &mut self,
        ir: &Ir,
        op: Op,
        sign: Sign,
        is_fixed: &dyn Fn(Value) -> bool,
        reach: u32,
    ) -> Option<Polynomial> {
        let (def, &[result]) = (ir.def(op), ir.results(op)) else { return None };
        let narrow = self.narrow_width(ir.ty(result));
        if let [input] = *ir.operands(op) {
            if let Some(cut) = ir.cast::<TruncI>(op) {
                let needed = if sign == Sign::Signed { Overflow::NSW } else { Overflow::NUW };
                let is_exact = cut.overflow_flags(ir).contains(needed)
                    && ir.ty(input).int_width() <= Some(self.bits);
                return is_exact.then(|| self.within(ir, input, sign, is_fixed, reach));
            }
            let [from, to] = [input, result].map(|it| ir.ty(it).int_width().unwrap_or(self.bits));
            let inner = match def {
                _ if from > to || to > self.bits => return None,
                _ if def == ExtUI::DEF || def == IndexCastUI::DEF => Sign::Unsigned,
                _ if def == ExtSI::DEF || def == IndexCast::DEF => sign,
                _ => return None,
            };
            let changes_sign =
                inner == Sign::Unsigned && def != ExtUI::DEF && def != IndexCastUI::DEF;
            return (!changes_sign).then(|| self.within(ir, input, inner, is_fixed, reach));
        }
        let &[a, b] = ir.operands(op) else { return None };
        if ![AddI::DEF, mem::Offset::DEF, MulI::DEF, SubI::DEF, ShLI::DEF].contains(&def) {
            return None;
        }
        let needed = if sign == Sign::Signed { Overflow::NSW } else { Overflow::NUW };
        // The four ops on integers share a template, and so the place of their flags.
        let flags = || ir.attr(op, AddI::OVERFLOW_FLAGS).and_then(|it| Overflow::get(ir.cx(), it));
        let is_exempt = self.ignores_wrapping
            && narrow == Some(32)
            && sign == Sign::Signed
            && !is_fixed(result);
        if narrow.is_some() && !is_exempt && !flags().is_some_and(|flags| flags.contains(needed)) {
            return None;
        }
        let is_number = |value| ir.constant_int(value).is_some();
        if def == MulI::DEF
            && !is_number(a)
            && !is_number(b)
            && is_fixed(a)
            && is_fixed(b)
            && narrow.is_none()
        {
            return None;
        }
        let [a, b] = [a, b].map(|it| self.within(ir, it, sign, is_fixed, reach));
        match def {
            _ if def == MulI::DEF => a.times(&b),
            _ if def == ShLI::DEF => {
                b.as_constant().filter(|it| (0..63).contains(it)).map(|it| a.scaled(1 << it))
            }
            _ => Some(a.plus(if def == SubI::DEF { -1 } else { 1 }, &b)),
        }
    }

    fn build_atom(&self, ir: &mut Ir, atom: Atom) -> Value {
        let (value, sign) = self.value(atom);
        match (ir.ty(value) == self.word, self.word == Type::INDEX, sign) {
            (true, ..) => value,
            (_, true, Sign::Signed) => IndexCast::build(ir, self.word, value),
            (_, true, Sign::Unsigned) => IndexCastUI::build(ir, self.word, value),
            (_, false, Sign::Signed) => ExtSI::build(ir, self.word, value),
            (_, false, Sign::Unsigned) => ExtUI::build(ir, self.word, value),
        }
    }

    /// Computes a polynomial at the cursor. With a pointer among its terms, the result is a pointer. Terms
    /// are added in the order of their atoms' `rank`, so that the early sums can be hoisted.
    pub fn build(
        &self,
        ir: &mut Ir,
        polynomial: &Polynomial,
        rank: &dyn Fn(&Ir, Value) -> u32,
    ) -> Value {
        let is_pointer = |ir: &Ir, value| !ir.ty(value).is_int_or_index();
        let mut terms = polynomial.terms.clone();
        terms.sort_by_cached_key(|(monomial, factor)| {
            let values = monomial.iter().filter(|&&atom| atom != 0).map(|&atom| self.value(atom).0);
            (
                !is_pointer(ir, self.value(monomial[0]).0),
                values.map(|it| rank(ir, it)).max(),
                *factor < 0,
            )
        });
        let (mut sum, mut constant) = (None, polynomial.constant);
        let add = |ir: &mut Ir, sum: Option<Value>, term| match sum {
            Some(sum) if is_pointer(ir, sum) => mem::Offset::build(ir, sum, term),
            Some(sum) => AddI::build(ir, sum, term),
            None => term,
        };
        for (monomial, factor) in terms {
            if is_pointer(ir, self.value(monomial[0]).0) {
                sum = Some(self.value(monomial[0]).0);
                continue;
            }
            let mut term = self.build_atom(ir, monomial[0]);
            for &atom in monomial[1..].iter().filter(|&&atom| atom != 0) {
                let other = self.build_atom(ir, atom);
                term = MulI::build(ir, term, other);
            }
            if sum.is_none() && factor == -1 {
                sum = Some(arith::integer(ir, self.word, std::mem::take(&mut constant)));
            }
            if let Some(sum) = sum.as_mut().filter(|sum| factor == -1 && !is_pointer(ir, **sum)) {
                *sum = SubI::build(ir, *sum, term);
                continue;
            }
            if factor != 1 {
                let factor = arith::integer(ir, self.word, factor);
                term = MulI::build(ir, term, factor);
            }
            sum = Some(add(ir, sum, term));
        }
        match sum {
            Some(sum) if constant == 0 => sum,
            _ => {
                let constant = arith::integer(ir, self.word, constant);
                add(ir, sum, constant)
            }
        }
    }
}
