//! Ways to look at IR: Graphviz graphs, and a page that shows the stages side by side.

mod graph;
mod stages;

pub use graph::{GraphOptions, control_flow_graph, op_graph};
use ropt_ir::prelude::*;
pub use stages::StagePage;

/// `--view-op-graph`. As in mlir-opt, the graph goes to standard error.
pub(crate) const OP_GRAPH: PassDef =
    PassDef::new("view-op-graph", "Writes the ops and their values as a Graphviz graph", |args| {
        let default = GraphOptions::default();
        let options = GraphOptions {
            longest_line: args.get("max-label-len", default.longest_line)?,
            attributes: args.get("print-attrs", default.attributes)?,
            result_types: args.get("print-result-types", default.result_types)?,
            data_edges: args.get("print-data-flow-edges", default.data_edges)?,
            order_edges: args.get("print-control-flow-edges", default.order_edges)?,
        };
        Ok(Box::new(Show("view-op-graph", move |ir: &Ir, root| op_graph(ir, root, &options))))
    })
    .options(&[
        ("max-label-len", "How many characters of a type or an attribute are shown; 40 by default"),
        ("print-attrs", "Shows attributes; on by default"),
        ("print-result-types", "Shows the types of results; on by default"),
        ("print-data-flow-edges", "Draws an edge for each use of a value; on by default"),
        ("print-control-flow-edges", "Draws a dashed edge from each op to the next"),
    ]);

/// `--view-cfg`. The graph goes to standard error.
pub(crate) const CONTROL_FLOW_GRAPH: PassDef = PassDef::new(
    "view-cfg",
    "Writes each function's blocks and branches as a Graphviz graph",
    |_| Ok(Box::new(Show("view-cfg", control_flow_graph))),
);

struct Show<F>(&'static str, F);

impl<F: Fn(&Ir, Op) -> String + Send + Sync> Pass for Show<F> {
    fn name(&self) -> &str {
        self.0
    }

    fn is_local(&self) -> bool {
        false
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        crate::cli::tell(&self.1(ir, root));
        Ok(())
    }
}
