// The upper triangle of the products of columns, mirrored into the lower.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[301, 12]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %i to %n step %c1 {
      %sum = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
        %x = memref.load %a[%k, %i] : memref<?x?xf32>
        %y = memref.load %a[%k, %j] : memref<?x?xf32>
        %xy = arith.mulf %x, %y : f32
        %next = arith.addf %so_far, %xy : f32
        scf.yield %next : f32
      }
      memref.store %sum, %c[%i, %j] : memref<?x?xf32>
      memref.store %sum, %b[%j, %i] : memref<?x?xf32>
    }
  }
  return
}
