//! The state of the program that is being written: its text, and the values in scope.

use std::fmt::{Display, Write};

use fastrand::Rng;

use super::calls::Function;
use super::features::{Feature, Palette};
use super::literals::{constant_op, nested_list};
use super::types::{Scalar, Ty, Value, WORD, typed};

/// Writes one kind of statement.
type Statement = fn(&mut Writer);

/// Each kind with its weight. Those of the second list have regions, and the rest need a feature.
const SIMPLE: &[(u32, Statement)] = &[
    (30, Writer::integer_op),
    (14, Writer::float_op),
    (12, Writer::cast),
    (10, Writer::comparison),
    (12, Writer::access),
    (2, Writer::view),
    (2, Writer::affine_apply),
    (4, Writer::call),
    (1, Writer::print_any),
];
const NESTED: &[(u32, Statement)] = &[
    (4, Writer::for_loop),
    (1, Writer::affine_loop),
    (1, Writer::while_loop),
    (3, Writer::conditional),
    (1, Writer::index_switch),
    (2, Writer::execute_region),
];
const FLAGGED: &[(u32, Statement)] = &[(12, Writer::flagged_op)];
const ON_VECTORS: &[(u32, Statement)] = &[
    (14, Writer::element_op),
    (16, Writer::rearrangement),
    (8, Writer::reduction),
    (14, Writer::vector_access),
];

pub(super) struct Writer {
    pub rng: Rng,
    /// What each of the program's symbols starts with.
    pub prefix: String,
    /// What the symbols of the current loop nest start with.
    pub nest_name: String,
    pub palette: Palette,
    pub index: Scalar,
    pub text: String,
    pub depth: usize,
    /// The values that may be used here, oldest first.
    pub scope: Vec<Value>,
    /// By a value's number: whether something that is observed depends on it.
    is_used: Vec<bool>,
    /// How many more statements the function may have.
    pub fuel: usize,
    /// How often the current statement may run in one call, at most, and the most of any so far.
    pub trips: u32,
    pub most_trips: u32,
    pub functions: Vec<Function>,
}

