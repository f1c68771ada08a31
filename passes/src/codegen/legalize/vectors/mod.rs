//! Vectors: each becomes registers or scalars, and each op on it the ops that the target's table has.
//! `docs/vectors.md` lists those.

mod builder;
mod casts;
mod elementwise;
mod expand;
mod halves;
mod lanes;
mod loops;
mod masked;
mod masks;
mod memory;
mod narrow;
mod reduce;
mod registers;
mod shuffles;
mod sums;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use ropt_dialects::mem::lanes::{Gather, MaskedLoad, MaskedStore, Scatter};
use ropt_dialects::{arith, math, mem, simd, vector};
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::PatternSet;

use self::builder::{Builder, Detour, Slots, constant_lane};
use self::registers::{LANES, Part, Registers, bits};
use super::explain::{Subject, cpu};
use super::types::INTEGERS;
use super::{Action, Rules, types_of};
use crate::codegen::Machine;
use crate::layout::DataLayout;

/// What a vector type that no register holds is made of. `None` refuses it.
pub(super) fn convert(machine: &Machine, cx: &Context, ty: Type) -> Option<Types> {
    let lane = [halves::as_bits(ty.lane(cx))];
    Registers::new(machine, cx, if lane == [Type::I1] { &INTEGERS } else { &lane }).convert(cx, ty)
}

type Rewrite = fn(&mut Builder) -> Outcome;

/// The ops that do not just do the same to each lane of one type, and what rewrites each.
static REWRITES: &[(&[&OpDef], Rewrite)] = &[
    (&[arith::Constant::DEF], |it| it.legalize_constant()),
    (&[arith::Select::DEF], |it| it.legalize_select()),
    (&[arith::CmpI::DEF], |it| it.legalize_cmpi()),
    (&[arith::CmpF::DEF], |it| it.legalize_cmpf()),
    (&[arith::ExtSI::DEF, arith::ExtUI::DEF], |it| it.legalize_extension()),
    (&[arith::TruncI::DEF], |it| it.legalize_truncation()),
    (&[arith::ExtF::DEF, arith::TruncF::DEF], |it| it.legalize_conversion()),
    (&CONVERSIONS, |it| it.legalize_conversion()),
    (&[arith::Bitcast::DEF, vector::BitCast::DEF], |it| it.legalize_bitcast()),
    (&[vector::Broadcast::DEF], |it| it.legalize_broadcast()),
    (&[vector::FromElements::DEF], |it| it.legalize_from_elements()),
    (&[vector::Extract::DEF], |it| it.legalize_extract()),
    (&[vector::Insert::DEF], |it| it.legalize_insert()),
    (&[vector::Shuffle::DEF], |it| it.legalize_shuffle()),
    (&[vector::Reduction::DEF], |it| it.legalize_reduction()),
    (&[simd::DotPairs::DEF], |it| it.legalize_dot_pairs()),
    (&[mem::Load::DEF], |it| it.legalize_load()),
    (&[mem::Store::DEF], |it| it.legalize_store()),
    (&[MaskedLoad::DEF, MaskedStore::DEF, Gather::DEF, Scatter::DEF], |it| it.legalize_masked()),
];

static CONVERSIONS: [&OpDef; 4] =
    [arith::SIToFP::DEF, arith::UIToFP::DEF, arith::FPToSI::DEF, arith::FPToUI::DEF];

/// The ops that need no entry.
pub(super) static ALWAYS_LEGAL: &[&OpDef] = &[
    mem::Load::DEF,
    mem::Store::DEF,
    vector::BitCast::DEF,
    simd::Low::DEF,
    simd::High::DEF,
    simd::Concat::DEF,
    simd::Widen::DEF,
];

/// The ops with a result that are looked up by their first operand.
static BY_OPERAND: &[&OpDef] = &[
    arith::SIToFP::DEF,
    arith::UIToFP::DEF,
    vector::Extract::DEF,
    vector::Reduction::DEF,
    simd::CmpI::DEF,
    simd::CmpF::DEF,
    simd::Equal::DEF,
    simd::Greater::DEF,
    simd::ToBits::DEF,
    simd::NarrowF::DEF,
    simd::NarrowHalf::DEF,
    simd::NarrowFPToSI::DEF,
    simd::Pack::DEF,
];

/// A target's vector unit, for a function that has vectors.
pub(super) struct Unit {
    rules: Arc<Rules>,
    machine: Machine,
    layout: DataLayout,
    registers: Registers,
    /// The ops that are rewritten here, apart from those that work lane by lane.
    rewrites: OpMap<Option<Rewrite>>,
}

