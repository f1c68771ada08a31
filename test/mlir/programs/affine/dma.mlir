// A DMA whose indices are affine expressions.

memref.global "private" constant @table : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>

func.func @main() {
  %table = memref.get_global @table : memref<2x4xi32>
  %fast = memref.alloca() : memref<4xi32, 1>
  %tag = memref.alloca() : memref<2xi32>
  %two = arith.constant 2 : index
  affine.for %i = 0 to 2 {
    affine.dma_start %table[1 - %i, %i + 1], %fast[%i * 2], %tag[%i], %two
        : memref<2x4xi32>, memref<4xi32, 1>, memref<2xi32>
    affine.dma_wait %tag[%i], %two : memref<2xi32>
  }
  // CHECK: 6
  // CHECK-NEXT: 7
  // CHECK-NEXT: 3
  // CHECK-NEXT: 4
  affine.for %i = 0 to 4 {
    %element = affine.load %fast[%i] : memref<4xi32, 1>
    vector.print %element : i32
  }
  return
}
