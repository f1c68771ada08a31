//! The ops that combine lanes along dimensions.

use ropt_ir::prelude::*;

use super::Maskable;
use super::meaning::accumulate::{ACCUMULATE, SCAN};
use super::types::{
    RANKED, dims, has_type, is_integral, same_lanes, shape, vector, vector_or_scalar,
};
use crate::arith::FastMath;

enum_attr! {
    /// How two lanes become one.
    pub enum CombiningKind = "vector.kind", Bracketed {
        Add = "add", Mul = "mul",
        MinUI = "minui", MinSI = "minsi", MinNumF = "minnumf",
        MaxUI = "maxui", MaxSI = "maxsi", MaxNumF = "maxnumf",
        And = "and", Or = "or", Xor = "xor",
        MinimumF = "minimumf", MaximumF = "maximumf",
    }
}

impl CombiningKind {
    /// Checks that it can combine lanes of that type, for `op`.
    pub(super) fn verify(self, ir: &Ir, op: impl Into<Op>, lane: Type) -> Result {
        let fits = match self {
            Self::Add | Self::Mul => lane.is_float() || is_integral(lane),
            Self::MinNumF | Self::MaxNumF | Self::MinimumF | Self::MaximumF => lane.is_float(),
            _ => is_integral(lane),
        };
        ensure!(
            ir,
            op,
            fits,
            "cannot combine lanes of {} by `{}`",
            lane.show(ir.cx()),
            self.keyword()
        );
        Ok(())
    }
}

const OVER_SOURCE: Maskable =
    Maskable { space: |ir, op| ir.ty(ir.operand(op, 0)), takes_pass_thru: false };

ops! {
    dialect "vector";

    /// Combines `acc`, if there is one, and then each lane in order. `reassoc` allows any order.
    op Reduction = "reduction" (
        #kind: CombiningKind, source: VECTOR, acc: type_of(result)?, #fastmath: FastMath = FastMath::NONE,
    ) -> (result: ELEMENT_OF(source)) {
        traits: [PURE],
        format: "$kind `,` $source (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:`
            type($source) `into` type($result)",
        verify: verify_reduction,
        implements: [ACCUMULATE, OVER_SOURCE],
    }

    /// Combines each lane of `acc` with the lanes of `source` that differ only in `reduction_dims`.
    op MultiReduction = "multi_reduction" <T> (
        #kind: CombiningKind, source: RANKED, acc: T, #reduction_dims: I64Array,
    ) -> (result: T) {
        traits: [PURE],
        format: "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($result)",
        verify: verify_multi_reduction,
        implements: [ACCUMULATE, OVER_SOURCE],
    }

    /// The running combinations along `reduction_dim`, and the last of them. An inclusive scan starts
    /// with the first lane. An exclusive one starts with `initial_value`, and leaves out the last lane.
    op Scan = "scan" <T: RANKED, R: VECTOR> (
        #kind: CombiningKind, source: T, initial_value: R, #reduction_dim: I64Attr, #inclusive: BoolAttr,
    ) -> (dest: T, accumulated_value: R) {
        traits: [PURE],
        format: "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
        names: crate::arith::name_as_declared,
        verify: verify_scan,
        implements: [SCAN],
    }
}

impl Scan {
    /// Checks that the initial value has the lanes of the source. MLIR verifies only its shape.
    pub fn check_fit(self, ir: &Ir) -> Result {
        same_lanes(ir, self.op(), self.initial_value(ir))
    }
}

fn verify_reduction(ir: &Ir, op: Reduction) -> Result {
    let rank = shape(ir, op.source(ir)).len();
    ensure!(
        ir,
        op,
        rank <= 1,
        "takes a 0-D or 1-D vector; `vector.multi_reduction` takes one of rank {rank}"
    );
    op.kind(ir).verify(ir, op, ir.ty(op.result(ir)))
}

fn verify_multi_reduction(ir: &Ir, op: MultiReduction) -> Result {
    same_lanes(ir, op.op(), op.source(ir))?;
    let (source, reduced) = (vector(ir, op.source(ir)), op.reduction_dims(ir));
    let kept = (0..).zip(dims(source)).filter(|(at, _)| !reduced.contains(at)).map(|(_, dim)| dim);
    has_type(ir, op, "its result", op.result(ir), vector_or_scalar(ir.cx(), kept, source.element))
}

fn verify_scan(ir: &Ir, op: Scan) -> Result {
    let (source, along) = (vector(ir, op.source(ir)), op.reduction_dim(ir));
    let mut kept = source.shape.clone();
    ensure!(
        ir,
        op,
        (0..kept.len() as i64).contains(&along),
        "has no dimension {along} to scan along"
    );
    kept.remove(along as usize);
    ensure!(
        ir,
        op,
        *kept == *shape(ir, op.initial_value(ir)),
        "needs an initial value with the sizes {kept:?}"
    );
    op.kind(ir).verify(ir, op, source.element)
}