impl Unit {
    pub(super) fn new(rules: Arc<Rules>, machine: &Machine, cx: &Context) -> Rc<Self> {
        let own = REWRITES
            .iter()
            .flat_map(|&(ops, rewrite)| ops.iter().map(move |&op| (op, Some(rewrite))));
        Rc::new(Self {
            rules,
            machine: *machine,
            layout: machine.target.layout(),
            registers: Registers::new(machine, cx, &LANES),
            rewrites: simd::OPS.iter().map(|&op| (op, None)).chain(own).collect(),
        })
    }

    /// Optimizes what is best seen while vectors are whole.
    pub(super) fn prepare(&self, ir: &mut Ir, env: &mut Env, root: Op) {
        let widths = narrow::Widths { root, ranges: OnceCell::new() };
        widths.narrow_all(ir);
        self.pair_terms(ir, &widths);
        loops::full_masks::run(ir, env, root);
    }

    /// Optimizes what is best seen once they are registers.
    pub(super) fn finish(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let Some(part) = self.registers.with_lane(Type::I32).next() else { return Ok(()) };
        let (class, all) =
            (self.machine.register_class(ir.cx(), part.ty), self.machine.target.registers());
        let registers =
            all.volatile.iter().chain(all.preserved).filter(|it| Some(it.class()) == class);
        loops::fission::run(self, ir, env, root, registers.count())
    }

    /// That of the function which is being legalized.
    pub(super) fn of(env: &mut Env) -> Option<Rc<Self>> {
        env.scratch::<Option<Rc<Self>>>().clone()
    }

    /// Whether an op works on the lanes of a vector. Others, such as calls, only pass it on.
    pub(super) fn takes(&self, ir: &Ir, op: Op) -> bool {
        types_of(ir, op).any(|ty| ty.as_vector(ir.cx()).is_some())
            && (ir.has(op, Traits::ELEMENTWISE) || self.rewrites.contains_key(ir.def(op)))
    }

    fn holds(&self, cx: &Context, ty: Type) -> bool {
        super::holds(&self.machine, cx, ty)
    }

    /// Whether the table has a way to do an op on a register type.
    fn has(&self, cx: &Context, def: &'static OpDef, ty: Type) -> bool {
        !ty.is_scalar()
            && matches!(self.rules.table.find(cx, def, ty), Some(Action::Legal | Action::Custom(_)))
    }

    fn loaded_from(&self, ir: &Ir, value: Value, user: Op) -> Option<Value> {
        self.machine.optimize.then(|| lanes::loaded_from(ir, value, user))?
    }

    /// Where a scalar was extracted from, if a shuffle can take it from there into a register of a type.
    fn shuffled_lane(&self, ir: &Ir, scalar: Value, ty: Type) -> Option<(Value, usize)> {
        let lane = lanes::extracted(ir, scalar).filter(|_| !ty.is_scalar())?;
        matches!(self.rules.table.find(ir.cx(), vector::Shuffle::DEF, ty), Some(Action::Legal))
            .then_some(lane)
    }

    /// What the table says of an op on register types, if it has a form that targets select from.
    fn action(&self, ir: &Ir, op: Op) -> Option<Action> {
        let (cx, def) = (ir.cx(), ir.def(op));
        if ALWAYS_LEGAL.contains(&def) {
            return Some(Action::Legal);
        }
        let by_result = ir.results(op).first().filter(|_| !BY_OPERAND.contains(&def));
        let ty = ir.ty(by_result.copied().unwrap_or_else(|| ir.operand(op, 0)));
        let action = self.rules.table.find(cx, def, ty)?;
        (self.has_form(ir, op, Part::of(cx, ty)) && !self.has_better_form(ir, op, ty))
            .then_some(action)
    }

    fn has_form(&self, ir: &Ir, op: Op, part: Part) -> bool {
        let def = ir.def(op);
        if def == vector::Extract::DEF || def == vector::Insert::DEF {
            lanes::static_position(ir, op).is_some() && self.registers.half(part).is_none()
        } else if let Some(reduction) = ir.cast::<vector::Reduction>(op) {
            reduce::is_basic(reduction.kind(ir))
                && reduction.acc(ir).is_none()
                && !part.lane.is_float()
        } else if CONVERSIONS.contains(&def) {
            types_of(ir, op).all(|ty| bits(ty.lane(ir.cx())) == bits(part.lane))
        } else if def == arith::Select::DEF || def == vector::Broadcast::DEF {
            true
        } else {
            simd::OPS.contains(&def) || types_of(ir, op).all(|ty| ty == part.ty)
        }
    }

