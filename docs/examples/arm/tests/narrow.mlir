memref.global @halves : memref<3xi16> = dense<[-300, 7, 9000]>

func.func @work(%flags: memref<?xi1>, %a: i32, %b: i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %halves = memref.get_global @halves : memref<3xi16>
  %first = memref.load %halves[%c0] : memref<3xi16>
  %last = memref.load %halves[%c2] : memref<3xi16>
  %product = arith.muli %first, %last : i16
  %quotient = arith.divsi %product, %first : i16
  // CHECK: -13024
  // CHECK-NEXT: 43
  vector.print %product : i16
  vector.print %quotient : i16
  %is_less = arith.cmpi slt, %first, %last : i16
  memref.store %is_less, %flags[%c2] : memref<?xi1>
  %remainder = arith.remui %a, %b : i32
  %low, %high = arith.mulsi_extended %a, %a : i32
  %ones = math.ctpop %a : i32
  // CHECK-NEXT: 296
  // CHECK-NEXT: 2
  // CHECK-NEXT: 22
  vector.print %remainder : i32
  vector.print %high : i32
  vector.print %ones : i32
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = arith.constant -100000 : i32
  %b = arith.constant 1000 : i32
  %flags = memref.alloc(%c3) : memref<?xi1>
  %work = func.constant @work : (memref<?xi1>, i32, i32) -> ()
  call_indirect %work(%flags, %a, %b) : (memref<?xi1>, i32, i32) -> ()
  %flag = memref.load %flags[%c2] : memref<?xi1>
  // CHECK-NEXT: 1
  vector.print %flag : i1
  memref.dealloc %flags : memref<?xi1>
  return
}
