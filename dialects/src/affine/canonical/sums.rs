//! Simplifying an expression as a sum of terms, with what is known of its dimensions and symbols.

use num_integer::gcd;
use ropt_ir::AffineExpr::{self, Binary, Constant, Dim, Symbol};
use ropt_ir::AffineOperator::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use smallvec::SmallVec;

/// The least and the greatest value of something, as far as they are known.
pub(super) type Range = [Option<i64>; 2];

/// What is known of a dimension or a symbol.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub(super) range: Range,
    pub(super) divisor: u64,
}

impl Fact {
    pub(super) const NOTHING: Fact = Fact { range: [None; 2], divisor: 1 };
}

/// What is known of each dimension, and of each symbol.
pub(super) struct Facts(pub(super) [SmallVec<[Fact; 4]>; 2]);

/// The number of operators and leaves in an expression.
pub(super) fn size(expr: &AffineExpr) -> usize {
    if let Binary(_, sides) = expr { 1 + size(&sides.0) + size(&sides.1) } else { 1 }
}

/// Terms with their factors, none of which is 0, and a number. Its methods give up on overflow.
#[derive(Clone, Default)]
struct Sum {
    terms: SmallVec<[(AffineExpr, i64); 4]>,
    constant: i64,
}

impl Sum {
    fn of(term: AffineExpr) -> Self {
        match term {
            Constant(constant) => Self { constant, ..Self::default() },
            term => Self { terms: smallvec::smallvec![(term, 1)], constant: 0 },
        }
    }

    /// Itself plus `factor` times another.
    fn plus(mut self, other: &Sum, factor: i64) -> Option<Self> {
        let step = |own: i64, more: i64| {
            own.checked_add(more.checked_mul(factor)?).filter(|&it| it != i64::MIN)
        };
        self.constant = step(self.constant, other.constant)?;
        for (term, more) in &other.terms {
            match self.terms.iter_mut().find(|(own, _)| own == term) {
                Some((_, own)) => *own = step(*own, *more)?,
                None => self.terms.push((term.clone(), step(0, *more)?)),
            }
        }
        self.terms.retain(|(_, factor)| *factor != 0);
        Some(self)
    }

    /// The parts that pass a test, and the others. The number counts as a factor of no term.
    fn partition(&self, test: impl Fn(&AffineExpr, i64) -> bool) -> (Self, Self) {
        let (passed, failed) = self.terms.iter().cloned().partition(|(term, it)| test(term, *it));
        let constant = if test(&Constant(1), self.constant) { self.constant } else { 0 };
        (
            Self { terms: passed, constant },
            Self { terms: failed, constant: self.constant - constant },
        )
    }

    fn divided_exactly(mut self, divisor: i64) -> Self {
        self.terms.iter_mut().for_each(|(_, factor)| *factor /= divisor);
        self.constant /= divisor;
        self
    }

    /// Dimensions come first, then symbols, then the other terms, and last the number.
    fn expr(&self) -> AffineExpr {
        let mut terms = self.terms.clone();
        terms.sort_by_key(|(term, _)| match *term {
            Dim(position) => (0, position),
            Symbol(position) => (1, position),
            _ => (2, 0),
        });
        let scaled = terms.into_iter().map(|(term, factor)| term * factor);
        scaled.reduce(|sum, term| sum + term).unwrap_or(Constant(0)) + self.constant
    }
}

impl Facts {
    /// An equal expression that is no larger.
    pub(super) fn simplify(&self, expr: &AffineExpr) -> AffineExpr {
        let sum = self.flatten(expr, true).and_then(|sum| self.join_remainders(sum));
        sum.map(|it| it.expr()).filter(|it| size(it) <= size(expr)).unwrap_or_else(|| expr.clone())
    }

    /// Whether `a` is known to be at most `b`.
    pub(super) fn is_at_most(&self, a: &AffineExpr, b: &AffineExpr) -> bool {
        let difference = || self.flatten(b, false)?.plus(&self.flatten(a, false)?, -1);
        a == b || difference().is_some_and(|it| self.range(&it.expr())[0] >= Some(0))
    }

    fn fact(&self, expr: &AffineExpr) -> Fact {
        match *expr {
            Dim(position) => self.0[0][position as usize],
            Symbol(position) => self.0[1][position as usize],
            _ => Fact { range: [expr.as_constant(); 2], divisor: 1 },
        }
    }

    pub(super) fn range(&self, expr: &AffineExpr) -> Range {
        let Binary(operator, sides) = expr else { return self.fact(expr).range };
        let left = self.range(&sides.0);
        match (operator, sides.1.as_constant()) {
            (Add, _) => {
                let right = self.range(&sides.1);
                [0, 1].map(|end| left[end]?.checked_add(right[end]?))
            }
            (Mul, Some(factor)) => {
                [0, 1].map(|end| left[end ^ usize::from(factor < 0)]?.checked_mul(factor))
            }
            (Mod, modulus) => [Some(0), modulus.and_then(|it| it.checked_sub(1))],
            (_, Some(divisor @ 1..)) => left.map(|end| operator.evaluate(end?, divisor)),
            _ => [None; 2],
        }
    }

