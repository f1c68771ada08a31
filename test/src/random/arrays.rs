//! The arrays that a loop nest works on, and the function that sets them up, runs it and sums them up.

use std::mem::take;

use super::nests::{Axis, Nest, Style};
use super::types::{BOOL, Scalar, Value, WORD, commas, in_space};
use super::writer::Writer;

/// An array has this many elements more in each dimension than the loop that suits it has trips.
pub(super) const MARGIN: i64 = 3;
/// The most trips that the innermost body makes, unless the nest is perfect.
const MOST_TRIPS: i64 = 1200;

#[derive(Clone)]
pub(super) struct Array {
    pub name: String,
    pub ty: String,
    pub element: Scalar,
    /// For each dimension, the loop that suits it and its size.
    pub dims: Vec<(usize, i64)>,
}

/// Bytes that are filled before the nest runs, and summed up after it.
struct Pool {
    bytes: String,
    elements: String,
    element: Scalar,
    count: i64,
}

fn size_of(element: Scalar) -> i64 {
    element.width().div_ceil(8).next_power_of_two().into()
}

impl Writer {
    fn space(&self) -> String {
        in_space(self.palette.spaces[0])
    }

    /// An `index` that the compiler cannot know.
    fn opaque(&mut self, number: i64) -> Value {
        let cell = format!("%zero{}", self.name(self.index).id);
        self.line(format!("{cell} = memref.get_global @{}_zero : memref<index>", self.prefix));
        let zero = self.op(self.index, format_args!("memref.load {cell}[] : memref<index>"));
        self.by_constant("addi", zero, number)
    }

    fn number(&mut self, number: i64, is_dynamic: bool) -> Value {
        if is_dynamic { self.opaque(number) } else { self.constant(self.index, number) }
    }

    /// Writes a function that runs `body` on each element of a pool, as `%pool[%i]`.
    fn pool_function(
        &mut self,
        name: &str,
        element: Scalar,
        body: impl FnOnce(&mut Self, Value, &str),
    ) {
        let (name, ty) = (
            format!("{}_{name}_{element}", self.nest_name),
            format!("memref<?x{element}{}>", self.space()),
        );
        self.line(format_args!(
            "func.func private {name}(%pool: {ty}, %index_0: index) attributes {{no_inline}} {{"
        ));
        self.depth = 1;
        let ([zero, one], variable) =
            ([0, 1].map(|it| self.constant(self.index, it)), self.name(self.index));
        self.line(format_args!("%count = memref.dim %pool, {zero} : {ty}"));
        self.line(format_args!("scf.for {variable} = {zero} to %count step {one} {{"));
        self.depth = 2;
        body(self, variable, &format!("%pool[{variable}] : {ty}"));
        self.depth = 1;
        self.line("}");
        self.line("func.return");
        self.depth = 0;
        self.line("}");
    }

    /// Floats are tame, since one NaN would hide all else in a sum. With a scale of 1 they are whole.
    fn pool_functions(&mut self, element: Scalar, scale: f64) {
        self.pool_function("fill", element, |this, variable, place| {
            let position = this.binary("addi", variable, Value { ty: this.index.into(), id: 0 });
            let position = this.resize(position, WORD);
            let square = this.binary("muli", position, position);
            let mut value = this.by_constant("muli", square, 0x2545_f491_4f6c_dd1d);
            let spare = if element.is_float() {
                60
            } else {
                this.choose(&[64 - i64::from(element.width()), 60])
            };
            value = this.by_constant("shrsi", value, spare);
            if element.is_float() {
                let (whole, scale) = (
                    this.convert("sitofp", value, element),
                    this.literal(element, &element.float_literal(scale)),
                );
                value = this.binary("mulf", whole, scale);
            } else {
                value = this.resize(value, element);
            }
            this.line(format_args!("memref.store {value}, {place}"));
        });
        self.pool_function("sum", element, |this, _, place| {
            let value = this.op(element, format_args!("memref.load {place}"));
            this.trace(&[value]);
        });
    }

    fn call_on(&mut self, name: &str, Pool { elements, element, .. }: &Pool) {
        let seed = self.rng.i64(1..1 << 20);
        let (seed, ty) =
            (self.constant(self.index, seed), format!("memref<?x{element}{}>", self.space()));
        self.line(format!(
            "func.call {}_{name}_{element}({elements}, {seed}) : ({ty}, index) -> ()",
            self.nest_name
        ));
    }

