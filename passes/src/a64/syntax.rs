//! How GNU's assembler spells AArch64.

use ropt_dialects::a64::register_name;
use ropt_dialects::machine::{Address, Base, Extension, Register};

use crate::codegen::Syntax;

pub(super) static SYNTAX: Syntax = Syntax {
    register_prefix: "",
    comment: "//",
    space_prefixes: &[],
    address,
    function_alignment: 4,
    loop_alignment: 4,
};

/// The brackets are in the rows.
fn address(out: &mut String, address: Address<Register>, symbol: Option<&str>) {
    let name = |register, bits| register_name(register, bits).unwrap_or_default();
    out.push_str(if let Base::Register(base) = address.base {
        name(base, 0)
    } else {
        symbol.unwrap_or_default()
    });
    if let Some((index, scale)) = address.index {
        let (bits, operator) = match address.extension {
            None => (64, if scale > 1 { ", lsl" } else { "" }),
            Some(Extension::Signed) => (32, ", sxtw"),
            Some(Extension::Unsigned) => (32, ", uxtw"),
        };
        out.extend([", ", name(index, bits), operator]);
        if scale > 1 {
            out.extend([" #", itoa::Buffer::new().format(scale.ilog2())]);
        }
    }
    if address.offset != 0 {
        out.extend([", #", itoa::Buffer::new().format(address.offset)]);
    }
}
