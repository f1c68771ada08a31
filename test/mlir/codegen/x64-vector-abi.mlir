// A callee may read a vector on the stack with an aligned move.
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 %s | FileCheck %s

!v = vector<8xf32>
func.func private @nine(!v, !v, !v, !v, !v, !v, !v, !v, !v)

// CHECK-LABEL: caller:
// CHECK:       andq $-32, [[TOP:%r[a-z0-9]+]]
// CHECK-NEXT:  movq [[TOP]], %rsp
// CHECK:       vmovups %ymm{{[0-9]+}}, (%rsp)
// CHECK-NOT:   vzeroupper
// CHECK:       call nine
func.func @caller(%x: !v) {
  call @nine(%x, %x, %x, %x, %x, %x, %x, %x, %x) : (!v, !v, !v, !v, !v, !v, !v, !v, !v) -> ()
  return
}