    fn pool(&mut self, element: Scalar, count: i64) -> Pool {
        let (id, space) = (self.name(element).id, self.space());
        let pool =
            Pool { bytes: format!("%bytes{id}"), elements: format!("%pool{id}"), element, count };
        let (ty, [zero, size]) =
            (self.bytes_type(&pool), [0, count].map(|it| self.constant(self.index, it)));
        self.line(format_args!("{} = memref.alloc() : {ty}", pool.bytes));
        self.line(format_args!(
            "{} = memref.view {}[{zero}][{size}] : {ty} to memref<?x{element}{space}>",
            pool.elements, pool.bytes
        ));
        self.call_on("fill", &pool);
        pool
    }

    fn bytes_type(&self, pool: &Pool) -> String {
        format!("memref<{}xi8{}>", pool.count * size_of(pool.element), self.space())
    }

    /// Makes an array in a pool. One with strides may have gaps, or be stored by columns.
    fn place(&mut self, array: &mut Array, pool: &Pool, offset: i64) {
        let (sizes, is_dynamic) =
            (Vec::from_iter(array.dims.iter().map(|it| it.1)), self.one_in(2));
        let shape: String = sizes
            .iter()
            .map(|size| if is_dynamic { "?x".into() } else { format!("{size}x") })
            .collect();
        let dynamic = commas(sizes.iter().filter(|_| is_dynamic).map(|&size| self.opaque(size)));
        let (name, element, space) = (&array.name, array.element, self.space());
        if !self.one_in(3) {
            let shift = self.number(offset * size_of(element), is_dynamic);
            array.ty = format!("memref<{shape}{element}{space}>");
            return self.line(format!(
                "{name} = memref.view {}[{shift}][{dynamic}] : {} to {}",
                pool.bytes,
                self.bytes_type(pool),
                array.ty
            ));
        }
        let mut order = Vec::from_iter((0..sizes.len()).rev());
        if self.one_in(4) {
            order.reverse();
        }
        let (mut strides, mut pitch) = (vec![0; sizes.len()], self.choose(&[1, 1, 1, 2]));
        for dim in order {
            strides[dim] = pitch;
            pitch = pitch * sizes[dim] + self.rng.i64(0..=1);
        }
        let spelled = |&stride: &i64| match (is_dynamic && stride > 1) || self.one_in(4) {
            true => (self.opaque(stride).to_string(), "?".to_string()),
            false => (stride.to_string(), stride.to_string()),
        };
        let (strides, layout): (Vec<String>, Vec<String>) = strides.iter().map(spelled).unzip();
        let (offset, sizes) =
            (self.number(offset, is_dynamic), if is_dynamic { dynamic } else { commas(sizes) });
        array.ty =
            format!("memref<{shape}{element}, strided<[{}], offset: ?>{space}>", commas(layout));
        self.line(format_args!(
            "{name} = memref.reinterpret_cast {} to offset: [{offset}], sizes: [{sizes}], strides: [{}] : memref<?x{element}{space}> to {}",
            pool.elements, commas(strides), array.ty
        ));
    }

    /// Puts each array in a pool of its own, or those of a type in one: at the same place, close, or apart.
    fn place_all(&mut self, arrays: &mut [Array]) -> Vec<Pool> {
        let room = |array: &Array| 2 * array.dims.iter().map(|(_, size)| size + 1).product::<i64>();
        let (is_shared, most, mut pools) =
            (self.one_in(2), arrays.iter().map(room).max().unwrap_or(0), Vec::<Pool>::new());
        for array in arrays {
            if !is_shared || pools.iter().all(|pool| pool.element != array.element) {
                pools.push(
                    self.pool(array.element, if is_shared { 2 * most + 40 } else { room(array) }),
                );
            }
            let offsets = [
                0,
                self.rng.i64(0..4),
                self.rng.i64(0..40),
                array.dims[array.dims.len() - 1].1.min(most),
                most,
            ];
            let offset = if is_shared { self.choose(&offsets) } else { 0 };
            self.place(
                array,
                pools.iter().rfind(|pool| pool.element == array.element).expect("it was made"),
                offset,
            );
        }
        pools
    }

    /// The trips of each loop: one has many, or all have a few. Few loops end on a whole vector or tile.
    fn extents(&mut self, is_perfect: bool) -> Vec<i64> {
        if is_perfect {
            let (short, long) = (self.rng.i64(2..=9), self.rng.i64(130..300));
            return match self.rng.u8(..4) {
                0 => vec![short, long],
                1 => vec![2, long, short.min(4)],
                2 => vec![self.rng.i64(8..14), self.rng.i64(8..14), short],
                _ => vec![self.rng.i64(8..40), self.rng.i64(8..40)],
            };
        }
        let (mut left, depth) = (MOST_TRIPS, self.choose(&[1, 1, 2, 2, 2, 3, 3, 3]));
        let mut extents = Vec::from_iter((0..depth).map(|_| {
            let wanted = match self.rng.u8(..10) {
                0 => self.rng.i64(0..=3),
                1..=2 => self.choose(&[4, 8, 16, 32, 64]),
                3 => self.rng.i64(65..300),
                4..=6 => self.rng.i64(17..70),
                _ => self.rng.i64(4..20),
            };
            let extent = wanted.min(left / if left == MOST_TRIPS && depth > 1 { 4 } else { 1 });
            left = (left / extent.max(1)).min(MOST_TRIPS - 1);
            extent
        }));
        self.rng.shuffle(&mut extents);
        extents
    }

