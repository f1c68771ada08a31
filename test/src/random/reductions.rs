//! The ops that combine the lanes of vectors. Floats are combined in the order that ropt documents.

use super::types::{Scalar, Shape, Ty, Value, assigned, commas};
use super::writer::Writer;

impl Writer {
    fn combining_kind(&mut self, ty: Ty) -> &'static str {
        self.choose(match ty.is_float() {
            true => &["add", "add", "mul", "minimumf", "maximumf", "minnumf", "maxnumf"],
            false => &["add", "add", "mul", "minsi", "minui", "maxsi", "maxui", "and", "or", "xor"],
        })
    }

    /// An op that is sometimes in a `vector.mask`, with a lane for each of its steps.
    fn maybe_masked(&mut self, result: Ty, steps: Shape, op: &str) -> Value {
        if steps.count() > super::lanes::MOST_LANES || !self.one_in(3) {
            return self.op(result, op);
        }
        let mask = self.mask(steps);
        self.op(result, format_args!("vector.mask {mask} {{ {op} }} : {} -> {result}", mask.ty))
    }

    pub fn reduction(&mut self) {
        let ty = self.ranked_type();
        let kind = self.combining_kind(ty);
        let results = match self.rng.u8(..8) {
            0..=2 => vec![self.whole_reduction(ty, kind)],
            3..=4 => vec![self.multi_reduction(ty, kind)],
            5 => self.scan(ty, kind),
            6 => vec![self.outer_product(ty, kind)],
            _ => vec![self.contraction(ty, kind)],
        };
        for result in results {
            let result =
                if kind.ends_with("numf") { self.without_negative_zero(result) } else { result };
            self.scope.push(result);
        }
    }

    fn whole_reduction(&mut self, ty: Ty, kind: &str) -> Value {
        let (source, lane) = (self.pick(ty), ty.scalar());
        let source = self.flattened(source);
        let start = if self.one_in(2) { format!(", {}", self.pick(lane)) } else { String::new() };
        let op = format!("vector.reduction <{kind}>, {source}{start} : {} into {lane}", source.ty);
        self.maybe_masked(lane.into(), source.ty.shape(), &op)
    }

    fn multi_reduction(&mut self, ty: Ty, kind: &str) -> Value {
        let (shape, chosen) = (ty.shape(), self.rng.usize(1..1 << ty.shape().len()));
        let (reduced, kept): (Vec<usize>, Vec<usize>) =
            (0..shape.len()).partition(|at| chosen >> at & 1 == 1);
        let result = ty.part(&Shape::from_iter(kept.iter().map(|&at| shape[at])));
        let (source, start) = (self.pick(ty), self.pick(result));
        let op = format!(
            "vector.multi_reduction <{kind}>, {source}, {start} [{}] : {ty} to {result}",
            commas(reduced)
        );
        self.maybe_masked(result, shape, &op)
    }

    fn scan(&mut self, ty: Ty, kind: &str) -> Vec<Value> {
        let (shape, along, is_inclusive) =
            (ty.shape(), self.rng.usize(..ty.shape().len()), self.one_in(2));
        let rest = ty.shaped(&[&shape[..along], &shape[along + 1..]].concat());
        let (source, start, results) = (self.pick(ty), self.pick(rest), self.names(&[ty, rest]));
        let attributes = format!("{{inclusive = {is_inclusive}, reduction_dim = {along} : i64}}");
        self.line(format_args!(
            "{}vector.scan <{kind}>, {source}, {start} {attributes} : {ty}, {rest}",
            assigned(&results)
        ));
        results
    }

    fn outer_product(&mut self, ty: Ty, kind: &str) -> Value {
        let sizes = &ty.shape()[ty.shape().len().saturating_sub(2)..];
        let (lhs, rhs, result) =
            (self.pick(ty.shaped(&sizes[..1])), self.pick(ty.part(&sizes[1..])), ty.shaped(sizes));
        let types = format!("{}, {}", lhs.ty, rhs.ty);
        if self.one_in(4) {
            return self.op(result, format_args!("vector.outerproduct {lhs}, {rhs} : {types}"));
        }
        let start = self.pick(result);
        let op = format!(
            "vector.outerproduct {lhs}, {rhs}, {start} {{kind = #vector.kind<{kind}>}} : {types}"
        );
        self.maybe_masked(result, result.shape(), &op)
    }

    /// A product of matrices or vectors. The loop `k` is summed up, and `j` may be missing, or both `i` and `j`.
    fn contraction(&mut self, ty: Ty, kind: &str) -> Value {
        let shape = ty.shape();
        let (extents, loops) = (
            [shape[0].min(4), shape[shape.len() - 1].min(8), self.rng.usize(1..=4)],
            self.rng.usize(1..=3),
        );
        let present: Vec<usize> = (0..loops - 1).chain([2]).collect();
        let [lhs, rhs, start] = [[0, 2], [2, 1], [0, 1]].map(|mut own| {
            self.rng.shuffle(&mut own);
            Vec::from_iter(own.into_iter().filter(|it| present.contains(it)))
        });
        let names = |loops: &[usize]| commas(loops.iter().map(|&it| ["i", "j", "k"][it]));
        let maps = commas(
            [&lhs, &rhs, &start]
                .map(|own| format!("affine_map<({}) -> ({})>", names(&present), names(own))),
        );
        let iterators = commas(
            present.iter().map(|&it| if it == 2 { "\"reduction\"" } else { "\"parallel\"" }),
        );
        let sizes = |loops: &[usize]| Shape::from_iter(loops.iter().map(|&it| extents[it]));
        let is_wider = |wide: &Scalar| {
            wide.is_float() == ty.is_float()
                && (ty.width() + 1..=64).contains(&wide.width())
                && ![*wide, ty.scalar()].iter().any(|it| matches!(it, Scalar::Index(_)))
        };
        let sum = Ty::from(Some(self.scalar()).filter(is_wider).unwrap_or(ty.scalar()));
        let [lhs, rhs, start] = [(ty, lhs), (ty, rhs), (sum, start)]
            .map(|(like, own)| self.pick(like.part(&sizes(&own))));
        let op = format!(
            "vector.contract {{indexing_maps = [{maps}], iterator_types = [{iterators}], kind = #vector.kind<{kind}>}} \
             {lhs}, {rhs}, {start} : {}, {} into {}",
            lhs.ty, rhs.ty, start.ty
        );
        self.maybe_masked(start.ty, sizes(&present), &op)
    }

    /// A vector as an `i32`, to which each bit of each lane matters.
    pub fn digest(&mut self, integers: Value) -> Value {
        let (mut lanes, count) = (self.flattened(integers), integers.ty.shape().count());
        let mut width = lanes.ty.width();
        while width > 32 {
            width = width.div_ceil(2);
            let high = self.by_constant("shrui", lanes, width.into());
            lanes = self.binary("xori", lanes, high);
        }
        let lanes = self.resize(lanes, Scalar::Int(32));
        let weights = self
            .literal(lanes.ty, &format!("[{}]", commas((0..count).map(|at| 2 * at * 1021 + 1))));
        let weighted = self.binary("muli", lanes, weights);
        self.op(
            Scalar::Int(32),
            format_args!("vector.reduction <add>, {weighted} : {} into i32", lanes.ty),
        )
    }
}
