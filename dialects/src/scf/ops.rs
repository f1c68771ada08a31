//! The ops of `scf`.

use ropt_ir::def::{Chooses, LoopLike, RegionFlow};
use ropt_ir::prelude::*;

use super::{flow, meaning, syntax, verify};

ops! {
    dialect "scf";

    /// Runs its body for `lower_bound`, `lower_bound + step` and so on, while that is below `upper_bound`.
    /// The step is positive, and the count never wraps. Each trip is given what the one before yields.
    op For = "for" <T: INTEGER_OR_INDEX> (
        lower_bound: T, upper_bound: T, step: T, inits: [ANY], #unsignedCmp: Flag,
    ) -> (results: [ANY]) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS, ALLOCATION_SCOPE],
        terminator: Yield,
        implements: [LoopLike, meaning::FOR, flow::COUNTER, RegionFlow::CARRIES],
        parse: syntax::parse_for,
        print: syntax::print_for,
        verify: verify::for_loop,
        verify_regions: verify::yields,
    }

    /// Runs `before`, and for as long as its condition holds, `after` and `before` again.
    op While = "while" (inits: [ANY]) -> (results: [ANY]) {
        regions: [before: one_block, after: one_block],
        traits: [RECURSIVE_EFFECTS],
        implements: [LoopLike, meaning::WHILE, flow::WHILE],
        parse: syntax::parse_while,
        print: syntax::print_while,
        verify: verify::while_terminators,
        verify_regions: verify::while_types,
    }

    /// Passes `args` to the `after` region if `condition` holds, and otherwise makes them the loop's results.
    op Condition = "condition" (condition: i1, args: [ANY]) {
        traits: [PURE, TERMINATOR],
        parents: [While],
        format: "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    }

    /// Runs one of two regions. Without results, the second may be empty.
    op If = "if" (condition: i1) -> (results: [ANY]) {
        implements: [meaning::IF, Chooses::BY_CONDITION, RegionFlow::YIELDS],
        regions: [then_region: one_block, else_region: at_most_one_block],
        traits: [RECURSIVE_EFFECTS, NO_REGION_ARGS],
        terminator: Yield,
        parse: syntax::parse_if,
        print: syntax::print_if,
        verify: verify::has_else,
        verify_regions: verify::yields,
    }

    /// Runs the region of the case that equals `arg`, or else the default one.
    op IndexSwitch = "index_switch" (arg: index, #cases: I64Array) -> (results: [ANY]) {
        implements: [meaning::INDEX_SWITCH, flow::INDEX_SWITCH, RegionFlow::YIELDS],
        regions: [default_region: one_block, case_regions: [one_block]],
        traits: [RECURSIVE_EFFECTS, NO_REGION_ARGS],
        terminator: Yield,
        format: "$arg attr-dict (`->` type($results)^)? custom<syntax::SWITCH_CASES>($cases, $case_regions)
            `\\n` `` `default` $default_region",
        verify: verify::cases,
        verify_regions: verify::yields,
    }

    /// Runs its region, which may have several blocks, once.
    op ExecuteRegion = "execute_region" (#no_inline: Flag) -> (results: [ANY]) {
        implements: [meaning::EXECUTE_REGION, RegionFlow::YIELDS],
        regions: [body: any],
        traits: [RECURSIVE_EFFECTS, NO_REGION_ARGS],
        parse: syntax::parse_execute_region,
        print: syntax::print_execute_region,
        verify: verify::has_block,
        verify_regions: verify::yields,
    }

    /// Hands values to the op around it.
    op Yield = "yield" (operands: [ANY]) {
        traits: [PURE, TERMINATOR, RETURN_LIKE],
        parents: [ExecuteRegion, For, If, IndexSwitch, While],
        format: "attr-dict ($operands^ `:` type($operands))?",
    }

    /// A nest of loops whose trips may run in any order. Its results are reductions that start from `inits`.
    op Parallel = "parallel" (
        lower_bounds: [index], upper_bounds: [index], steps: [index], inits: [ANY],
    ) -> (results: [ANY]) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS, ALLOCATION_SCOPE],
        terminator: Reduce,
        implements: [LoopLike, meaning::PARALLEL],
        parse: syntax::parse_parallel,
        print: syntax::print_parallel,
        verify: verify::parallel,
    }

    /// Ends a trip of `scf.parallel`. Each operand has a region, which combines it with the result so far.
    op Reduce = "reduce" (operands: [ANY]) {
        regions: [reductions: [one_block]],
        traits: [TERMINATOR, RECURSIVE_EFFECTS],
        parents: [Parallel],
        format: "(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
        verify_regions: verify::reduce,
    }

    /// Gives the combined value of a reduction.
    op ReduceReturn = "reduce.return" (value: ANY) {
        traits: [PURE, TERMINATOR],
        parents: [Reduce],
        format: "$value attr-dict `:` type($value)",
        verify: verify::reduce_return,
    }

    /// A nest of loops whose trips stand for threads, which fill in the tensors `outputs` together.
    op Forall = "forall" (
        lower_bounds: [index], upper_bounds: [index], steps: [index],
        #staticLowerBound: I64Array, #staticUpperBound: I64Array, #staticStep: I64Array,
        outputs: [TENSOR], #mapping: ArrayAttr?,
    ) -> (results: [ANY]) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS, ALLOCATION_SCOPE],
        terminator: InParallel,
        implements: [LoopLike, meaning::FORALL],
        parse: syntax::parse_forall,
        print: syntax::print_forall,
        verify: verify::forall,
    }

    /// Ends a trip of `scf.forall`, and holds the ops that write its share of the outputs.
    op InParallel = "forall.in_parallel" () {
        regions: [body: one_block],
        traits: [PURE, TERMINATOR, NO_TERMINATOR, GRAPH_REGIONS],
        parents: [Forall],
        format: "$body attr-dict",
        verify: verify::in_parallel,
    }
}
