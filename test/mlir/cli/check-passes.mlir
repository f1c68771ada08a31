// RUN: ropt --check-passes --lower-to-target %s 2> %t.err | FileCheck %s --check-prefix=ASSEMBLY
// RUN: FileCheck %s < %t.err

// Checking ends at instructions, and compiling goes on.
// CHECK: remark: {{.*}}`isel`{{.*}}`mc.func` cannot be interpreted
// ASSEMBLY: main:
func.func @main() {
  %seven = arith.constant 7 : i32
  vector.print %seven : i32
  return
}
