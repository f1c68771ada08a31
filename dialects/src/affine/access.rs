//! Subscripts such as `[%i + 1, symbol(%n)]`, and the ops that read and write through one.

use ropt_ir::affine::{AffineExpr, AffineMap};
use ropt_ir::parse::ValueName;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::{Load, Prefetch, Store, VectorLoad, VectorStore, verify};

/// How many dimensions, or symbols, one subscript may have.
const MAX_INPUTS: usize = 1024;

/// The values that expressions name: the dimensions, and the symbols.
#[derive(Default)]
pub(super) struct Inputs(pub(super) [SmallVec<[ValueName; 4]>; 2]);

impl Inputs {
    fn find(&self, parser: &Parser, name: ValueName, is_symbol: bool) -> Option<AffineExpr> {
        let is_same = |&known: &ValueName| parser.spelling(known) == parser.spelling(name);
        let position = self.0[usize::from(is_symbol)].iter().position(is_same)? as u32;
        Some(if is_symbol { AffineExpr::Symbol(position) } else { AffineExpr::Dim(position) })
    }

    /// The dimension or symbol for a name, which is new unless it has been one of that kind.
    pub(super) fn add(
        &mut self,
        parser: &Parser,
        name: ValueName,
        is_symbol: bool,
    ) -> Result<AffineExpr> {
        if let Some(known) = self.find(parser, name, is_symbol) {
            return Ok(known);
        }
        let names = &mut self.0[usize::from(is_symbol)];
        let position = names.len() as u32;
        if names.len() == MAX_INPUTS {
            return Err(parser.error(format!("a subscript may name at most {MAX_INPUTS} values")));
        }
        names.push(name);
        Ok(if is_symbol { AffineExpr::Symbol(position) } else { AffineExpr::Dim(position) })
    }

    /// Reads an expression. A value stays a dimension or a symbol as it first appeared.
    pub(super) fn expr(&mut self, parser: &mut Parser) -> Result<AffineExpr> {
        parser.affine_expr(&mut |parser| {
            let is_symbol = parser.eat("symbol");
            if is_symbol {
                parser.expect("(")?;
            }
            let name = parser.operand_name()?;
            if is_symbol {
                parser.expect(")")?;
            }
            self.find(parser, name, !is_symbol)
                .map_or_else(|| self.add(parser, name, is_symbol), Ok)
        })
    }

    /// Adds the values to a group of operands, and gives the map from them to `results`.
    pub(super) fn into_map(
        self,
        cx: &Context,
        op: &mut ParsedOp,
        slot: OperandSlot,
        results: Vec<AffineExpr>,
    ) -> Attr {
        self.0.iter().flatten().for_each(|&name| op.add_operand(slot, name));
        let [dims, symbols] = [self.0[0].len() as u32, self.0[1].len() as u32];
        Attr::new(cx, AttrKind::AffineMap(AffineMap { dims, symbols, results }))
    }
}

/// Reads `%memref[...]`, and gives the map.
pub(super) fn parse_subscripted(
    parser: &mut Parser,
    op: &mut ParsedOp,
    memref: OperandSlot,
    indices: OperandSlot,
) -> Result<Attr> {
    parser.operand(op, memref)?;
    let (mut inputs, mut results) = (Inputs::default(), Vec::new());
    parser.list("[", "]", |parser| inputs.expr(parser).map(|expr| results.push(expr)))?;
    Ok(inputs.into_map(parser.cx(), op, indices, results))
}

/// Writes expressions of a map with values in the place of its dimensions and symbols.
pub(super) fn print_exprs(
    printer: &mut Printer,
    exprs: &[AffineExpr],
    dims: u32,
    inputs: &[Value],
) {
    let leaf = |printer: &mut Printer, position: u32, is_symbol: bool| {
        if is_symbol {
            printer.text("symbol(");
            printer.value(inputs[(dims + position) as usize]);
            printer.text(")");
        } else {
            printer.value(inputs[position as usize]);
        }
    };
    printer.separated(exprs, |printer, expr| printer.affine_expr(expr, &leaf));
}

/// Writes ` %memref[...]`.
pub(super) fn print_subscripted(
    printer: &mut Printer,
    memref: Value,
    map: &AffineMap,
    inputs: &[Value],
) {
    printer.text(" ");
    printer.value(memref);
    printer.text("[");
    print_exprs(printer, &map.results, map.dims, inputs);
    printer.text("]");
}

fn is_store(def: &OpDef) -> bool {
    def == Store::DEF || def == VectorStore::DEF
}

fn is_vector(def: &OpDef) -> bool {
    def == VectorLoad::DEF || def == VectorStore::DEF
}

