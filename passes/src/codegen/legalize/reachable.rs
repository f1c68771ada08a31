//! Finding the selection rules that can never fire, because `legalize` leaves nothing that they match.

use ropt_dialects::mem;
use ropt_ir::Severity;
use ropt_ir::def::{Arity, TypeSource};
use ropt_ir::pass::PassManager;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::Term;

use super::table::Action;
use super::types::{INTEGERS, holds};
use super::{Rules, types_of};
use crate::codegen::{Machine, Target};

/// A warning for each of some rules, usually [`Target::selection`], that no CPU of a target can use: an op or a type that the rule
/// names is not legal, or neither is any type on which it was found to match.
pub fn unreachable_rules(
    cx: &Context,
    target: &'static dyn Target,
    rules: &[&[Pattern]],
) -> Vec<Diagnostic> {
    let cpu = |cpu| {
        let machine = Machine { target, cpu, optimize: true, explain: false, check: false };
        let mut manager = PassManager::default();
        manager.settings.set(machine);
        Cpu { machine, rules: Rules::new(&machine), manager }
    };
    let checker =
        Checker { cx, cpus: (0..target.cpus().len()).map(cpu).collect(), types: usual_types(cx) };
    let warn = |rule: &Pattern| {
        let why = checker.in_term(rule.left_side?, None).or_else(|| checker.by_trying(rule))?;
        let Pattern { file, line, text, .. } = rule;
        let message = format!("the rule `{text}` at {file}:{line} can never fire: {why}");
        Some(Diagnostic::new(Severity::Warning, Loc::UNKNOWN, message))
    };
    rules.iter().copied().flatten().filter_map(warn).collect()
}

/// Numbers, a pointer, and the vectors of numbers that could fill a register.
fn usual_types(cx: &Context) -> Vec<Type> {
    let lanes = INTEGERS.into_iter().chain([Type::F16, Type::BF16, Type::F32, Type::F64]);
    let vectors = lanes.clone().flat_map(|lane| {
        let count = move |bits: i64| bits / i64::from(lane.bit_width().unwrap_or(1));
        [64, 128, 256, 512].map(|bits| Type::vector(cx, &[count(bits)], lane))
    });
    lanes.chain([Type::I1, Type::int(128), mem::pointer(cx, 0)]).chain(vectors).collect()
}

struct Cpu {
    machine: Machine,
    rules: Rules,
    manager: PassManager,
}

struct Checker<'a> {
    cx: &'a Context,
    cpus: Vec<Cpu>,
    types: Vec<Type>,
}

