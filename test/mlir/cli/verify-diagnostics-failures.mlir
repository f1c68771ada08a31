// RUN: not ropt --split-input-file --verify-diagnostics inputs/wrong-expectations.mlir 2>&1 \
// RUN:   | grep '^inputs' | FileCheck %s --implicit-check-not=.mlir
// CHECK: .mlir:3:10: error: unexpected error: {{.*}}%x
// CHECK: .mlir:2:6: error: the expected error `other words` did not come
// CHECK: .mlir:7:10: error: unexpected error:
// CHECK: .mlir:7:22: error: the expected warning `%x` did not come
// CHECK: .mlir:11:10: error: unexpected error:
// CHECK: .mlir:14:4: error: `@beside` is none of
// CHECK: .mlir:16:4: error: bad regex

// RUN: not ropt --split-input-file --verify-diagnostics=only-expected inputs/wrong-expectations.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ONLY --implicit-check-not=unexpected
// ONLY: `other words` did not come

// RUN: not ropt --split-input-file --verify-diagnostics=ignore-wording inputs/wrong-expectations.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LINES
// LINES-NOT: other words
// LINES: :7:10: error: unexpected error:
// LINES: :11:10: error: unexpected error:
