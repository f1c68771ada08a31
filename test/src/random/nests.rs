//! Loop nests over arrays, of the kinds that loop transforms take on and of those that they must decline.

use super::arrays::{Array, MARGIN};
use super::types::{Scalar, Ty, Value, assigned, commas, typed};
use super::writer::Writer;

/// One level of a nest.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// Its variable stays below this.
    pub extent: i64,
    /// The same at run time, if the compiler is not to know it.
    pub bound: Option<Value>,
}

/// What a nest is like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Free,
    /// The loops are rectangular, carry nothing and hold only each other, so that they can be reordered.
    Perfect,
    /// Nothing is stored, and floats are small whole numbers, which any order sums up alike.
    Exact,
}

/// The nest that is being written.
#[derive(Clone)]
pub(super) struct Nest {
    pub arrays: Vec<Array>,
    pub axes: Vec<Axis>,
    style: Style,
    is_affine: bool,
    /// Those of the loops around the current statement.
    variables: Vec<Value>,
}

impl Nest {
    pub fn new(arrays: Vec<Array>, axes: Vec<Axis>, style: Style, is_affine: bool) -> Self {
        Self { arrays, axes, style, is_affine, variables: Vec::new() }
    }

    fn is_exact(&self) -> bool {
        self.style == Style::Exact
    }
}

/// A constant plus multiples of loop variables.
struct Subscript(i64, Vec<(Value, i64)>);

impl Writer {
    pub fn nest_body(&mut self, mut nest: Nest) {
        let outer = self.scope.len();
        for array in &nest.arrays {
            let invariant = self.element(&nest, array);
            self.scope.push(invariant);
        }
        for _ in 0..self.choose(&[1, 1, 1, 2]) {
            let results = self.nest_loop(&mut nest);
            if !results.is_empty() {
                self.trace(&results);
            }
        }
        self.scope.truncate(outer);
    }

    /// Mostly the loop that suits the dimension, and perhaps shifted, reversed, halved or skewed.
    fn subscript(&mut self, nest: &Nest, (axis, size): (usize, i64)) -> Subscript {
        let (shift, other) = (self.rng.i64(0..=MARGIN), self.rng.usize(..nest.axes.len()));
        let Some(&own) = nest.variables.get(axis) else {
            return Subscript(self.rng.i64(0..size), Vec::new());
        };
        let (stranger, reach) = (nest.variables.get(other), nest.axes[other].extent);
        match (self.rng.u8(..32), stranger) {
            (0, _) => Subscript(self.rng.i64(0..size), Vec::new()),
            (1, _) => Subscript(size - 1 - shift, vec![(own, -1)]),
            (2..=3, Some(&stranger)) if reach <= size => Subscript(0, vec![(stranger, 1)]),
            (4..=5, Some(&stranger)) if 2 * reach <= size => {
                Subscript(shift % 2, vec![(stranger, 2)])
            }
            (6..=11, Some(&stranger)) if reach <= MARGIN + 1 => {
                Subscript(0, vec![(own, 1), (stranger, 1)])
            }
            (12..=17, _) => Subscript(shift, vec![(own, 1)]),
            _ => Subscript(0, vec![(own, 1)]),
        }
    }

    fn computed(&mut self, Subscript(offset, terms): Subscript) -> Value {
        let scaled = |(variable, factor)| {
            if factor == 1 { variable } else { self.by_constant("muli", variable, factor) }
        };
        let mut terms = Vec::from_iter(terms.into_iter().map(scaled));
        if offset != 0 || terms.is_empty() {
            terms.push(self.constant(self.index, offset));
        }
        terms[1..].iter().fold(terms[0], |sum, &term| self.binary("addi", sum, term))
    }

    /// The dialect of an access, and `%array[...] : type`. A few subscripts come from the data.
    fn place_in_array(&mut self, nest: &Nest, array: &Array) -> (&'static str, String) {
        let subscripts = Vec::from_iter(array.dims.iter().map(|&dim| self.subscript(nest, dim)));
        let (dialect, mut indices) = if nest.is_affine && !self.one_in(8) {
            let sum = |Subscript(offset, terms)| {
                terms
                    .iter()
                    .map(|(variable, factor)| format!("{variable} * {factor} + "))
                    .collect::<String>()
                    + &offset.to_string()
            };
            ("affine", Vec::from_iter(subscripts.into_iter().map(sum)))
        } else {
            ("memref", subscripts.into_iter().map(|it| self.computed(it).to_string()).collect())
        };
        let data = self.scope.iter().copied().rfind(|it| !it.ty.is_float());
        if let Some(data) = data.filter(|_| dialect == "memref" && self.one_in(20)) {
            let (any, last) = (self.resize(data, self.index), indices.len() - 1);
            indices[last] = self.by_constant("remui", any, array.dims[last].1).to_string();
        }
        (dialect, format!("{}[{}] : {}", array.name, commas(indices), array.ty))
    }

    fn element(&mut self, nest: &Nest, array: &Array) -> Value {
        let (dialect, place) = self.place_in_array(nest, array);
        self.op(array.element, format_args!("{dialect}.load {place}"))
    }

    /// Takes a number to another type. A float that would not fit an integer gives 0.
    fn adapted(&mut self, value: Value, to: Scalar) -> Value {
        self.cast_to(value, to).unwrap_or_else(|| self.constant(to, 2))
    }

    fn term(&mut self, nest: &Nest, ty: Scalar) -> Value {
        let known = Vec::from_iter(self.scope.iter().copied().filter(|it| it.ty == ty.into()));
        match self.rng.u8(..16) {
            0 => {
                let number = self.rng.i64(-3..=3);
                self.constant(ty, number)
            }
            1..=2 if !known.is_empty() => self.choose(&known),
            3 if !nest.variables.is_empty() && !nest.is_exact() => {
                let variable = self.choose(&nest.variables);
                self.adapted(variable, ty)
            }
            _ => {
                let array = &nest.arrays[self.choose(&[0, 1, 1, 1, 2, 2, 2])];
                let element = self.element(nest, array);
                if nest.is_exact() && element.ty != ty.into() {
                    self.constant(ty, 1)
                } else {
                    self.adapted(element, ty)
                }
            }
        }
    }

