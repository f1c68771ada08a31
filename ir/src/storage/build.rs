//! Creating ops, and rewriting them in place.

use smallvec::SmallVec;

use super::pool::List;
use super::{Block, Ir, NONE, Op, OpData, Origin, Rare, Region, Value, ValueData};
use crate::def::{Arity, ClassTypes, OpDef, infer_types};
use crate::{Attr, AttrSlot, Context, OperandSlot, Type, Types};

/// All that is needed to make an op. Each op's `describe` function fills one in.
#[derive(Clone, Debug)]
pub struct NewOp {
    /// Which op it is.
    pub def: &'static OpDef,
    /// All operands.
    pub operands: SmallVec<[Value; 6]>,
    /// As [`Ir::attr_slots`] gives them.
    pub attrs: SmallVec<[Option<Attr>; 8]>,
    /// A dictionary of attributes that the op does not declare.
    pub extra_attrs: Option<Attr>,
    /// The types of its results.
    pub result_types: Types,
    /// The blocks that it may branch to.
    pub successors: SmallVec<[Block; 2]>,
    /// Regions that belong to no op yet. Declared ones that are missing are made empty.
    pub regions: SmallVec<[Region; 1]>,
}

impl NewOp {
    /// An op without operands, attributes or results.
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: SmallVec::new(),
            attrs: match def.attr_slot_count() {
                count @ ..=8 => SmallVec::from_buf_and_len([None; 8], count),
                count => SmallVec::from_elem(None, count),
            },
            extra_attrs: None,
            result_types: Types::new(),
            successors: SmallVec::new(),
            regions: SmallVec::new(),
        }
    }

    /// Makes it what [`NewOp::new`] gives, in place.
    #[inline]
    pub(crate) fn reset(&mut self, def: &'static OpDef) {
        (self.def, self.extra_attrs) = (def, None);
        self.operands.clear();
        self.result_types.clear();
        self.successors.clear();
        self.regions.clear();
        self.attrs.clear();
        (0..def.attr_slot_count()).for_each(|_| self.attrs.push(None));
    }

    /// Adds the operands of a group. Groups are added in the order of their declaration.
    #[inline]
    pub fn push_group(&mut self, slot: OperandSlot, values: &[Value]) {
        values.iter().for_each(|&value| self.operands.push(value));
        if self.def.segmented {
            let size = Attr::small_i64(values.len() as i32);
            self.attrs[self.def.attrs.len() + usize::from(slot.0)] = Some(size);
        }
    }

    /// Sets a declared attribute.
    #[inline]
    pub fn set_attr(&mut self, slot: AttrSlot, value: Attr) {
        self.attrs[usize::from(slot.0)] = Some(value);
    }

    /// Gives each absent attribute that is stored with a default its default.
    #[inline]
    pub fn fill_defaults(&mut self, cx: &Context) {
        for (def, slot) in self.def.attrs.iter().zip(&mut self.attrs) {
            if slot.is_none() && !def.optional {
                *slot = def.default.map(|default| default(cx));
            }
        }
    }
}

/// For so few items, a loop is quicker than a call to `memcpy`.
#[inline]
fn short_list<A: smallvec::Array<Item: Copy>>(items: &[A::Item]) -> SmallVec<A> {
    let mut list = SmallVec::new();
    items.iter().for_each(|&item| list.push(item));
    list
}

