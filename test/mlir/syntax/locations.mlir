// Locations print only on request, through aliases unless the scope is local.
// RUN: ropt < %s --mlir-print-debuginfo -o %t && golden < %t
// RUN: ropt %t --mlir-print-debuginfo | cmp - %t
// RUN: ropt < %s --mlir-print-debuginfo --mlir-print-local-scope | golden local
// RUN: ropt %s | FileCheck %s --implicit-check-not=loc
// CHECK: func.func @f

#early = loc("a.c":3:4 to :9)
func.func @f(%x: i32 {t.note} loc(#late), %m: memref<2xi8, affine_map<(i) -> (i + 1)>>) -> i32 {
  %a = arith.addi %x, %x : i32 loc(callsite("inner"(#early) at "b.c":1:2 to 5:6))
  %b = arith.addi %a, %x : i32 loc(fused["p", unknown, fused["q", "p"]])
  cf.br ^next(%b : i32) loc(fused<"why">[#early])
^next(%c: i32 loc("c")):
  return %c : i32 loc(#last)
}
#late = loc("a.c":7)
#last = loc(unknown)
