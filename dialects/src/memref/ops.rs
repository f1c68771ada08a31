//! The ops of `memref`.

use ropt_ir::analysis::IntRange;
use ropt_ir::def::{InferRange, LoadOrStore, RegionFlow, SpeculatableIf, StackCell, ViewLike};
use ropt_ir::prelude::*;

use super::syntax::{self, GLOBAL_CONTENTS};
use super::{Reassociation, dma, layout, meaning, verify, views};
use crate::arith::AtomicKind;
use crate::index_list::DYNAMIC_INDEX_LIST;
use crate::mem::Alignment;

fn is_number(ty: Type) -> bool {
    ty.int_width().is_some() || ty.is_float()
}

fn element_of_list(cx: &Context, ty: Type) -> Option<Type> {
    ty.as_memref(cx).filter(|it| it.shape.len() == 1).map(|it| it.element)
}

const SIZE_RANGE: InferRange = InferRange(|query| {
    Some(IntRange::wrapping(query.width, 0, IntRange::full(query.width).signed().1))
});

fn only_element(ir: &Ir, alloca: Op) -> Option<Type> {
    let memref = layout::ranked(ir, ir.result(alloca));
    memref.shape.iter().all(|&size| size == 1).then_some(memref.element)
}

fn has_dimension(ir: &Ir, dim: Op) -> bool {
    let rank = ir.ty(ir.operand(dim, 0)).shape(ir.cx()).map_or(0, <[i64]>::len);
    ir.constant_int(ir.operand(dim, 1)).is_some_and(|it| (0..rank as i64).contains(&it))
}

type_constraints! {
    pub STRIDED_MEMREF: MemRef = "a memref whose layout is strides and an offset",
        |cx, ty| ty.as_memref(cx).is_some_and(|it| layout::strides_and_offset(cx, it).is_some());
    STATIC_MEMREF: MemRef = "a memref of static shape",
        |cx, ty| ty.as_memref(cx).is_some_and(|it| !it.shape.contains(&DYNAMIC));
    MEMREF_WITH_DIMENSIONS = "a memref whose rank is not 0",
        |cx, ty| ty.is_memref(cx) && ty.shape(cx).is_none_or(|shape| !shape.is_empty());
    LIST: MemRef = "a memref of rank 1", |cx, ty| element_of_list(cx, ty).is_some();
    BYTES: MemRef = "a memref of rank 1 that holds i8", |cx, ty| element_of_list(cx, ty) == Some(Type::I8);
    SIZES: MemRef = "a memref of rank 1 that holds signless integers or indices",
        |cx, ty| element_of_list(cx, ty).is_some_and(Type::is_int_or_index);
    NUMBERS: MemRef = "a memref of signless integers or floats",
        |cx, ty| ty.as_memref(cx).is_some_and(|it| is_number(it.element));
}

