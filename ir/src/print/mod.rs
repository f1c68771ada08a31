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
use self::parallel::Piece;
pub use self::region::RegionStyle;
use crate::builtin::Module;
use crate::split::Split;
use crate::{Attr, Context, Ident, Ir, Loc, Op, Type};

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
    print_pieces(ir, op, options).concat()
}

/// What [`print()`] gives, in pieces. That saves copying a long text which is only to be written out.
pub fn print_pieces(ir: &Ir, op: Op, options: &PrintOptions) -> Vec<String> {
    let mut printer = Printer::new(ir.cx(), options.clone());
    // Laying out to a width needs each line's final text.
    printer.has_pieces = options.width.is_none();
    printer.may_split = printer.has_pieces && op == ir.root() && Split::is_possible(ir);
    // Where the functions of a module are numbered each on its own, the threads do that too.
    let are_apart = || ir.is::<Module>(op) && ir.ops_in(op).all(|it| ir.results(it).is_empty());
    printer.names_by_part = printer.may_split && !options.generic && are_apart();
    if !printer.names_by_part {
        printer.names = Arc::new(Names::assign(ir, &[op], options.generic));
    }
    let is_file = op == ir.root() && !options.local_scope;
    printer.aliases.is_enabled = is_file;
    printer.op(ir, op);
    printer.newline();
    printer.aliases.settle();
    let mut body = printer.take_pieces();
    let is_final = !printer.aliases.is_stale && printer.distinct.is_empty();
    printer.type_texts.clear();
    // Distinct attributes are numbered in the order of the text, so by one thread.
    printer.may_split &= printer.distinct.is_empty();
    printer.distinct.clear();
    printer.alias_definitions(false);
    let mut pieces = printer.take_pieces();
    if !is_final {
        body.clear();
        if std::mem::take(&mut printer.names_by_part) {
            printer.names = Arc::new(Names::assign(ir, &[op], options.generic));
        }
        printer.op(ir, op);
        printer.newline();
        body = printer.take_pieces();
    }
    pieces.append(&mut body);
    if is_file {
        printer.alias_definitions(true);
        printer.resource_section(ir);
    }
    pieces.append(&mut printer.take_pieces());
    pieces
}

/// Adds the first `length` bytes of an ASCII text. Where it has 16, they are all copied and the rest is
/// cut off again, which is quicker than a call that copies the right number.
#[inline(always)]
fn push_start(out: &mut String, text: &str, length: usize) {
    let end = out.len() + length;
    match text.get(..16) {
        Some(padded) if length <= 16 => out.push_str(padded),
        _ => out.push_str(&text[..length]),
    }
    out.truncate(end);
}

/// Collects text, for the shared engine and for ops with syntax of their own.
pub struct Printer<'c> {
    cx: &'c Context,
    options: PrintOptions,
    /// The text before `out`.
    pieces: Vec<Piece>,
    /// Whether `out` is ended now and then.
    has_pieces: bool,
    out: String,
    /// Each offset in `out` at which an alias belongs.
    gaps: Vec<(usize, Attr)>,
    indent: usize,
    line: Line,
    names: Arc<Names>,
    /// Whether nothing is named yet, and each part of the outermost region names what is in it.
    names_by_part: bool,
    /// Whether long regions are divided among threads.
    may_split: bool,
    aliases: Aliases,
    /// The text of each compound type that was written.
    type_texts: HashMap<Type, Box<str>>,
    last_location: Option<(Loc, Attr)>,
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
            pieces: Vec::new(),
            has_pieces: false,
            out: String::new(),
            gaps: Vec::new(),
            indent: 0,
            line: Line::default(),
            names: Arc::default(),
            names_by_part: false,
            may_split: false,
            aliases: Aliases::default(),
            type_texts: HashMap::new(),
            last_location: None,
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
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        for run in bytes.split_inclusive(|byte| !is_plain(byte)) {
            let escaped = run.last().filter(|last| !is_plain(last));
            self.text(str::from_utf8(&run[..run.len() - escaped.iter().len()]).unwrap_or_default());
            match escaped {
                Some(b'\\') => self.text("\\\\"),
                Some(byte) => _ = write!(self.out, "\\{byte:02X}"),
                None => {}
            }
        }
        self.out.push('"');
    }

    /// Writes a name bare if it is a word, and otherwise as a string.
    pub fn word_or_string(&mut self, name: &[u8]) {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
        match name {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', rest @ ..] if rest.iter().all(in_word) => {
                self.text(str::from_utf8(name).unwrap_or_default());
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
