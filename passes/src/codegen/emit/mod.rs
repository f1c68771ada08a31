//! Printing GNU assembler text for Linux ELF.

mod data;
mod function;

use std::fmt::{self, Write};

use ropt_dialects::machine::{self, Address, Register};
use ropt_dialects::mem;
use ropt_ir::Visibility;
use ropt_ir::prelude::*;

use super::Target;

/// How a target's assembly is spelt, beyond the text of its instructions.
pub struct Syntax {
    /// What comes before a register's name.
    pub register_prefix: &'static str,
    /// What starts a comment.
    pub comment: &'static str,
    /// Each address space that an access shows, and the text that comes before its address.
    pub space_prefixes: &'static [(i64, &'static str)],
    /// Writes an address that starts from a register, or else from the given symbol.
    pub address: fn(&mut String, Address<Register>, Option<&str>),
    /// The alignment of a function, as a power of two.
    pub function_alignment: u32,
    /// The alignment of an innermost loop at `-O2`, as a power of two.
    pub loop_alignment: u32,
}

/// The text of an assembly file. It is kept in the pieces that the threads made.
pub struct Assembly(Vec<String>);

impl Assembly {
    pub(super) fn new(preamble: &str, mut pieces: Vec<String>) -> Self {
        if !preamble.is_empty() {
            pieces.insert(0, format!("\t{}\n", preamble.replace("; ", "\n\t")));
        }
        pieces.push("\t.section .note.GNU-stack,\"\",%progbits\n".into());
        Self(pieces)
    }

    /// The pieces of the text, in order, without a copy.
    pub fn into_pieces(self) -> Vec<String> {
        self.0
    }

    /// The pieces of the text, in order.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl fmt::Display for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pieces().try_for_each(|piece| f.write_str(piece))
    }
}

/// Where the text of each op starts, and the op's location; `None` unless a listing is wanted.
struct Marks(Option<Vec<(usize, Loc)>>);

impl Marks {
    #[inline]
    fn add(&mut self, out: &str, ir: &Ir, op: Op) {
        if let Some(marks) = &mut self.0 {
            marks.push((out.len(), ir.loc(op)));
        }
    }
}

/// The text of the functions and globals in a module.
pub(super) fn module(ir: &Ir, target: &dyn Target) -> Result<String> {
    let mut text = marked_module(ir, target, &mut Marks(None))?;
    text.shrink_to_fit();
    Ok(text)
}

/// The same line by line, each with the location of its op.
pub(super) fn listing(ir: &Ir, target: &dyn Target) -> Result<Vec<(Loc, String)>> {
    let mut marks = Marks(Some(Vec::new()));
    let (text, marks) = (marked_module(ir, target, &mut marks)?, marks.0.unwrap_or_default());
    let ends = marks.iter().skip(1).map(|mark| mark.0).chain([text.len()]);
    let pieces = marks.iter().zip(ends).map(|(&(start, loc), end)| (loc, &text[start..end]));
    Ok(pieces.flat_map(|(loc, piece)| piece.lines().map(move |line| (loc, line.into()))).collect())
}

fn marked_module(ir: &Ir, target: &dyn Target, marks: &mut Marks) -> Result<String> {
    let mut out = String::with_capacity(32 * ir.op_count() + 256);
    for op in ir.ops(ir.body()) {
        marks.add(&out, ir, op);
        match (ir.cast::<machine::Func>(op), ir.cast::<mem::Global>(op)) {
            (Some(function), _) => function::write(&mut out, marks, ir, target, function)?,
            (_, Some(global)) => data::write(&mut out, ir, global)?,
            _ => {
                return Err(ir.error(
                    op,
                    "is neither a machine function nor a global, so it has no assembly",
                ));
            }
        }
    }
    Ok(out)
}

/// Writes a symbol so that the assembler takes it for nothing else. Bytes that cannot stand in a name,
/// and `$` itself, become `$` and two hex digits, so different names stay different.
fn write_symbol(out: &mut String, name: &[u8]) {
    if !name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_') {
        out.push_str("_$$");
    }
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    for run in name.split_inclusive(|byte| !is_plain(byte)) {
        let (plain, other) =
            run.split_at(run.len() - usize::from(!run.last().is_some_and(is_plain)));
        out.push_str(str::from_utf8(plain).unwrap_or_default());
        other.iter().for_each(|byte| _ = write!(out, "${byte:02x}"));
    }
}

/// Writes a few bytes. A copy of a known length needs no call to `memcpy`.
#[inline(always)]
fn write_short(out: &mut String, text: &str) {
    match text.len() {
        0 => {}
        1 => out.push_str(&text[..1]),
        2 => out.push_str(&text[..2]),
        3 => out.push_str(&text[..3]),
        4 => out.push_str(&text[..4]),
        _ => out.push_str(text),
    }
}

/// Writes the directives and the label that start a symbol's definition, and gives its name.
fn start_symbol(out: &mut String, ir: &Ir, op: Op, kind: &str, alignment: u32) -> String {
    let mut name = String::new();
    write_symbol(&mut name, ir.symbol_name(op).map_or(&[], |name| name.bytes(ir.cx())));
    if ir.visibility(op) == Visibility::Public {
        _ = writeln!(out, "\t.globl {name}");
    }
    _ = writeln!(out, "\t.type {name}, %{kind}\n\t.p2align {alignment}\n{name}:");
    name
}
