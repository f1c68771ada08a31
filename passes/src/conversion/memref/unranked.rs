//! An unranked memref: its rank, and a pointer to the fields of a ranked one.

use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::mem;
use ropt_ir::prelude::*;

use super::{MemRef, MemRefInfo, stack};
use crate::conversion::index_math::{add, advance_by, mul};
use crate::conversion::library;
use crate::layout::DataLayout;

/// An unranked memref, taken apart. Its fields are never changed once they are written.
#[derive(Clone, Copy, Debug)]
pub struct Unranked {
    /// The number of dimensions.
    pub rank: MixedIndex,
    fields: Value,
    /// The type of a pointer to an element.
    pointer: Type,
    /// The size of each field in bytes.
    word: i64,
}

/// The position of the first size among the fields.
const SIZES: i64 = 3;

impl Unranked {
    /// Takes an unconverted value apart.
    pub fn of(ir: &mut Ir, env: &mut Env, value: Value) -> Result<Self> {
        let pointer = MemRefInfo::of(ir, env, ir.ty(value))?.pointer;
        let parts = env.converted(ir, value);
        Ok(Self { rank: parts[0].into(), fields: parts[1], pointer, word: word(env) })
    }

    /// Room on the stack for the fields of the memref that `site` gives.
    pub(super) fn on_stack(
        ir: &mut Ir,
        env: &mut Env,
        site: Op,
        pointer: Type,
        rank: MixedIndex,
    ) -> Self {
        let word = word(env);
        let bytes = byte_size(ir, rank, word);
        let fields = stack::take(ir, env, site, mem::pointer(ir.cx(), 0), bytes, word);
        Self { rank, fields, pointer, word }
    }

    /// An unconverted value of type `ty` that it stands for.
    pub fn to_value(self, ir: &mut Ir, env: &mut Env, ty: Type) -> Value {
        let parts = [self.rank.value(ir), self.fields];
        env.unconverted(ir, ty, &parts)
    }

    /// Puts it in for the one result of an op, and erases that.
    pub(super) fn replace(self, ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
        let value = self.to_value(ir, env, ir.ty(ir.result(op)));
        ir.replace(op, &[value]);
        Ok(())
    }

    /// A copy whose fields outlive the function, for the caller to free.
    pub fn copy_to_heap(self, ir: &mut Ir) -> Self {
        let bytes = byte_size(ir, self.rank, self.word);
        let fields = library::malloc(ir, ir.ty(self.fields), bytes);
        library::memcpy(ir, fields, self.fields, bytes);
        Self { fields, ..self }
    }

    /// Takes over what [`Unranked::copy_to_heap`] made in the function that `call` called.
    pub fn move_to_stack(self, ir: &mut Ir, env: &mut Env, call: Op) -> Self {
        let copy = Self::on_stack(ir, env, call, self.pointer, self.rank);
        let bytes = byte_size(ir, self.rank, self.word);
        library::memcpy(ir, copy.fields, self.fields, bytes);
        library::call(ir, "free", &[self.fields], &[]);
        copy
    }

    /// Reads a field: the allocated pointer, the aligned one or the offset, at 0, 1 and 2.
    pub(super) fn field(self, ir: &mut Ir, position: i64) -> Value {
        let address = advance_by(ir, self.fields, position, self.word);
        mem::Load::build(ir, if position < 2 { self.pointer } else { Type::INDEX }, address)
    }

    /// Writes the first fields.
    pub(super) fn set_fields(self, ir: &mut Ir, fields: &[Value]) {
        for (position, &field) in (0..).zip(fields) {
            let address = advance_by(ir, self.fields, position, self.word);
            mem::Store::create(ir, field, address);
        }
    }

    /// Where the size of a dimension is kept.
    pub(super) fn size_address(self, ir: &mut Ir, dim: MixedIndex) -> Value {
        let position = add(ir, dim, SIZES);
        advance_by(ir, self.fields, position, self.word)
    }

    /// Where the stride of a dimension is kept.
    pub(super) fn stride_address(self, ir: &mut Ir, dim: MixedIndex) -> Value {
        let beyond_sizes = add(ir, self.rank, dim);
        self.size_address(ir, beyond_sizes)
    }

    /// Reads it as a memref of a rank that it must have.
    pub(super) fn ranked(self, ir: &mut Ir, rank: usize) -> MemRef {
        let positions = 0..MemRef::field_count(rank) as i64;
        MemRef::from_fields(&positions.map(|position| self.field(ir, position)).collect::<Values>())
    }
}

fn word(env: &Env) -> i64 {
    i64::from(DataLayout::of(env).pointer_bits / 8)
}

fn byte_size(ir: &mut Ir, rank: MixedIndex, word: i64) -> MixedIndex {
    let dimensions = mul(ir, rank, 2 * word);
    add(ir, dimensions, SIZES * word)
}

/// The allocated and the aligned pointer of a memref, ranked or not.
pub(super) fn pointers(ir: &mut Ir, env: &mut Env, memref: Value) -> Result<(Value, Value)> {
    if ir.ty(memref).as_memref(ir.cx()).is_some() {
        return MemRef::of(ir, env, memref).map(|it| (it.allocated, it.aligned));
    }
    Unranked::of(ir, env, memref).map(|it| (it.field(ir, 0), it.field(ir, 1)))
}