/// The memref, the map and the map's inputs of a load, a store or a prefetch.
pub(super) fn parts<'a>(ir: &'a Ir, op: Op) -> (Value, &'a AffineMap, &'a [Value]) {
    let operands = &ir.operands(op)[usize::from(is_store(ir.def(op)))..];
    (operands[0], Load::assume(op).map(ir), &operands[1..])
}

/// The vector that an op reads or writes, if it is one of those that do.
fn vector(ir: &Ir, op: Op) -> Option<Value> {
    let def = ir.def(op);
    is_vector(def).then(|| if is_store(def) { ir.operand(op, 0) } else { ir.result(op) })
}

fn parse_memref_type(parser: &mut Parser, op: &mut ParsedOp, slot: OperandSlot) -> Result {
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let (loc, ty) = (parser.loc(), parser.ty()?);
    if ty.as_memref(parser.cx()).is_none() {
        return Err(Diagnostic::error(loc, "this should be a memref of known rank"));
    }
    op.add_operand_type(slot, ty);
    Ok(())
}

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let (memref, indices, value) = if is_store(op.def) {
        parser.operand(op, Store::VALUE)?;
        parser.expect(",")?;
        (Store::MEMREF, Store::INDICES, Slot::Operand(Store::VALUE.0))
    } else {
        (Load::MEMREF, Load::INDICES, Slot::Result(Load::RESULT.0))
    };
    let map = parse_subscripted(parser, op, memref, indices)?;
    op.set_attr(Load::MAP, map);
    parse_memref_type(parser, op, memref)?;
    if is_vector(op.def) {
        parser.expect(",")?;
        parser.type_of(op, value)?;
    }
    Ok(())
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: Op) {
    let (memref, map, inputs) = parts(ir, op);
    if is_store(ir.def(op)) {
        printer.text(" ");
        printer.value(ir.operand(op, 0));
        printer.text(",");
    }
    print_subscripted(printer, memref, map, inputs);
    printer.attr_dict(ir, op, &[Load::MAP]);
    printer.text(" : ");
    printer.ty(ir.ty(memref));
    if let Some(vector) = vector(ir, op) {
        printer.text(", ");
        printer.ty(ir.ty(vector));
    }
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let (cx, (memref, map, inputs)) = (ir.cx(), parts(ir, op));
    let (rank, given) = (ir.ty(memref).shape(cx).map_or(0, <[i64]>::len), map.results.len());
    ensure!(ir, op, rank == given, "needs {rank} indices for its memref, not {given}");
    let fits = vector(ir, op).is_none_or(|it| ir.ty(it).element(cx) == ir.ty(memref).element(cx));
    ensure!(ir, op, fits, "needs a vector with the memref's element type");
    verify::input_count(ir, op, map.inputs(), inputs)
}

/// Reads `, no` or `, yes`.
fn parse_choice(parser: &mut Parser, [no, yes]: [&str; 2]) -> Result<Attr> {
    parser.expect(",")?;
    if !parser.at(no) && !parser.at(yes) {
        return Err(parser.expected(&format!("`{no}` or `{yes}`")));
    }
    Ok(Attr::bool(parser.advance() == yes))
}

pub(super) fn parse_prefetch(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let map = parse_subscripted(parser, op, Prefetch::MEMREF, Prefetch::INDICES)?;
    op.set_attr(Prefetch::MAP, map);
    op.set_attr(Prefetch::IS_WRITE, parse_choice(parser, ["read", "write"])?);
    [",", "locality", "<"].into_iter().try_for_each(|text| parser.expect(text))?;
    op.set_attr(Prefetch::LOCALITY_HINT, I32Attr::parse(parser)?);
    parser.expect(">")?;
    op.set_attr(Prefetch::IS_DATA_CACHE, parse_choice(parser, ["instr", "data"])?);
    parse_memref_type(parser, op, Prefetch::MEMREF)
}

pub(super) fn print_prefetch(printer: &mut Printer, ir: &Ir, op: Prefetch) {
    print_subscripted(printer, op.memref(ir), op.map(ir), op.indices(ir));
    printer.text(if op.is_write(ir) { ", write, locality<" } else { ", read, locality<" });
    printer.integer(op.locality_hint(ir));
    printer.text(if op.is_data_cache(ir) { ">, data" } else { ">, instr" });
    let written =
        [Prefetch::MAP, Prefetch::IS_WRITE, Prefetch::LOCALITY_HINT, Prefetch::IS_DATA_CACHE];
    printer.attr_dict(ir, op.op(), &written);
    printer.text(" : ");
    printer.ty(ir.ty(op.memref(ir)));
}

pub(super) fn verify_prefetch(ir: &Ir, op: Prefetch) -> Result {
    ensure!(ir, op, (0..=3).contains(&op.locality_hint(ir)), "needs a locality from 0 to 3");
    verify(ir, op.op())
}
