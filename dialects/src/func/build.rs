//! Making a function with its body.

use ropt_ir::prelude::*;

use super::{Func, Return};

impl Func {
    /// Makes a public function at the cursor. `body` is given the arguments, and returns the results.
    pub fn with_body(
        ir: &mut Ir,
        name: &str,
        inputs: &[Type],
        results: &[Type],
        body: impl FnOnce(&mut Ir, &[Value]) -> Values,
    ) -> Self {
        let function =
            Func::create(ir, ir.cx().ident(name), Type::function(ir.cx(), inputs, results));
        let entry = ir.append_block(function.body(ir), inputs);
        let arguments = Values::from_slice(ir.args(entry));
        ir.build_at(Cursor::End(entry), |ir| {
            let results = body(ir, &arguments);
            Return::create(ir, &results);
        });
        function
    }
}
