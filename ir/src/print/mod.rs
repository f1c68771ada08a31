//! Writing MLIR text. Each submodule adds one group of methods to [`Printer`].

mod affine;
mod aliases;
mod attrs;
mod elements;
mod format;
mod function;
mod layout;
mod lines;
mod names;
mod op;
mod parallel;
mod region;
mod types;

use std::fmt::Write;
use std::sync::Arc;

use hashbrown::HashMap;
use indexmap::IndexMap;

use self::aliases::Aliases;
use self::layout::{Line, Mark};
pub use self::lines::{PrintedLine, print_lines};
use self::names::Names;
pub use self::names::ResultNames;
pub use self::region::RegionStyle;
use crate::{Attr, Context, Ident, Ir, Op, Type};

/// About how many bytes an op takes, at most, in ordinary IR.
const USUAL_LINE: usize = 80;

/// How IR is written.
#[derive(Clone, Default, Debug)]
pub struct PrintOptions {
    /// Every op takes the generic form, which also suits IR that does not verify.
    pub generic: bool,
    /// Ops and arguments are followed by their `loc(...)`.
    pub debug_info: bool,
    /// Maps, sets and locations are written where they are used, not as aliases.
    pub local_scope: bool,
    /// Elements that are not all equal are left out if there are more of them than this.
    pub elide_elements_above: Option<u64>,
    /// Lists are broken over lines where that keeps them within this many columns.
    pub width: Option<usize>,
}

/// The text of an op and all that is in it. The custom form needs IR that verifies.
pub fn print(ir: &Ir, op: Op, options: &PrintOptions) -> String {
    let mut printer = Printer::new(ir.cx(), options.clone());
    printer.names = Arc::new(Names::assign(ir, op, options.generic));
    if op == ir.root() {
        printer.allow_threads(ir);
        printer.out.reserve(ir.op_count() * USUAL_LINE);
    }
    let is_file = op == ir.root() && !options.local_scope;
    printer.aliases.is_enabled = is_file;
    printer.op(ir, op);
    printer.newline();
    let is_final = printer.aliases.settle() && printer.distinct.is_empty();
    let mut body = printer.take_text();
    printer.type_texts.clear();
    // Distinct attributes are numbered in the order of the text, so by one thread.
    printer.may_split &= printer.distinct.is_empty();
    printer.distinct.clear();
    printer.alias_definitions(false);
    if is_final {
        body.insert_str(0, &printer.out);
        printer.out = body;
    } else {
        drop(body);
        printer.op(ir, op);
        printer.newline();
    }
    let mut text = printer.take_text();
    if is_file {
        printer.alias_definitions(true);
        printer.resource_section(ir);
    }
    text.push_str(&printer.out);
    text
}

/// Collects text, for the shared engine and for ops with syntax of their own.
pub struct Printer<'c> {
    cx: &'c Context,
    options: PrintOptions,
    out: String,
    indent: usize,
    line: Line,
    names: Arc<Names>,
    /// Whether long regions are divided among threads.
    may_split: bool,
    aliases: Aliases,
    /// The text of each compound type that was written.
    type_texts: HashMap<Type, Box<str>>,
    /// The number of each distinct attribute that was written, by its identity.
    distinct: HashMap<u64, usize>,
    /// The data of each resource that was written.
    blobs: IndexMap<Ident, Ident>,
    /// The dialect whose name ops leave out.
    default_dialect: &'static str,
    /// For [`print_lines`], where the text of each op starts.
    op_starts: Option<Vec<(usize, Op)>>,
}

impl<'c> Printer<'c> {
    fn new(cx: &'c Context, options: PrintOptions) -> Self {
        Self {
            cx,
            options,
            out: String::new(),
            indent: 0,
            line: Line::default(),
            names: Arc::default(),
            may_split: false,
            aliases: Aliases::default(),
            type_texts: HashMap::new(),
            distinct: HashMap::new(),
            blobs: IndexMap::new(),
            default_dialect: "builtin",
            op_starts: None,
        }
    }

    /// The context.
    pub fn cx(&self) -> &'c Context {
        self.cx
    }

    /// Writes keywords and punctuation.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Writes an integer.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.out.push_str(itoa::Buffer::new().format(value));
    }

    /// Writes items with commas between them.
    #[inline]
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        item: impl FnMut(&mut Self, T),
    ) {
        self.items(false, items, item);
    }

    #[inline]
    fn items<T>(
        &mut self,
        is_bracketed: bool,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T),
    ) {
        self.mark(Mark::Open(is_bracketed));
        for (index, each) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push(',');
                self.mark(Mark::Comma);
                self.out.push(' ');
            }
            item(self, each);
        }
        self.mark(Mark::Close);
    }

    /// Writes items between brackets, with commas between them.
    #[inline]
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        items: impl IntoIterator<Item = T>,
        item: impl FnMut(&mut Self, T),
    ) {
        self.text(open);
        self.items(true, items, item);
        self.text(close);
    }

    /// Writes bytes as a string in quotes.
    pub fn string(&mut self, bytes: &[u8]) {
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => _ = write!(self.out, "\\{byte:02X}"),
            }
        }
        self.out.push('"');
    }

    /// Writes a name bare if it is a word, and otherwise as a string.
    pub fn word_or_string(&mut self, name: &[u8]) {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
        match name {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', rest @ ..] if rest.iter().all(in_word) => {
                self.out.extend(name.iter().copied().map(char::from));
            }
            _ => self.string(name),
        }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: Ident) {
        self.text("@");
        self.word_or_string(name.bytes(self.cx));
    }
}

impl Type {
    /// The type's text, for a message.
    pub fn show(self, cx: &Context) -> String {
        let mut printer = Printer::new(cx, PrintOptions::default());
        printer.ty(self);
        printer.out
    }
}

impl Attr {
    /// The attribute's text, for a message.
    pub fn show(self, cx: &Context) -> String {
        let mut printer = Printer::new(cx, PrintOptions::default());
        printer.attribute(self);
        printer.out
    }
}
