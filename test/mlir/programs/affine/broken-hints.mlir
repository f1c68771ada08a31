// The optimizer does not rely on `disjoint`, or on the outer bound of a basis.
func.func @digits(%a: index, %b: index) attributes {no_inline} {
  %joined = affine.linearize_index disjoint [%a, %b] by (4, 8) : index
  %split:2 = affine.delinearize_index %joined into (1, 8) : index, index
  vector.print %split#0 : index
  vector.print %split#1 : index
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c11 = arith.constant 11 : index
  // CHECK: 3
  // CHECK: 3
  call @digits(%c2, %c11) : (index, index) -> ()
  return
}
