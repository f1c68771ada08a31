//! The `legalize` stage: leaves only the types and ops that a target's table calls legal.

mod boundary;
mod division;
mod explain;
mod floats;
mod formula;
mod index;
mod integers;
mod library;
mod promote;
mod reachable;
mod scalars;
mod switch;
mod table;
mod types;
mod vectors;

use std::sync::Arc;

use ropt_dialects::machine::Instruction;
use ropt_dialects::{arith, cf, func, mem};
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

use self::explain::Subject;
pub(super) use self::promote::resize;
pub use self::reachable::unreachable_rules;
pub use self::table::{Action, Entry};
use self::table::{Table, deciding_type};
pub use self::types::MAX_INTEGER_BITS;
use self::types::{INTEGERS, ToRegisters, holds};
use super::Machine;
use crate::conversion::arith::select_each_part;

/// The shared rules for [`Action::Expand`].
pub static EXPANSIONS: &[&[Pattern]] =
    &[integers::EXPAND, division::EXPAND, floats::EXPAND, library::EXPAND, switch::EXPAND];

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
        let [dispatch, dispatch_by_type] =
            [DISPATCH, DISPATCH_BY_TYPE].map(|it| PatternSet::new([it]));
        Self { rules: Arc::new(Rules::new(machine)), dispatch, dispatch_by_type }
    }
}

impl Rules {
    fn new(machine: &Machine) -> Self {
        Self {
            always_legal: ALWAYS_LEGAL.iter().chain(mem::OPS).map(|&def| (def, ())).collect(),
            table: Table::new(&machine.target.legality(machine.cpu)),
            expansions: PatternSet::new(EXPANSIONS.iter().copied()),
        }
    }

    #[inline]
    fn action(&self, ir: &Ir, op: Op) -> Option<Action> {
        match self.table.action(ir, op) {
            _ if floats::is_special_case(ir, op) => Some(Action::Expand),
            None if self.always_legal.contains_key(ir.def(op)) => Some(Action::Legal),
            // A target's own rule made it.
            None if ir.def(op).interface::<Instruction>().is_some() => Some(Action::Legal),
            action => action,
        }
    }

    fn of(env: &mut Env) -> Outcome<Arc<Self>> {
        Ok(env.scratch::<Option<Arc<Self>>>().clone().ok_or("it is not run by `legalize`")?)
    }

    /// What is done with an op that the table has no entry for.
    fn default_action(&self, ir: &Ir, op: Op) -> Action {
        let (def, bits) = (ir.def(op), deciding_type(ir, op).and_then(Type::int_width));
        let least =
            bits.filter(|_| promote::takes(def)).map(|bits| promote::least_width(def, bits));
        let is_legal = |&wide: &Type| {
            least.is_some_and(|least| wide.int_width() >= Some(least))
                && matches!(self.table.find(ir.cx(), def, wide), Some(Action::Legal))
        };
        let promotion = INTEGERS.into_iter().find(is_legal).map(Action::Promote);
        promotion
            .or_else(|| library::function_for(ir, op).map(Action::Library))
            .unwrap_or(Action::Expand)
    }
}

