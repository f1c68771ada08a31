//! The attributes that machine ops keep their fields in.

use ropt_ir::def::AttrDef;
use ropt_ir::prelude::*;

pub const fn required(name: &'static str, codec: &'static AttrCodec) -> AttrDef {
    AttrDef { name, codec, optional: false, default: None }
}

const fn optional(name: &'static str, codec: &'static AttrCodec) -> AttrDef {
    AttrDef { optional: true, ..required(name, codec) }
}

const INTEGER: &AttrCodec = &AttrCodec::of::<I64Attr>();

/// A byte for each register, the first lowest. It is the first attribute of every machine op.
pub const REGISTERS: AttrDef = optional("registers", INTEGER);
pub(super) const REGISTERS_SLOT: AttrSlot = AttrSlot(0);

pub const BASE: AttrDef = optional("base", &AttrCodec::of::<super::ops::FixedBase>());
/// Present if the address has an index.
pub const SCALE: AttrDef = optional("scale", INTEGER);
pub const OFFSET: AttrDef = optional("offset", INTEGER);
pub const SPACE: AttrDef = optional("space", INTEGER);
/// What is known of the memory. It follows the address, and is no part of it.
pub const ALIAS: AttrDef = optional("alias", &AttrCodec::of::<crate::mem::Alias>());

/// For each entry of a jump table, the position of its successor. It follows the table's name.
pub const ENTRIES: AttrDef = required("entries", &AttrCodec::of::<I32Array>());

/// The registers of the operands and results that the calling convention adds. They come last.
pub const USES: AttrDef = optional("uses", &AttrCodec::of::<I32Array>());
pub const DEFS: AttrDef = optional("defs", &AttrCodec::of::<I32Array>());

pub(super) fn abi_slots(def: &OpDef) -> [AttrSlot; 2] {
    [2, 1].map(|from_end| AttrSlot(def.attrs.len() as u8 - from_end))
}

#[inline]
pub(super) fn pack(cx: &Context, registers: &[super::Register]) -> Option<Attr> {
    let packed =
        registers.iter().rev().fold(0, |packed, register| packed << 8 | i64::from(register.0));
    (!registers.is_empty()).then(|| Attr::int(cx, Type::I64, packed))
}
