// Counting integers into bins, and then the running sums of the counts.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[400, 1500]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bins = memref.alloca() : memref<256xi32>
  %c256 = arith.constant 256 : index
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %mask = arith.constant 255 : i32
  %count = arith.muli %n, %n : index
  scf.for %i = %c0 to %c256 step %c1 {
    memref.store %none, %bins[%i] : memref<256xi32>
  }
  scf.for %i = %c0 to %count step %c1 {
    %x = memref.load %v[%i] : memref<?xi32>
    %low = arith.andi %x, %mask : i32
    %bin = arith.index_castui %low : i32 to index
    %old = memref.load %bins[%bin] : memref<256xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %bins[%bin] : memref<256xi32>
  }
  scf.for %i = %c1 to %c256 step %c1 {
    %before = arith.subi %i, %c1 : index
    %so_far = memref.load %v[%before] : memref<?xi32>
    %own = memref.load %bins[%i] : memref<256xi32>
    %sum = arith.addi %so_far, %own : i32
    memref.store %sum, %v[%i] : memref<?xi32>
  }
  return
}
