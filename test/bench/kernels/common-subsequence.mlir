// The table of the longest common subsequences of two runs of integers.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[500, 400]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  scf.for %i = %c1 to %n step %c1 {
    scf.for %j = %c1 to %n step %c1 {
      %row = arith.muli %i, %n : index
      %at = arith.addi %row, %j : index
      %up = arith.subi %at, %n : index
      %left = arith.subi %at, %c1 : index
      %corner = arith.subi %up, %c1 : index
      %x = memref.load %a[%c0, %i] : memref<?x?xf32>
      %y = memref.load %a[%c1, %j] : memref<?x?xf32>
      %p = memref.load %v[%up] : memref<?xi32>
      %q = memref.load %v[%left] : memref<?xi32>
      %r = memref.load %v[%corner] : memref<?xi32>
      %matches = arith.cmpf oeq, %x, %y : f32
      %longer = arith.addi %r, %one : i32
      %best = arith.maxsi %p, %q : i32
      %length = arith.select %matches, %longer, %best : i32
      memref.store %length, %v[%at] : memref<?xi32>
    }
  }
  return
}
