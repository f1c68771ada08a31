//! Whether what a rule made may stand for what it replaced.

use crate::interpret::{Datum, FaultKind, Halt, Precision, decode_float};
use crate::{Context, Type};

/// How far, relatively, two estimates of a library function may be apart, at 32 bits or more.
const TOLERANCE: f64 = 1e-2;

/// One run of one side of a rule.
pub(super) struct Run {
    pub results: Result<Vec<Datum>, Halt>,
    pub precision: Precision,
}

impl Run {
    pub fn is_unsupported(&self) -> bool {
        matches!(self.results, Err(Halt { kind: FaultKind::Unsupported, .. }))
    }

    pub fn is_poison(&self) -> bool {
        self.results
            .iter()
            .flatten()
            .flat_map(Datum::lanes)
            .any(|it| matches!(it, Datum::Poison(_)))
    }

    /// Undefined behaviour allows anything, and poison any value. All NaNs are alike.
    pub fn allows(&self, new: &Run, cx: &Context, types: &[Type]) -> bool {
        let (old_results, new_results) = match (&self.results, &new.results) {
            (Ok(old), Ok(new)) => (old, new),
            (Err(old), new) => {
                return old.kind == FaultKind::Undefined
                    || new.as_ref().is_err_and(|new| new.kind == old.kind);
            }
            (Ok(_), Err(_)) => return false,
        };
        let lane_allows = |old: &Datum, lane: &Datum, ty: Type| {
            let float = |it: &Datum| decode_float(ty, it.bits().ok()?);
            match (float(old).zip(float(lane)), self.precision) {
                _ if matches!(old, Datum::Poison(_)) => true,
                _ if matches!(lane, Datum::Poison(_)) => false,
                (_, Precision::OneOfSeveral) => true,
                (_, Precision::Exact) if new.precision == Precision::OneOfSeveral => false,
                (Some((a, b)), _) if a.is_nan() && b.is_nan() => true,
                (Some(_), Precision::Estimate) if ty.bit_width() < Some(32) => true,
                (Some((a, b)), Precision::Estimate) => {
                    a == b || (a - b).abs() <= TOLERANCE * a.abs().max(1e-30)
                }
                _ => old.unsigned() == lane.unsigned(),
            }
        };
        old_results.iter().zip(new_results).zip(types).all(|((old, new), ty)| {
            old.lanes().iter().zip(new.lanes()).all(|(old, new)| lane_allows(old, new, ty.lane(cx)))
        })
    }

    pub fn show(&self, cx: &Context, types: &[Type]) -> String {
        match &self.results {
            Ok(results) if self.precision == Precision::OneOfSeveral => {
                format!("{}, or another value", show(cx, results, types))
            }
            Ok(results) => show(cx, results, types),
            Err(halt) => halt.diagnostic.message().text.clone(),
        }
    }
}

pub(super) fn show(cx: &Context, values: &[Datum], types: &[Type]) -> String {
    let shown: Vec<String> =
        values.iter().zip(types).map(|(value, ty)| value.show(ty.lane(cx))).collect();
    format!("({})", shown.join(", "))
}
