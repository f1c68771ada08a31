//! The `legalize` stage: leaves only the types and ops that a target's table calls legal.

mod boundary;
mod floats;
mod high_bits;
mod index;
mod integers;
mod library;
mod promote;
mod switch;
mod table;
mod types;
mod vectors;

use std::sync::Arc;

use ropt_dialects::{arith, cf, func, mem};
use ropt_ir::Severity;
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

pub use self::table::{Action, Entry};
use self::table::{Table, deciding_type};
pub use self::types::MAX_INTEGER_BITS;
use self::types::{INTEGERS, ToRegisters, holds};
use super::Machine;
use crate::conversion::arith::select_each_part;

/// The shared rules for [`Action::Expand`].
pub static EXPANSIONS: &[&[Pattern]] =
    &[integers::EXPAND, floats::EXPAND, library::EXPAND, switch::EXPAND];

/// The ops that every target takes, for each of its register types.
static ALWAYS_LEGAL: &[&OpDef] = &[
    arith::Constant::DEF,
    arith::Select::DEF,
    cf::Br::DEF,
    cf::CondBr::DEF,
    ropt_dialects::machine::Dispatch::DEF,
    func::Func::DEF,
    func::Call::DEF,
    func::Return::DEF,
];

pub(super) struct Legalize {
    rules: Arc<Rules>,
    dispatch: PatternSet,
    /// The same, for a function in which types change.
    dispatch_by_type: PatternSet,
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

rules! {
    static DISPATCH_BY_TYPE;

    _ => fn follow_the_types;
}

impl Legalize {
    pub(super) fn new(machine: &Machine) -> Self {
        let rules = Rules {
            always_legal: ALWAYS_LEGAL.iter().chain(mem::OPS).map(|&def| (def, ())).collect(),
            table: Table::new(&machine.target.legality(machine.cpu)),
            expansions: PatternSet::new(EXPANSIONS.iter().copied()),
        };
        let [dispatch, dispatch_by_type] =
            [DISPATCH, DISPATCH_BY_TYPE].map(|it| PatternSet::new([it]));
        Self { rules: Arc::new(rules), dispatch, dispatch_by_type }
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
        let (cx, machine) = (ir.cx(), Machine::of(env));
        let (found, converter) = (index::retype(ir, machine, root), ToRegisters(*machine));
        for &(ty, loc) in &found.unheld {
            let remark = converter.explain(cx, ty, loc)?;
            if machine.explain {
                env.report(remark);
            }
        }
        // Rules make the usual integers at will, and odd types of vectors.
        let types_change = !found.unheld.is_empty()
            || found.others
            || !INTEGERS.iter().all(|&ty| holds(machine, cx, ty));
        *env.scratch() = Some(self.rules.clone());
        let conversion = Conversion {
            verb: "legalized",
            legality: &|ir, env, op| match self.rules.action(ir, op) {
                _ if types_change && has_unheld_type(ir, env, op) => {
                    Legality::Illegal("the target has no register for one of those types")
                }
                Some(Action::Legal) => Legality::Legal,
                _ => Legality::Illegal("the target's table does not call it legal"),
            },
            patterns: if types_change { &self.dispatch_by_type } else { &self.dispatch },
            converter: types_change.then(|| Arc::new(converter) as _),
            order: Order::ProducersFirst,
            full: true,
        };
        conversion.run(ir, env, root)
    }
}

/// The types of an op's operands and results.
fn types_of(ir: &Ir, op: Op) -> impl Iterator<Item = Type> {
    ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value))
}

fn has_unheld_type(ir: &Ir, env: &Env, op: Op) -> bool {
    if let Some(function) = ir.cast::<func::Func>(op) {
        let signature = function.signature(ir);
        let mut types = signature.inputs.iter().chain(&signature.results);
        return types.any(|&ty| env.convert_type(ty).is_some());
    }
    let machine = Machine::of(env);
    types_of(ir, op).any(|ty| !holds(machine, ir.cx(), ty))
}

/// Takes an op one step towards types that registers hold. Once it has those, the table decides.
fn follow_the_types(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    if !has_unheld_type(ir, env, op) {
        follow_the_table(ir, env, op)
    } else if let Some(function) = ir.cast(op) {
        boundary::function(ir, env, function)
    } else if let Some(end) = ir.cast(op) {
        boundary::leave(ir, env, end)
    } else if [func::Call::DEF, mem::CallLibrary::DEF, mem::CallPointer::DEF].contains(&ir.def(op))
    {
        boundary::call(ir, env, op)
    } else if let Some(switch) = ir.cast(op) {
        switch::search(ir, env, switch)
    } else if !ir.successors(op).is_empty() {
        Env::convert_branch(ir, env, op)
    } else if ir.is::<arith::Select>(op) && ir.ty(ir.operand(op, 0)) == Type::I1 {
        select_each_part(ir, env, op)
    } else if types_of(ir, op).any(|ty| ty.as_vector(ir.cx()).is_some()) {
        vectors::legalize(ir, env, op)
    } else {
        Err("no rule does it in other types".into())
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