    /// Whether the operands of an op allow something cheaper.
    fn has_better_form(&self, ir: &Ir, op: Op, ty: Type) -> bool {
        let (cx, def) = (ir.cx(), ir.def(op));
        match *ir.operands(op) {
            [source] if def == vector::Extract::DEF => {
                lanes::static_position(ir, op).is_some_and(|at| {
                    constant_lane(ir, source, at).is_some()
                        || lanes::inserted(ir, source, at).is_some()
                        || self.loaded_from(ir, source, op).is_some()
                })
            }
            [scalar] if def == vector::Broadcast::DEF => match ir.constant(scalar) {
                Some(_) => self.has(cx, arith::Constant::DEF, ty),
                None => self.shuffled_lane(ir, scalar, ty).is_some(),
            },
            [_, factor] if def == arith::MulI::DEF => {
                int(ir, factor).is_some_and(|it| it > 0 && it.count_ones() == 1)
                    && self.has(cx, simd::ShL::DEF, ty)
            }
            [_, count] => elementwise::by_one_count(def)
                .is_some_and(|uniform| lanes::is_splat(ir, count) && self.has(cx, uniform, ty)),
            _ => false,
        }
    }

    /// Whether an op that it [takes](Self::takes), and that has only register types, may stay.
    pub(super) fn is_legal(&self, ir: &Ir, op: Op) -> bool {
        matches!(self.action(ir, op), Some(Action::Legal))
    }

    fn builder<'a, 'c>(
        &'a self,
        ir: &'a mut Ir<'c>,
        op: Op,
        slots: &'a mut Slots,
    ) -> Builder<'a, 'c> {
        let (declined, lacking, detour) = Default::default();
        Builder { ir, op, unit: self, registers: &self.registers, slots, declined, lacking, detour }
    }

    /// Rewrites an op that it [takes](Self::takes).
    pub(super) fn legalize(&self, ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
        let (cx, def) = (ir.cx(), ir.def(op));
        if def == vector::Fma::DEF {
            let [a, b, c] = [0, 1, 2].map(|at| ir.operand(op, at));
            ir.rewrite(op, &math::Fma::describe(cx, a, b, c));
            return Ok(());
        }
        let (subject, mut declined) = (Subject::of(ir, env, op), None);
        if types_of(ir, op).all(|ty| self.holds(cx, ty))
            && let Some(action @ Action::Custom(patterns)) = self.action(ir, op)
        {
            if PatternSet::new([patterns]).apply(ir, env, op, |_, _| {})?.is_some() {
                subject.inspect(|subject| subject.by_table(env, action));
                return Ok(());
            }
            declined = Some(def);
        }
        let mut slots = std::mem::take(env.scratch::<Slots>());
        let mut builder = Builder { declined, ..self.builder(ir, op, &mut slots) };
        let outcome = match self.rewrites.get(def) {
            _ if let Some(outcome) = builder.on_packed_halves() => outcome,
            Some(Some(rewrite)) => rewrite(&mut builder),
            Some(None) => Err("the target's table does not have it".into()),
            None => builder.by_registers().unwrap_or_else(|| builder.by_other_ops(env)),
        };
        subject.inspect(|subject| self.explain(env, subject, builder.detour));
        *env.scratch() = slots;
        outcome
    }

    /// Reports the slow way that an op took, or else that its vector is in pieces.
    fn explain(&self, env: &mut Env, subject: &Subject, detour: Option<Detour>) {
        let (cx, whole) = (env.cx(), Part::of(env.cx(), subject.ty));
        if let Some((done, lacking)) = detour {
            let why = lacking.map_or("no target has an instruction for it".into(), |(def, ty)| {
                let (name, ty) = (def.name, ty.show(cx));
                format!("the table of {} has no entry for `{name}` on {ty}", cpu(env))
            });
            return subject.report(env, done, &why);
        }
        match self.registers.convert(cx, whole.ty).as_deref() {
            Some([first, _, ..]) if first.is_scalar() => {
                subject.by_type(env, "is done lane by lane")
            }
            Some([_, _, ..]) => subject.by_type(env, "is done register by register"),
            _ => {}
        }
    }

    /// Gives the masks that an op passes on the lanes that they have between blocks and functions.
    pub(super) fn settle_masks(&self, ir: &mut Ir, env: &mut Env, op: Op) {
        let mut builder = self.builder(ir, op, env.scratch());
        for at in 0..builder.ir.operands(op).len() {
            let value = builder.ir.operand(op, at);
            let whole = builder.part_of(value);
            if whole.lane == Type::I1 && !whole.is_scalar() {
                let mask = builder.row(value);
                let mask = builder.mask_in(&mask, self.registers.mask_lane(whole.lanes));
                let settled = builder.whole(whole.ty, &mask);
                builder.ir.set_operand(op, at, settled);
            }
        }
    }
}
