// RUN: ropt --lower-to-target --target=x86_64 %s | FileCheck %s --check-prefixes=ALL,X64
// RUN: ropt --lower-to-target --target=riscv64 %s | FileCheck %s --check-prefixes=ALL,RV64

// ALL-LABEL: chosen:
// X64-NOT:   {{j[a-z]+}}
// X64:       cmov
func.func @chosen(%a: i64, %b: i64) -> i64 {
  %is_less = arith.cmpi slt, %a, %b : i64
  cf.cond_br %is_less, ^less, ^done(%a : i64)
^less:
  %gap = arith.subi %b, %a : i64
  cf.br ^done(%gap : i64)
^done(%result: i64):
  return %result : i64
}

// The loop is rotated, the product leaves it, and the address of a column is counted.
// ALL-LABEL: column:
// ALL:       mul
// ALL:       {{^}}[[LOOP:.L[a-z0-9.]+]]:
// X64-NEXT:  movq %{{[a-z0-9]+}}, (%[[AT:[a-z0-9]+]])
// X64-NEXT:  {{add|lea}}q {{.*}}800{{.*}}%[[AT]]
// X64-NEXT:  cmpq
// X64-NEXT:  jne [[LOOP]]
// RV64-NEXT: sd {{[a-z0-9]+}}, 0([[AT:[a-z0-9]+]])
// RV64-NEXT: addi [[AT]], [[AT]], 800
// RV64-NEXT: bne {{.*}}[[LOOP]]
func.func @column(%m: memref<?x100xi64>, %n: index, %x: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^done
^body:
  %square = arith.muli %x, %x : i64
  memref.store %square, %m[%i, %c0] : memref<?x100xi64>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^done:
  return
}
