//! Globals, stack and heap buffers, and views of them. Every buffer is a square of [`SIDE`] rows.

use super::types::{Scalar, Ty, Value, WORD, commas};
use super::writer::Writer;

const SIDE: i64 = 6;

fn buffer_type(element: Scalar) -> String {
    format!("memref<{SIDE}x{SIDE}x{element}>")
}

impl Writer {
    /// Writes the checksum, and for each type a buffer of values that the compiler cannot know.
    pub fn globals(&mut self) {
        self.line(format!("memref.global @{}_trace : memref<i64> = dense<0>", self.prefix));
        for ty in self.scalars.clone() {
            let mut row =
                |_| format!("[{}]", commas((0..SIDE).map(|_| ty.random_literal(&mut self.rng))));
            let rows = commas((0..SIDE).map(&mut row));
            self.line(format!(
                "memref.global @{}_{ty} : {} = dense<[{rows}]>",
                self.prefix,
                buffer_type(ty)
            ));
        }
    }

    fn buffer(&mut self, element: Scalar, op: &str) -> String {
        let name = format!("%buffer{}", self.name(element).id);
        self.line(format_args!("{name} = {op} : {}", buffer_type(element)));
        name
    }

    fn global(&mut self, element: Scalar) -> String {
        self.buffer(element, &format!("memref.get_global @{}_{element}", self.prefix))
    }

    /// A constant below `limit`, or a computed index that is.
    fn index_below(&mut self, limit: i64) -> Value {
        let constant = self.rng.i64(0..limit);
        let Some(&any) = self.scope.iter().rfind(|it| it.ty == self.index.into()) else {
            return self.constant(self.index, constant);
        };
        match self.rng.u8(..4) {
            0 => self.by_constant("remui", any, limit),
            1 if limit > 2 => {
                let bit = self.by_constant("andi", any, 1);
                self.by_constant("addi", bit, constant.min(limit - 2))
            }
            1 => self.by_constant("andi", any, limit - 1),
            _ => self.constant(self.index, constant),
        }
    }

    /// `%memref[%i, %j] : type`, for an element of a global.
    fn place_in_global(&mut self, element: Scalar) -> String {
        let (global, row, column) =
            (self.global(element), self.index_below(SIDE), self.index_below(SIDE));
        format!("{global}[{row}, {column}] : {}", buffer_type(element))
    }

    fn place_in_view(&mut self, element: Scalar) -> String {
        let view = self.pick(Ty::View(element));
        let [row, column] = [0, 1].map(|dimension| {
            if !self.one_in(3) {
                return self.index_below(2);
            }
            let (any, dimension) = (self.pick(self.index), self.constant(self.index, dimension));
            let size =
                self.op(self.index, format_args!("memref.dim {view}, {dimension} : {}", view.ty));
            self.binary("remui", any, size)
        });
        format!("{view}[{row}, {column}] : {}", view.ty)
    }

    /// A new value that comes from memory.
    pub fn input(&mut self, ty: Ty) -> Value {
        match ty {
            Ty::Scalar(scalar) => {
                let place = self.place_in_global(scalar);
                self.define(scalar, format_args!("memref.load {place}"))
            }
            Ty::View(element) => {
                let global = self.global(element);
                self.view_of(&global, element)
            }
        }
    }

    fn view_of(&mut self, buffer: &str, element: Scalar) -> Value {
        // Two each of offsets from 0, sizes from 2 and strides from 1.
        let [a, b, c, d, e, f] = [0, 0, 2, 2, 1, 1].map(|least| {
            let bit = self.index_below(2);
            if least == 0 { bit } else { self.by_constant("addi", bit, least) }
        });
        let op = if self.one_in(3) {
            let offset = self.by_constant("addi", a, SIDE * 3);
            let backward = self.by_constant("muli", e, -3);
            format!(
                "reinterpret_cast {buffer} to offset: [{offset}], sizes: [{c}, {d}], strides: [{backward}, {f}]"
            )
        } else {
            format!("subview {buffer}[{a}, {b}] [{c}, {d}] [{e}, {f}]")
        };
        let ty = Ty::View(element);
        self.define(ty, format_args!("memref.{op} : {} to {ty}", buffer_type(element)))
    }

    /// Puts a view of a copy of a global in scope, and gives what frees it.
    pub fn local_buffer(&mut self) -> Option<String> {
        let element = self.scalar();
        let op = self.choose(&["alloc()", "alloca()", "alloca()", "alloca() {alignment = 64}"]);
        let (global, ty) = (self.global(element), buffer_type(element));
        let buffer = self.buffer(element, &format!("memref.{op}"));
        self.line(format_args!("memref.copy {global}, {buffer} : {ty} to {ty}"));
        self.view_of(&buffer, element);
        (op == "alloc()").then(|| format!("memref.dealloc {buffer} : {ty}"))
    }

    pub fn view(&mut self) {
        let ty = Ty::View(self.scalar());
        let view = self.pick(ty);
        if self.one_in(2) {
            self.define(
                ty,
                format_args!("memref.transpose {view} (i, j) -> (j, i) : {ty} to {ty}"),
            );
        } else {
            let (condition, other) = (self.condition(), self.pick(ty));
            let either = self.select(condition, view, other);
            self.scope.push(either);
        }
    }

    /// A load, a store, or both with an op between them.
    pub fn access(&mut self) {
        let views: Vec<Value> =
            self.scope.iter().copied().filter(|it| matches!(it.ty, Ty::View(_))).collect();
        let uses_view = !views.is_empty() && !self.one_in(3);
        let ty = if uses_view { self.choose(&views).scalar() } else { self.scalar() };
        let place = if uses_view { self.place_in_view(ty) } else { self.place_in_global(ty) };
        let stored = match self.rng.u8(..5) {
            0..=1 => {
                self.define(ty, format_args!("memref.load {place}"));
                return;
            }
            2..=3 => self.pick(ty),
            _ => {
                let (old, change) =
                    (self.op(ty, format_args!("memref.load {place}")), self.pick(ty));
                self.binary(if ty.is_float() { "subf" } else { "addi" }, old, change)
            }
        };
        self.line(format_args!("memref.store {stored}, {place}"));
    }

    /// Mixes the globals into the checksum, and prints it.
    pub fn print_memory(&mut self) {
        let [row, column] = [self.name(self.index), self.name(self.index)];
        for variable in [row, column] {
            self.line(format_args!("affine.for {variable} = 0 to {SIDE} {{"));
            self.depth += 1;
        }
        let scalars = self.scalars.clone();
        let load = |&ty: &Scalar| {
            let global = self.global(ty);
            self.op(ty, format_args!("affine.load {global}[{row}, {column}] : {}", buffer_type(ty)))
        };
        let elements: Vec<Value> = scalars.iter().map(load).collect();
        self.trace(&elements);
        for _ in [row, column] {
            self.depth -= 1;
            self.line("}");
        }
        self.line(format!("%trace = memref.get_global @{}_trace : memref<i64>", self.prefix));
        let sum = self.op(WORD, "memref.load %trace[] : memref<i64>");
        self.line(format_args!("vector.print {sum} : i64"));
    }
}
