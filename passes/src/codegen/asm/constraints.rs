//! Reading a list of constraints, such as `=&r,0,ri,~{rbx}`.

use ropt_dialects::machine::{Instruction, Register, RegisterClass};
use ropt_ir::prelude::*;

use super::Letter;
use crate::codegen::Target;

/// A fault, in words that follow "inline assembly".
pub(super) type Complaint = String;

/// The op has another name after each stage, so the error gives none.
pub(super) fn refusal(ir: &Ir, op: impl Into<Op>, fault: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(ir.loc(op.into()), format!("inline assembly {fault}"))
}

type Test = fn(i64) -> bool;

/// The registers that an operand may be in.
#[derive(Clone)]
pub(super) struct Choice {
    pub(super) class: RegisterClass,
    /// `None` for all of the class.
    pub(super) among: Option<Vec<Register>>,
}

/// The constraint of one result or operand.
#[derive(Default)]
pub(super) struct Constraint<'a> {
    /// As it was written.
    pub(super) text: &'a str,
    /// Whether it is a result. Memory that is written is an operand.
    pub(super) is_result: bool,
    /// Whether it is written before all operands are read.
    pub(super) is_early: bool,
    /// Whether its value points to the memory that is meant.
    pub(super) is_indirect: bool,
    /// The position of the result whose register it shares.
    pub(super) tie: Option<usize>,
    pub(super) registers: Option<Choice>,
    /// The letters that allow a constant, with what each asks for.
    pub(super) immediates: Vec<(Test, &'static str)>,
    allows_memory: bool,
}

pub(super) struct Constraints<'a> {
    /// In the order in which the text numbers them.
    pub(super) all: Vec<Constraint<'a>>,
    /// The value of each.
    pub(super) values: Values,
    pub(super) clobbers: Vec<Register>,
}

const ANY_CONSTANT: Letter = Letter::Immediate(|_| true, "an integer constant");

static SHARED_LETTERS: &[(char, Letter)] = &[
    ('r', Letter::Class(RegisterClass::Integer)),
    ('m', Letter::Memory),
    ('i', ANY_CONSTANT),
    ('n', ANY_CONSTANT),
    ('g', Letter::Class(RegisterClass::Integer)),
    ('g', Letter::Memory),
    ('g', ANY_CONSTANT),
];

/// A register's name at a width in bits, where 0 is its full width.
pub(super) fn name_of(target: &dyn Target, register: Register, bits: u32) -> Option<&'static str> {
    (target.jump().interface::<Instruction>()?.register_name)(register, bits)
}

/// The registers that the allocator has, the ones that cost nothing to use first.
pub(super) fn allocatable(target: &dyn Target) -> impl Iterator<Item = Register> + use<> {
    target.registers().volatile.iter().chain(target.registers().preserved).copied()
}

fn register_named(target: &dyn Target, name: &str) -> Result<Register, Complaint> {
    use RegisterClass::*;
    let mut all = [Integer, Float, Other]
        .into_iter()
        .flat_map(|class| (0..63).map(move |at| Register::new(class, at)));
    let is_named = |&register: &Register| {
        [0, 8, 16, 32, 64, 128, 256, 512]
            .into_iter()
            .any(|bits| name_of(target, register, bits) == Some(name))
    };
    let found = (target.inline_assembly().alias)(name).or_else(|| all.find(is_named));
    found.ok_or_else(|| format!("names `{name}`, which is no register of {}", target.names()[0]))
}

/// The lower-case name in `{name}`.
fn braced(text: &str) -> Option<String> {
    Some(text.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase())
}

fn clobbered(target: &dyn Target, text: &str) -> Result<Option<Register>, Complaint> {
    let name = braced(text)
        .ok_or_else(|| format!("has the clobber `~{text}`, whose name must be in braces"))?;
    let own = target.inline_assembly();
    if name == "memory" || name == "cc" || (own.is_unused)(&name) {
        return Ok(None);
    }
    let register = register_named(target, &name)?;
    match allocatable(target).any(|it| it == register) || own.spare.contains(&register) {
        true => Ok(Some(register)),
        false => Err(format!("cannot clobber `{name}`, which the code around it relies on")),
    }
}

