// RUN: arm-opt --lower-to-target --target=arm --explain %s 2> %t | FileCheck %s --check-prefix=PLAIN
// RUN: head -1 %t | golden
// RUN: arm-opt --lower-to-target --target=arm --cpu=armv7-a+neon %s | FileCheck %s --check-prefix=NEON

// PLAIN-LABEL:   add:
// PLAIN-COUNT-4: str {{r[0-9]+}}, [r
// NEON-LABEL:    add:
// NEON-COUNT-2:  vld1.32
// NEON:          vadd.i32
// NEON:          vst1.32
func.func @add(%a: memref<4xi32>, %b: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<4xi32>, vector<4xi32>
  %y = vector.load %b[%c0] : memref<4xi32>, vector<4xi32>
  %sum = arith.addi %x, %y : vector<4xi32>
  vector.store %sum, %a[%c0] : memref<4xi32>, vector<4xi32>
  return
}

memref.global @a : memref<4xi32> = dense<[1, 2, 3, 2147483647]>
memref.global @b : memref<4xi32> = dense<[10, 20, -30, 1]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %a = memref.get_global @a : memref<4xi32>
  %b = memref.get_global @b : memref<4xi32>
  call @add(%a, %b) : (memref<4xi32>, memref<4xi32>) -> ()
  %sum = vector.load %a[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %sum : vector<4xi32>
  // The vector lives across those calls. Its product has no instruction, and is done lane by lane.
  %square = arith.muli %sum, %sum : vector<4xi32>
  vector.print %square : vector<4xi32>
  return
}
