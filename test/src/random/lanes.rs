//! The ops that make vectors and move their lanes.

use super::types::{BOOL, Scalar, Shape, Ty, Value, assigned, commas};
use super::writer::Writer;

/// No vector has more lanes, so that each fits a buffer.
pub(super) const MOST_LANES: usize = 64;

impl Writer {
    /// A shape of the program, or that of a vector in scope.
    pub fn shape(&mut self) -> Shape {
        let recent =
            self.scope.iter().rfind(|it| matches!(it.ty, Ty::Vector(..))).map(|it| it.ty.shape());
        let usual = self.palette.shapes[self.rng.usize(..self.palette.shapes.len())];
        recent.filter(|_| self.rng.u8(..3) == 0).unwrap_or(usual)
    }

    /// A vector type, often one that a value has. Wide lanes come in small numbers.
    pub fn vector_type(&mut self) -> Ty {
        let known: Vec<Ty> =
            self.scope.iter().map(|it| it.ty).filter(|it| matches!(it, Ty::Vector(..))).collect();
        if !known.is_empty() && self.one_in(2) {
            return self.choose(&known);
        }
        let shape = self.shape();
        Ty::Vector(self.lane_for(shape), shape)
    }

    pub fn lane_for(&mut self, shape: Shape) -> Scalar {
        let fits =
            |lane: &Scalar| lane.width() <= 64 || lane.width() as usize * shape.count() <= 512;
        Some(self.scalar()).filter(fits).unwrap_or_else(|| self.lane_for(shape))
    }

    /// A vector type of one dimension or more.
    pub fn ranked_type(&mut self) -> Ty {
        let ty = self.vector_type();
        if ty.shape().is_empty() { ty.shaped(&[4]) } else { ty }
    }

    pub fn cast_vector(&mut self, name: &str, value: Value, to: Ty) -> Value {
        self.op(to, format_args!("vector.{name} {value} : {} to {to}", value.ty))
    }

    pub fn flattened(&mut self, value: Value) -> Value {
        let flat = value.ty.shaped(&[value.ty.shape().count()]);
        if flat == value.ty { value } else { self.cast_vector("shape_cast", value, flat) }
    }

    /// A mask: any value, a comparison, or a box of lanes.
    pub fn mask(&mut self, shape: Shape) -> Value {
        let ty = Ty::Vector(BOOL, shape);
        match self.rng.u8(..6) {
            0 if !shape.is_empty() => {
                let sizes = commas(shape.iter().map(|&size| self.rng.usize(1..=size)));
                self.op(ty, format_args!("vector.constant_mask [{sizes}] : {ty}"))
            }
            1..=2 => {
                let bound = |&size: &usize| {
                    let any = self.pick(self.index);
                    let near = if self.one_in(6) {
                        any
                    } else {
                        self.by_constant("remui", any, size as i64 + 3)
                    };
                    self.by_constant("subi", near, 1)
                };
                let bounds =
                    commas(if shape.is_empty() { &[1] } else { &shape[..] }.iter().map(bound));
                self.op(ty, format_args!("vector.create_mask {bounds} : {ty}"))
            }
            _ => self.condition_for(ty),
        }
    }

    /// Indices into the outer dimensions, and the type of what is there.
    fn position(&mut self, ty: Ty) -> (String, Ty) {
        let shape = ty.shape();
        let depth = if self.one_in(2) {
            shape.len()
        } else {
            self.rng.usize(shape.len().min(1)..=shape.len())
        };
        let index = |&size: &usize| {
            if self.one_in(3) {
                let any = self.pick(self.index);
                self.by_constant("remui", any, size as i64).to_string()
            } else {
                self.rng.usize(..size).to_string()
            }
        };
        (commas(shape[..depth].iter().map(index)), ty.part(&shape[depth..]))
    }

    /// Makes a vector from smaller values, or takes one apart.
    pub fn element_op(&mut self) {
        let ty = self.vector_type();
        let (shape, lane) = (ty.shape(), Ty::from(ty.scalar()));
        let value = match self.rng.u8(..12) {
            0..=2 => {
                let (source, (position, part)) = (self.pick(ty), self.position(ty));
                self.op(
                    part,
                    format_args!("vector.extract {source}[{position}] : {part} from {ty}"),
                )
            }
            3..=5 => {
                let (dest, (position, part)) = (self.pick(ty), self.position(ty));
                let value = self.pick(part);
                self.op(
                    ty,
                    format_args!("vector.insert {value}, {dest}[{position}] : {part} into {ty}"),
                )
            }
            6 if shape.count() <= 16 => {
                let lanes = commas(self.pick_all(&vec![lane; shape.count()]));
                self.op(ty, format_args!("vector.from_elements {lanes} : {ty}"))
            }
            7 if shape.count() <= 8 => {
                let (source, lanes) = (self.pick(ty), self.names(&vec![lane; shape.count()]));
                self.line(format_args!("{}vector.to_elements {source} : {ty}", assigned(&lanes)));
                return self.scope.extend(lanes);
            }
            8 if shape.len() == 1 => {
                let steps = ty.of(self.index);
                self.op(steps, format_args!("vector.step : {steps}"))
            }
            9 => self.mask(shape),
            _ => {
                let kept =
                    if self.one_in(2) { shape.len() } else { self.rng.usize(..=shape.len()) };
                let sizes: Shape = shape[kept..]
                    .iter()
                    .map(|&size| if self.one_in(3) { 1 } else { size })
                    .collect();
                let source = self.pick(ty.part(&sizes));
                self.cast_vector("broadcast", source, ty)
            }
        };
        self.scope.push(value);
    }

