// A matrix product whose innermost loop runs along the rows of the result.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[515, 12]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %k = %c0 to %n step %c1 {
      scf.for %j = %c0 to %n step %c1 {
        %x = memref.load %a[%i, %k] : memref<?x?xf32>
        %y = memref.load %b[%k, %j] : memref<?x?xf32>
        %old = memref.load %c[%i, %j] : memref<?x?xf32>
        %xy = arith.mulf %x, %y : f32
        %new = arith.addf %old, %xy : f32
        memref.store %new, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
