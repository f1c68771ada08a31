//! What all IR of one compilation shares: dialects, sources, and interned names, types and attributes.

use std::borrow::Cow;

use hashbrown::HashMap;
use id_arena::Arena;

use crate::def::{DialectDef, EnumDef, OpDef};
use crate::intern::{Interner, SmallIds};
use crate::source::SourceFile;
use crate::{AttrKind, TypeKind, builtin};

/// An interned string. MLIR strings are bytes, and need not be UTF-8.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Ident(pub(crate) u32);

/// The dialects, source files and interned data of a compilation.
///
/// Dialects and sources are added through `&mut`, before any IR borrows the context. From then on
/// it is shared between threads, which can still intern.
pub struct Context {
    dialects: Arena<&'static DialectDef, SmallIds>,
    ops: Arena<&'static OpDef, SmallIds>,
    op_ids: HashMap<&'static str, u32>,
    pub(crate) sources: Arena<SourceFile, SmallIds>,
    pub(crate) idents: Interner<Box<[u8]>>,
    pub(crate) types: Interner<TypeKind>,
    pub(crate) attrs: Interner<AttrKind>,
    /// Whether ops, types and attributes of unknown dialects are accepted.
    pub allow_unregistered: bool,
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl Context {
    /// A context that knows only the `builtin` dialect.
    pub fn new() -> Self {
        let mut cx = Self {
            dialects: Arena::new(),
            ops: Arena::new(),
            op_ids: HashMap::new(),
            sources: Arena::new(),
            idents: Interner::default(),
            types: Interner::default(),
            attrs: Interner::default(),
            allow_unregistered: false,
        };
        cx.register(&builtin::DIALECT);
        cx
    }

    /// Adds a dialect. Adding the same one again does nothing.
    ///
    /// # Panics
    /// If another dialect has its name, or one of its enums cannot be told from a known one.
    pub fn register(&mut self, dialect: &'static DialectDef) {
        if let Some(known) = self.dialect(dialect.name) {
            assert!(std::ptr::eq(known, dialect), "two dialects are named `{}`", dialect.name);
            return;
        }
        for def in dialect.enums {
            assert!(self.enum_def(def.id()).is_none(), "rename the enum `{}`", def.name);
        }
        self.dialects.alloc(dialect);
        self.op_ids.reserve(dialect.ops.iter().map(|ops| ops.len()).sum());
        for &def in dialect.ops.iter().copied().flatten() {
            self.op_ids.insert(def.name, self.ops.alloc(def));
        }
    }

    /// The dialects, in the order in which they were added.
    pub fn dialects(&self) -> impl Iterator<Item = &'static DialectDef> {
        self.dialects.iter().map(|(_, &dialect)| dialect)
    }

    /// The dialect of that name.
    pub fn dialect(&self, name: &str) -> Option<&'static DialectDef> {
        self.dialects().find(|dialect| dialect.name == name)
    }

    /// Every known op.
    pub fn op_defs(&self) -> impl Iterator<Item = &'static OpDef> {
        self.ops.iter().map(|(_, &def)| def)
    }

    /// The op with a full name such as `arith.addi`.
    #[inline]
    pub fn op_def(&self, name: &str) -> Option<&'static OpDef> {
        self.op_ids.get(name).map(|&id| self.ops[id])
    }

    /// The enum that an [`AttrKind::Enum`] belongs to.
    pub fn enum_def(&self, id: u32) -> Option<&'static EnumDef> {
        self.dialects().flat_map(|dialect| dialect.enums).copied().find(|def| def.id() == id)
    }

    /// Interns a string.
    pub fn ident(&self, text: impl AsRef<[u8]>) -> Ident {
        Ident(self.idents.intern::<[u8], _>(text.as_ref(), Box::from))
    }
}

impl Ident {
    /// The string's bytes.
    #[inline]
    pub fn bytes(self, cx: &Context) -> &[u8] {
        cx.idents.get(self.0)
    }

    /// The string as text, with U+FFFD for what is not UTF-8.
    pub fn text(self, cx: &Context) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(cx))
    }
}
