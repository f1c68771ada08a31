//! Source files, and locations in and outside them.

use std::sync::OnceLock;

use crate::{Attr, AttrKind, Context, Diagnostic, Ident};

/// A file that was added to a [`Context`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceId(u32);

/// The name and text of an input.
pub struct SourceFile {
    /// The name that diagnostics show.
    pub name: String,
    /// The text, without a byte order mark.
    pub text: String,
    /// The [`Loc`] of the first byte. All files of a context share one range of positions.
    base: u32,
    interned_name: Ident,
    line_starts: OnceLock<Vec<u32>>,
}

/// Where an op or a block argument came from: a position in a source file, or a [`Location`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Loc(u32);

/// A location as MLIR's `loc(...)` spells it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Location {
    /// `unknown`.
    Unknown,
    /// `"file":line:column`, with an optional `to line:column`.
    File {
        /// The file's name.
        name: Ident,
        /// The first line and column.
        start: (u32, u32),
        /// The last line and column; the same as `start` for a point.
        end: (u32, u32),
    },
    /// `"name"(child)`.
    Name(Ident, Loc),
    /// `callsite(callee at caller)`.
    CallSite(Loc, Loc),
    /// `fused<metadata>[parts]`.
    Fused(Vec<Loc>, Option<Attr>),
}

const INTERNED: u32 = 1 << 31;

impl Loc {
    /// No known origin.
    pub const UNKNOWN: Loc = Loc(0);

    /// Interns a location.
    pub fn new(cx: &Context, location: Location) -> Loc {
        match location {
            Location::Unknown => Loc::UNKNOWN,
            _ => {
                Loc(INTERNED | cx.attrs.intern::<AttrKind, _>(AttrKind::Location(location), |k| k))
            }
        }
    }

    /// The location of something that was made from several things. Parts that add nothing are dropped.
    pub fn fused(
        cx: &Context,
        parts: impl IntoIterator<Item = Loc>,
        metadata: Option<Attr>,
    ) -> Loc {
        let mut distinct = indexmap::IndexSet::new();
        for part in parts {
            match part.location(cx) {
                Location::Unknown => {}
                Location::Fused(inner, own) if own == metadata => distinct.extend(inner),
                _ => _ = distinct.insert(part),
            }
        }
        match (distinct.len(), metadata) {
            (0, None) => Loc::UNKNOWN,
            (0, _) => Loc::new(cx, Location::Fused(vec![Loc::UNKNOWN], metadata)),
            (1, None) => distinct[0],
            _ => Loc::new(cx, Location::Fused(distinct.into_iter().collect(), metadata)),
        }
    }

    /// The location as an attribute.
    pub fn attr(self, cx: &Context) -> Attr {
        match self.0 & INTERNED {
            0 => Attr::new(cx, AttrKind::Location(self.location(cx))),
            _ => Attr::of_interned(self.0 & !INTERNED),
        }
    }

    /// The location that an attribute is, if it is one.
    pub(crate) fn of_attr(cx: &Context, attr: Attr) -> Option<Loc> {
        match attr.interned(cx)? {
            AttrKind::Location(Location::Unknown) => Some(Loc::UNKNOWN),
            AttrKind::Location(_) => Some(Loc(INTERNED | attr.interned_index()?)),
            _ => None,
        }
    }

    /// The source file and byte offset, for a position in a file that was read.
    pub fn position(self, cx: &Context) -> Option<(&SourceFile, usize)> {
        let mut files = cx.sources.iter().map(|(_, file)| file).rev();
        let file = files.find(|file| self.0 & INTERNED == 0 && file.base <= self.0)?;
        Some((file, (self.0 - file.base) as usize))
    }

    /// The location in MLIR's terms.
    pub fn location(self, cx: &Context) -> Location {
        if let Some((file, offset)) = self.position(cx) {
            let point = file.line_and_column(offset);
            return Location::File { name: file.interned_name, start: point, end: point };
        }
        match (self.0 & INTERNED != 0).then(|| cx.attrs.get(self.0 & !INTERNED)) {
            Some(AttrKind::Location(location)) => location.clone(),
            _ => Location::Unknown,
        }
    }
}

impl SourceFile {
    /// The location of a byte offset.
    #[inline]
    pub fn loc(&self, offset: usize) -> Loc {
        Loc(self.base + offset as u32)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line and the column in bytes of an offset, both counted from 1.
    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line as u32, offset as u32 - starts[line - 1] + 1)
    }

    /// The text of a line, counted from 1, without its line break.
    pub fn line(&self, line: u32) -> Option<&str> {
        let start = *self.line_starts().get(line.checked_sub(1)? as usize)?;
        Some(self.text[start as usize..].lines().next().unwrap_or(""))
    }
}

impl Context {
    /// Adds a file for the parser to read. Fails if the context's files would pass 2 GiB.
    pub fn add_source(
        &mut self,
        name: impl Into<String>,
        text: impl Into<String>,
    ) -> Result<SourceId, Diagnostic> {
        let (name, mut text) = (name.into(), text.into());
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let last = self.sources.iter().next_back();
        let base = last.map_or(1, |(_, file)| file.base + file.text.len() as u32 + 1);
        if base as usize + text.len() >= INTERNED as usize {
            return Err(Diagnostic::error(
                Loc::UNKNOWN,
                format!("{name} is over the limit of 2 GiB"),
            ));
        }
        let interned_name = self.ident(&name);
        Ok(SourceId(self.sources.alloc(SourceFile {
            interned_name,
            name,
            text,
            base,
            line_starts: OnceLock::new(),
        })))
    }

    /// A file that was added.
    pub fn source(&self, id: SourceId) -> &SourceFile {
        &self.sources[id.0]
    }
}