    /// Indices into two vectors: any, or one of the patterns that instructions have.
    fn shuffle_mask(&mut self, size: usize, total: usize, length: usize) -> Vec<usize> {
        let (kind, start) = (self.rng.u8(..10), self.rng.usize(..total));
        let within = [(); 4].map(|()| self.rng.usize(..4));
        let index = |at: usize| match kind {
            0 => start,
            1 => start + at,
            2 => total - 1 - at % total,
            3 => 2 * at + start % 2,
            4 => at / 2 + at % 2 * size + start % 2 * size / 2,
            5 => at + self.rng.usize(..2) * size,
            6 => at / 4 * 4 + within[at % 4],
            7 => self.rng.usize(..size),
            _ => self.rng.usize(..total),
        };
        (0..length).map(index).map(|index| index % total).collect()
    }

    fn shuffle(&mut self, lhs: Value) -> Value {
        let (ty, shape) = (lhs.ty, lhs.ty.shape());
        let most = (MOST_LANES / (shape.count() / shape[0])).min(2 * shape[0]);
        let [other, length] =
            [6, 3].map(|odds| if self.one_in(odds) { self.rng.usize(1..=most) } else { shape[0] });
        let rhs = self.pick(ty.shaped(&shape.with(0, other)));
        let mask = commas(self.shuffle_mask(shape[0], shape[0] + other, length));
        self.op(
            ty.shaped(&shape.with(0, length)),
            format_args!("vector.shuffle {lhs}, {rhs} [{mask}] : {ty}, {}", rhs.ty),
        )
    }

    fn slice(&mut self, whole: Value) -> Value {
        let (ty, shape) = (whole.ty, whole.ty.shape());
        let sizes: Shape = shape
            .iter()
            .map(|&size| if self.one_in(3) { size.div_ceil(2) } else { self.rng.usize(1..=size) })
            .collect();
        let offsets = shape.iter().zip(&*sizes).map(|(size, part)| {
            if self.one_in(3) { size - part } else { self.rng.usize(..=size - part) }
        });
        let (offsets, part) = (commas(offsets), ty.shaped(&sizes));
        let place =
            format!("offsets = [{offsets}], strides = [{}]", commas(shape.iter().map(|_| 1)));
        if self.one_in(2) {
            let sizes = commas(&*sizes);
            return self.op(part, format_args!("vector.extract_strided_slice {whole} {{{place}, sizes = [{sizes}]}} : {ty} to {part}"));
        }
        let value = self.pick(part);
        self.op(
            ty,
            format_args!(
                "vector.insert_strided_slice {value}, {whole} {{{place}}} : {part} into {ty}"
            ),
        )
    }

    /// The bits of each row as lanes of another type, if they divide so.
    fn bitcast(&mut self, source: Value) -> Option<Value> {
        let (from, to, shape) = (source.ty.scalar(), self.scalar(), source.ty.shape());
        let (last, bits) = (shape.len() - 1, shape[shape.len() - 1] * from.width() as usize);
        let shape = shape.with(last, bits / to.width() as usize);
        let fits = bits % to.width() as usize == 0 && shape.count() <= MOST_LANES;
        (fits && from != self.index && to != self.index).then(|| {
            let source = self.without_nan(source);
            let cast = self.cast_vector("bitcast", source, Ty::Vector(to, shape));
            self.without_nan(cast)
        })
    }

    pub fn rearrangement(&mut self) {
        let ty = self.ranked_type();
        let (source, shape) = (self.pick(ty), ty.shape());
        let (last, count) = (shape.len() - 1, shape.count());
        let value = match self.rng.u8(..12) {
            0 if 2 * count <= MOST_LANES => {
                let (rhs, both) = (self.pick(ty), ty.shaped(&shape.with(last, 2 * shape[last])));
                self.op(both, format_args!("vector.interleave {source}, {rhs} : {ty} -> {both}"))
            }
            1 if shape[last] % 2 == 0 => {
                let halves = self.names(&[ty.shaped(&shape.with(last, shape[last] / 2)); 2]);
                self.line(format_args!(
                    "{}vector.deinterleave {source} : {ty} -> {}",
                    assigned(&halves),
                    halves[0].ty
                ));
                return self.scope.extend(halves);
            }
            2..=3 if last > 0 => {
                let mut order: Vec<usize> = (0..=last).collect();
                self.rng.shuffle(&mut order);
                let turned = Ty::Vector(ty.scalar(), order.iter().map(|&it| shape[it]).collect());
                self.op(
                    turned,
                    format_args!(
                        "vector.transpose {source}, [{}] : {ty} to {turned}",
                        commas(order)
                    ),
                )
            }
            4 => {
                let rows = self
                    .choose(&Vec::from_iter((1..=count.min(8)).filter(|rows| count % rows == 0)));
                let sizes = if rows == 1 { &[count][..] } else { &[rows, count / rows] };
                self.cast_vector("shape_cast", source, ty.shaped(sizes))
            }
            5..=6 => self.slice(source),
            7..=8 if let Some(cast) = self.bitcast(source) => cast,
            _ => self.shuffle(source),
        };
        self.scope.push(value);
    }
}
