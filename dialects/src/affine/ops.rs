//! The ops of `affine`.

use ropt_ir::def::LoopLike;
use ropt_ir::def::RegionFlow;
use ropt_ir::prelude::*;

use super::ranges;
use super::{access, dma, meaning, parallel, syntax, validity, verify};
use crate::index_list::ROUND_INDEX_LIST;
use crate::scf;

attr_type!(pub Switch: bool = "`unit` or `false`",
    get |_, attr| attr.as_bool().or((attr == Attr::UNIT).then_some(true)),
    make |_, is_on| if is_on { Attr::UNIT } else { Attr::bool(false) },
    fn parse(_: &mut Parser) -> Result<Attr> {
        Ok(Attr::UNIT)
    }
    fn print(_: &mut Printer, _: Attr) {}
);

attr_type!(pub GroupSizes: Attr = "dense elements of type i32",
    get |cx, attr| attr.as_dense(cx).filter(|it| it.element_type(cx) == Type::I32).map(|_| attr),
    make |_, attr| attr);

type_constraints! {
    LANES: Vector = "a vector of rank 1 or more",
        |cx, ty| ty.as_vector(cx).is_some_and(|vector| !vector.shape.is_empty());
}

ops! {
    dialect "affine";

    template OfMap (#map: AffineMapAttr, operands: [index]) -> (result: index) {
        traits: [PURE],
        parse: syntax::parse_applied_map,
        print: syntax::print_applied_map,
        verify: verify::applied_map,
    }
    /// The one result of a map, for its dimensions and then its symbols.
    op Apply = "apply": OfMap { implements: [validity::APPLY, meaning::MIN, ranges::MIN] }
    /// The least of a map's results.
    op Min = "min": OfMap { implements: [meaning::MIN, ranges::MIN] }
    /// The greatest of a map's results.
    op Max = "max": OfMap { implements: [meaning::MAX, ranges::MAX] }

    /// Counts by `step` from the greatest result of one map to just below the least of another.
    /// Each trip is given what the one before yields.
    op For = "for" (
        lower_operands: [index], upper_operands: [index], inits: [ANY],
        #lowerBoundMap: AffineMapAttr, #upperBoundMap: AffineMapAttr, #step: IndexAttr,
    ) -> (results: [ANY]) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS, ALLOCATION_SCOPE],
        terminator: Yield,
        implements: [LoopLike, validity::FOR, meaning::FOR, ranges::FOR, RegionFlow::CARRIES],
        parse: syntax::parse_for,
        print: syntax::print_for,
        verify: verify::for_loop,
    }

    /// Runs its first region if the operands are in a set, and otherwise its second.
    op If = "if" (operands: [index], #condition: IntegerSetAttr) -> (results: [ANY]) {
        regions: [then_region: one_block, else_region: at_most_one_block],
        traits: [RECURSIVE_EFFECTS, NO_REGION_ARGS],
        terminator: Yield,
        implements: [validity::IF, meaning::IF, RegionFlow::YIELDS],
        parse: syntax::parse_if,
        print: syntax::print_if,
        verify: verify::condition,
        verify_regions: scf::verify::has_else,
    }

    /// A nest of loops whose trips may run in any order. Each bound is a group of a map's results, and
    /// each result is a reduction of what the trips yield.
    op Parallel = "parallel" (
        #reductions: ArrayAttr, #lowerBoundsMap: AffineMapAttr, #lowerBoundsGroups: GroupSizes,
        #upperBoundsMap: AffineMapAttr, #upperBoundsGroups: GroupSizes, #steps: ArrayAttr,
        operands: [index],
    ) -> (results: [ANY]) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS, ALLOCATION_SCOPE],
        terminator: Yield,
        implements: [LoopLike, validity::PARALLEL, meaning::PARALLEL],
        parse: parallel::parse,
        print: parallel::print,
        verify: parallel::verify,
    }

    /// Hands values to the op around it.
    op Yield = "yield" (operands: [ANY]) {
        traits: [PURE, TERMINATOR, RETURN_LIKE],
        parents: [For, If, Parallel],
        format: "attr-dict ($operands^ `:` type($operands))?",
        verify: verify::yielded,
    }

    template Subscripted () {
        implements: [validity::ACCESS],
        parse: access::parse,
        print: access::print,
        verify: access::verify,
    }

    /// Reads the element at the results of a map.
    op Load = "load": Subscripted (memref: MEMREF, indices: [index], #map: AffineMapAttr)
        -> (result: ELEMENT_OF(memref)) { effects: [Read(memref)], implements: [meaning::LOAD] }

    /// Writes the element at the results of a map.
    op Store = "store": Subscripted (
        value: ELEMENT_OF(memref), memref: MEMREF, indices: [index], #map: AffineMapAttr,
    ) { effects: [Write(memref)], implements: [meaning::STORE] }

    /// Reads a vector that starts at the results of a map.
    op VectorLoad = "vector_load": Subscripted (memref: MEMREF, indices: [index], #map: AffineMapAttr)
        -> (result: LANES) { effects: [Read(memref)], implements: [meaning::VECTOR_ACCESS] }

    /// Writes a vector that starts at the results of a map.
    op VectorStore = "vector_store": Subscripted (
        value: LANES, memref: MEMREF, indices: [index], #map: AffineMapAttr,
    ) { effects: [Write(memref)], implements: [meaning::VECTOR_ACCESS] }

    /// Hints that an element will soon be used. The locality goes from 0, for once, to 3.
    op Prefetch = "prefetch" (
        memref: MEMREF, indices: [index], #map: AffineMapAttr,
        #isWrite: BoolAttr, #localityHint: I32Attr, #isDataCache: BoolAttr,
    ) {
        implements: [validity::PREFETCH, crate::mem::meaning::NOTHING],
        parse: access::parse_prefetch,
        print: access::print_prefetch,
        verify: access::verify_prefetch,
    }

    template Dma (operands: [ANY]) {
        implements: [validity::DMA],
        parse: dma::parse,
        print: dma::print,
        verify: dma::verify,
    }
    /// Starts a copy. The operands are the source, the target and a tag, each with the inputs of its
    /// map; the number of elements; and perhaps a stride and the number of elements per stride.
    op DmaStart = "dma_start": Dma { implements: [meaning::DMA_START] }
    /// Waits for the copy that has a tag.
    op DmaWait = "dma_wait": Dma { implements: [crate::mem::meaning::NOTHING] }

    /// The digits of a number in a mixed radix, rounding down. The basis of the first may be left out.
    op DelinearizeIndex = "delinearize_index" (
        linear_index: index, dynamic_basis: [index], #static_basis: I64Array,
    ) -> (multi_index: [index]) {
        implements: [meaning::DELINEARIZE_INDEX],
        traits: [PURE],
        format: "$linear_index `into` custom<ROUND_INDEX_LIST>($dynamic_basis, $static_basis)
            attr-dict `:` type($multi_index)",
        verify: verify::delinearize,
    }

    /// The number that has these digits in a mixed radix. The basis of the first may be left out.
    /// `disjoint` promises that each digit is below its basis.
    op LinearizeIndex = "linearize_index" (
        multi_index: [index], dynamic_basis: [index], #static_basis: I64Array, #disjoint: Switch = false,
    ) -> (linear_index: index) {
        implements: [meaning::LINEARIZE_INDEX],
        traits: [PURE],
        format: "(`disjoint` `` $disjoint^)? ` ` `[` $multi_index `]`
            `by` custom<ROUND_INDEX_LIST>($dynamic_basis, $static_basis) attr-dict `:` type($linear_index)",
        verify: verify::linearize,
    }
}
