//! The remarks of `--explain` on ops: what became of each, and what decided that.

use hashbrown::HashSet;
use ropt_dialects::arith;
use ropt_ir::Severity;
use ropt_ir::prelude::*;

use super::table::{Action, Entry, deciding_type};
use super::types::holds;
use super::types_of;
use crate::codegen::Machine;

/// What a remark needs to know of an op, from before it is rewritten.
pub(super) struct Subject {
    def: &'static OpDef,
    loc: Loc,
    pub(super) ty: Type,
}

/// The ops that one op is rewritten into share its place, and often their fate.
#[derive(Default)]
struct Reported(HashSet<(Loc, String)>);

impl Subject {
    /// `None` unless remarks are wanted, and the op is the user's and worth one.
    #[inline]
    pub(super) fn of(ir: &Ir, env: &Env, op: Op) -> Option<Self> {
        let (machine, def, loc) = (Machine::of(env), ir.def(op), ir.loc(op));
        if !machine.explain || loc == Loc::UNKNOWN || def == arith::Constant::DEF {
            return None;
        }
        // A mask says less of an op than its data does.
        let unheld = types_of(ir, op).filter(|&ty| !holds(machine, ir.cx(), ty));
        let unheld = unheld.min_by_key(|ty| ty.lane(ir.cx()) == Type::I1);
        Some(Self { def, loc, ty: unheld.or_else(|| deciding_type(ir, op))? })
    }

    /// Reports what was done, which continues the op's name, and why.
    pub(super) fn report(&self, env: &mut Env, done: &str, why: &str) {
        let text = format!("`{}` on {} {done}: {why}", self.def.name, self.ty.show(env.cx()));
        if env.scratch::<Reported>().0.insert((self.loc, text.clone())) {
            env.report(Diagnostic::new(Severity::Remark, self.loc, text));
        }
    }

    /// For an op that has a type which no register holds.
    pub(super) fn by_type(&self, env: &mut Env, done: &str) {
        self.report(env, done, &format!("{} has no register class for that type", cpu(env)));
    }

    /// For an op that the table decided, by an entry or by the lack of one.
    pub(super) fn by_table(&self, env: &mut Env, action: Action) {
        let (cx, machine) = (env.cx(), Machine::of(env));
        let done = match action {
            Action::Promote(wide) => format!("is done in {}", wide.show(cx)),
            Action::Library(function) => format!("becomes a call of `{function}`"),
            Action::Custom(_) => "is rewritten by a rule of the target".into(),
            Action::Expand | Action::Legal => "is expanded into other ops".into(),
        };
        let entries = machine.target.legality(machine.cpu);
        let why = match entries.iter().find(|entry| entry.covers(cx, self.def, self.ty)) {
            Some(Entry { action: Action::Legal, .. }) => {
                "no target has an instruction for this form of it".into()
            }
            Some(entry) => {
                format!("the table of {} says `{}`", cpu(env), show(cx, entry, self.def))
            }
            None => format!("the table of {} has no entry for it", cpu(env)),
        };
        self.report(env, &done, &why);
    }
}

pub(super) fn cpu(env: &Env) -> &'static str {
    let machine = Machine::of(env);
    machine.target.cpus()[machine.cpu]
}

impl Entry {
    /// Whether it speaks of an op on a type.
    pub(super) fn covers(&self, cx: &Context, def: &'static OpDef, ty: Type) -> bool {
        super::Table::new(std::slice::from_ref(self)).find(cx, def, ty).is_some()
    }
}

/// An entry much as it is written, with just one of its ops.
fn show(cx: &Context, entry: &Entry, def: &OpDef) -> String {
    let types: Vec<_> = entry.types.iter().map(|ty| ty.show(cx)).collect();
    let others = if entry.ops.len() > 1 { ", ..." } else { "" };
    let sizes =
        if entry.bytes.is_empty() { String::new() } else { format!(" in {:?}", entry.bytes) };
    let action = match entry.action {
        Action::Legal => "Legal".into(),
        Action::Promote(wide) => format!("Promote({})", wide.show(cx)),
        Action::Expand => "Expand".into(),
        Action::Library(function) => format!("Library({function:?})"),
        Action::Custom(_) => "Custom".into(),
    };
    format!("[{}{others}] on [{}]{sizes} => {action}", def.name, types.join(", "))
}
