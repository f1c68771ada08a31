//! Breaking long lines. The printer writes each line flat and marks its lists; when a width is set,
//! a line that is too long is then laid out again from those marks.

use pretty::{Arena, DocAllocator, DocBuilder};

use super::Printer;

const INDENT: isize = 4;
/// Items that are this short on average fill lines, rather than taking one each.
const SHORT_ITEM: usize = 12;

/// A place in a list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    /// Before the first item; `true` if a bracket comes before it.
    Open(bool),
    /// Before the space that follows a comma.
    Comma,
    /// After the last item.
    Close,
}

/// The line that is being written.
#[derive(Default)]
pub(super) struct Line {
    start: usize,
    indent: usize,
    marks: Vec<(usize, Mark)>,
}

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

struct List<'a> {
    start: usize,
    is_bracketed: bool,
    done: Vec<Doc<'a>>,
    item: Doc<'a>,
}

impl<'a> List<'a> {
    fn new(arena: &'a Arena<'a>, start: usize, is_bracketed: bool) -> Self {
        Self { start, is_bracketed, done: Vec::new(), item: arena.nil() }
    }

    fn push(&mut self, doc: Doc<'a>) {
        self.item = self.item.clone().append(doc);
    }

    fn join(self, arena: &'a Arena<'a>, separator: Doc<'a>) -> Doc<'a> {
        arena.intersperse(self.done.into_iter().chain([self.item]), separator)
    }

    fn close(self, arena: &'a Arena<'a>, end: usize) -> Doc<'a> {
        let is_short = end - self.start <= SHORT_ITEM * (self.done.len() + 1);
        let lead = if self.is_bracketed && end > self.start { arena.line_() } else { arena.nil() };
        let items = self.join(arena, if is_short { arena.softline() } else { arena.line() });
        lead.append(items).nest(INDENT).group()
    }
}

impl Line {
    fn lay_out(&self, text: &str, width: usize) -> String {
        let arena = &Arena::new();
        let (mut open, mut at) = (vec![List::new(arena, self.start, false)], self.start);
        for &(offset, mark) in &self.marks {
            // A list of regions spans lines, and is not broken any further.
            if open.len() == 1 && !matches!(mark, Mark::Open(_)) {
                continue;
            }
            let mut list = open.pop().expect("the line itself stays open");
            list.push(arena.text(&text[at..offset]));
            at = offset;
            match (mark, open.last_mut()) {
                (Mark::Close, Some(outer)) => outer.push(list.close(arena, offset)),
                (Mark::Open(is_bracketed), _) => {
                    open.extend([list, List::new(arena, offset, is_bracketed)])
                }
                _ => {
                    list.done.push(std::mem::replace(&mut list.item, arena.nil()));
                    open.push(list);
                    at += 1;
                }
            }
        }
        let parts = open.into_iter().map(|list| list.join(arena, arena.space()));
        let line = arena.concat(parts).append(&text[at..]).nest(self.indent as isize);
        line.pretty(width).to_string()
    }
}

impl Printer<'_> {
    #[inline]
    pub(super) fn mark(&mut self, mark: Mark) {
        if self.options.width.is_some() {
            self.line.marks.push((self.out.len(), mark));
        }
    }

    /// Starts a new line, indented as the current op is.
    #[inline]
    pub fn newline(&mut self) {
        const SPACES: &str = "                                ";
        if let Some(width) = self.options.width {
            self.break_line(width);
        }
        self.out.push('\n');
        for _ in 0..self.indent / SPACES.len() {
            self.out.push_str(SPACES);
        }
        super::push_start(&mut self.out, SPACES, self.indent % SPACES.len());
    }

    fn break_line(&mut self, width: usize) {
        if self.out.len() - self.line.start > width {
            let text = self.line.lay_out(&self.out, width);
            self.out.replace_range(self.line.start.., &text);
        }
        self.line = Line { start: self.out.len() + 1, indent: self.indent, marks: Vec::new() };
    }

    /// Takes the lines so far.
    pub(super) fn take_text(&mut self) -> String {
        self.line = Line::default();
        std::mem::take(&mut self.out)
    }
}