/// The divisor of a division that is better done by multiplying.
#[inline]
fn constant_divisor(ir: &Ir, optimize: bool, op: Op) -> Option<i64> {
    let divisor = (optimize && division::divides(ir.def(op))).then(|| ir.operand(op, 1))?;
    ir.constant_int(divisor).filter(|&divisor| division::suits(ir, op, divisor))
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
            || found.vectors
            || found.others
            || !INTEGERS.iter().all(|&ty| holds(machine, cx, ty));
        let unit = found.vectors.then(|| vectors::Unit::new(self.rules.clone(), machine, cx));
        *env.scratch() = Some(self.rules.clone());
        *env.scratch() = unit.clone();
        let conversion = Conversion {
            verb: "legalized",
            legality: &|ir, env, op| match self.rules.action(ir, op) {
                _ if types_change && has_unheld_type(ir, env, op) => {
                    Legality::Illegal("the target has no register for one of those types")
                }
                _ if let Some(unit) = unit.as_ref().filter(|unit| unit.takes(ir, op)) => {
                    match unit.is_legal(ir, op) {
                        true => Legality::Legal,
                        false => Legality::Illegal("the target's table does not call it legal"),
                    }
                }
                Some(Action::Legal) if constant_divisor(ir, machine.optimize, op).is_none() => {
                    Legality::Legal
                }
                _ => Legality::Illegal("the target's table does not call it legal"),
            },
            patterns: if types_change { &self.dispatch_by_type } else { &self.dispatch },
            converter: types_change.then(|| Arc::new(converter) as _),
            order: Order::ProducersFirst,
            full: true,
        };
        let optimized = unit.as_ref().filter(|_| machine.optimize);
        optimized.inspect(|unit| unit.prepare(ir, env, root));
        conversion.run(ir, env, root)?;
        optimized.map_or(Ok(()), |unit| unit.finish(ir, env, root))?;
        if machine.optimize {
            for function in super::isel::children(ir, root) {
                crate::optimize::tidy(ir, machine, function)?;
            }
            super::alias::annotate(ir, machine.target.layout(), root);
        }
        Ok(())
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
    if let Some(unit) = vectors::Unit::of(env) {
        if unit.takes(ir, op) {
            return unit.legalize(ir, env, op);
        }
        unit.settle_masks(ir, env, op);
    }
    if !has_unheld_type(ir, env, op) {
        follow_the_table(ir, env, op)
    } else if let Some(function) = ir.cast(op) {
        boundary::function(ir, env, function)
    } else if let Some(end) = ir.cast(op) {
        boundary::leave(ir, env, end)
    } else if [func::Call::DEF, mem::CallLibrary::DEF, mem::CallPointer::DEF].contains(&ir.def(op))
    {
        boundary::call(ir, env, op)
    } else if let Some(switch) = ir.cast::<cf::Switch>(op)
        && env.convert_type(ir.ty(switch.flag(ir))).is_some()
    {
        switch::search(ir, env, switch)
    } else if !ir.successors(op).is_empty() {
        Env::convert_branch(ir, env, op)
    } else if ir.is::<arith::Select>(op) && ir.ty(ir.operand(op, 0)) == Type::I1 {
        select_each_part(ir, env, op)
    } else {
        let subject = Subject::of(ir, env, op);
        let done = scalars::legalize(ir, env, op)?;
        subject.inspect(|subject| subject.by_type(env, done));
        Ok(())
    }
}

fn follow_the_table(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (rules, machine, subject) = (Rules::of(env)?, Machine::of(env), Subject::of(ir, env, op));
    if let Some(divisor) = constant_divisor(ir, machine.optimize, op) {
        division::by_constant(ir, op, divisor, types::word(machine, ir.cx()));
        subject.inspect(|it| {
            it.report(env, "becomes multiplications and shifts", "its divisor is a constant")
        });
        return Ok(());
    }
    let action = rules.action(ir, op).unwrap_or_else(|| rules.default_action(ir, op));
    match action {
        Action::Legal => return Err("it is legal".into()),
        Action::Expand => rewrite(ir, env, op, &rules.expansions)?,
        Action::Custom(patterns) => rewrite(ir, env, op, &PatternSet::new([patterns]))?,
        Action::Promote(wide) => promote::promote(ir, op, wide)?,
        Action::Library(function) => library::call(ir, env, op, function),
    }
    subject.inspect(|subject| subject.by_table(env, action));
    Ok(())
}

fn rewrite(ir: &mut Ir, env: &mut Env, op: Op, patterns: &PatternSet) -> Outcome {
    patterns.apply(ir, env, op, |_, _| {})?.ok_or("no rule rewrites it into other ops")?;
    Ok(())
}

/// Rewrites an op by the shared rules.
fn expand(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let rules = Rules::of(env)?;
    rewrite(ir, env, op, &rules.expansions)
}

/// Applies the rules that the table has for an op on a type that no register holds, and tells whether one did.
fn custom_rule(ir: &mut Ir, env: &mut Env, op: Op, ty: Type) -> Outcome<bool> {
    let Some(Action::Custom(patterns)) = Rules::of(env)?.table.find(ir.cx(), ir.def(op), ty) else {
        return Ok(false);
    };
    Ok(PatternSet::new([patterns]).apply(ir, env, op, |_, _| {})?.is_some())
}
