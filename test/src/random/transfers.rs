//! Vectors in memory.

use super::lanes::MOST_LANES;
use super::memory::SIDE;
use super::types::{Scalar, Shape, Ty, Value, commas, in_space};
use super::writer::Writer;

impl Writer {
    /// The global of a type as one row, and an index from which `count` elements are left: `%row[%i]`, and
    /// the row's type.
    fn place_in_row(&mut self, element: Scalar, count: usize) -> (String, String) {
        let (global, row) = (self.global(element), format!("%row{}", self.name(element).id));
        let ty = format!("memref<{MOST_LANES}x{element}{}>", in_space(self.palette.spaces[0]));
        self.line(format!(
            "{row} = memref.collapse_shape {global} [[0, 1]] : {} into {ty}",
            self.buffer_type(element)
        ));
        let last = (MOST_LANES - count) as i64;
        let start = if self.one_in(4) {
            self.constant(self.index, last)
        } else {
            self.index_below(last + 1)
        };
        (format!("{row}[{start}]"), ty)
    }

    pub fn load_vector(&mut self, ty: Ty) -> Value {
        let flat = ty.shaped(&[ty.shape().count()]);
        let (place, row) = self.place_in_row(ty.scalar(), ty.shape().count());
        let loaded = self.op(flat, format_args!("vector.load {place} : {row}, {flat}"));
        let value = if flat == ty { loaded } else { self.cast_vector("shape_cast", loaded, ty) };
        self.scope.push(value);
        value
    }

    pub fn vector_access(&mut self) {
        let ty = self.vector_type();
        let flat = ty.shaped(&[ty.shape().count()]);
        match self.rng.u8(..12) {
            0..=1 => {
                let (value, (place, row)) =
                    (self.pick(flat), self.place_in_row(ty.scalar(), ty.shape().count()));
                self.line(format_args!("vector.store {value}, {place} : {row}, {flat}"));
            }
            2..=4 => self.masked_access(flat),
            5..=6 => self.scattered_access(flat),
            7 => self.box_access(ty),
            8 => self.through_cell(ty),
            _ => self.transfer(ty),
        }
    }

    /// Where a mask is a prefix, the lanes that it leaves out may lie past the end of the buffer.
    fn masked_access(&mut self, ty: Ty) {
        let (mut count, value) = (ty.shape().count(), self.pick(ty));
        let mask = if self.one_in(3) {
            count = self.rng.usize(1..=count);
            let (bound, ty) = (self.index_below(count as i64 + 1), ty.of(super::types::BOOL));
            self.op(ty, format_args!("vector.create_mask {bound} : {ty}"))
        } else {
            self.mask(ty.shape())
        };
        let (place, row) = self.place_in_row(ty.scalar(), count);
        let operands = format!("{place}, {mask}, {value} : {row}, {}, {ty}", mask.ty);
        match self.choose(&[
            "maskedload",
            "maskedload",
            "expandload",
            "maskedstore",
            "maskedstore",
            "compressstore",
        ]) {
            load if load.ends_with("load") => {
                _ = self.define(ty, format_args!("vector.{load} {operands} into {ty}"))
            }
            store => self.line(format_args!("vector.{store} {operands}")),
        }
    }

    /// The offsets may be negative, may repeat, and may be wild where the mask is off.
    fn scattered_access(&mut self, ty: Ty) {
        let lane = self.choose(&[
            Scalar::Int(8),
            Scalar::Int(32),
            Scalar::Int(32),
            Scalar::Int(64),
            self.index,
        ]);
        let (value, mask, mut offsets) =
            (self.pick(ty), self.mask(ty.shape()), self.masked(ty.of(lane), 31));
        offsets = self.by_constant("subi", offsets, 16);
        if self.one_in(3) {
            let wild = self.constant(offsets.ty, lane.lowest() / 2);
            offsets = self.select(mask, offsets, wild);
        }
        let ((place, row), middle) =
            (self.place_in_row(ty.scalar(), MOST_LANES), self.constant(self.index, 16));
        let base = place.split('[').next().unwrap_or_default();
        let operands = format!(
            "{base}[{middle}] [{offsets}], {mask}, {value} : {row}, {}, {}, {ty}",
            offsets.ty, mask.ty
        );
        if self.one_in(2) {
            self.define(ty, format_args!("vector.gather {operands} into {ty}"));
        } else {
            self.line(format_args!("vector.scatter {operands}"));
        }
    }

