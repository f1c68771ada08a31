//! The one error for a value that cannot take the form in which it is needed.

use crate::{Diagnostic, Ir, Loc, Op, Origin, Value};

/// A value that could not be materialized: as a constant op, as another type, or in a register.
pub struct Unmaterialized<'a> {
    /// The value, such as `4 : i32`.
    pub value: &'a str,
    /// What produces it, and where.
    pub producer: (String, Loc),
    /// An op that needs it.
    pub user: Option<Op>,
    /// The form that is wanted, as it completes "as ...".
    pub form: &'a str,
    /// What stands in the way, as it completes "because ...".
    pub reason: &'a str,
}

impl Unmaterialized<'_> {
    /// An op as a producer.
    pub fn by_op(ir: &Ir, op: Op) -> (String, Loc) {
        (format!("`{}`", ir.name(op)), ir.loc(op))
    }

    /// The producer of a value.
    pub fn by_origin(ir: &Ir, value: Value) -> (String, Loc) {
        match ir.origin(value) {
            Origin::Result(op, _) => Self::by_op(ir, op),
            _ => ("this argument".into(), ir.value_loc(value)),
        }
    }

    /// The error, which points at the producer and at the user.
    pub fn error(self, ir: &Ir) -> Diagnostic {
        let Self { value, producer: (producer, loc), user, form, reason } = self;
        let message =
            format!("{value}, from {producer}, cannot be materialized as {form}, because {reason}");
        let needs = |error: Diagnostic, user| {
            error.note(ir.loc(user), format!("`{}` needs it in that form", ir.name(user)))
        };
        user.into_iter().fold(Diagnostic::error(loc, message), needs)
    }
}
