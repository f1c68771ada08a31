//! What a ranked memref is made of. Inside a function it is two pointers and the numbers that its
//! type leaves open: the offset, the sizes and the strides.

use std::iter::{once, repeat_n};
use std::rc::Rc;

use hashbrown::HashMap;
use ropt_dialects::index_list::{MixedIndex, MixedIndices};
use ropt_dialects::mem;
use ropt_dialects::memref::layout;
use ropt_ir::builtin::UnrealizedCast;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::conversion::abi::Record;
use crate::conversion::index_math::{known, mul};
use crate::layout::DataLayout;

/// The offset, the sizes and the strides of a type, which may be [`DYNAMIC`].
type Numbers = SmallVec<[i64; 9]>;

fn numbers_of(cx: &Context, ty: Type) -> Option<Numbers> {
    let Some(memref) = ty.as_memref(cx) else { return Some(Numbers::new()) };
    let layout = layout::strides_and_offset(cx, memref)?;
    Some(once(layout.offset).chain(memref.shape.iter().copied()).chain(layout.strides).collect())
}

fn space_of(cx: &Context, ty: Type) -> Option<i64> {
    layout::space(cx, ty).map_or(Some(0), |space| space.as_int(cx).filter(|&it| it >= 0))
}

/// The types that a memref type converts to.
pub(super) fn part_types(cx: &Context, ty: Type) -> Option<Types> {
    match ty.kind(cx) {
        TypeKind::UnrankedMemRef(..) => {
            Some(Types::from_slice(&[Type::INDEX, mem::pointer(cx, 0)]))
        }
        TypeKind::MemRef(_) => {
            let open = layout::dynamic_count(&numbers_of(cx, ty)?);
            let pointer = mem::pointer(cx, space_of(cx, ty)?);
            Some(repeat_n(pointer, 2).chain(repeat_n(Type::INDEX, open)).collect())
        }
        _ => None,
    }
}

/// What lowering needs to know of a memref type, ranked or not.
pub struct MemRefInfo {
    /// The type of a pointer to an element.
    pub pointer: Type,
    /// The address space.
    pub space: i64,
    /// How an element lies in memory.
    pub element: Record,
    numbers: Numbers,
}

#[derive(Default)]
struct KnownTypes(HashMap<Type, Rc<MemRefInfo>>);

impl MemRefInfo {
    /// Fails, with an error at the cursor, for a type that the target cannot have.
    pub fn of(ir: &Ir, env: &mut Env, ty: Type) -> Result<Rc<Self>> {
        if let Some(info) = env.scratch::<KnownTypes>().0.get(&ty) {
            return Ok(info.clone());
        }
        let cx = ir.cx();
        let refuse = |why: &str| {
            Diagnostic::error(ir.cursor_loc(), format!("{} cannot be lowered: {why}", ty.show(cx)))
        };
        let space = space_of(cx, ty).filter(|&space| DataLayout::of(env).has_space(space));
        let Some(space) = space else {
            let space = layout::space(cx, ty)
                .map(|it| it.as_int(cx).map_or(it.show(cx), |it| it.to_string()));
            return Err(refuse(&format!(
                "the target has no address space {}",
                space.unwrap_or_default()
            )));
        };
        let numbers =
            numbers_of(cx, ty).ok_or_else(|| refuse("its layout is not strides and an offset"))?;
        let element = Record::of(ir, env, ty.element(cx).as_slice())?;
        let info = Rc::new(Self { pointer: mem::pointer(cx, space), space, element, numbers });
        env.scratch::<KnownTypes>().0.insert(ty, info.clone());
        Ok(info)
    }

    /// Whether it is in memory that the C library and the stack can reach.
    pub fn is_ordinary(&self) -> bool {
        self.space <= 255
    }
}

/// A ranked memref, taken apart. The numbers count elements.
#[derive(Clone, Debug)]
pub struct MemRef {
    /// What `free` is given.
    pub allocated: Value,
    /// What the offset counts from.
    pub aligned: Value,
    /// The position of the first element.
    pub offset: MixedIndex,
    /// The size of each dimension.
    pub sizes: MixedIndices,
    /// The distance between neighbours in each dimension.
    pub strides: MixedIndices,
}

impl MemRef {
    /// Takes an unconverted value apart.
    pub fn of(ir: &mut Ir, env: &mut Env, value: Value) -> Result<Self> {
        let info = MemRefInfo::of(ir, env, ir.ty(value))?;
        Ok(Self::with_info(ir, env, value, &info))
    }

