//! The `func` dialect: functions, calls and returns.

mod build;
mod canonical;
pub(crate) mod meaning;
mod verify;

use ropt_ir::prelude::*;

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("func") };

/// How `func.func` keeps its signature.
pub const FUNCTION_PARTS: FunctionLike = FunctionLike {
    signature: Func::FUNCTION_TYPE,
    arg_attrs: Func::ARG_ATTRS,
    result_attrs: Func::RES_ATTRS,
};

ops! {
    dialect "func";

    /// A function, or without a body the declaration of one.
    op Func = "func" (
        #sym_name: SymbolName, #function_type: TypeAttr, #sym_visibility: StringAttr?,
        #arg_attrs: DictionaryArray?, #res_attrs: DictionaryArray?, #no_inline: Flag,
    ) {
        regions: [body: any],
        traits: [ISOLATED, SYMBOL, AFFINE_SCOPE, ALLOCATION_SCOPE],
        implements: [FUNCTION_PARTS, meaning::FUNC],
        default_dialect: "func",
        parse: |parser, op| parser.function(op),
        print: Printer::function,
    }

    /// Leaves the function with its results.
    op Return = "return" (operands: [ANY]) {
        implements: [meaning::RETURN],
        traits: [PURE, TERMINATOR, RETURN_LIKE],
        parents: [Func],
        format: "attr-dict ($operands^ `:` type($operands))?",
        verify: verify::returned_types,
    }

    /// Calls a function by name.
    op Call = "call" (
        #callee: SymbolRef, operands: [ANY],
        #arg_attrs: DictionaryArray?, #res_attrs: DictionaryArray?, #no_inline: Flag,
    ) -> (results: [ANY]) {
        implements: [CallLike { callee: |ir, op| Callee::Symbol(Call::assume(op).callee(ir)), arguments: Call::OPERANDS }, meaning::CALL],
        format: "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
        verify_symbols: verify::call,
    }

    /// Calls a value of function type.
    op CallIndirect = "call_indirect" (
        callee: FUNCTION, operands: [ANY], #arg_attrs: DictionaryArray?, #res_attrs: DictionaryArray?,
    ) -> (results: [ANY]) {
        implements: [CallLike { callee: |ir, op| Callee::Value(ir.operand(op, 0)), arguments: CallIndirect::OPERANDS }, meaning::CALL_INDIRECT],
        parse: parse_call_indirect,
        print: print_call_indirect,
        verify: verify::call_indirect,
    }

    /// A function as a value.
    op Constant = "constant" (#value: SymbolRef) -> (result: ANY) {
        implements: [meaning::CONSTANT],
        traits: [PURE, CONSTANT],
        format: "attr-dict $value `:` type($result)",
        name: "f",
        verify_symbols: verify::constant,
    }
}

impl Func {
    /// Its argument and result types.
    pub fn signature<'c>(self, ir: &Ir<'c>) -> &'c ropt_ir::FunctionType {
        FUNCTION_PARTS.signature(ir, self.op())
    }
}

fn parse_call_indirect(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, CallIndirect::CALLEE)?;
    parser.list("(", ")", |parser| parser.operand(op, CallIndirect::OPERANDS))?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    let signature = ty.as_function(parser.cx()).ok_or_else(|| op.error("needs a function type"))?;
    op.add_operand_type(CallIndirect::CALLEE, ty);
    signature.inputs.iter().for_each(|&ty| op.add_operand_type(CallIndirect::OPERANDS, ty));
    signature.results.iter().for_each(|&ty| op.add_result_type(CallIndirect::RESULTS, ty));
    Ok(())
}

fn print_call_indirect(printer: &mut Printer, ir: &Ir, op: CallIndirect) {
    printer.text(" ");
    printer.value(op.callee(ir));
    printer.list("(", ")", op.operands(ir).iter().copied(), Printer::value);
    printer.attr_dict(ir, op.op(), &[]);
    printer.text(" : ");
    printer.ty(ir.ty(op.callee(ir)));
}
