// A scaling that walks down the columns.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[700, 200]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = arith.constant 0.5 : f32
  scf.for %j = %c0 to %n step %c1 {
    scf.for %i = %c0 to %n step %c1 {
      %x = memref.load %a[%i, %j] : memref<?x?xf32>
      %y = arith.mulf %x, %half : f32
      memref.store %y, %c[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
