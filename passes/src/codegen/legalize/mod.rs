//! The `legalize` stage: leaves only the types and ops that a target's table calls legal.

mod floats;
mod index;
mod integers;
mod library;
mod promote;
mod switch;
mod table;

use std::sync::Arc;

use ropt_dialects::{arith, cf, func, mem};
use ropt_ir::Severity;
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

pub use self::table::{Action, Entry};
use self::table::{Table, deciding_type};
use super::Machine;

/// The shared rules for [`Action::Expand`].
pub static EXPANSIONS: &[&[Pattern]] =
    &[integers::EXPAND, floats::EXPAND, library::EXPAND, switch::EXPAND];

/// The ops that every target takes, for each of its register types.
static ALWAYS_LEGAL: &[&OpDef] = &[
    arith::Constant::DEF,
    arith::Select::DEF,
    cf::Br::DEF,
    cf::CondBr::DEF,
    func::Func::DEF,
    func::Call::DEF,
    func::Return::DEF,
];

pub(super) struct Legalize {
    rules: Arc<Rules>,
    dispatch: PatternSet,
}

struct Rules {
    always_legal: OpMap<()>,
    table: Table,
    expansions: PatternSet,
}

rules! {
    static DISPATCH;

    _ => fn follow_the_table;
}

impl Legalize {
    pub(super) fn new(machine: &Machine) -> Self {
        let rules = Rules {
            always_legal: ALWAYS_LEGAL.iter().chain(mem::OPS).map(|&def| (def, ())).collect(),
            table: Table::new(&machine.target.legality(machine.cpu)),
            expansions: PatternSet::new(EXPANSIONS.iter().copied()),
        };
        Self { rules: Arc::new(rules), dispatch: PatternSet::new([DISPATCH]) }
    }
}

impl Rules {
    #[inline]
    fn action(&self, ir: &Ir, op: Op) -> Option<Action> {
        match self.table.action(ir, op) {
            _ if floats::is_special_case(ir, op) => Some(Action::Expand),
            None if self.always_legal.contains_key(ir.def(op)) => Some(Action::Legal),
            action => action,
        }
    }
}

impl Pass for Legalize {
    fn name(&self) -> &str {
        "legalize"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        index::retype(ir, Machine::of(env), root)?;
        *env.scratch() = Some(self.rules.clone());
        let conversion = Conversion {
            verb: "legalized",
            legality: &|ir, _, op| match self.rules.action(ir, op) {
                Some(Action::Legal) => Legality::Legal,
                _ => Legality::Illegal("the target's table does not call it legal"),
            },
            patterns: &self.dispatch,
            converter: None,
            order: Order::ProducersFirst,
            full: true,
        };
        conversion.run(ir, env, root)
    }
}

fn follow_the_table(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let rules = env.scratch::<Option<Arc<Rules>>>().clone().ok_or("it is not run by `legalize`")?;
    let (machine, entry) = (Machine::of(env), rules.action(ir, op));
    let action = entry
        .or_else(|| library::function_for(ir, op).map(Action::Library))
        .unwrap_or(Action::Expand);
    let remark = machine
        .explain
        .then(|| explain(ir, op, machine, action, rules.table.action(ir, op).is_some()));
    let mut rewrite = |patterns: &PatternSet| -> Outcome {
        patterns.apply(ir, env, op, |_, _| {})?.ok_or("no rule rewrites it into other ops")?;
        Ok(())
    };
    match action {
        Action::Legal => return Err("it is legal".into()),
        Action::Expand => rewrite(&rules.expansions)?,
        Action::Custom(patterns) => rewrite(&PatternSet::new([patterns]))?,
        Action::Promote(wide) => promote::promote(ir, op, wide)?,
        Action::Library(function) => library::call(ir, env, op, function),
    }
    remark.into_iter().for_each(|remark| env.report(remark));
    Ok(())
}

fn explain(ir: &Ir, op: Op, machine: &Machine, action: Action, has_entry: bool) -> Diagnostic {
    let done = match action {
        Action::Promote(wide) => format!("is done in {}", wide.show(ir.cx())),
        Action::Library(function) => format!("becomes a call of `{function}`"),
        Action::Custom(_) => "is rewritten by a rule of the target".into(),
        Action::Expand | Action::Legal => "is expanded into other ops".into(),
    };
    let ty = deciding_type(ir, op).unwrap_or(Type::NONE).show(ir.cx());
    let (name, cpu) = (ir.name(op), machine.target.cpus()[machine.cpu]);
    let why = if has_entry { "says so" } else { "has no entry for it" };
    Diagnostic::new(
        Severity::Remark,
        ir.loc(op),
        format!("`{name}` on {ty} {done}: the table of {cpu} {why}"),
    )
}