    /// Half of all nests start with the arrays of a matrix product.
    fn arrays(&mut self, extents: &[i64], elements: &[Scalar]) -> Vec<Array> {
        let (mut loops, is_product) = (Vec::from_iter(0..extents.len()), self.one_in(2));
        self.rng.shuffle(&mut loops);
        let product = [[0, 1], [0, 2], [2, 1]]
            .map(|own| Vec::from_iter(own.iter().filter_map(|&it| loops.get(it).copied())));
        // Of four arrays, so many are walked by columns.
        let turned = self.choose(&[0, 0, 2, 4]);
        let array = |number: usize| {
            let own = match product.get(number).filter(|own| is_product && !own.is_empty()) {
                Some(own) => own.clone(),
                None => Vec::from_iter(
                    (0..extents.len()).filter(|&at| at + 1 == extents.len() || !self.one_in(3)),
                ),
            };
            let (element, name) =
                (elements[number % elements.len()], format!("%array{}", self.name(WORD).id));
            let mut dims = Vec::from_iter(
                own[own.len().saturating_sub(2)..].iter().map(|&at| (at, extents[at] + MARGIN)),
            );
            if self.rng.u8(..4) < turned {
                dims.reverse();
            }
            Array { name, ty: String::new(), element, dims }
        };
        (0..3).map(array).collect()
    }

    /// Writes a function that runs a loop nest, itself or by a call, and gives its name.
    pub fn nest_program(&mut self, number: usize) -> String {
        let usable = Vec::from_iter(
            self.palette.scalars.iter().copied().filter(|&it| it != BOOL && it.width() <= 64),
        );
        let mut elements =
            Vec::from_iter((0..self.choose(&[1, 1, 2])).map(|_| {
                usable[self.rng.usize(..usable.len()).max(self.rng.usize(..usable.len()))]
            }));
        elements.dedup();
        let style = match self.choose(&[
            Style::Free,
            Style::Free,
            Style::Free,
            Style::Perfect,
            Style::Perfect,
            Style::Exact,
        ]) {
            Style::Exact if elements.iter().any(|it| it.width() < 32) => Style::Free,
            style => style,
        };
        self.nest_name = format!("@{}_n{number}", self.prefix);
        let (name, extents) = (self.nest_name.clone(), self.extents(style == Style::Perfect));
        elements.iter().for_each(|&element| {
            self.pool_functions(element, if style == Style::Exact { 1.0 } else { 0.37 })
        });
        self.line(format_args!("func.func {name}() attributes {{no_inline}} {{"));
        self.depth = 1;
        let mut arrays = self.arrays(&extents, &elements);
        let pools = self.place_all(&mut arrays);
        let axis =
            |&extent: &i64| Axis { extent, bound: self.one_in(2).then(|| self.opaque(extent)) };
        let axes = Vec::from_iter(extents.iter().map(axis));
        let (nest, mut callee) = (Nest::new(arrays, axes, style, self.one_in(2)), String::new());
        if self.one_in(3) {
            self.nest_body(nest);
        } else {
            let bounds = Vec::from_iter(nest.axes.iter().filter_map(|it| it.bound));
            let arrays = nest.arrays.iter().map(|it| (it.name.clone(), it.ty.clone()));
            let (names, types): (Vec<_>, Vec<_>) =
                arrays.chain(bounds.iter().map(|it| (it.to_string(), "index".into()))).unzip();
            self.line(format_args!(
                "func.call {name}_loops({}) : ({}) -> ()",
                commas(&names),
                commas(&types)
            ));
            let (caller, attributes) =
                (take(&mut self.text), self.choose(&["", " attributes {no_inline}"]));
            let args = commas(names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}")));
            self.text = format!("func.func private {name}_loops({args}){attributes} {{\n");
            self.nest_body(nest);
            callee = std::mem::replace(&mut self.text, caller) + "  func.return\n}\n";
        }
        for pool in pools {
            self.call_on("sum", &pool);
            self.line(format!("memref.dealloc {} : {}", pool.bytes, self.bytes_type(&pool)));
        }
        self.depth = 0;
        self.text += &format!("  func.return\n}}\n{callee}");
        name
    }
}
