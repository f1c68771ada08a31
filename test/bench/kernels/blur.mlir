// A 3 by 3 filter, written as loops over its weights.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[300, 600]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %inner = arith.subi %n, %c2 : index
  scf.for %i = %c0 to %inner step %c1 {
    scf.for %j = %c0 to %inner step %c1 {
      memref.store %zero, %c[%i, %j] : memref<?x?xf32>
      scf.for %p = %c0 to %c3 step %c1 {
        scf.for %q = %c0 to %c3 step %c1 {
          %row = arith.addi %i, %p : index
          %column = arith.addi %j, %q : index
          %x = memref.load %a[%row, %column] : memref<?x?xf32>
          %weight = memref.load %b[%p, %q] : memref<?x?xf32>
          %old = memref.load %c[%i, %j] : memref<?x?xf32>
          %part = arith.mulf %x, %weight : f32
          %new = arith.addf %old, %part : f32
          memref.store %new, %c[%i, %j] : memref<?x?xf32>
        }
      }
    }
  }
  return
}
