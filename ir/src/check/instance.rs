//! Building IR that a rule's left side may match.

use hashbrown::HashMap;

use super::choices::Choices;
use super::samples;
use crate::builtin::UnrealizedCast;
use crate::def::{Arity, AttrDef, OpDef, OpView, Slot, Traits, TypeSource, infer_types};
use crate::interpret::{Datum, LaneMeaning, Meaning};
use crate::rewrite::Term;
use crate::{
    Attr, Context, DenseElements, Ir, Loc, NewOp, Op, OperandSlot, Type, Value, Values,
    verify_without_symbols,
};

/// A module whose block has an argument for each free value, the ops, and an op that uses the results.
pub(super) struct Instance<'c> {
    pub ir: Ir<'c>,
    pub root: Op,
    pub sink: Op,
}

/// What instances are made from.
pub(super) struct Stock<'c> {
    pub cx: &'c Context,
    pub index_bits: u32,
    /// The constant op that needs no value.
    poison: Option<&'static OpDef>,
    attrs: Vec<Attr>,
    /// The settings of each attribute of an op.
    settings: HashMap<(&'static OpDef, usize), Vec<Option<Attr>>>,
}

impl<'c> Stock<'c> {
    pub fn new(cx: &'c Context, index_bits: u32) -> Self {
        let mut attrs = vec![Attr::UNIT, Attr::bool(false), Attr::bool(true)];
        for ty in [Type::I64, Type::I32, Type::INDEX] {
            attrs.extend((-1..16).map(|value| Attr::int(cx, ty, value)));
        }
        for def in cx.dialects().flat_map(|dialect| dialect.enums) {
            let values = def.cases.iter().map(|&(_, value)| value);
            match def.separator {
                Some(_) => attrs.extend(
                    (0..=values.fold(0, |all, it| all | it).min(1023)).map(|it| def.make(cx, it)),
                ),
                None => attrs.extend(values.map(|value| def.make(cx, value))),
            }
        }
        let poison = cx.op_defs().find(|def| {
            def.has(Traits::CONSTANT) && def.attrs.iter().all(|it| it.default.is_some())
        });
        Self { cx, index_bits, poison, attrs, settings: HashMap::new() }
    }

    fn settings(&mut self, def: &'static OpDef, slot: usize) -> &[Option<Attr>] {
        let AttrDef { codec, optional, .. } = def.attrs[slot];
        self.settings.entry((def, slot)).or_insert_with(|| {
            let fitting = self.attrs.iter().filter(|&&attr| (codec.test)(self.cx, attr));
            optional.then_some(None).into_iter().chain(fitting.map(|&attr| Some(attr))).collect()
        })
    }

    /// Why no instance of a term can be run, if none can.
    pub fn obstacle(&mut self, term: &Term, types: &[Type]) -> Option<String> {
        match term {
            Term::Named(_, inner) | Term::Typed(inner, _) => self.obstacle(inner, types),
            Term::Op(def, arguments) => {
                let own = self
                    .obstacle_of_op(def, types)
                    .map(|reason| format!("`{}` {reason}", def.name));
                own.or_else(|| arguments.iter().find_map(|it| self.obstacle(it, types)))
            }
            _ => None,
        }
    }

    fn obstacle_of_op(&mut self, def: &'static OpDef, types: &[Type]) -> Option<&'static str> {
        let mut constraints = def.types.iter().filter_map(|class| class.constraint);
        Some(if !def.regions.is_empty() || def.has(Traits::TERMINATOR) {
            "is control flow"
        } else if !def.has(Traits::NO_EFFECTS) || def.results.is_empty() {
            "has effects"
        } else if def.interface::<LaneMeaning>().is_none() && def.interface::<Meaning>().is_none() {
            "has no meaning"
        } else if constraints
            .any(|constraint| !types.iter().any(|&ty| (constraint.test)(self.cx, ty)))
        {
            "works on values that are not numbers"
        } else if (0..def.attrs.len())
            .any(|slot| self.settings(def, slot).is_empty() && def.attrs[slot].default.is_none())
        {
            "has an attribute that is not a number, an enum or a flag"
        } else {
            return None;
        })
    }

    /// An instance of a left side, with types from `types`; `None` if these choices give invalid IR.
    pub fn instance(
        &mut self,
        term: &Term,
        types: &[Type],
        choices: &mut Choices,
    ) -> Option<Instance<'c>> {
        let (values, named_types) = Default::default();
        let mut builder =
            Builder { ir: Ir::new(self.cx), stock: self, types, choices, values, named_types };
        let result = builder.value(term, None)?;
        let mut ir = builder.ir;
        let root = ir.producer(result)?;
        let results = Values::from_slice(ir.results(root));
        let sink = UnrealizedCast::create(&mut ir, &[], &results).op();
        Some(Instance { ir, root, sink })
    }
}

