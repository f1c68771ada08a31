// RUN: ropt --lower-to-target --target=aarch64 %s | grep -v .cfi | FileCheck %s

// CHECK-LABEL: extended_index:
// CHECK-NEXT:  ldrsh x0, [x1, w5, sxtw #1]
// CHECK-NEXT:  ret
func.func @extended_index(%m: memref<?xi16>, %i: i32) -> i64 {
  %at = arith.index_cast %i : i32 to index
  %value = memref.load %m[%at] : memref<?xi16>
  %wide = arith.extsi %value : i16 to i64
  return %wide : i64
}

// CHECK-LABEL: operands:
// CHECK-NEXT:  eor [[A:x[0-9]+]], x0, x1, lsr #7
// CHECK-NEXT:  and [[B:x[0-9]+]], [[A]], #71777214294589695
// CHECK-NEXT:  madd x0, [[B]], x1, x2
// CHECK-NEXT:  ret
func.func @operands(%a: i64, %b: i64, %c: i64) -> i64 {
  %seven = arith.constant 7 : i64
  %mask = arith.constant 0x00ff00ff00ff00ff : i64
  %high = arith.shrui %b, %seven : i64
  %mixed = arith.xori %high, %a : i64
  %bytes = arith.andi %mixed, %mask : i64
  %product = arith.muli %bytes, %b : i64
  %sum = arith.addi %product, %c : i64
  return %sum : i64
}

// CHECK-LABEL: choice:
// CHECK-NEXT:  fcmp d0, d1
// CHECK-NEXT:  csel w0, w0, w1, mi
// CHECK-NEXT:  ret
func.func @choice(%x: f64, %y: f64, %a: i32, %b: i32) -> i32 {
  %is_less = arith.cmpf olt, %x, %y : f64
  %chosen = arith.select %is_less, %a, %b : i32
  return %chosen : i32
}

func.func private @effect()

// CHECK-LABEL: tests:
// CHECK-NEXT:  cb{{n?}}z x0,
// CHECK:       tb{{n?}}z x1, #40,
func.func @tests(%a: i64, %b: i64) {
  %zero = arith.constant 0 : i64
  %bit = arith.constant 0x10000000000 : i64
  %is_zero = arith.cmpi eq, %a, %zero : i64
  cf.cond_br %is_zero, ^done, ^second
^second:
  %masked = arith.andi %b, %bit : i64
  %is_set = arith.cmpi ne, %masked, %zero : i64
  cf.cond_br %is_set, ^act, ^done
^act:
  call @effect() : () -> ()
  cf.br ^done
^done:
  return
}

// CHECK-LABEL: constants:
// CHECK-DAG:   mov [[N:x[0-9]+]], #-60876
// CHECK-DAG:   movk [[N]], #22136, lsl #32
// CHECK-DAG:   fmov d{{[0-9]+}}, #-375e-3
// CHECK-NOT:   movk
// CHECK:       ret
func.func @constants(%n: memref<i64>, %x: f64) -> f64 {
  %number = arith.constant 0xffff5678ffff1234 : i64
  %short = arith.constant -0.375 : f64
  memref.store %number, %n[] : memref<i64>
  %product = arith.mulf %x, %short : f64
  return %product : f64
}

// CHECK-LABEL: by_lane:
// CHECK-NEXT:  fmla v0.4s, v1.4s, v2.s[3]
// CHECK-NEXT:  ret
func.func @by_lane(%sum: vector<4xf32>, %a: vector<4xf32>, %b: vector<4xf32>) -> vector<4xf32> {
  %lane = vector.extract %b[3] : f32 from vector<4xf32>
  %all = vector.broadcast %lane : f32 to vector<4xf32>
  %more = vector.fma %a, %all, %sum : vector<4xf32>
  return %more : vector<4xf32>
}

// It moves pairs of lanes, and is found at that width.
// CHECK-LABEL: shuffle:
// CHECK-NEXT:  zip2 v0.4s, v1.4s, v0.4s
// CHECK-NEXT:  ret
func.func @shuffle(%a: vector<8xi16>, %b: vector<8xi16>) -> vector<8xi16> {
  %mixed = vector.shuffle %a, %b [12, 13, 4, -1, 14, 15, 6, 7] : vector<8xi16>, vector<8xi16>
  return %mixed : vector<8xi16>
}
