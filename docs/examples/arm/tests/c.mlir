// C calls `relay`, which has a large frame and one that grows, and passes its arguments on to C.
func.func private @show(i32, i64, i32, i64, i8 {llvm.signext}, index) -> i64
func.func private @fill(memref<?xi32>)

// CHECK: 1 8589934594 3 -4 -5 0
// CHECK-NEXT: 17179871188
func.func @relay(%a: i32, %b: i64, %c: i32, %d: i64, %e: i8 {llvm.signext}, %size: index) -> i64 {
  %c15 = arith.constant 15 : index
  %c1999 = arith.constant 1999 : index
  %fixed = memref.alloca() {alignment = 16} : memref<2000xi32>
  %grown = memref.alloca(%size) : memref<?xi32>
  %whole = memref.cast %fixed : memref<2000xi32> to memref<?xi32>
  call @fill(%whole) : (memref<?xi32>) -> ()
  call @fill(%grown) : (memref<?xi32>) -> ()
  %address = memref.extract_aligned_pointer_as_index %fixed : memref<2000xi32> -> index
  %misalignment = arith.andi %address, %c15 : index
  %shown = call @show(%a, %b, %c, %d, %e, %misalignment) : (i32, i64, i32, i64, i8, index) -> i64
  %last = memref.load %fixed[%c1999] : memref<2000xi32>
  %wide = arith.extsi %last : i32 to i64
  %sum = arith.addi %shown, %wide : i64
  return %sum : i64
}