    fn operator(&mut self, ty: Scalar) -> &'static str {
        self.choose(match ty.is_float() {
            true => &["addf", "addf", "addf", "addf", "subf", "mulf", "maximumf", "minimumf"],
            false => &[
                "addi", "addi", "addi", "addi", "subi", "muli", "maxsi", "minui", "xori", "ori",
                "andi",
            ],
        })
    }

    fn expression(&mut self, nest: &Nest, ty: Scalar, depth: u8) -> Value {
        if depth == 0 {
            return self.term(nest, ty);
        }
        let [lhs, rhs] = [(); 2].map(|()| {
            let depth = self.rng.u8(..depth);
            self.expression(nest, ty, depth)
        });
        match self.rng.u8(..12) {
            0..=1 => {
                let (test, other) = (
                    self.nest_condition(nest),
                    self.binary(if ty.is_float() { "subf" } else { "subi" }, lhs, rhs),
                );
                self.select(test, lhs, other)
            }
            2 if !nest.is_exact() => self.any_op_on(lhs, rhs),
            3..=7 => self.binary(if ty.is_float() { "mulf" } else { "muli" }, lhs, rhs),
            _ => {
                let name = self.operator(ty);
                self.binary(name, lhs, rhs)
            }
        }
    }

    fn nest_condition(&mut self, nest: &Nest) -> Value {
        let ty = nest.arrays[self.rng.usize(..nest.arrays.len())].element;
        let (lhs, rhs) = (self.term(nest, ty), self.term(nest, ty));
        self.any_comparison(lhs, rhs)
    }

    /// Stores `value`, or an expression, or combines it with what is there.
    fn assignment(&mut self, nest: &Nest, value: Option<Value>) {
        let array = &nest.arrays[self.choose(&[0, 0, 0, 0, 1, 2])];
        let (ty, depth) = (array.element, self.choose(&[0, 1, 1, 1, 2, 3]));
        let mut value = match value {
            Some(value) => self.adapted(value, ty),
            None => self.expression(nest, ty, depth),
        };
        let (dialect, place) = self.place_in_array(nest, array);
        if self.one_in(2) {
            let (old, name) =
                (self.op(ty, format_args!("{dialect}.load {place}")), self.operator(ty));
            value = self.binary(name, old, value);
        }
        self.line(format_args!("{dialect}.store {value}, {place}"));
    }

    fn nest_statement(&mut self, nest: &Nest) {
        if nest.is_exact() {
            return;
        } else if !self.one_in(6) {
            return self.assignment(nest, None);
        }
        if let Some(variable) = nest.variables.last().filter(|_| nest.is_affine && self.one_in(2)) {
            let set = self.choose(&["d0 - 3 >= 0", "10 - d0 >= 0", "d0 mod 3 == 0"]);
            self.line(format_args!("affine.if affine_set<(d0) : ({set})>({variable}) {{"));
        } else {
            let condition = self.nest_condition(nest);
            self.line(format_args!("scf.if {condition} {{"));
        }
        for branch in 0..self.rng.u8(1..=2) {
            if branch == 1 {
                self.line("} else {");
            }
            self.depth += 1;
            self.assignment(nest, None);
            self.depth -= 1;
        }
        self.line("}");
    }

    /// The start of a loop's line, and its end. The loop may be triangular, or count in `i32`.
    fn header(&mut self, nest: &Nest, counter: Value) -> (String, String) {
        let (level, step) = (nest.variables.len(), self.choose(&[1, 1, 1, 1, 1, 1, 1, 1, 2, 3]));
        let Axis { extent, bound } = nest.axes[level];
        let outer = nest
            .variables
            .last()
            .copied()
            .filter(|_| nest.style != Style::Perfect && self.one_in(8));
        let (from, to) = match outer {
            Some(_) if nest.axes[level - 1].extent <= extent && self.one_in(2) => (None, outer),
            _ => (outer, bound),
        };
        let start = self.choose(&[0, 0, 0, 0, 0, 1, 2]);
        if nest.is_affine {
            let [from, to] = [(from, start), (to, extent)].map(|(value, number)| match value {
                None => number.to_string(),
                Some(value) if Some(value) == outer => format!("affine_map<(d0) -> (d0)>({value})"),
                Some(value) => value.to_string(),
            });
            return (format!("affine.for {counter} = {from} to {to} step {step}"), String::new());
        }
        let [from, to, step] =
            [(from, start), (to, extent), (None, step)].map(|(value, number)| match value {
                Some(value) => self.resize(value, counter.ty.scalar()),
                None => self.constant(counter.ty, number),
            });
        (format!("scf.for {counter} = {from} to {to} step {step}"), format!(" : {}", counter.ty))
    }

    /// The next value of one that a loop carries: mostly a reduction, or else a recurrence.
    fn carried_on(&mut self, nest: &Nest, old: Value, inner: Option<Value>) -> Value {
        let ty = old.ty.scalar();
        let term =
            inner.filter(|it| it.ty == old.ty).unwrap_or_else(|| self.expression(nest, ty, 1));
        match self.rng.u8(..10) {
            _ if nest.is_exact() && ty.is_float() => {
                let flags = self.choose(&["reassoc", "reassoc,contract"]);
                self.op(ty, format_args!("arith.addf {old}, {term} fastmath<{flags}> : {ty}"))
            }
            0 => term,
            1 => {
                let test = self.any_comparison(term, old);
                self.select(test, term, old)
            }
            2 => {
                let (test, name) = (self.nest_condition(nest), self.operator(ty));
                let new = self.binary(name, old, term);
                self.select(test, new, old)
            }
            _ => {
                let name = self.operator(ty);
                self.binary(name, old, term)
            }
        }
    }

    /// Writes the next loop with all that is in it, and gives its results.
    fn nest_loop(&mut self, nest: &mut Nest) -> Vec<Value> {
        let counter_type =
            if !nest.is_affine && self.one_in(6) { Scalar::Int(32) } else { self.index };
        let (counter, outer) = (self.name(counter_type), self.scope.len());
        let (start, end) = self.header(nest, counter);
        let count = match nest.style {
            Style::Free => self.choose(&[0, 0, 0, 1, 1, 2]),
            Style::Perfect => 0,
            Style::Exact => self.rng.usize(1..=2),
        };
        let types: Vec<Ty> = (0..count).map(|at| nest.arrays[at].element.into()).collect();
        let inits = Vec::from_iter(types.iter().map(|ty| self.term(nest, ty.scalar())));
        let (args, results) = (self.names(&types), self.names(&types));
        let pairs = commas(args.iter().zip(&inits).map(|(arg, init)| format!("{arg} = {init}")));
        let carried =
            if count == 0 { pairs } else { format!(" iter_args({pairs}) -> ({})", commas(&types)) };
        self.line(format_args!("{}{start}{carried}{end} {{", assigned(&results)));
        self.depth += 1;
        nest.variables.push(self.resize(counter, self.index));
        if !nest.is_exact() && self.one_in(4) {
            self.scope.extend(&args);
        }
        let mut inner = Vec::new();
        if nest.style == Style::Perfect && nest.variables.len() < nest.axes.len() {
            self.nest_loop(nest);
        } else if nest.variables.len() < nest.axes.len() {
            (0..self.choose(&[0, 0, 0, 0, 1])).for_each(|_| self.nest_statement(nest));
            (0..self.choose(&[1, 1, 1, 1, 1, 2])).for_each(|_| inner.extend(self.nest_loop(nest)));
            (0..self.choose(&[0, 0, 0, 0, 0, 1])).for_each(|_| self.nest_statement(nest));
        } else {
            (0..self.choose(&[1, 1, 1, 2, 3]) - count.min(1))
                .for_each(|_| self.nest_statement(nest));
        }
        inner.reverse();
        let next = Vec::from_iter(args.iter().map(|&arg| self.carried_on(nest, arg, inner.pop())));
        inner
            .into_iter()
            .filter(|_| !nest.is_exact())
            .for_each(|result| self.assignment(nest, Some(result)));
        self.line(format_args!(
            "{}.yield {}",
            if nest.is_affine { "affine" } else { "scf" },
            typed(&next)
        ));
        nest.variables.pop();
        self.scope.truncate(outer);
        self.depth -= 1;
        self.line("}");
        results
    }
}
