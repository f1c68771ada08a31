// A sweep in place, in which each element needs the new ones above it and before it.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[400, 250]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %last = arith.subi %n, %c1 : index
  %quarter = arith.constant 0.25 : f32
  scf.for %i = %c1 to %last step %c1 {
    scf.for %j = %c1 to %last step %c1 {
      %up = arith.subi %i, %c1 : index
      %down = arith.addi %i, %c1 : index
      %left = arith.subi %j, %c1 : index
      %right = arith.addi %j, %c1 : index
      %p = memref.load %a[%up, %j] : memref<?x?xf32>
      %q = memref.load %a[%down, %j] : memref<?x?xf32>
      %r = memref.load %a[%i, %right] : memref<?x?xf32>
      %s = memref.load %a[%i, %left] : memref<?x?xf32>
      %pq = arith.addf %p, %q : f32
      %pqr = arith.addf %pq, %r : f32
      %all = arith.addf %pqr, %s : f32
      %mean = arith.mulf %all, %quarter : f32
      memref.store %mean, %a[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