ops! {
    dialect "memref";

    template Allocation (dynamic_sizes: [index], symbols: [index], #alignment: Alignment?) -> (memref: MEMREF) {
        effects: [Allocate(memref)],
        format: "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",
    }
    /// Takes memory from the heap. `symbols` are those of the layout.
    op Alloc = "alloc": Allocation { name: "alloc", verify: verify::allocation, implements: [meaning::ALLOC] }
    /// Takes memory from the stack, until control leaves the innermost allocation scope.
    op Alloca = "alloca": Allocation { name: "alloca", verify: verify::alloca, implements: [meaning::ALLOCA, StackCell(only_element)] }

    /// Changes the size of memory from the heap, keeping the elements that still fit.
    op Realloc = "realloc" (source: LIST, size: index?, #alignment: Alignment?) -> (result: LIST) {
        implements: [meaning::REALLOC],
        effects: [Read(source), Free(source), Allocate(result)],
        format: "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)",
        verify: verify::realloc,
    }

    /// Gives memory back to the heap.
    op Dealloc = "dealloc" (memref: ANY_MEMREF) {
        implements: [meaning::DEALLOC],
        effects: [Free(memref)],
        format: "$memref attr-dict `:` type($memref)",
    }

    /// Runs its body once, and then frees the stack memory that was taken in it.
    op AllocaScope = "alloca_scope" () -> (results: [ANY]) {
        implements: [meaning::ALLOCA_SCOPE, RegionFlow::YIELDS],
        regions: [body: one_block],
        traits: [ALLOCATION_SCOPE, RECURSIVE_EFFECTS, NO_REGION_ARGS],
        terminator: AllocaScopeReturn,
        parse: syntax::parse_alloca_scope,
        print: syntax::print_alloca_scope,
    }

    /// Leaves a `memref.alloca_scope` with its results.
    op AllocaScopeReturn = "alloca_scope.return" (results: [ANY]) {
        traits: [PURE, TERMINATOR, RETURN_LIKE],
        parents: [AllocaScope],
        format: "attr-dict ($results^ `:` type($results))?",
        verify: verify::gives_parent_results,
    }

    /// Memory that lasts as long as the program. Without an initial value it is defined in another
    /// file, and `unit` leaves it uninitialized.
    op Global = "global" (
        #sym_name: SymbolName, #sym_visibility: StringAttr?, #r#type: TypeAttr,
        #initial_value: AnyAttr?, #constant: Flag, #alignment: Alignment?,
    ) {
        traits: [SYMBOL],
        format: "($sym_visibility^)? (`constant` $constant^)? $sym_name `:`
            custom<GLOBAL_CONTENTS>($type, $initial_value) attr-dict",
        verify: verify::global,
    }

    /// The memory of a `memref.global`.
    op GetGlobal = "get_global" (#name: SymbolRef) -> (result: STATIC_MEMREF) {
        implements: [meaning::GET_GLOBAL],
        traits: [PURE],
        format: "$name `:` type($result) attr-dict",
        verify_symbols: verify::get_global,
    }

    /// Reads an element. An index out of bounds is undefined behaviour.
    op Load = "load" (
        memref: MEMREF, indices: [index], #nontemporal: BoolAttr? = false, #alignment: Alignment?,
    ) -> (result: ELEMENT_OF(memref)) {
        implements: [meaning::LOAD, LoadOrStore::LOAD],
        effects: [Read(memref)],
        format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
        verify: |ir, op: Load| verify::subscripts(ir, op.op(), op.memref(ir), op.indices(ir)),
    }

    /// Writes an element. An index out of bounds is undefined behaviour.
    op Store = "store" (
        value: ELEMENT_OF(memref), memref: MEMREF, indices: [index],
        #nontemporal: BoolAttr? = false, #alignment: Alignment?,
    ) {
        implements: [meaning::STORE, LoadOrStore::STORE],
        effects: [Write(memref)],
        format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
        verify: |ir, op: Store| verify::subscripts(ir, op.op(), op.memref(ir), op.indices(ir)),
    }

    /// Hints that an element is about to be used. `localityHint` goes from 0, once, to 3, often.
    op Prefetch = "prefetch" (
        memref: MEMREF, indices: [index], #isWrite: BoolAttr, #localityHint: I32Attr, #isDataCache: BoolAttr,
    ) {
        implements: [crate::mem::meaning::NOTHING],
        effects: [Write(memref)],
        parse: syntax::parse_prefetch,
        print: syntax::print_prefetch,
        verify: verify::prefetch,
    }

    /// Copies each element to the same indices of another memref of the same shape.
    op CopyElements = "copy" (source: ANY_MEMREF, target: ANY_MEMREF) {
        implements: [meaning::COPY_ELEMENTS],
        effects: [Read(source), Write(target)],
        format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        verify: verify::copy,
    }

    /// Atomically combines an element with `value`, and gives what the element was.
    op AtomicRmw = "atomic_rmw" (
        #kind: AtomicKind, value: ELEMENT_OF(memref), memref: NUMBERS, indices: [index],
    ) -> (result: ELEMENT_OF(memref)) {
        implements: [meaning::ATOMIC_RMW],
        effects: [Read(memref), Write(memref)],
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict
            `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
        verify: verify::atomic_rmw,
    }

    /// Atomically replaces an element with what its body makes of it.
    op GenericAtomicRmw = "generic_atomic_rmw" (memref: NUMBERS, indices: [index]) -> (result: ELEMENT_OF(memref)) {
        implements: [meaning::GENERIC_ATOMIC_RMW],
        regions: [body: one_block],
        effects: [Read(memref), Write(memref)],
        terminator: AtomicYield,
        parse: syntax::parse_generic_atomic,
        print: syntax::print_generic_atomic,
        verify: verify::generic_atomic_rmw,
    }

    /// Gives a `memref.generic_atomic_rmw` the new element.
    op AtomicYield = "atomic_yield" (value: ANY) {
        traits: [PURE, TERMINATOR, RETURN_LIKE],
        parents: [GenericAtomicRmw],
        format: "$value attr-dict `:` type($value)",
        verify: verify::gives_parent_results,
    }

    /// Starts to copy elements between memrefs. [`DmaStart::parts`] tells its operands apart.
    op DmaStart = "dma_start" (operands: [ANY]) {
        implements: [meaning::DMA_START],
        parse: dma::parse,
        print: dma::print,
        verify: dma::verify,
    }

    /// Waits for the `memref.dma_start` that was given the same element as its tag.
    op DmaWait = "dma_wait" (tag: MEMREF, indices: [index], count: index) {
        implements: [crate::mem::meaning::NOTHING],
        format: "$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)",
        verify: |ir, op: DmaWait| verify::subscripts(ir, op.op(), op.tag(ir), op.indices(ir)),
    }

    /// The size of a dimension. One that the memref lacks is undefined behaviour.
    op Dim = "dim" (source: MEMREF_WITH_DIMENSIONS, index: index) -> (result: index) {
        implements: [meaning::DIM, SIZE_RANGE, SpeculatableIf(has_dimension)],
        traits: [NO_EFFECTS],
        format: "attr-dict $source `,` $index `:` type($source)",
        name: "dim",
    }

    /// The number of dimensions.
    op Rank = "rank" (memref: ANY_MEMREF) -> (result: index) {
        implements: [meaning::RANK],
        traits: [PURE],
        format: "$memref attr-dict `:` type($memref)",
    }

    /// The address that the memref's offset counts from.
    op ExtractAlignedPointer = "extract_aligned_pointer_as_index" (source: ANY_MEMREF) -> (result: index) {
        implements: [meaning::EXTRACT_ALIGNED_POINTER],
        traits: [PURE],
        format: "$source `:` type($source) `->` type($result) attr-dict",
        name: "intptr",
    }

    /// The parts from which `memref.reinterpret_cast` would make the memref again.
    op ExtractStridedMetadata = "extract_strided_metadata" (source: STRIDED_MEMREF)
        -> (base_buffer: MEMREF, offset: index, sizes: [index], strides: [index])
    {
        implements: [meaning::EXTRACT_STRIDED_METADATA, ViewLike],
        traits: [PURE],
        format: "$source `:` type($source) `->` type(results) attr-dict",
        names: syntax::name_metadata,
        verify: verify::metadata,
    }

    /// The same memref, with the promise that its memory has this alignment.
    op AssumeAlignment = "assume_alignment" <T: MEMREF> (memref: T, #alignment: I32Attr) -> (result: T) {
        implements: [meaning::SAME, ViewLike],
        traits: [PURE],
        format: "$memref `,` $alignment attr-dict `:` type($memref)",
        name: "assume_align",
        verify: verify::assume_alignment,
    }

    /// The same memrefs, with the promise that they do not overlap.
    op DistinctObjects = "distinct_objects" (operands: [MEMREF]) -> (results: [MEMREF]) {
        implements: [meaning::SAME],
        traits: [PURE],
        parse: syntax::parse_distinct_objects,
        print: syntax::print_distinct_objects,
        verify: verify::distinct_objects,
    }

    template Conversion (source: ANY_MEMREF) -> (result: ANY_MEMREF) {
        traits: [PURE],
        format: "$source attr-dict `:` type($source) `to` type($result)",
    }
    /// The same memref, under a type that says more or less about it.
    op Cast = "cast": Conversion { name: "cast", verify: views::verify_cast, implements: [meaning::CAST, ViewLike] }
    /// The same memory, through another address space.
    op MemorySpaceCast = "memory_space_cast": Conversion { name: "memspacecast", verify: views::verify_space_cast, implements: [meaning::SAME] }

    template Window <S, R> (
        source: S, offsets: [index], sizes: [index], strides: [index],
        #static_offsets: I64Array, #static_sizes: I64Array, #static_strides: I64Array,
    ) -> (result: R) {
        traits: [PURE],
    }

    /// The source's memory with a new offset, sizes and strides, which ignore the old ones.
    op ReinterpretCast = "reinterpret_cast": Window <S: ANY_MEMREF, R: STRIDED_MEMREF> {
        implements: [meaning::REINTERPRET_CAST, ViewLike],
        format: "$source `to` `offset` `` `:` custom<DYNAMIC_INDEX_LIST>($offsets, $static_offsets)
            `` `,` `sizes` `` `:` custom<DYNAMIC_INDEX_LIST>($sizes, $static_sizes)
            `` `,` `strides` `` `:` custom<DYNAMIC_INDEX_LIST>($strides, $static_strides)
            attr-dict `:` type($source) `to` type($result)",
        name: "reinterpret_cast",
        verify: views::verify_reinterpret_cast,
    }

    /// A part of the source: in each dimension, `sizes` elements from `offsets` on, `strides` apart.
    /// The result may leave out dimensions of size 1.
    op SubView = "subview": Window <S: STRIDED_MEMREF, R: STRIDED_MEMREF> {
        implements: [meaning::SUB_VIEW, ViewLike],
        format: "$source `` custom<DYNAMIC_INDEX_LIST>($offsets, $static_offsets)
            custom<DYNAMIC_INDEX_LIST>($sizes, $static_sizes)
            custom<DYNAMIC_INDEX_LIST>($strides, $static_strides)
            attr-dict `:` type($source) `to` type($result)",
        name: "subview",
        verify: views::verify_subview,
    }

    /// The bytes from `byte_shift` on, as a contiguous memref of any element type.
    op View = "view" (source: BYTES, byte_shift: index, sizes: [index]) -> (result: MEMREF) {
        implements: [meaning::VIEW, ViewLike],
        traits: [PURE],
        format: "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
        name: "view",
        verify: views::verify_view,
    }

    /// Contiguous elements in the shape that another memref holds.
    op Reshape = "reshape" (source: ANY_MEMREF, shape: SIZES) -> (result: ANY_MEMREF) {
        implements: [meaning::RESHAPE, ViewLike],
        effects: [Read(shape)],
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        name: "reshape",
        verify: views::verify_reshape,
    }

    /// The same elements, with each dimension split into a group of dimensions.
    op ExpandShape = "expand_shape" (
        source: STRIDED_MEMREF, #reassociation: Reassociation, output_shape: [index], #static_output_shape: I64Array,
    ) -> (result: STRIDED_MEMREF) {
        implements: [meaning::EXPAND_SHAPE, ViewLike],
        traits: [PURE],
        format: "$source $reassociation `output_shape` custom<DYNAMIC_INDEX_LIST>($output_shape, $static_output_shape)
            attr-dict `:` type($source) `into` type($result)",
        name: "expand_shape",
        verify: views::verify_expand,
    }

    /// The same elements, with each group of contiguous dimensions joined into one.
    op CollapseShape = "collapse_shape" (source: STRIDED_MEMREF, #reassociation: Reassociation) -> (result: STRIDED_MEMREF) {
        implements: [meaning::COLLAPSE_SHAPE, ViewLike],
        traits: [PURE],
        format: "$source $reassociation attr-dict `:` type($source) `into` type($result)",
        name: "collapse_shape",
        verify: views::verify_collapse,
    }

    /// The same elements, with the dimensions in another order.
    op Transpose = "transpose" (source: STRIDED_MEMREF, #permutation: AffineMapAttr) -> (result: STRIDED_MEMREF) {
        implements: [meaning::TRANSPOSE, ViewLike],
        traits: [PURE],
        parse: syntax::parse_transpose,
        print: syntax::print_transpose,
        name: "transpose",
        verify: views::verify_transpose,
    }
}
