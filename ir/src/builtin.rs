//! The `builtin` dialect: modules, and the casts that a conversion leaves between old and new types.

use crate::prelude::*;

/// The dialect. Every [`Context`] has it.
pub static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("builtin") };

ops! {
    dialect "builtin";

    /// A container for functions, globals and other modules.
    op Module = "module" (#sym_name: SymbolName?, #sym_visibility: StringAttr?) {
        regions: [body: one_block],
        traits: [ISOLATED, SYMBOL, SYMBOL_TABLE, NO_TERMINATOR, GRAPH_REGIONS, NO_REGION_ARGS, AFFINE_SCOPE],
        default_dialect: "builtin",
        format: "($sym_name^)? attr-dict-with-keyword $body",
        verify: verify_module,
    }

    /// Stands between values whose types a conversion has changed and values whose types it has not.
    /// It has no meaning of its own, and a full conversion leaves none.
    op UnrealizedCast = "unrealized_conversion_cast" (inputs: [ANY]) -> (outputs: [ANY]) {
        traits: [PURE],
        format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    }
}

fn verify_module(ir: &Ir, module: Module) -> Result {
    for (name, _) in ir.extra_attrs(module.op()) {
        let name = name.text(ir.cx());
        ensure!(
            ir,
            module,
            name.contains('.'),
            "has the attribute `{name}`, which needs a dialect prefix"
        );
    }
    Ok(())
}

pub use unregistered::Unregistered;

mod unregistered {
    use crate::prelude::*;

    ops! {
        dialect "builtin";

        /// Any op of a dialect that the context does not know. Nothing is assumed about what it does.
        op Unregistered = "unregistered" (
            #name: StringAttr, #properties: AnyAttr?, operands: [ANY], ^[successors]
        ) -> (results: [ANY]) {
            regions: [regions: [any]],
        }
    }
}