    /// At most two dimensions, each of which fits a side of a buffer.
    fn box_in(ty: Ty) -> Ty {
        Ty::Vector(
            ty.scalar(),
            ty.shape().iter().rev().take(2).rev().map(|&size| size.min(SIDE as usize)).collect(),
        )
    }

    fn box_access(&mut self, ty: Ty) {
        let ty = Self::box_in(ty);
        let sizes = [&[1, 1], &ty.shape()[..]].concat();
        let starts =
            sizes[sizes.len() - 2..].iter().map(|&size| self.rng.i64(0..=SIDE - size as i64));
        let (starts, global) = (Vec::from_iter(starts), self.global(ty.scalar()));
        let (prefix, indices) = match ty.shape().len() == 1 && self.one_in(2) {
            true => ("affine.vector_", commas(starts)),
            false => (
                "vector.",
                commas(starts.into_iter().map(|start| self.constant(self.index, start))),
            ),
        };
        let place = format!("{global}[{indices}] : {}, {ty}", self.buffer_type(ty.scalar()));
        if self.one_in(2) {
            self.define(ty, format_args!("{prefix}load {place}"));
        } else {
            let value = self.pick(ty);
            self.line(format_args!("{prefix}store {value}, {place}"));
        }
    }

    /// Two vectors go into a memref of vectors, and one comes out.
    fn through_cell(&mut self, ty: Ty) {
        let (cell, cells) = (format!("%cell{}", self.name(ty).id), format!("memref<2x{ty}>"));
        self.line(format_args!("{cell} = memref.alloc() : {cells}"));
        for position in [1, 0] {
            let (value, index) = (self.pick(ty), self.constant(self.index, position));
            self.line(format_args!("memref.store {value}, {cell}[{index}] : {cells}"));
        }
        let index = self.index_below(2);
        self.define(ty, format_args!("memref.load {cell}[{index}] : {cells}"));
        self.line(format_args!("memref.dealloc {cell} : {cells}"));
    }

    /// A transfer on a global or a view, which may run past their ends.
    fn transfer(&mut self, ty: Ty) {
        let (ty, is_read) = (Self::box_in(ty), self.one_in(2));
        let (shape, lane) = (ty.shape(), ty.scalar());
        let (base, base_type, least) = if self.one_in(2) {
            (self.global(lane), self.buffer_type(lane), SIDE)
        } else {
            let view = self.view_type(lane);
            (self.pick(view).to_string(), view.to_string(), 2)
        };
        // The dimension of memory that each one of the vector runs along, if it does not repeat.
        let order = self.choose(&[[1, 0], [1, 0], [0, 1]]);
        let along: Vec<Option<usize>> = (0..shape.len())
            .rev()
            .map(|at| Some(order[at]).filter(|_| !is_read || !self.one_in(5)))
            .collect();
        let limits = [(); 2].map(|()| self.rng.i64(1..=least));
        let place = format!("{base}[{}]", commas(limits.map(|limit| self.index_below(limit))));
        let promise = |(along, &size): (&Option<usize>, &usize)| {
            along.is_none_or(|it| limits[it] - 1 + size as i64 <= least && self.rng.bool())
        };
        let in_bounds = commas(along.iter().zip(&*shape).map(promise));
        let map = commas(along.iter().map(|along| along.map_or("0".into(), |it| format!("d{it}"))));
        let attributes = format!(
            "{{in_bounds = [{in_bounds}], permutation_map = affine_map<(d0, d1) -> ({map})>}}"
        );
        let steps: Shape = (0..2)
            .filter_map(|it| Some(shape[along.iter().position(|&along| along == Some(it))?]))
            .collect();
        let mask = (!steps.is_empty() && self.one_in(2)).then(|| self.mask(steps));
        let around = mask.filter(|_| steps.len() == shape.len() && self.one_in(2));
        let own =
            mask.filter(|_| around.is_none()).map_or(String::new(), |mask| format!(", {mask}"));
        let masked = |op: String, results: String| match around {
            Some(mask) => format!("vector.mask {mask} {{ {op} }} : {}{results}", mask.ty),
            None => op,
        };
        if is_read {
            let padding = self.pick(lane);
            let op = format!(
                "vector.transfer_read {place}, {padding}{own} {attributes} : {base_type}, {ty}"
            );
            self.define(ty, masked(op, format!(" -> {ty}")));
        } else {
            let value = self.pick(ty);
            self.line(masked(
                format!(
                    "vector.transfer_write {value}, {place}{own} {attributes} : {ty}, {base_type}"
                ),
                String::new(),
            ));
        }
    }
}
