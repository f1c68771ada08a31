//! `affine.dma_start` and `affine.dma_wait`. Their maps divide one list of operands, and as in MLIR
//! are plain attributes, not properties.

use ropt_ir::affine::AffineMap;
use ropt_ir::prelude::*;

use super::DmaStart;
use super::access::{parse_subscripted, print_subscripted};

/// A memref with a subscript.
pub struct Access<'a> {
    /// The memref.
    pub memref: Value,
    /// What gives the indices.
    pub map: &'a AffineMap,
    /// The map's dimensions and symbols.
    pub inputs: &'a [Value],
}

fn map_names(def: &OpDef) -> &'static [&'static str] {
    if def == DmaStart::DEF { &["src_map", "dst_map", "tag_map"] } else { &["tag_map"] }
}

impl<'a> Access<'a> {
    /// The accesses of a DMA op and the operands after them, unless it is malformed.
    pub fn of_dma(ir: &'a Ir, op: Op) -> Option<(Vec<Self>, &'a [Value])> {
        let mut rest = ir.operands(op);
        let access = |name: &&str| {
            let map = ir.attr_named(op, name)?.as_affine_map(ir.cx())?;
            let memref = *rest.split_off_first()?;
            Some(Access { memref, map, inputs: rest.split_off(..map.inputs())? })
        };
        Some((map_names(ir.def(op)).iter().map(access).collect::<Option<_>>()?, rest))
    }
}

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let (slot, names, mut memrefs) = (DmaStart::OPERANDS, map_names(op.def), Vec::new());
    for name in names {
        memrefs.push(op.operands(slot).count());
        let map = parse_subscripted(parser, op, slot, slot)?;
        op.extra_attrs.push((parser.cx().ident(name), map));
        parser.expect(",")?;
    }
    parser.operand(op, slot)?;
    if parser.eat(",") {
        parser.operands(op, slot)?;
    }
    parser.expect(":")?;
    let types = parser.types()?;
    if types.len() != names.len() {
        return Err(op.error(format!("needs {} types, not {}", names.len(), types.len())));
    }
    for position in 0..op.operands(slot).count() {
        let memref = memrefs.iter().position(|&it| it == position);
        op.add_operand_type(slot, memref.map_or(Type::INDEX, |it| types[it]));
    }
    Ok(())
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: Op) {
    let Some((accesses, counts)) = Access::of_dma(ir, op) else { return };
    for access in &accesses {
        print_subscripted(printer, access.memref, access.map, access.inputs);
        printer.text(",");
    }
    printer.text(" ");
    printer.values(counts);
    printer.text(" : ");
    printer.separated(accesses, |printer, access| printer.ty(ir.ty(access.memref)));
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let (accesses, counts) = Access::of_dma(ir, op)
        .ok_or_else(|| ir.error(op, "needs a map for each memref, and operands for those maps"))?;
    let are_memrefs = accesses.iter().all(|it| ir.ty(it.memref).as_memref(ir.cx()).is_some());
    ensure!(ir, op, are_memrefs, "can only subscript memrefs of known rank");
    let fits = (counts.len() == 1 || (counts.len() == 3 && ir.is::<DmaStart>(op)))
        && counts.iter().all(|&count| ir.ty(count) == Type::INDEX);
    ensure!(ir, op, fits, "needs a number of elements, and of a stride both numbers or neither");
    Ok(())
}
