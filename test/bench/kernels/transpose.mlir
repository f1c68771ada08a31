// A matrix plus the transpose of another.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[1024, 40]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %x = memref.load %a[%j, %i] : memref<?x?xf32>
      %y = memref.load %b[%i, %j] : memref<?x?xf32>
      %sum = arith.addf %x, %y : f32
      memref.store %sum, %c[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