impl Writer {
    pub fn new(rng: Rng, prefix: String, palette: Palette, index: Scalar) -> Self {
        let (text, scope, is_used, functions) = Default::default();
        Self {
            rng,
            prefix,
            nest_name: String::new(),
            palette,
            index,
            text,
            depth: 0,
            scope,
            is_used,
            fuel: 0,
            trips: 1,
            most_trips: 1,
            functions,
        }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    pub fn scalar(&mut self) -> Scalar {
        self.palette.scalars[self.rng.usize(..self.palette.scalars.len())]
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.palette.features.contains(&feature)
    }

    /// A scalar or a vector.
    pub fn number_type(&mut self) -> Ty {
        if self.has(Feature::Vectors) && !self.one_in(3) {
            self.vector_type()
        } else {
            self.scalar().into()
        }
    }

    /// A scalar that can take the place of a type's own.
    pub fn lane_like(&mut self, ty: Ty) -> Scalar {
        if let Ty::Vector(_, shape) = ty { self.lane_for(shape) } else { self.scalar() }
    }

    pub fn integer_like(&mut self) -> Ty {
        Some(self.number_type()).filter(|it| !it.is_float()).unwrap_or_else(|| self.integer_like())
    }

    pub fn view_type(&mut self, element: Scalar) -> Ty {
        Ty::View(element, self.palette.spaces[self.rng.usize(..self.palette.spaces.len())])
    }

    pub fn integer_type(&mut self) -> Scalar {
        Some(self.scalar()).filter(|it| !it.is_float()).unwrap_or_else(|| self.integer_type())
    }

    /// Usually a few types, and sometimes up to `most`.
    pub fn types(&mut self, most: usize, with_views: bool) -> Vec<Ty> {
        let most = if self.one_in(3) { most } else { 3 };
        let (count, only) = (self.rng.usize(..=most), self.one_in(4).then(|| self.number_type()));
        let each = |_| match only.unwrap_or_else(|| self.number_type()) {
            ty if with_views && self.one_in(10) => self.view_type(ty.scalar()),
            ty => ty,
        };
        (0..count).map(each).collect()
    }

    pub fn line(&mut self, text: impl Display) {
        writeln!(self.text, "{:1$}{text}", "", 2 * self.depth).expect("a string takes any text");
    }

    /// A new name, which is not yet in scope.
    pub fn name(&mut self, ty: impl Into<Ty>) -> Value {
        self.is_used.push(false);
        Value { ty: ty.into(), id: self.is_used.len() }
    }

    pub fn names(&mut self, types: &[Ty]) -> Vec<Value> {
        types.iter().map(|&ty| self.name(ty)).collect()
    }

    /// Writes an op of one result, which only the caller uses.
    pub fn op(&mut self, ty: impl Into<Ty>, text: impl Display) -> Value {
        let value = self.name(ty);
        self.line(format_args!("{value} = {text}"));
        value
    }

    /// Writes an op of one result, which later statements may use.
    pub fn define(&mut self, ty: impl Into<Ty>, text: impl Display) -> Value {
        let value = self.op(ty, text);
        self.scope.push(value);
        value
    }

    pub fn literal(&mut self, ty: impl Into<Ty>, literal: &str) -> Value {
        let ty = ty.into();
        self.op(ty, constant_op(literal, &ty.to_string()))
    }

    pub fn constant(&mut self, ty: impl Into<Ty>, number: i64) -> Value {
        let ty = ty.into();
        self.literal(ty, &ty.scalar().literal(number))
    }

    pub fn binary(&mut self, name: &str, lhs: Value, rhs: Value) -> Value {
        self.op(lhs.ty, format_args!("arith.{name} {lhs}, {rhs} : {}", lhs.ty))
    }

    pub fn by_constant(&mut self, name: &str, lhs: Value, number: i64) -> Value {
        let rhs = self.constant(lhs.ty, number);
        self.binary(name, lhs, rhs)
    }

    /// A value of a type: often a recent or an unused one, but old ones too, which keeps many alive.
    pub fn pick(&mut self, ty: impl Into<Ty>) -> Value {
        let ty = ty.into();
        let fitting: Vec<Value> = self.scope.iter().copied().filter(|it| it.ty == ty).collect();
        let unused = fitting.iter().copied().rfind(|it| !self.is_used[it.id - 1]);
        let value = match (self.rng.u8(..16), unused) {
            (roll @ 0..=2, _) if !ty.is_view() => {
                let sizes = if roll == 0 { &ty.shape()[..] } else { &[] };
                let literal = nested_list(sizes, &mut || ty.scalar().random_literal(&mut self.rng));
                self.literal(ty, &literal)
            }
            (roll, _) if roll == 3 || fitting.is_empty() => self.input(ty),
            (4..=8, Some(unused)) => unused,
            _ => self.choose(&fitting),
        };
        self.is_used[value.id - 1] = true;
        value
    }

    pub fn pick_all(&mut self, types: &[Ty]) -> Vec<Value> {
        types.iter().map(|&ty| self.pick(ty)).collect()
    }

    /// Writes up to `most` statements.
    pub fn statements(&mut self, most: usize) {
        for _ in 0..self.rng.usize(most / 3..=most) {
            let Some(fuel) = self.fuel.checked_sub(1) else { return };
            self.fuel = fuel;
            let nested = if self.depth < 4 { NESTED } else { &[] };
            let [flagged, on_vectors] = [(Feature::Flags, FLAGGED), (Feature::Vectors, ON_VECTORS)]
                .map(|(feature, kinds)| if self.has(feature) { kinds } else { &[] });
            let mut kinds = [SIMPLE, nested, flagged, on_vectors].into_iter().flatten();
            let mut roll = self.rng.u32(..kinds.clone().map(|(weight, _)| weight).sum::<u32>());
            let chosen = kinds
                .find(|(weight, _)| roll.checked_sub(*weight).map(|rest| roll = rest).is_none());
            chosen.expect("the roll is below the sum").1(self);
        }
    }

    /// Makes the values from a position in the scope on count: those that nothing uses, and a few more.
    pub fn observe_from(&mut self, start: usize) {
        let extra = self.choose(&[2, 10, 10]);
        let mut observed = self.scope[start..].to_vec();
        observed.retain(|it| !it.ty.is_view() && (!self.is_used[it.id - 1] || self.one_in(extra)));
        self.rng.shuffle(&mut observed);
        if !observed.is_empty() {
            self.trace(&observed);
        }
    }

    /// Mixes values into the program's checksum. It makes no call, so loops stay free of them.
    pub fn trace(&mut self, values: &[Value]) {
        let (cell, ty) = (format!("%trace{}", self.name(WORD).id), "memref<i64>");
        self.line(format!("{cell} = memref.get_global @{}_trace : {ty}", self.prefix));
        let mut sum = self.op(WORD, format_args!("memref.load {cell}[] : {ty}"));
        let factor = self.constant(WORD, 1_000_003);
        for &value in values {
            let bits = self.bits_of(value);
            let scaled = self.binary("muli", sum, factor);
            sum = self.binary("addi", scaled, bits);
        }
        // A product only moves differences up, where they would pile onto the top bit.
        let high = self.by_constant("shrui", sum, 29);
        let mixed = self.binary("xori", sum, high);
        self.line(format_args!("memref.store {mixed}, {cell}[] : {ty}"));
    }

    /// Writes the inside of a region or a function: statements that see `args`, and a terminator that
    /// passes values of `types`.
    pub fn body(&mut self, args: &[Value], most: usize, terminator: &str, types: &[Ty]) {
        self.nested(args, most, |this| format!("{terminator} {}", typed(&this.pick_all(types))));
    }

    /// As [`Self::body`], with a terminator that `finish` gives.
    pub fn nested(
        &mut self,
        args: &[Value],
        most: usize,
        finish: impl FnOnce(&mut Self) -> String,
    ) {
        let outer = self.scope.len();
        self.depth += 1;
        self.scope.extend(args);
        self.statements(most);
        let terminator = finish(self);
        self.observe_from(outer);
        self.line(terminator.trim_end());
        self.scope.truncate(outer);
        self.depth -= 1;
    }

    /// Whether code that runs this many times may stand here.
    pub fn affords(&self, trips: u32) -> bool {
        self.trips * trips <= 100
    }

    /// Runs `write` for code that runs up to `trips` times.
    pub fn repeated(&mut self, trips: u32, write: impl FnOnce(&mut Self)) {
        self.trips *= trips;
        self.most_trips = self.most_trips.max(self.trips);
        write(self);
        self.trips /= trips;
    }
}
