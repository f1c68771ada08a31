//! `memref.dma_start`, whose one list of operands is divided by the ranks of the memrefs in it.

use ropt_ir::prelude::*;

use super::DmaStart;
use super::syntax::{parse_element, print_element};

/// An element that a transfer starts at, or uses as its tag.
#[derive(Clone, Debug)]
pub struct DmaEnd {
    /// The memref.
    pub memref: Value,
    /// An index for each of its dimensions.
    pub indices: Values,
}

/// The operands of a `memref.dma_start`.
#[derive(Clone, Debug)]
pub struct DmaParts {
    /// The first element that is read.
    pub source: DmaEnd,
    /// The first element that is written.
    pub target: DmaEnd,
    /// How many elements are copied.
    pub count: Value,
    /// What `memref.dma_wait` names the transfer by.
    pub tag: DmaEnd,
    /// For a transfer in runs, the distance between their starts and the length of each.
    pub stride: Option<(Value, Value)>,
}

impl DmaParts {
    fn of(ir: &Ir, mut rest: &[Value]) -> Option<Self> {
        let is_index = |value: &Value| ir.ty(*value) == Type::INDEX;
        let end = |rest: &mut &[Value]| {
            let memref = *rest.split_off_first()?;
            let indices = rest.split_off(..ir.ty(memref).as_memref(ir.cx())?.shape.len())?;
            indices.iter().all(is_index).then(|| DmaEnd { memref, indices: indices.into() })
        };
        let (source, target) = (end(&mut rest)?, end(&mut rest)?);
        let count = rest.split_off_first().copied().filter(is_index)?;
        let tag = end(&mut rest)?;
        let stride = match *rest {
            [] => None,
            [distance, length] if rest.iter().all(is_index) => Some((distance, length)),
            _ => return None,
        };
        Some(Self { source, target, count, tag, stride })
    }

    /// Where the runs lie apart: 0 for the source, 1 for the target. That is in the slower memory,
    /// whose address space has the lower number.
    pub fn strided_side(&self, ir: &Ir) -> usize {
        let space = |end: &DmaEnd| {
            let space = super::layout::space(ir.cx(), ir.ty(end.memref));
            space.and_then(|it| it.as_int(ir.cx())).unwrap_or(0)
        };
        usize::from(space(&self.target) < space(&self.source))
    }

    /// The operands of an op with these parts.
    pub fn operands(&self) -> Values {
        let end = |end: &DmaEnd| [end.memref].into_iter().chain(end.indices.clone());
        let start = end(&self.source).chain(end(&self.target)).chain([self.count]);
        start
            .chain(end(&self.tag))
            .chain(self.stride.into_iter().flat_map(<[_; 2]>::from))
            .collect()
    }
}

impl DmaStart {
    /// Its operands, by what they mean.
    pub fn parts(self, ir: &Ir) -> DmaParts {
        DmaParts::of(ir, self.operands(ir)).expect("the op is verified")
    }
}

pub(super) fn verify(ir: &Ir, op: DmaStart) -> Result {
    ensure!(
        ir,
        op,
        DmaParts::of(ir, op.operands(ir)).is_some(),
        "takes a source, a target, a count, a tag and perhaps two stride operands, where each \
         memref has an index for each dimension, and all but the memrefs are of type index"
    );
    Ok(())
}

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    const ALL: OperandSlot = DmaStart::OPERANDS;
    let source_rank = parse_element(parser, op, ALL, ALL)?;
    parser.expect(",")?;
    let target_rank = parse_element(parser, op, ALL, ALL)?;
    parser.expect(",")?;
    parser.operand(op, ALL)?;
    parser.expect(",")?;
    parse_element(parser, op, ALL, ALL)?;
    while parser.eat(",") {
        parser.operand(op, ALL)?;
    }
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let [source, target, tag] = parser.types()?[..] else {
        return Err(op.error("needs three types: those of the source, the target and the tag"));
    };
    let mut types = vec![Type::INDEX; op.operands(ALL).count()];
    types[0] = source;
    types[source_rank + 1] = target;
    types[source_rank + target_rank + 3] = tag;
    types.into_iter().for_each(|ty| op.add_operand_type(ALL, ty));
    Ok(())
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: DmaStart) {
    let DmaParts { source, target, count, tag, stride } = op.parts(ir);
    print_element(printer, source.memref, &source.indices);
    printer.text(",");
    print_element(printer, target.memref, &target.indices);
    printer.text(", ");
    printer.value(count);
    printer.text(",");
    print_element(printer, tag.memref, &tag.indices);
    if let Some((distance, length)) = stride {
        printer.text(", ");
        printer.values(&[distance, length]);
    }
    printer.attr_dict(ir, op.op(), &[]);
    printer.text(" : ");
    printer.types_of(ir, &[source.memref, target.memref, tag.memref]);
}
