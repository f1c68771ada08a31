//! How RISC-V assembly is spelt.

use ropt_dialects::machine::{Address, Base, Register};
use ropt_dialects::rv64::register_name;

use crate::codegen::Syntax;

pub(super) static SYNTAX: Syntax = Syntax {
    register_prefix: "",
    comment: "#",
    space_prefixes: &[],
    address,
    function_alignment: 2,
    loop_alignment: 0,
};

fn address(out: &mut String, address: Address<Register>, symbol: Option<&str>) {
    let Base::Register(base) = address.base else {
        return out.push_str(symbol.unwrap_or_default());
    };
    out.push_str(itoa::Buffer::new().format(address.offset));
    out.push('(');
    out.push_str(register_name(base, 0).unwrap_or_default());
    out.push(')');
}
