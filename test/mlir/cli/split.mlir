// RUN: not ropt --split-input-file %s 2> %t.err | golden
// RUN: FileCheck %s < %t.err
// RUN: not ropt --split-input-file %s -o %t && test ! -e %t
// RUN: echo 'module @a {} @@ module @b {}' | ropt --split-input-file=@@ --output-split-marker=== \
// RUN:   | FileCheck %s --check-prefix=OWN
// OWN: module @a
// OWN: ==
// OWN-NEXT: module @b

func.func private @same()

// -----

// Lines count from the start of the file, and a rejected part does not stop the next.
func.func @same() {
  // CHECK: split.mlir:[[@LINE+1]]:10: error:
  return %undefined : i32
}

// ----------

func.func private @same(i32)