impl<'a> Constraint<'a> {
    fn parse(target: &dyn Target, text: &'a str) -> Result<Self, Complaint> {
        let codes = text.trim_start_matches(['=', '&', '*', '%']);
        let has = |mark| text[..text.len() - codes.len()].contains(mark);
        let (is_written, is_early, is_indirect) = (has('='), has('&'), has('*'));
        let mut it = Self {
            text,
            is_result: is_written && !is_indirect,
            is_early,
            is_indirect,
            ..Self::default()
        };
        if let Some(name) = braced(codes) {
            let register = register_named(target, &name)?;
            if !allocatable(target).any(|own| own == register) {
                return Err(format!("cannot have a value in `{name}`, which is set aside"));
            }
            it.registers = Some(Choice { class: register.class(), among: Some(vec![register]) });
        } else if codes.starts_with(|first: char| first.is_ascii_digit())
            && codes.parse::<usize>().is_ok()
        {
            it.tie = codes.parse().ok();
        } else {
            codes.chars().try_for_each(|letter| it.allow(target, letter))?;
        }
        let has_register = it.registers.is_some() || (it.tie.is_some() && !is_written);
        let fault = match () {
            _ if codes.is_empty() => "allows nothing",
            _ if is_early && !is_written => "is of an operand, and `&` is for results",
            _ if is_indirect && !it.allows_memory => "has `*`, which is for memory, as in `*m`",
            _ if is_indirect || has_register => return Ok(it),
            _ if it.allows_memory && it.immediates.is_empty() => {
                "lacks the `*` of a memory operand, whose value is a pointer"
            }
            _ if is_written => "is of a result, which needs a register",
            _ => return Ok(it),
        };
        Err(format!("has the constraint `{text}`, which {fault}"))
    }

    fn allow(&mut self, target: &dyn Target, letter: char) -> Result<(), Complaint> {
        let known = || SHARED_LETTERS.iter().chain(target.inline_assembly().letters);
        if known().all(|&(own, _)| own != letter) {
            let mut letters: Vec<String> = known().map(|(own, _)| own.to_string()).collect();
            letters.dedup();
            let advice = match letter {
                '+' => "write a result, `=r`, and an operand with its number, `0`".into(),
                _ => format!(
                    "{} has {}, numbers, and names in braces",
                    target.names()[0],
                    letters.join(", ")
                ),
            };
            return Err(format!(
                "has the constraint `{}`, whose `{letter}` is unknown: {advice}",
                self.text
            ));
        }
        for &(_, meaning) in known().filter(|&&(own, _)| own == letter) {
            let (class, among) = match meaning {
                Letter::Class(class) => (class, None),
                Letter::Among(some) => (some[0].class(), Some(some.to_vec())),
                Letter::Immediate(test, wanted) => {
                    self.immediates.push((test, wanted));
                    continue;
                }
                Letter::Memory => {
                    self.allows_memory = true;
                    continue;
                }
            };
            // Of letters for registers of several classes, the first counts.
            let choice = self.registers.get_or_insert(Choice { class, among: Some(Vec::new()) });
            if choice.class == class {
                choice.among = choice.among.take().zip(among).map(|(a, b)| [a, b].concat());
            }
        }
        Ok(())
    }
}

impl<'a> Constraints<'a> {
    /// Reads the constraints of an op, and pairs them with its values.
    pub(super) fn of(
        ir: &Ir,
        op: Op,
        target: &dyn Target,
        list: &'a str,
    ) -> Result<Self, Complaint> {
        let (mut all, mut clobbers) = (Vec::new(), Vec::new());
        for text in list.split(',').map(str::trim).filter(|_| !list.trim().is_empty()) {
            match text.strip_prefix('~') {
                Some(name) => clobbers.extend(clobbered(target, name)?),
                None => all.push(Constraint::parse(target, text)?),
            }
        }
        let results = all.iter().filter(|it| it.is_result).count();
        for (what, wanted, given) in [
            ("results", results, ir.results(op)),
            ("operands", all.len() - results, ir.operands(op)),
        ] {
            if wanted != given.len() {
                return Err(format!("has {} {what}, but constraints for {wanted}", given.len()));
            }
        }
        if !all.is_sorted_by_key(|it| !it.text.starts_with('=')) {
            return Err("needs the constraints that start with `=` before the others".into());
        }
        let mut is_tied = vec![false; all.len()];
        for position in 0..all.len() {
            let Some(tie) = all[position].tie else { continue };
            if !all.get(tie).is_some_and(|it| it.is_result) {
                return Err(format!("ties ${position} to ${tie}, which is no result"));
            } else if std::mem::replace(&mut is_tied[tie], true) {
                return Err(format!("ties two operands to ${tie}"));
            }
            all[position].registers = all[tie].registers.clone();
        }
        let mut sides = [ir.operands(op).iter(), ir.results(op).iter()];
        let values =
            all.iter().filter_map(|it| sides[usize::from(it.is_result)].next()).copied().collect();
        Ok(Self { all, values, clobbers })
    }
}