struct Builder<'a, 'c> {
    ir: Ir<'c>,
    stock: &'a mut Stock<'c>,
    types: &'a [Type],
    choices: &'a mut Choices,
    values: HashMap<&'static str, Value>,
    named_types: HashMap<&'static str, Type>,
}

impl Builder<'_, '_> {
    /// The type that a term is already known to have.
    fn known_type(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Variable(name) => self.values.get(name).map(|&value| self.ir.ty(value)),
            Term::Typed(_, Term::Type(ty)) => Some(*ty),
            Term::Typed(_, Term::Variable(name)) if let Some(&ty) = self.named_types.get(name) => {
                Some(ty)
            }
            Term::Named(_, inner) | Term::Typed(inner, _) => self.known_type(inner),
            _ => None,
        }
    }

    /// Only the root is asked for without a type.
    fn value(&mut self, term: &Term, ty: Option<Type>) -> Option<Value> {
        let value = match term {
            Term::Op(def, arguments) => self.op(def, arguments, ty)?,
            Term::Named(name, inner) => {
                let value = self.value(inner, ty)?;
                self.values.insert(name, value);
                value
            }
            Term::Typed(inner, name) => {
                let ty = ty.or_else(|| self.known_type(term));
                let ty = ty.or_else(|| self.choices.pick(self.types))?;
                if let Term::Variable(name) = name {
                    self.named_types.insert(name, ty);
                }
                self.value(inner, Some(ty))?
            }
            Term::Integer(number) | Term::Test("int", [Term::Integer(number)]) => {
                let (ty, cx) = (ty?, self.ir.cx());
                let lane = Some(ty.lane(cx)).filter(|lane| lane.is_int_or_index())?;
                self.materialize(Attr::int(cx, lane, *number), ty)?
            }
            Term::Variable(name) if let Some(&value) = self.values.get(name) => value,
            Term::Variable(name) => {
                let value = self.value(&Term::Anything, ty)?;
                self.values.insert(name, value);
                value
            }
            Term::Test("poison", []) => {
                let poison = self.ir.cx().dialect("ub")?.attrs.first()?.attr(self.ir.cx(), &[]);
                self.ir.materialize_constant("ub", poison, ty?)?
            }
            Term::Test(name, _) if *name == "int" || self.choices.index(2, false) == 0 => {
                self.constant(ty?)?
            }
            Term::Test(_, [])
                if let Some(poison) = self.stock.poison
                    && self.choices.index(2, false) == 0 =>
            {
                self.op(poison, &[], ty)?
            }
            _ if self.choices.sometimes(5) => self.constant(ty?)?,
            _ => self.ir.add_arg(self.ir.body(), ty?, Loc::UNKNOWN),
        };
        ty.is_none_or(|ty| ty == self.ir.ty(value)).then_some(value)
    }

    /// A number of a scalar type: each in turn, if all are counted through.
    fn number(&mut self, ty: Type) -> Option<Attr> {
        let (cx, index_bits) = (self.ir.cx(), self.stock.index_bits);
        let number = match ty.int_width().filter(|&width| width <= 8 && self.choices.seed.is_none())
        {
            Some(width) => Datum::Bits(self.choices.index(1 << width, false) as u64),
            None => samples::any(cx, &mut self.choices.values, ty, index_bits, u32::MAX),
        };
        number.to_attr(cx, ty, index_bits)
    }

    fn constant(&mut self, ty: Type) -> Option<Value> {
        let number = self.number(ty.lane(self.ir.cx()))?;
        self.materialize(number, ty)
    }

    fn in_every_lane(&self, number: Attr, ty: Type) -> Attr {
        if ty.is_scalar() {
            number
        } else {
            DenseElements::from_scalars(self.ir.cx(), ty, [number])
        }
    }

    fn materialize(&mut self, number: Attr, ty: Type) -> Option<Value> {
        self.ir.materialize_constant("", self.in_every_lane(number, ty), ty)
    }

    fn op(&mut self, def: &'static OpDef, arguments: &[Term], ty: Option<Type>) -> Option<Value> {
        let term_of = |slot: Slot| {
            let position = def.arguments.iter().position(|&it| it == slot);
            position.and_then(|at| arguments.get(at)).unwrap_or(&Term::Anything)
        };
        let mut new = NewOp::new(def);
        let mut classes = vec![None; def.types.len()];
        let result_class = usize::from(def.results[0].class);
        if matches!(
            def.types[result_class].source,
            TypeSource::Free | TypeSource::Each | TypeSource::Attr(_)
        ) {
            classes[result_class] = ty;
        }
        for (slot, operand) in def.operands.iter().enumerate() {
            let class = &mut classes[usize::from(operand.class)];
            *class = class.or_else(|| self.known_type(term_of(Slot::Operand(slot as u8))));
        }
        for slot in 0..def.attrs.len() {
            new.attrs[slot] = self.attribute(def, slot, term_of(Slot::Attr(slot as u8)))?;
        }
        self.choose_types(&mut new, &mut classes)?;
        for (slot, operand) in def.operands.iter().enumerate() {
            let (term, ty) =
                (term_of(Slot::Operand(slot as u8)), classes[usize::from(operand.class)]);
            let values = match operand.arity {
                Arity::One => Values::from_slice(&[self.value(term, ty)?]),
                Arity::Optional | Arity::Variadic => (0..self.choices.index(3, false))
                    .map(|_| self.value(&Term::Anything, ty))
                    .collect::<Option<_>>()?,
            };
            new.push_group(OperandSlot(slot as u8), &values);
        }
        new.result_types =
            def.results.iter().map(|it| classes[usize::from(it.class)]).collect::<Option<_>>()?;
        let op = self.ir.create(&new);
        verify_without_symbols(&self.ir, op).ok().map(|()| self.ir.results(op)[0])
    }

    fn attribute(&mut self, def: &'static OpDef, slot: usize, term: &Term) -> Option<Option<Attr>> {
        let cx = self.ir.cx();
        let is_flags = def.attrs[slot].default.is_some() || def.attrs[slot].optional;
        let settings = self.stock.settings(def, slot);
        if let Term::Integer(number) = term {
            let ty = settings.iter().flatten().find(|it| it.as_int(cx).is_some())?.ty(cx)?;
            return Some(Some(Attr::int(cx, ty, *number)));
        }
        let is_fixed = settings.is_empty()
            || def.types.iter().any(|it| matches!(it.source, TypeSource::Attr(_)));
        Some(if is_fixed {
            def.attrs[slot].default.map(|default| default(cx))
        } else {
            settings[self.choices.index(settings.len(), is_flags)]
        })
    }

    /// Gives each class a type. An attribute that decides one becomes a number of that type.
    fn choose_types(&mut self, new: &mut NewOp, classes: &mut [Option<Type>]) -> Option<()> {
        let cx = self.ir.cx();
        for (index, class) in new.def.types.iter().enumerate() {
            let fits =
                |ty: &Type| class.constraint.is_none_or(|constraint| (constraint.test)(cx, *ty));
            infer_types(cx, new.def, &new.attrs, classes);
            let ty = match classes[index] {
                Some(ty) => Some(ty).filter(fits)?,
                None => self
                    .choices
                    .pick(&self.types.iter().copied().filter(fits).collect::<Vec<_>>())?,
            };
            classes[index] = Some(ty);
            if let TypeSource::Attr(slot) = class.source {
                let number = self.number(ty.lane(cx))?;
                new.set_attr(slot, self.in_every_lane(number, ty));
            }
        }
        Some(())
    }
}
