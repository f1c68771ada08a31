//! One HTML page with the source, the IR after each pass, and the assembly.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ropt_ir::pass::Observer;
use ropt_ir::prelude::*;
use ropt_ir::print::print_lines;
use ropt_ir::{Location, SourceFile, verify_without_symbols, with_stack};

const TEMPLATE: &str = include_str!("stages.html");

struct Column {
    title: String,
    /// For a nested pass, which is seen once for each op that it runs on, its address.
    nested: Option<usize>,
    lines: Vec<(Loc, String)>,
}

/// An [`Observer`] that keeps the IR after each pass, and makes a page of it. Clones share what it keeps.
///
/// Lines belong together if their ops' locations name the same line of a file.
#[derive(Clone, Default)]
pub struct StagePage(Arc<Mutex<Vec<Column>>>);

fn located_lines(ir: &Ir, root: Op) -> Vec<(Loc, String)> {
    print_lines(ir, root).into_iter().map(|line| (ir.loc(line.op), line.text)).collect()
}

impl Observer for StagePage {
    fn after(&self, pass: &dyn Pass, ir: &Ir, root: Op) -> Result {
        // Broken IR has no custom form, and the pass manager says what is wrong with it.
        if verify_without_symbols(ir, root).is_err() {
            return Ok(());
        }
        let nested = (root != ir.root()).then(|| std::ptr::from_ref(pass).addr());
        let (mut columns, lines) = (self.columns(), located_lines(ir, root));
        let mut open = columns.iter_mut().rev().take_while(|it| nested.and(it.nested).is_some());
        match open.find(|it| it.nested == nested && it.title == pass.name()) {
            Some(column) => column.lines.extend(lines),
            None => columns.push(Column { title: pass.name().into(), nested, lines }),
        }
        Ok(())
    }
}

impl StagePage {
    fn columns(&self) -> MutexGuard<'_, Vec<Column>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a column of lines, each with the location that it came from.
    pub fn add(&self, title: &str, lines: Vec<(Loc, String)>) {
        self.columns().push(Column { title: title.into(), nested: None, lines });
    }

    /// Adds the columns of the input: its text, and if `loc(...)` leads away from that, its IR too.
    pub fn add_input(&self, ir: &Ir, source: &SourceFile) {
        let mut offset = 0;
        let line = |text: &str| {
            let loc = source.loc(offset);
            offset += text.len();
            (loc, text.trim_end_matches(['\r', '\n']).into())
        };
        self.add("source", source.text.split_inclusive('\n').map(line).collect());
        if ir.walk(ir.root()).any(|op| ir.loc(op).position(ir.cx()).is_none()) {
            self.add("parsed", located_lines(ir, ir.root()));
        }
    }

    /// The page, which needs no other file. The columns start afresh.
    pub fn finish(&self, cx: &Context, title: &str) -> String {
        let (mut places, mut body) = (Places { cx, numbers: HashMap::new() }, String::new());
        for Column { title, lines, .. } in self.columns().drain(..) {
            _ = write!(body, "<section><button>{}</button><pre>", escaped(&title));
            for (loc, text) in lines {
                let mut numbers = String::new();
                places.write(loc, &mut numbers);
                _ = write!(
                    body,
                    "<div data-from=\"{}\">{}</div>",
                    numbers.trim_end(),
                    escaped(&text)
                );
            }
            body.push_str("</pre></section>\n");
        }
        let (head, tail) =
            TEMPLATE.split_once("{columns}").expect("the template has a place for them");
        [&head.replace("{title}", &escaped(title)), &body, tail].concat()
    }
}

/// Numbers the lines of files that locations name.
struct Places<'a> {
    cx: &'a Context,
    numbers: HashMap<(Ident, u32), usize>,
}

impl Places<'_> {
    fn write(&mut self, loc: Loc, out: &mut String) {
        let parts = match loc.location(self.cx) {
            Location::Unknown => return,
            Location::File { name, start: (line, _), .. } => (name, line),
            Location::Name(name, Loc::UNKNOWN) => (name, 0),
            Location::Name(_, inner) => return self.write_all(&[inner], out),
            Location::CallSite(callee, caller) => return self.write_all(&[callee, caller], out),
            Location::Fused(parts, _) => return self.write_all(&parts, out),
        };
        let next = self.numbers.len();
        _ = write!(out, "{} ", self.numbers.entry(parts).or_insert(next));
    }

    /// Locations share their parts, so one may name exponentially many.
    fn write_all(&mut self, locs: &[Loc], out: &mut String) {
        const LONGEST_LIST: usize = 256;
        for &loc in locs {
            if out.len() < LONGEST_LIST {
                with_stack(|| self.write(loc, out));
            }
        }
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
