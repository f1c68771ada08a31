// Each row divided by its greatest element and by its sum.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[500, 400]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = arith.constant 0.5 : f32
  scf.for %i = %c0 to %n step %c1 {
    %top, %sum = scf.for %j = %c0 to %n step %c1 iter_args(%greatest = %half, %so_far = %half) -> (f32, f32) {
      %x = memref.load %a[%i, %j] : memref<?x?xf32>
      %greater = arith.maximumf %greatest, %x : f32
      %more = arith.addf %so_far, %x : f32
      scf.yield %greater, %more : f32, f32
    }
    %both = arith.mulf %top, %sum : f32
    scf.for %j = %c0 to %n step %c1 {
      %x = memref.load %a[%i, %j] : memref<?x?xf32>
      %y = arith.divf %x, %both : f32
      memref.store %y, %c[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
