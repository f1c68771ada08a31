//! Globals, stack and heap buffers, and views of them. Every buffer is a square of [`SIDE`] rows.

use super::Feature;
use super::literals::nested_list;
use super::types::{Scalar, Ty, Value, WORD, in_space};
use super::writer::Writer;

pub(super) const SIDE: i64 = 8;

fn buffer_in(element: Scalar, space: u8) -> String {
    format!("memref<{SIDE}x{SIDE}x{element}{}>", in_space(space))
}

impl Writer {
    pub fn buffer_type(&self, element: Scalar) -> String {
        buffer_in(element, self.palette.spaces[0])
    }

    /// Writes the checksum, and for each type a buffer of values that the compiler cannot know.
    pub fn globals(&mut self) {
        self.line(format!("memref.global @{}_trace : memref<i64> = dense<0>", self.prefix));
        self.line(format!("memref.global @{}_zero : memref<index> = dense<0>", self.prefix));
        for ty in self.palette.scalars.clone() {
            let rows = nested_list(&[SIDE as usize; 2], &mut || ty.random_literal(&mut self.rng));
            self.line(format!(
                "memref.global @{}_{ty} : {} = dense<{rows}>",
                self.prefix,
                self.buffer_type(ty)
            ));
        }
    }

    fn buffer(&mut self, element: Scalar, op: &str) -> String {
        let name = format!("%buffer{}", self.name(element).id);
        self.line(format!("{name} = {op} : {}", self.buffer_type(element)));
        name
    }

    pub fn global(&mut self, element: Scalar) -> String {
        self.buffer(element, &format!("memref.get_global @{}_{element}", self.prefix))
    }

    /// A constant below `limit`, or a computed index that is.
    pub fn index_below(&mut self, limit: i64) -> Value {
        let constant = self.rng.i64(0..limit);
        if limit > 1 && self.has(Feature::Flags) && self.one_in(8) {
            return self.narrow_index(constant.min(limit - 2));
        }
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
        format!("{global}[{row}, {column}] : {}", self.buffer_type(element))
    }

    fn place_in_view(&mut self, ty: Ty) -> String {
        let view = self.pick(ty);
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
            Ty::Vector(..) => self.load_vector(ty),
            Ty::View(element, space) => {
                let global = self.global(element);
                self.view_of(global, element, space)
            }
        }
    }

    fn view_of(&mut self, mut buffer: String, element: Scalar, space: u8) -> Value {
        let whole = buffer_in(element, space);
        if space != self.palette.spaces[0] {
            let moved = format!("%buffer{}", self.name(element).id);
            self.line(format!(
                "{moved} = memref.memory_space_cast {buffer} : {} to {whole}",
                self.buffer_type(element)
            ));
            buffer = moved;
        }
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
        let ty = Ty::View(element, space);
        self.define(ty, format_args!("memref.{op} : {whole} to {ty}"))
    }

    /// Puts a view of a copy of a global in scope, and gives what frees it.
    pub fn local_buffer(&mut self) -> Option<String> {
        let element = self.scalar();
        let op = self.choose(&["alloc()", "alloca()", "alloca()", "alloca() {alignment = 64}"]);
        let (global, ty) = (self.global(element), self.buffer_type(element));
        let buffer = self.buffer(element, &format!("memref.{op}"));
        self.line(format_args!("memref.copy {global}, {buffer} : {ty} to {ty}"));
        self.view_of(buffer.clone(), element, self.palette.spaces[0]);
        (op == "alloc()").then(|| format!("memref.dealloc {buffer} : {ty}"))
    }

    pub fn view(&mut self) {
        let element = self.scalar();
        let ty = self.view_type(element);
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
        let views: Vec<Value> = self.scope.iter().copied().filter(|it| it.ty.is_view()).collect();
        let uses_view = !views.is_empty() && !self.one_in(3);
        let like = if uses_view { self.choose(&views).ty } else { self.scalar().into() };
        let ty = like.scalar();
        let place = if uses_view { self.place_in_view(like) } else { self.place_in_global(ty) };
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
        let scalars = self.palette.scalars.clone();
        let load = |&ty: &Scalar| {
            let global = self.global(ty);
            self.op(ty, format!("affine.load {global}[{row}, {column}] : {}", self.buffer_type(ty)))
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
