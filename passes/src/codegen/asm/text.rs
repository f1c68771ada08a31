//! The text of inline assembly, and the `$` forms in it.

use std::fmt::Write;

use ropt_dialects::machine::{InlineAsm, Register};
use ropt_ir::prelude::*;

use super::Modifier;
use super::constraints::{Complaint, name_of, refusal};
use crate::codegen::{Syntax, Target};

/// What a `$` starts.
#[derive(Clone, Copy)]
enum Form {
    /// `$$`.
    Dollar,
    /// `${:uid}`.
    Unique,
    /// `${:comment}`.
    Comment,
    /// `$1`, `${1}` or `${1:k}`.
    Operand(usize, Option<char>),
}

/// The form that follows a `$`, and its length.
fn form(text: &str) -> Option<(Form, usize)> {
    if text.starts_with('$') {
        return Some((Form::Dollar, 1));
    }
    let Some(inside) = text.strip_prefix('{') else {
        let digits = text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len());
        return Some((Form::Operand(text[..digits].parse().ok()?, None), digits));
    };
    let inside = inside.split_once('}')?.0;
    let form = match inside.split_once(':') {
        Some(("", "uid")) => Form::Unique,
        Some(("", "comment")) => Form::Comment,
        Some((number, letter)) => Form::Operand(number.parse().ok()?, Some(letter.parse().ok()?)),
        None => Form::Operand(inside.parse().ok()?, None),
    };
    Some((form, inside.len() + 2))
}

/// The text with each form replaced by what `replace` gives, or else kept.
fn replace_forms(
    mut text: &str,
    mut replace: impl FnMut(Form) -> Result<Option<String>, Complaint>,
) -> Result<String, Complaint> {
    let mut out = String::new();
    while let Some((before, rest)) = text.split_once('$') {
        let (form, length) = form(rest).ok_or_else(|| {
            let shown: String =
                rest.chars().take_while(|it| !it.is_whitespace()).take(12).collect();
            format!("has `${shown}` in its text, which names no operand: a dollar sign is `$$`")
        })?;
        out.push_str(before);
        match replace(form)? {
            Some(new) => out.push_str(&new),
            None => _ = write!(out, "${}", &rest[..length]),
        }
        text = &rest[length..];
    }
    Ok(out + text)
}

/// The text with each mention of one of `count` operands replaced.
pub(super) fn replace_operands(
    text: &str,
    count: usize,
    mut replace: impl FnMut(usize, Option<char>) -> Result<String, Complaint>,
) -> Result<String, Complaint> {
    replace_forms(text, |form| match form {
        Form::Operand(number, modifier) if number < count => replace(number, modifier).map(Some),
        Form::Operand(number, _) => {
            Err(format!("has ${number} in its text, but only {count} results and operands"))
        }
        _ => Ok(None),
    })
}

pub(super) fn utf8(cx: &Context, text: Ident) -> Result<&str, Complaint> {
    str::from_utf8(text.bytes(cx)).map_err(|_| "has text that is not UTF-8".into())
}

fn meanings(target: &dyn Target, letter: char) -> impl Iterator<Item = Modifier> + use<> {
    target.inline_assembly().modifiers.iter().filter(move |it| it.0 == letter).map(|it| it.1)
}

/// How a register that holds a value of `bits` is written; `None` if the modifier does not apply to it.
pub(super) fn register_text(
    target: &dyn Target,
    register: Register,
    bits: u32,
    modifier: Option<char>,
) -> Option<String> {
    let (own, prefix) = (target.inline_assembly(), target.syntax().register_prefix);
    let name = match modifier {
        None => name_of(target, register, if own.names_follow_types { bits.max(8) } else { 0 })?,
        Some('a') if register.class() == ropt_dialects::machine::RegisterClass::Integer => {
            return Some(
                [own.memory[0], prefix, name_of(target, register, 0)?, own.memory[1]].concat(),
            );
        }
        Some(letter) => meanings(target, letter).find_map(|meaning| match meaning {
            Modifier::Width(class, bits) if class == register.class() => {
                name_of(target, register, bits)
            }
            Modifier::Register(name) => name(register),
            _ => None,
        })?,
    };
    Some([prefix, name].concat())
}

/// How an immediate is written; `None` if the modifier does not apply to it.
pub(super) fn immediate_text(
    target: &dyn Target,
    number: i64,
    modifier: Option<char>,
) -> Option<String> {
    let plain = || format!("{}{number}", target.inline_assembly().immediate_prefix);
    let text = match modifier {
        None => plain(),
        Some('c') => number.to_string(),
        Some('n') => number.wrapping_neg().to_string(),
        Some(letter) => meanings(target, letter).find_map(|meaning| match meaning {
            Modifier::Immediate(text) => text(number),
            // So one text serves a constraint that allows both a register and an immediate.
            Modifier::Width(..) => Some(plain()),
            Modifier::Register(_) => None,
        })?,
    };
    Some(text.replace('$', "$$"))
}

/// The text as the assembler is to read it. `unique` is what no other assembly in the file is given.
pub(in crate::codegen) fn finished(
    ir: &Ir,
    op: InlineAsm,
    syntax: &Syntax,
    unique: &str,
) -> Result<String> {
    let replace = |form| match form {
        Form::Dollar => Ok(Some("$".into())),
        Form::Unique => Ok(Some(unique.into())),
        Form::Comment => Ok(Some(syntax.comment.into())),
        Form::Operand(number, _) => Err(format!("has no register for ${number}")),
    };
    utf8(ir.cx(), op.text(ir))
        .and_then(|text| replace_forms(text, replace))
        .map_err(|fault| refusal(ir, op, fault))
}

/// A bound on the lines of a row that the text is as large as. A line may be a macro of the assembler
/// for several instructions, and a directive may make any number of bytes.
pub(in crate::codegen) fn most_lines(ir: &Ir, op: InlineAsm) -> i64 {
    let text = op.text(ir).bytes(ir.cx());
    let mut words = text.split(|byte| byte.is_ascii_whitespace() || b";:".contains(byte));
    match words.any(|word| word.starts_with(b".") && !word.starts_with(b".L")) {
        true => 1 << 28,
        false => 8 * text.split(|byte| b"\n;".contains(byte)).count() as i64,
    }
}
