// The pull of each point on a line on each other one.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[1000, 80]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %half = arith.constant 0.5 : f32
  scf.for %i = %c0 to %n step %c1 {
    %own = memref.load %a[%c0, %i] : memref<?x?xf32>
    %pull = scf.for %j = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
      %other = memref.load %a[%c0, %j] : memref<?x?xf32>
      %gap = arith.subf %other, %own : f32
      %square = arith.mulf %gap, %gap : f32
      %soft = arith.addf %square, %half : f32
      %root = math.sqrt %soft : f32
      %part = arith.divf %gap, %root : f32
      %next = arith.addf %so_far, %part : f32
      scf.yield %next : f32
    }
    memref.store %pull, %c[%c0, %i] : memref<?x?xf32>
  }
  return
}