    /// With `is_deep`, the divisions in it are simplified too.
    fn flatten(&self, expr: &AffineExpr, is_deep: bool) -> Option<Sum> {
        let Binary(operator, sides) = expr else { return Some(Sum::of(expr.clone())) };
        if !is_deep && *operator != Add && expr.by_constant(Mul).is_none() {
            return Some(Sum::of(expr.clone()));
        }
        let (left, right) = (self.flatten(&sides.0, is_deep)?, self.flatten(&sides.1, is_deep)?);
        match (*operator, right.terms.is_empty().then_some(right.constant)) {
            (Add, _) => left.plus(&right, 1),
            (Mul, Some(factor)) => Sum::default().plus(&left, factor),
            (_, Some(divisor @ 1..)) => {
                self.divide(*operator, self.join_remainders(left)?, divisor)
            }
            (Mod | FloorDiv | CeilDiv, None) if let Some(whole) = exact_quotient(&left, &right) => {
                Some(if *operator == Mod { Sum::default() } else { whole })
            }
            (Mod, None) => self.reduce_by_symbol(left, &right),
            _ => Some(Sum::of(AffineExpr::binary(*operator, left.expr(), right.expr()))),
        }
    }

    fn divide(&self, operator: AffineOperator, sum: Sum, divisor: i64) -> Option<Sum> {
        let multiple = |term: &AffineExpr, factor: i64| {
            let known = factor.unsigned_abs().checked_mul(self.fact(term).divisor);
            gcd(divisor as u64, known.unwrap_or(factor.unsigned_abs())) as i64
        };
        let (whole, mut rest) = sum.partition(|term, factor| match operator {
            Mod => multiple(term, factor) == divisor,
            _ => factor % divisor == 0,
        });
        let mut result =
            if operator == Mod { Sum::default() } else { whole.divided_exactly(divisor) };
        let rounding = if operator == CeilDiv { CeilDiv } else { FloorDiv };
        let [low, high] = self.range(&rest.expr()).map(|end| rounding.evaluate(end?, divisor));
        if let Some(quotient) = low.filter(|_| low == high) {
            let quotient = Sum::of(Constant(quotient));
            return if operator == Mod {
                rest.plus(&quotient, -divisor)
            } else {
                result.plus(&quotient, 1)
            };
        }
        // What is less than a unit that the other terms share with the divisor never carries.
        for unit in rest.terms.clone().iter().map(|(term, factor)| multiple(term, *factor)) {
            let (large, small) = rest.partition(|term, factor| multiple(term, factor) % unit == 0);
            let is_below_unit =
                matches!(self.range(&small.expr()), [Some(0..), Some(high)] if high < unit);
            if operator != CeilDiv && is_below_unit && !large.terms.is_empty() {
                result = if operator == Mod { result.plus(&small, 1)? } else { result };
                rest = large;
            }
        }
        if operator == Mod {
            return result.plus(&Sum::of(rest.expr() % divisor), 1);
        }
        let factors = rest.terms.iter().map(|it| it.1).chain([rest.constant]);
        let common = factors.fold(divisor as u64, |all, it| gcd(all, it.unsigned_abs())) as i64;
        let (dividend, divisor) = (rest.divided_exactly(common).expr(), divisor / common);
        let (dividend, divisor) = match dividend.by_constant(operator) {
            Some((inner, first @ 1..)) => (inner.clone(), first.checked_mul(divisor)?),
            _ => (dividend, divisor),
        };
        result.plus(&Sum::of(AffineExpr::binary(operator, dividend, Constant(divisor))), 1)
    }

    /// Inside a remainder, multiples of the modulus vanish, and a remainder by it is as its dividend.
    fn reduce_by_symbol(&self, sum: Sum, modulus: &Sum) -> Option<Sum> {
        let (right, mut rest) = (modulus.expr(), Sum::of(Constant(sum.constant)));
        for (term, factor) in sum.terms {
            let part = match term.sides(Mod) {
                Some((dividend, inner)) if *inner == right => self.flatten(dividend, false)?,
                _ => Sum::of(term),
            };
            if exact_quotient(&part, modulus).is_none() {
                rest = rest.plus(&part, factor)?;
            }
        }
        let is_zero = rest.terms.is_empty() && rest.constant == 0;
        Some(if is_zero { rest } else { Sum::of(rest.expr() % right) })
    }

    /// `x mod n` is `x - (x floordiv n) * n`, which is used wherever it leaves less.
    fn join_remainders(&self, mut sum: Sum) -> Option<Sum> {
        let mut index = 0;
        while let Some((term, factor)) =
            sum.terms.get(index).filter(|_| sum.terms.len() > 1).cloned()
        {
            index += 1;
            let Some((dividend, modulus @ 1..)) = term.by_constant(Mod) else { continue };
            let dividend = self.flatten(dividend, false)?;
            let quotient = self.divide(FloorDiv, dividend.clone(), modulus)?;
            let change = dividend.plus(&quotient, -modulus)?.plus(&Sum::of(term.clone()), -1)?;
            let joined = sum.clone().plus(&change, factor)?;
            if size(&joined.expr()) < size(&sum.expr()) {
                (sum, index) = (joined, 0);
            }
        }
        Some(sum)
    }
}

/// A sum divided by a lone symbol that is a factor of each of its terms.
fn exact_quotient(sum: &Sum, divisor: &Sum) -> Option<Sum> {
    let ([(symbol, 1)], 0, 0) = (&divisor.terms[..], divisor.constant, sum.constant) else {
        return None;
    };
    sum.terms.iter().try_fold(Sum::default(), |quotient, (term, factor)| {
        let rest = match term.sides(Mul) {
            Some((rest, last)) | Some((last, rest)) if last == symbol => rest.clone(),
            _ => (term == symbol).then_some(Constant(1))?,
        };
        quotient.plus(&Sum::of(rest), *factor)
    })
}
