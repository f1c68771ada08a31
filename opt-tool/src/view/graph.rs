//! Graphs in Graphviz's language.

use std::fmt::Write;
use std::iter::once;

use ropt_ir::prelude::*;
use ropt_ir::print::print_lines;
use ropt_ir::{SideTable, with_stack};

const HEAD: &str = "digraph {\n  compound = true; labeljust = l; fontname = monospace\n  node [shape = box, fontname = monospace]\n";

/// What [`op_graph`] shows.
#[derive(Clone, Debug)]
pub struct GraphOptions {
    /// How many characters of a type or an attribute are shown.
    pub longest_line: usize,
    /// The attributes of each op, other than those at their default.
    pub attributes: bool,
    /// The types of each op's results.
    pub result_types: bool,
    /// An edge for each use of a value.
    pub data_edges: bool,
    /// A dashed edge from each op to the next, and to its successors.
    pub order_edges: bool,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self {
            longest_line: 40,
            attributes: true,
            result_types: true,
            data_edges: true,
            order_edges: false,
        }
    }
}

/// Lines, set to the left, as a string in which nothing but their text means anything to Graphviz.
fn label(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let escape = |line: &str| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    let text: String = lines.into_iter().map(|line| escape(line.as_ref()) + r"\l").collect();
    format!("label = \"{text}\"")
}

struct OpGraph<'a> {
    ir: &'a Ir<'a>,
    options: &'a GraphOptions,
    out: String,
    count: usize,
    ops: SideTable<Op, usize>,
    /// The node that defines each value.
    values: SideTable<Value, usize>,
}

/// A node for each op and block argument, an edge for each use, and a frame around each op that has regions.
pub fn op_graph(ir: &Ir, root: Op, options: &GraphOptions) -> String {
    let (ops, values) = Default::default();
    let mut graph = OpGraph { ir, options, out: HEAD.into(), count: 0, ops, values };
    graph.op(root);
    ir.walk(root).for_each(|op| graph.edges(op));
    graph.out + "}\n"
}

impl OpGraph<'_> {
    fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn shortened(&self, text: String) -> String {
        match text.char_indices().nth(self.options.longest_line) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }

    fn lines(&self, op: Op) -> Vec<String> {
        let (ir, cx) = (self.ir, self.ir.cx());
        let mut lines = vec![ir.name(op).escape_debug().to_string()];
        if self.options.attributes {
            let declared = ir.def(op).attrs.iter().zip(ir.attr_slots(op));
            let declared = declared.filter(|(def, value)| def.default.map(|it| it(cx)) != **value);
            let declared = declared.filter_map(|(def, &value)| Some((def.name.into(), value?)));
            let extra = ir.extra_attrs(op).iter().map(|&(name, value)| (name.text(cx), value));
            for (name, value) in declared.chain(extra) {
                lines.push(format!("{} = {}", name.escape_debug(), self.shortened(value.show(cx))));
            }
        }
        if self.options.result_types {
            let types = ir.results(op).iter().map(|&result| ir.ty(result).show(cx));
            lines.extend(types.map(|ty| format!("-> {}", self.shortened(ty))));
        }
        lines
    }

    fn op(&mut self, op: Op) {
        let (ir, id) = (self.ir, self.fresh());
        self.ops.insert(op, id);
        ir.results(op).iter().for_each(|&result| _ = self.values.insert(result, id));
        let node = format!("  n{id} [{}]\n", label(self.lines(op)));
        if ir.blocks_in(op).next().is_none() {
            return self.out.push_str(&node);
        }
        _ = write!(self.out, "  subgraph cluster{id} {{ style = solid\n{node}");
        ir.blocks_in(op).for_each(|block| with_stack(|| self.block(block)));
        self.out.push_str("  }\n");
    }

    fn block(&mut self, block: Block) {
        let (ir, id) = (self.ir, self.fresh());
        _ = writeln!(self.out, "  subgraph cluster{id} {{ style = dotted");
        for (index, &arg) in ir.args(block).iter().enumerate() {
            let (id, ty) = (self.fresh(), self.shortened(ir.ty(arg).show(ir.cx())));
            self.values.insert(arg, id);
            let label = label([format!("argument {index}: {ty}")]);
            _ = writeln!(self.out, "  n{id} [{label}, style = rounded]");
        }
        ir.ops(block).for_each(|op| self.op(op));
        self.out.push_str("  }\n");
    }

    fn edges(&mut self, op: Op) {
        let (ir, id) = (self.ir, self.ops[op]);
        let operands = if self.options.data_edges { ir.operands(op) } else { &[] };
        for (index, &operand) in operands.iter().enumerate() {
            let Some(from) = self.values.get(operand) else { continue };
            let number =
                if operands.len() > 1 { format!(" [label = {index}]") } else { String::new() };
            _ = writeln!(self.out, "  n{from} -> n{id}{number}");
        }
        let starts = ir.successors(op).iter().filter_map(|&block| ir.first_op(block));
        for next in starts.chain(ir.next_op(op)).filter(|_| self.options.order_edges) {
            _ = writeln!(self.out, "  n{id} -> n{} [style = dashed]", self.ops[next]);
        }
    }
}

/// A frame for each function, a node with the text of each of its blocks, and an edge for each branch.
pub fn control_flow_graph(ir: &Ir, root: Op) -> String {
    let is_function = |&op: &Op| ir.has(op, Traits::SYMBOL) && !ir.has(op, Traits::SYMBOL_TABLE);
    let (mut out, mut ids, mut count) =
        (String::from(HEAD), SideTable::<Block, usize>::default(), 0);
    for function in once(root).chain(ir.walk(root)).filter(is_function) {
        let blocks: Vec<Block> = ir.blocks_in(function).collect();
        let lines = print_lines(ir, function);
        let [head, body @ .., _] = &lines[..] else { continue };
        _ = writeln!(
            out,
            "  subgraph cluster{count} {{ {}",
            label([head.text.trim_end_matches(" {")])
        );
        let mut rest = body;
        for &block in &blocks {
            // The function's own lines, between the ops, are the labels of its blocks.
            let end = rest.iter().skip(1).position(|line| line.op == function);
            let own = rest.split_off(..end.map_or(rest.len(), |end| end + 1)).unwrap_or(&[]);
            let texts = own.iter().map(|line| match line.op == function {
                true => line.text.rsplit_once("  // ").map_or(&*line.text, |(label, _)| label),
                false => &line.text,
            });
            _ = writeln!(out, "  n{count} [{}]", label(texts));
            ids.insert(block, count);
            count += 1;
        }
        for &block in &blocks {
            let successors = ir.block_successors(block);
            for (index, &to) in successors.iter().enumerate() {
                let number = if successors.len() > 1 {
                    format!(" [label = {index}]")
                } else {
                    String::new()
                };
                _ = writeln!(out, "  n{} -> n{}{number}", ids[block], ids[to]);
            }
        }
        out.push_str("  }\n");
    }
    out + "}\n"
}
