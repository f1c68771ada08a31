// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 %s | FileCheck %s

// CHECK-LABEL: rotate:
// CHECK:       roll $5,
func.func @rotate(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %rest = arith.constant 27 : i32
  %up = arith.shli %x, %five : i32
  %down = arith.shrui %x, %rest : i32
  %both = arith.ori %up, %down : i32
  return %both : i32
}

// CHECK-LABEL: count:
// CHECK:       addw $1, (%rsi)
// CHECK-NEXT:  ret
func.func @count(%cell: memref<i16>) {
  %one = arith.constant 1 : i16
  %old = memref.load %cell[] : memref<i16>
  %new = arith.addi %old, %one : i16
  memref.store %new, %cell[] : memref<i16>
  return
}

// CHECK-LABEL: wide_sum:
// CHECK-NOT:   cmp
// CHECK:       addq
// CHECK-NOT:   cmp
// CHECK:       adcq
func.func @wide_sum(%a: i128, %b: i128) -> i128 {
  %sum = arith.addi %a, %b : i128
  return %sum : i128
}

// CHECK-LABEL: sort:
// CHECK:       cmpq
// CHECK-NOT:   cmpq
// CHECK:       ret
func.func @sort(%a: i64, %b: i64) -> (i64, i64) {
  %less = arith.minsi %a, %b : i64
  %more = arith.cmpi slt, %a, %b : i64
  %greater = arith.select %more, %b, %a : i64
  return %less, %greater : i64, i64
}

// CHECK-LABEL: tenth:
// CHECK-NOT:   div
// CHECK:       mulxq
// CHECK-NEXT:  shrq $3,
func.func @tenth(%x: i64) -> i64 {
  %ten = arith.constant 10 : i64
  %tenth = arith.divui %x, %ten : i64
  return %tenth : i64
}

func.func private @visit()

// CHECK-LABEL: both:
// CHECK-NOT:   set
// CHECK:       btq
// CHECK-NOT:   set
// CHECK:       cmpq
func.func @both(%bits: i64, %at: i64, %end: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %bit = arith.shli %one, %at : i64
  %found = arith.andi %bits, %bit : i64
  %is_set = arith.cmpi ne, %found, %zero : i64
  %is_inside = arith.cmpi slt, %at, %end : i64
  %visits = arith.andi %is_set, %is_inside : i1
  scf.if %visits {
    func.call @visit() : () -> ()
  }
  return
}
