// Allocas that may share a slot are sized by what their elements become: here rows, and fields.
func.func @main() {
  %first = memref.alloca() : memref<vector<2x3xi32>>
  %second = memref.alloca() : memref<memref<*xi32>>
  %plain = memref.alloca() : memref<2xi32>
  %rows = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %unranked = memref.cast %plain : memref<2xi32> to memref<*xi32>
  memref.store %rows, %first[] : memref<vector<2x3xi32>>
  memref.store %unranked, %second[] : memref<memref<*xi32>>
  call @show(%first, %second) : (memref<vector<2x3xi32>>, memref<memref<*xi32>>) -> ()
  %again = memref.load %first[] : memref<vector<2x3xi32>>
  vector.print %again : vector<2x3xi32>
  return
}

// CHECK: 1
// CHECK: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
func.func @show(%rows: memref<vector<2x3xi32>>, %held: memref<memref<*xi32>>) attributes {no_inline} {
  %unranked = memref.load %held[] : memref<memref<*xi32>>
  %rank = memref.rank %unranked : memref<*xi32>
  vector.print %rank : index
  return
}
