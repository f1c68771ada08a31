// RUN: ropt --lower-to-target --target=x86_64 %s | FileCheck %s --check-prefixes=CHECK,X64
// RUN: ropt --lower-to-target --target=aarch64 %s | FileCheck %s --check-prefixes=CHECK,A64
// RUN: ropt --lower-to-target --target=riscv64 %s | FileCheck %s --check-prefixes=CHECK,RV64
// RUN: ropt --lower-to-target --target=x86_64 --stop-after=legalize %s | FileCheck %s --check-prefix=KEPT

// a[i], a[i - 1] and a[2 + i], in a loop whose `i` has 32 bits.
// CHECK-LABEL: window:
// X64:         movslq
// X64-NOT:     movslq
// X64-DAG:     -4(%
// X64-DAG:     8(%
// A64:         add {{.*}} sxtw #2
// A64-NOT:     {{add|sub}}
// A64-DAG:     #-4]
// A64-DAG:     #8]
// RV64-DAG:    -4(
// RV64-DAG:    8(
// KEPT-LABEL:  @window
// KEPT:        overflow<nsw> : i32
func.func @window(%a: memref<?xi32>, %start: i32) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  cf.br ^loop(%start : i32)
^loop(%i: i32):
  %before = arith.subi %i, %one overflow<nsw> : i32
  %after = arith.addi %two, %i overflow<nsw> : i32
  %at0 = arith.index_cast %i : i32 to index
  %at1 = arith.index_cast %before : i32 to index
  %at2 = arith.index_cast %after : i32 to index
  %x = memref.load %a[%at0] : memref<?xi32>
  %y = memref.load %a[%at1] : memref<?xi32>
  %z = memref.load %a[%at2] : memref<?xi32>
  %next = arith.xori %y, %z : i32
  %goes_on = arith.cmpi ne, %x, %one : i32
  cf.cond_br %goes_on, ^loop(%next : i32), ^done
^done:
  return %next : i32
}

// a[3 * (i + 1)] and a[(i << 1) + 7].
// CHECK-LABEL: scaled:
// X64-DAG:     6(%
// X64-DAG:     14(%
// A64-DAG:     #6]
// A64-DAG:     #14]
// RV64-DAG:    6(
// RV64-DAG:    14(
func.func @scaled(%a: memref<?xi16>, %i: i32) -> i16 {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %seven = arith.constant 7 : i32
  %next = arith.addi %i, %one overflow<nuw> : i32
  %thrice = arith.muli %three, %next overflow<nuw> : i32
  %twice = arith.shli %i, %one overflow<nuw> : i32
  %later = arith.addi %twice, %seven overflow<nuw> : i32
  %at0 = arith.index_castui %thrice : i32 to index
  %at1 = arith.index_castui %later : i32 to index
  %x = memref.load %a[%at0] : memref<?xi16>
  %y = memref.load %a[%at1] : memref<?xi16>
  %sum = arith.addi %x, %y : i16
  return %sum : i16
}

// `nuw` says nothing of the signed sum.
// CHECK-LABEL: other_flag:
// CHECK-NOT:   {{[ ,#]}}20{{[(\]]}}
// CHECK:       ret
func.func @other_flag(%a: memref<?xi32>, %i: i32) -> i32 {
  %five = arith.constant 5 : i32
  %j = arith.addi %i, %five overflow<nuw> : i32
  %at = arith.index_cast %j : i32 to index
  %x = memref.load %a[%at] : memref<?xi32>
  return %x : i32
}

// CHECK-LABEL: extended_already:
// CHECK-NOT:   {{movs[bwl][lq] %|movz[bw]l %|[su]xt[bhw] w|sext|srai}}
// CHECK:       ret
func.func @extended_already(%a: memref<i16>, %b: i8 {llvm.signext}, %c: i1) -> (i32, i16 {llvm.signext}) {
  %minus = arith.constant -3 : i8
  %plus = arith.constant 9 : i8
  %picked = arith.select %c, %minus, %plus : i8
  %x = arith.extsi %picked : i8 to i32
  %y = arith.extsi %b : i8 to i32
  %sum = arith.addi %x, %y : i32
  %loaded = memref.load %a[] : memref<i16>
  return %sum, %loaded : i32, i16
}
