func.func @show(%value: index) {
  %signed = arith.index_cast %value : index to i64
  vector.print %signed : i64 punctuation <comma>
  return
}

// Divides by a power of two, by another constant, and by a symbol.
func.func @divide(%x: index, %five: index) attributes {no_inline} {
  %0 = affine.apply affine_map<(x) -> (x floordiv 4)>(%x)
  %1 = affine.apply affine_map<(x) -> (x ceildiv 4)>(%x)
  %2 = affine.apply affine_map<(x) -> (x mod 4)>(%x)
  %3 = affine.apply affine_map<(x) -> (x floordiv 3)>(%x)
  %4 = affine.apply affine_map<(x) -> (x ceildiv 3)>(%x)
  %5 = affine.apply affine_map<(x) -> (x mod 3)>(%x)
  %6 = affine.apply affine_map<(x)[n] -> (x floordiv n)>(%x)[%five]
  %7 = affine.apply affine_map<(x)[n] -> (x ceildiv n)>(%x)[%five]
  %8 = affine.apply affine_map<(x)[n] -> (x mod n)>(%x)[%five]
  call @show(%0) : (index) -> ()
  call @show(%1) : (index) -> ()
  call @show(%2) : (index) -> ()
  call @show(%3) : (index) -> ()
  call @show(%4) : (index) -> ()
  call @show(%5) : (index) -> ()
  call @show(%6) : (index) -> ()
  call @show(%7) : (index) -> ()
  call @show(%8) : (index) -> ()
  vector.print str "end\n"
  return
}

func.func @digits(%x: index, %five: index) attributes {no_inline} {
  %d:3 = affine.delinearize_index %x into (%five, 4) : index, index, index
  %e:2 = affine.delinearize_index %x into (100, 3) : index, index
  %back = affine.linearize_index disjoint [%d#0, %d#1, %d#2] by (%five, 4) : index
  %swapped = affine.linearize_index [%e#1, %e#0] by (3, 100) : index
  %least = affine.min affine_map<(x)[n] -> (x, n, 2 * n - x)>(%x)[%five]
  %greatest = affine.max affine_map<(x)[n] -> (x, n, 2 * n - x)>(%x)[%five]
  call @show(%d#0) : (index) -> ()
  call @show(%d#1) : (index) -> ()
  call @show(%d#2) : (index) -> ()
  call @show(%back) : (index) -> ()
  call @show(%swapped) : (index) -> ()
  call @show(%least) : (index) -> ()
  call @show(%greatest) : (index) -> ()
  vector.print str "end\n"
  return
}

func.func @main() {
  %five = arith.constant 5 : index
  %positive = arith.constant 47 : index
  %negative = arith.constant -7 : index
  %exact = arith.constant -60 : index
  %highest = arith.constant 9223372036854775807 : index
  %lowest = arith.constant -9223372036854775808 : index
  // CHECK: 11, 12, 3, 15, 16, 2, 9, 10, 2, end
  call @divide(%positive, %five) : (index, index) -> ()
  // CHECK-NEXT: -2, -1, 1, -3, -2, 2, -2, -1, 3, end
  call @divide(%negative, %five) : (index, index) -> ()
  // CHECK-NEXT: -15, -15, 0, -20, -20, 0, -12, -12, 0, end
  call @divide(%exact, %five) : (index, index) -> ()
  // CHECK-NEXT: 2305843009213693951, 2305843009213693952, 3, 3074457345618258602, 3074457345618258603, 1, 1844674407370955161, 1844674407370955162, 2, end
  call @divide(%highest, %five) : (index, index) -> ()
  // CHECK-NEXT: -2305843009213693952, -2305843009213693952, 0, -3074457345618258603, -3074457345618258602, 1, -1844674407370955162, -1844674407370955161, 2, end
  call @divide(%lowest, %five) : (index, index) -> ()
  // CHECK-NEXT: 2, 1, 3, 47, 215, -37, 47, end
  call @digits(%positive, %five) : (index, index) -> ()
  // CHECK-NEXT: -1, 3, 1, -7, 197, -7, 17, end
  call @digits(%negative, %five) : (index, index) -> ()
  return
}