    pub(super) fn with_info(ir: &mut Ir, env: &mut Env, value: Value, info: &MemRefInfo) -> Self {
        // Nearly every memref comes from `to_value`, and then the type need not be converted again.
        let fits = |parts: &&[Value]| {
            let types = repeat_n(info.pointer, 2)
                .chain(repeat_n(Type::INDEX, layout::dynamic_count(&info.numbers)));
            parts.iter().map(|&part| ir.ty(part)).eq(types)
        };
        let cast = ir.produced_by::<UnrealizedCast>(value).filter(|it| it.outputs(ir).len() == 1);
        match cast.map(|cast| cast.inputs(ir)).filter(fits) {
            Some(parts) => Self::from_parts(ir, parts, info),
            None => {
                let parts = env.converted(ir, value);
                Self::from_parts(ir, &parts, info)
            }
        }
    }

    fn from_parts(ir: &Ir, parts: &[Value], info: &MemRefInfo) -> Self {
        let mut open = parts[2..].iter();
        let mut number = |&number: &i64| match number {
            DYNAMIC => known(ir, *open.next().expect("each open number has a part")),
            _ => MixedIndex::Static(number),
        };
        let (sizes, strides) = info.numbers[1..].split_at(info.numbers.len() / 2);
        Self {
            allocated: parts[0],
            aligned: parts[1],
            offset: number(&info.numbers[0]),
            sizes: sizes.iter().map(&mut number).collect(),
            strides: strides.iter().map(&mut number).collect(),
        }
    }

    /// The memref whose elements follow each other in row-major order.
    pub fn contiguous(ir: &mut Ir, allocated: Value, aligned: Value, sizes: MixedIndices) -> Self {
        let strides = row_major_strides(ir, &sizes, MixedIndex::Static(1));
        Self { allocated, aligned, offset: MixedIndex::Static(0), sizes, strides }
    }

    fn numbers(&self) -> impl Iterator<Item = MixedIndex> {
        once(self.offset).chain(self.sizes.iter().chain(&self.strides).copied())
    }

    /// An unconverted value of type `ty` that it stands for.
    pub fn to_value(&self, ir: &mut Ir, env: &mut Env, ty: Type) -> Result<Value> {
        let info = MemRefInfo::of(ir, env, ty)?;
        let open = self.numbers().zip(&info.numbers).filter(|(_, fixed)| **fixed == DYNAMIC);
        let mut parts = Values::from_slice(&[self.allocated, self.aligned]);
        parts.extend(open.map(|(number, _)| number.value(ir)));
        Ok(env.unconverted(ir, ty, &parts))
    }

    /// Puts it in for the one result of an op, and erases that.
    pub fn replace(&self, ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
        let value = self.to_value(ir, env, ir.ty(ir.result(op)))?;
        ir.replace(op, &[value]);
        Ok(())
    }

    /// How many fields a memref of that rank has.
    pub fn field_count(rank: usize) -> usize {
        3 + 2 * rank
    }

    /// The types of [`MemRef::fields`].
    pub fn field_types(pointer: Type, rank: usize) -> impl Iterator<Item = Type> {
        repeat_n(pointer, 2).chain(repeat_n(Type::INDEX, Self::field_count(rank) - 2))
    }

    /// All that it is made of, in the order of the ABI.
    pub fn fields(&self, ir: &mut Ir) -> Values {
        [self.allocated, self.aligned]
            .into_iter()
            .chain(self.numbers().map(|it| it.value(ir)))
            .collect()
    }

    /// The reverse of [`MemRef::fields`].
    pub fn from_fields(fields: &[Value]) -> Self {
        let (sizes, strides) = fields[3..].split_at((fields.len() - 3) / 2);
        let [sizes, strides] =
            [sizes, strides].map(|all| all.iter().map(|&it| it.into()).collect());
        Self { allocated: fields[0], aligned: fields[1], offset: fields[2].into(), sizes, strides }
    }
}

/// The strides of dimensions that follow each other, the last of which has the stride `innermost`.
pub(super) fn row_major_strides(
    ir: &mut Ir,
    sizes: &[MixedIndex],
    innermost: MixedIndex,
) -> MixedIndices {
    let mut strides = MixedIndices::from_elem(innermost, sizes.len());
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = mul(ir, strides[dim], sizes[dim]);
    }
    strides
}
