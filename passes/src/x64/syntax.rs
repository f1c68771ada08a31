//! AT&T syntax.

use ropt_dialects::machine::{Address, Base, Register};
use ropt_dialects::x64::register_name;

use crate::codegen::Syntax;

/// The address space of the `gs` segment.
pub(super) const GS: i64 = 256;
/// The address space of the `fs` segment.
pub(super) const FS: i64 = 257;

pub(super) static SYNTAX: Syntax = Syntax {
    register_prefix: "%",
    comment: "#",
    space_prefixes: &[(GS, "%gs:"), (FS, "%fs:")],
    address,
    function_alignment: 4,
    loop_alignment: 4,
};

fn address(out: &mut String, address: Address<Register>, symbol: Option<&str>) {
    let name = |register| register_name(register, 0).unwrap_or_default();
    out.push_str(symbol.unwrap_or_default());
    if address.offset != 0 {
        out.push_str(if symbol.is_some() && address.offset > 0 { "+" } else { "" });
        out.push_str(itoa::Buffer::new().format(address.offset));
    }
    out.push_str("(%");
    out.push_str(if let Base::Register(base) = address.base { name(base) } else { "rip" });
    if let Some((index, scale)) = address.index {
        out.push_str(",%");
        out.push_str(name(index));
        if scale != 1 {
            out.push(',');
            out.push_str(itoa::Buffer::new().format(scale));
        }
    }
    out.push(')');
}
