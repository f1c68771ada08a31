// An update under a condition, and a count of the updates.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[200, 6000]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1 : i32
  %none = arith.constant 0 : i32
  scf.for %i = %c0 to %n step %c1 {
    %count = scf.for %j = %c0 to %n step %c1 iter_args(%so_far = %none) -> i32 {
      %x = memref.load %a[%i, %j] : memref<?x?xf32>
      %is_high = arith.cmpf ogt, %x, %half : f32
      %next = scf.if %is_high -> i32 {
        %y = memref.load %b[%i, %j] : memref<?x?xf32>
        %xy = arith.mulf %x, %y : f32
        memref.store %xy, %c[%i, %j] : memref<?x?xf32>
        %more = arith.addi %so_far, %one : i32
        scf.yield %more : i32
      } else {
        scf.yield %so_far : i32
      }
      scf.yield %next : i32
    }
    memref.store %count, %v[%i] : memref<?xi32>
  }
  return
}
