//! Why a run stops early.

use std::borrow::Cow;

use super::Poison;

/// The result of anything that can stop a run.
pub type Run<T = ()> = Result<T, Fault>;

/// The kinds of [`Fault`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FaultKind {
    /// The program has no meaning from here on.
    Undefined,
    /// The program stops itself, as a failed assertion does.
    Aborted,
    /// The program calls `exit` with this status.
    Exited(i32),
    /// The program may be right, but the interpreter cannot run it.
    Unsupported,
}

/// What stops a run. The interpreter adds the op and the call stack.
#[derive(Debug)]
pub struct Fault(pub(super) Box<(FaultKind, Cow<'static, str>, Option<Poison>)>);

impl Fault {
    /// A fault whose message follows the name of the op: "divides by zero".
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new((kind, message.into(), None)))
    }

    /// Undefined behaviour.
    #[cold]
    pub fn undefined(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Undefined, message)
    }

    /// Something that the interpreter cannot do.
    #[cold]
    pub fn unsupported(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(FaultKind::Unsupported, message)
    }

    /// Its kind.
    pub fn kind(&self) -> FaultKind {
        self.0.0
    }
}

/// Using poison where a real value is needed is undefined.
impl From<Poison> for Fault {
    #[cold]
    fn from(poison: Poison) -> Self {
        let message = match poison.is_uninitialized {
            true => "depends on uninitialized memory",
            false => "depends on poison",
        };
        Self(Box::new((FaultKind::Undefined, message.into(), Some(poison))))
    }
}
