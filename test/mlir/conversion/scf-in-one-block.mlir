// RUN: ropt --convert-scf-to-cf %s | FileCheck %s

// The body of an `affine.for` has no room for branches.
// CHECK: cf.cond_br
// CHECK: affine.for
// CHECK-NEXT: scf.if
func.func @nested(%c: i1) {
  scf.if %c {
    affine.for %i = 0 to 4 {
      scf.if %c {}
    }
  }
  return
}
