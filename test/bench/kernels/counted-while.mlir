// A copy with a scaling, as a `while` loop with two counters of 32 bits.

memref.global "private" constant @size_and_rounds : memref<2xindex> = dense<[100, 40000]>

func.func @kernel(%n: index, %a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %v: memref<?xi32>) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %count = arith.muli %n, %n : index
  %middle = arith.shrui %count, %c1 : index
  %end = arith.index_cast %middle : index to i32
  %done:2 = scf.while (%from = %none, %to = %end) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi slt, %from, %end : i32
    scf.condition(%goes_on) %from, %to : i32, i32
  } do {
  ^trip(%from: i32, %to: i32):
    %i = arith.index_cast %from : i32 to index
    %j = arith.index_cast %to : i32 to index
    %x = memref.load %v[%i] : memref<?xi32>
    %y = arith.muli %x, %three : i32
    memref.store %y, %v[%j] : memref<?xi32>
    %next_from = arith.addi %from, %one overflow<nsw> : i32
    %next_to = arith.addi %to, %one overflow<nsw> : i32
    scf.yield %next_from, %next_to : i32, i32
  }
  return
}
