//! The part of the `llvm` dialect that inline assembly needs.

mod types;

use ropt_ir::prelude::*;
pub use types::*;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[OPS],
    types: &[&POINTER_TYPE, &STRUCT_TYPE, &VOID_TYPE],
    enums: &[TailCall::DEF],
    canonical: &[CANONICAL],
    ..DialectDef::named("llvm")
};

enum_attr! {
    /// The syntax that x86-64 assembly is written in.
    pub enum AsmDialect = "llvm.asm_dialect", Integer(Type::I64) { Att = "att", Intel = "intel" }
}

enum_attr! {
    /// Whether a call may be a tail call. It changes nothing of inline assembly.
    pub enum TailCall = "llvm.tailcallkind", Bracketed {
        None = "none", Allowed = "tail", Required = "musttail", Forbidden = "notail",
    }
}

attr_type!(pub AnyArray: Attr = "an array",
    get |cx, attr| attr.as_array(cx).map(|_| attr),
    make |_, attr| attr,
);

ops! {
    dialect "llvm";

    /// Assembly text that goes into the output. `constraints` says where each result and each operand
    /// is, and what else the text overwrites. Several results are the fields of one struct.
    op InlineAsm = "inline_asm" (
        operands: [LLVM_TYPE], #asm_string: StringAttr, #constraints: StringAttr,
        #has_side_effects: Flag, #is_align_stack: Flag, #tail_call_kind: TailCall = TailCall::None,
        #asm_dialect: AsmDialect?, #operand_attrs: AnyArray?,
    ) -> (res: LLVM_RESULT?) {
        effects: [Read, Write],
        format: "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
            (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
            (`operand_attrs` `=` $operand_attrs^)? attr-dict
            $asm_string `,` $constraints $operands `:` functional-type($operands, results)",
        verify: verify_asm,
    }

    template Cast <A, B> (arg: A) -> (res: B) {
        traits: [PURE],
        format: "$arg attr-dict `:` type($arg) `to` type($res)",
    }
    /// An integer as a pointer. It is first cut to a pointer's width, or extended with zeros.
    op IntToPtr = "inttoptr": Cast <A: INTEGER, B: POINTER>;
    /// A pointer as an integer, which is cut or extended with zeros.
    op PtrToInt = "ptrtoint": Cast <A: POINTER, B: INTEGER>;

    /// A field of a struct. Each further number of `position` picks a field of that field.
    op ExtractValue = "extractvalue" (container: STRUCT, #position: I64Array) -> (res: LLVM_TYPE) {
        traits: [PURE],
        parse: parse_extract,
        print: print_extract,
        verify: verify_extract,
    }
}

rules! {
    static CANONICAL;

    InlineAsm => fn erase_if_unused;
}

impl InlineAsm {
    /// Whether all that it does is to compute results from operands.
    pub fn is_pure(self, ir: &Ir) -> bool {
        let constraints = self.constraints(ir).text(ir.cx());
        let gives_nothing = self.res(ir).is_none_or(|result| is_void(ir.cx(), ir.ty(result)));
        !(self.has_side_effects(ir)
            || gives_nothing
            || constraints.contains('*')
            || constraints.contains("~{memory}"))
    }
}

fn erase_if_unused(ir: &mut Ir, _: &mut Env, op: InlineAsm) -> Outcome {
    if !ir.is_unused(op.op()) || !op.is_pure(ir) {
        return Err("it has a use or an effect".into());
    }
    Ok(ir.erase(op.op())?)
}

fn verify_asm(ir: &Ir, op: InlineAsm) -> Result {
    ensure!(
        ir,
        op,
        op.tail_call_kind(ir) != TailCall::Required,
        "is no call, so it cannot be `musttail`"
    );
    Ok(())
}

fn field_at(cx: &Context, container: Type, position: &[i64]) -> Option<Type> {
    let field = |ty, &at: &i64| fields(cx, ty)?.nth(at.try_into().ok()?);
    position.iter().try_fold(container, field)
}

fn parse_extract(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let mut position = Vec::new();
    parser.operand(op, ExtractValue::CONTAINER)?;
    parser.list("[", "]", |parser| parser.integer().map(|at| position.push(at)))?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let (cx, container) = (parser.cx(), parser.ty()?);
    let field = field_at(cx, container, &position).ok_or_else(|| {
        op.error(format!("finds no field at {position:?} of {}", container.show(cx)))
    })?;
    op.set_attr(ExtractValue::POSITION, Attr::dense_array(cx, Type::I64, &position));
    op.add_operand_type(ExtractValue::CONTAINER, container);
    op.add_result_type(ExtractValue::RES, field);
    Ok(())
}

fn print_extract(printer: &mut Printer, ir: &Ir, op: ExtractValue) {
    printer.text(" ");
    printer.value(op.container(ir));
    printer.list("[", "]", op.position(ir).iter().copied(), Printer::integer);
    printer.attr_dict(ir, op.op(), &[ExtractValue::POSITION]);
    printer.text(" : ");
    printer.ty(ir.ty(op.container(ir)));
    // `mlir-opt` ends the line so.
    printer.text(" ");
}

fn verify_extract(ir: &Ir, op: ExtractValue) -> Result {
    let field = field_at(ir.cx(), ir.ty(op.container(ir)), op.position(ir));
    ensure!(
        ir,
        op,
        field == Some(ir.ty(op.res(ir))),
        "needs the position of a field of its result's type"
    );
    Ok(())
}