impl Checker<'_> {
    fn is_legal(&self, def: &'static OpDef, ty: Type) -> bool {
        self.cpus.iter().any(|Cpu { machine, rules, .. }| {
            match rules.table.find(self.cx, def, ty) {
                Some(action) => matches!(action, Action::Legal) && holds(machine, self.cx, ty),
                None => {
                    rules.always_legal.contains_key(def)
                        || (!ty.is_scalar() && super::vectors::ALWAYS_LEGAL.contains(&def))
                }
            }
        })
    }

    /// What is not legal among the ops and types that a term names. `ty` is the type that it is given.
    fn in_term(&self, term: &Term, ty: Option<Type>) -> Option<String> {
        let named =
            |term: &Term| if let Term::Typed(_, Term::Type(ty)) = term { Some(*ty) } else { None };
        match *term {
            Term::Type(ty) if !self.cpus.iter().any(|cpu| holds(&cpu.machine, self.cx, ty)) => {
                Some(format!("no register class holds {}", ty.show(self.cx)))
            }
            Term::Named(_, inner) => self.in_term(inner, ty),
            Term::Typed(inner, ty) => {
                self.in_term(ty, None).or_else(|| self.in_term(inner, named(term)))
            }
            Term::Test(_, terms) => terms.iter().find_map(|term| self.in_term(term, None)),
            Term::Op(def, terms) => {
                let first = def.arguments.iter().position(|slot| matches!(slot, Slot::Operand(_)));
                let is_uniform = def
                    .operands
                    .first()
                    .zip(def.results.first())
                    .is_some_and(|(a, b)| a.class == b.class);
                let ty = match super::table::goes_by_result(def) {
                    true => ty,
                    false => {
                        first.and_then(|at| named(terms.get(at)?)).or(ty.filter(|_| is_uniform))
                    }
                };
                self.of_op(def, ty)
                    .or_else(|| terms.iter().find_map(|term| self.in_term(term, None)))
            }
            _ => None,
        }
    }

    fn of_op(&self, def: &'static OpDef, ty: Option<Type>) -> Option<String> {
        let types = ty.as_ref().map_or(&self.types[..], std::slice::from_ref);
        let shown = ty.map_or("any type".into(), |ty| ty.show(self.cx));
        let is_left = def.dialect() == "mc" || types.iter().any(|&ty| self.is_legal(def, ty));
        (!is_left).then(|| format!("the table does not call `{}` legal on {shown}", def.name))
    }

    /// A rule's own tests can only be run, so this tries it on an op of each usual type.
    fn by_trying(&self, rule: &Pattern) -> Option<String> {
        let def = rule.root.filter(|&def| is_plain(def))?;
        let mut matched = Vec::new();
        for (&ty, cpu) in
            self.types.iter().flat_map(|ty| self.cpus.iter().map(move |cpu| (ty, cpu)))
        {
            let mut ir = Ir::new(self.cx);
            let Some(op) = sample(&mut ir, def, ty) else { continue };
            let is_legal = matches!(cpu.rules.action(&ir, op), Some(Action::Legal))
                && types_of(&ir, op).all(|ty| holds(&cpu.machine, self.cx, ty));
            ir.build_before(op);
            match (rule.apply)(&mut ir, &mut Env::new(self.cx, &cpu.manager), op) {
                Ok(()) if is_legal => return None,
                Ok(()) => matched.push(ty.show(self.cx)),
                Err(_) => {}
            }
        }
        matched.dedup();
        let types = (!matched.is_empty()).then(|| matched.join(", "))?;
        Some(format!(
            "it matches `{}` on {types}, which is not legal or has no register class",
            def.name
        ))
    }
}

/// Whether an op has only operands and results, and one type besides that of a pointer.
fn is_plain(def: &OpDef) -> bool {
    let is_free = |class: &&ropt_ir::def::TypeClass| {
        class.constraint.is_none_or(|it| it.description != mem::POINTER.description)
    };
    def.attrs.iter().all(|attr| attr.optional || attr.default.is_some())
        && def.operands.iter().chain(def.results).all(|value| value.arity == Arity::One)
        && def.types.iter().all(|class| matches!(class.source, TypeSource::Free | TypeSource::Each))
        && def.types.iter().filter(is_free).count() == 1
        && def.successors.is_empty()
}

/// Makes a plain op on a type, if it takes that.
fn sample(ir: &mut Ir, def: &'static OpDef, ty: Type) -> Option<Op> {
    let (cx, mut new) = (ir.cx(), NewOp::new(def));
    let type_of = |class: u8| match def.types[usize::from(class)].constraint {
        Some(constraint) if constraint.description == mem::POINTER.description => {
            Some(mem::pointer(cx, 0))
        }
        constraint => constraint.is_none_or(|it| (it.test)(cx, ty)).then_some(ty),
    };
    let inputs: Types = def.operands.iter().map(|it| type_of(it.class)).collect::<Option<_>>()?;
    new.result_types = def.results.iter().map(|it| type_of(it.class)).collect::<Option<_>>()?;
    new.fill_defaults(cx);
    let block = ir.create_block(&inputs);
    new.operands.extend_from_slice(ir.args(block));
    Some(ir.build_at(Cursor::End(block), |ir| ir.create(&new)))
}
