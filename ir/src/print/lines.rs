//! Printed IR, line by line, with the op that each line belongs to.

use std::sync::Arc;

use super::{Names, PrintOptions, Printer};
use crate::{Ir, Op};

/// One line of printed IR.
pub struct PrintedLine {
    /// The op that starts on it. For a block's label or a closing brace, the op that has the region.
    pub op: Op,
    /// Whether the op starts on it.
    pub is_first: bool,
    /// Its text, with the indentation and without the line break.
    pub text: String,
}

/// The lines of an op that verifies, and of all that is in it. Nothing is written as an alias.
pub fn print_lines(ir: &Ir, op: Op) -> Vec<PrintedLine> {
    const LONGEST_CONSTANT: u64 = 64;
    let options = PrintOptions {
        local_scope: true,
        elide_elements_above: Some(LONGEST_CONSTANT),
        ..PrintOptions::default()
    };
    let mut printer = Printer::new(ir.cx(), options);
    printer.names = Arc::new(Names::assign(ir, &[op], false));
    printer.op_starts = Some(Vec::new());
    printer.op(ir, op);
    let mut starts = printer.op_starts.iter().flatten().peekable();
    // The ops that a line may still belong to, outermost first, each with its indentation.
    let (mut open, mut end) = (Vec::new(), 0);
    let line = |text: &str| {
        end += text.len() + 1;
        let indent = text.len() - text.trim_start().len();
        let started =
            std::iter::from_fn(|| starts.next_if(|start| start.0 < end)).min_by_key(|it| it.0);
        while open
            .pop_if(|&mut (depth, _)| depth + usize::from(started.is_some()) > indent)
            .is_some()
        {}
        open.extend(started.map(|&(_, op)| (indent, op)));
        let op = open.last().map_or(op, |&(_, op)| op);
        PrintedLine { op, is_first: started.is_some(), text: text.into() }
    };
    printer.out.split('\n').map(line).collect()
}