impl Ir<'_> {
    /// Makes an op at the cursor.
    pub fn create(&mut self, new: &NewOp) -> Op {
        let op = self.create_plain(new.def, &new.operands, &new.attrs, &new.result_types);
        if new.extra_attrs.is_some()
            || !(new.successors.is_empty() && new.regions.is_empty() && new.def.regions.is_empty())
        {
            self.add_rare(op, &new.successors, &new.regions, new.extra_attrs);
        }
        op
    }

    /// Makes an op at the cursor that has no successors, regions or undeclared attributes so far.
    pub(crate) fn create_plain(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        attrs: &[Option<Attr>],
        result_types: &[Type],
    ) -> Op {
        let attrs = self.attrs.alloc(attrs);
        let op = self.ops.insert(|| OpData {
            def,
            previous: None,
            next: None,
            run: NONE,
            loc: self.cursor_loc,
            operands: List::default(),
            result: None,
            first_attr: attrs.start,
            attr_count: attrs.len as u16,
            rare: 0,
        });
        let result =
            if let [ty] = *result_types { Some(self.create_result(op, 0, ty)) } else { None };
        let operands = self.add_operands(op, operands);
        let data = &mut self.ops[op];
        (data.result, data.operands) = (result, operands);
        if result_types.len() > 1 {
            self.add_results(op, result_types);
        }
        self.attach(op, self.cursor);
        self.journal.created(op);
        op
    }

    #[inline(always)]
    fn create_result(&mut self, op: Op, index: u32, ty: Type) -> Value {
        self.values.insert(|| ValueData { ty, first_use: NONE, origin: Origin::Result(op, index) })
    }

    #[inline(never)]
    fn add_results(&mut self, op: Op, types: &[Type]) {
        let all = (0..).zip(types).map(|(index, &ty)| self.create_result(op, index, ty));
        let all: super::Values = all.collect();
        let results = self.results.alloc(&all);
        self.set_rare(op, Rare { results, ..Rare::default() });
    }

    /// Completes an op that [`Ir::create_plain`] made.
    pub(crate) fn add_rare(
        &mut self,
        op: Op,
        successors: &[Block],
        regions: &[Region],
        extra_attrs: Option<Attr>,
    ) {
        let successors = self.replace_successors(List::default(), successors);
        let mut regions: SmallVec<[Region; 4]> = regions.iter().copied().collect();
        let declared = self.def(op).regions.iter().filter(|it| it.arity == Arity::One).count();
        while regions.len() < declared {
            regions.push(self.create_region());
        }
        for &region in &regions {
            let owner = self.regions[region].op.replace(op);
            assert!(owner.is_none(), "a region is given to two ops");
        }
        let regions = self.op_regions.alloc(&regions);
        self.set_rare(op, Rare { successors, regions, extra_attrs, ..*self.rare(op) });
    }

    /// Sets `new`'s result types to those that its declaration implies, and tells whether it does.
    pub fn infer_result_types(&self, new: &mut NewOp) -> bool {
        let def = new.def;
        if let Some(infer) = def.infer {
            let inferred = def.infer_with(infer, self.cx, &self.types(&new.operands), &new.attrs);
            return inferred.map(|types| new.result_types = types).is_ok();
        }
        let mut classes = ClassTypes::default();
        let classes = classes.of(def);
        let single = def.operands.iter().take_while(|operand| operand.arity == Arity::One);
        for (operand, &value) in single.zip(&new.operands) {
            classes[usize::from(operand.class)] = Some(self.ty(value));
        }
        infer_types(self.cx, def, &new.attrs, classes);
        new.result_types.clear();
        def.results.iter().all(|result| {
            let ty = classes[usize::from(result.class)].filter(|_| result.arity == Arity::One);
            ty.map(|ty| new.result_types.push(ty)).is_some()
        })
    }

    /// Turns `op` into `new`, at less cost than making one op and erasing the other. Its place,
    /// location, regions and results stay; `new`'s result types and regions are not looked at.
    pub fn rewrite(&mut self, op: Op, new: &NewOp) {
        let old = self.ops[op];
        let operands = self.replace_operands(op, old.operands, &new.operands);
        let attrs = self.attrs.replace(old.attrs(), &new.attrs);
        let data = &mut self.ops[op];
        (data.def, data.operands) = (new.def, operands);
        (data.first_attr, data.attr_count) = (attrs.start, attrs.len as u16);
        if old.rare != 0 || !new.successors.is_empty() || new.extra_attrs.is_some() {
            let rare = *self.rare(op);
            let successors = self.replace_successors(rare.successors, &new.successors);
            self.set_rare(op, Rare { successors, extra_attrs: new.extra_attrs, ..rare });
        }
        self.journal.created(op);
    }

    /// What would make another op like this one, apart from its regions.
    pub fn describe(&self, op: Op) -> NewOp {
        NewOp {
            def: self.def(op),
            operands: short_list(self.operands(op)),
            attrs: short_list(self.attr_slots(op)),
            extra_attrs: self.extra_dictionary(op),
            result_types: self.types(self.results(op)),
            successors: short_list(self.successors(op)),
            regions: SmallVec::new(),
        }
    }

    /// Makes a constant op for `value` at the cursor. The dialect named `preferred` is asked first,
    /// then every other. `None` if none has such an op.
    pub fn materialize_constant(
        &mut self,
        preferred: &str,
        value: Attr,
        ty: Type,
    ) -> Option<Value> {
        let cx = self.cx;
        let mut dialects = cx.dialect(preferred).into_iter().chain(cx.dialects());
        dialects.find_map(|dialect| (dialect.materialize_constant?)(self, value, ty))
    }
}
