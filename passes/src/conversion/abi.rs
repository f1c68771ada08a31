//! The form that values take between functions and in memory, where C code can see them.
//!
//! It is their converted form, except that a memref has all its fields, static ones included.

use ropt_dialects::mem;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::index_math::advance;
use super::memref::{MemRef, MemRefInfo};
use crate::layout::{DataLayout, align_up};

/// The types of the fields of values of these types, one after another.
pub fn field_types(ir: &Ir, env: &mut Env, types: &[Type]) -> Result<Types> {
    let mut fields = Types::new();
    for &ty in types {
        if ty.is_memref(ir.cx()) {
            let info = MemRefInfo::of(ir, env, ty)?;
            if let Some(shape) = ty.shape(ir.cx()) {
                fields.extend(MemRef::field_types(info.pointer, shape.len()));
                continue;
            }
        }
        match env.convert_type(ty) {
            Some(parts) => fields.extend(field_types(ir, env, &parts)?),
            None => fields.push(ty),
        }
    }
    Ok(fields)
}

/// The fields of values, one after another.
pub fn to_fields(ir: &mut Ir, env: &mut Env, values: &[Value]) -> Result<Values> {
    let mut fields = Values::new();
    for &value in values {
        if ir.ty(value).as_memref(ir.cx()).is_some() {
            fields.extend(MemRef::of(ir, env, value)?.fields(ir));
        } else if env.convert_type(ir.ty(value)).is_some() {
            let parts = env.converted(ir, value);
            fields.extend(to_fields(ir, env, &parts)?);
        } else {
            fields.push(value);
        }
    }
    Ok(fields)
}

/// Makes a value of each of the unconverted `types`, taking its fields off the front of `fields`.
pub fn from_fields(
    ir: &mut Ir,
    env: &mut Env,
    types: &[Type],
    fields: &mut &[Value],
) -> Result<Values> {
    const ENOUGH: &str = "there is a value for each of the field types";
    let each = |&ty: &Type| {
        if let Some(memref) = ty.as_memref(ir.cx()) {
            let own = fields.split_off(..MemRef::field_count(memref.shape.len())).expect(ENOUGH);
            return MemRef::from_fields(own).to_value(ir, env, ty);
        }
        let Some(types) = env.convert_type(ty) else {
            return Ok(*fields.split_off_first().expect(ENOUGH));
        };
        let parts = from_fields(ir, env, &types, fields)?;
        Ok(env.unconverted(ir, ty, &parts))
    };
    types.iter().map(each).collect()
}

/// Fields in memory, laid out as a C struct.
#[derive(Clone, Debug)]
pub struct Record {
    /// The type of each field, and its offset in bytes.
    pub fields: SmallVec<[(Type, i64); 2]>,
    /// Its size in bytes, which is a multiple of its alignment.
    pub size: i64,
    /// Its alignment in bytes.
    pub alignment: i64,
}

impl Record {
    /// The layout of values of these unconverted types. An error is located at the cursor.
    pub fn of(ir: &Ir, env: &mut Env, types: &[Type]) -> Result<Self> {
        let (cx, layout) = (ir.cx(), DataLayout::of(env));
        let mut record = Self { fields: SmallVec::new(), size: 0, alignment: 1 };
        for ty in field_types(ir, env, types)? {
            let Some((size, alignment)) = layout.size_of(cx, ty).zip(layout.align_of(cx, ty))
            else {
                let message = format!("a value of {} cannot be kept in memory", ty.show(cx));
                return Err(Diagnostic::error(ir.cursor_loc(), message));
            };
            let offset = align_up(record.size, alignment);
            record.fields.push((ty, offset));
            record.size = offset.saturating_add(size);
            record.alignment = record.alignment.max(alignment);
        }
        record.size = align_up(record.size, record.alignment);
        Ok(record)
    }

    /// The types of its fields.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.fields.iter().map(|&(ty, _)| ty)
    }

    /// Reads its fields.
    pub fn load(&self, ir: &mut Ir, address: Value) -> Values {
        let load = |&(ty, offset)| {
            let address = advance(ir, address, offset);
            mem::Load::build(ir, ty, address)
        };
        self.fields.iter().map(load).collect()
    }

    /// Writes its fields.
    pub fn store(&self, ir: &mut Ir, address: Value, fields: &[Value]) {
        for (&(_, offset), &field) in self.fields.iter().zip(fields) {
            let address = advance(ir, address, offset);
            mem::Store::create(ir, field, address);
        }
    }
}
