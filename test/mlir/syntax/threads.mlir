// A large module gives the same text, and the same first error, on any number of threads.
// RUN: seq 3000 | awk 'NR == FNR { if (/^  "t/) ops = ops "\n" $0; next } { text = ops; gsub(/N/, $0, text); print text }' %s - > %t.body
// RUN: (echo 'func.func private @a() func.func @b() {'; cat %t.body; echo 'return }') > %t.in
// RUN: for form in '' --mlir-print-op-generic --mlir-print-debuginfo --mlir-print-local-scope; do \
// RUN:   ropt %t.in $form --allow-unregistered-dialect --mlir-disable-threading -o %t.one && \
// RUN:   RAYON_NUM_THREADS=5 ropt %t.in $form --allow-unregistered-dialect | cmp - %t.one || exit 1; \
// RUN: done

// RUN: sed '100s/.*/"func.return"() : () -> ()/; 8000s/.*/"arith.addi"() : () -> ()/' %t.in \
// RUN:   | not ropt --allow-unregistered-dialect 2>&1 | FileCheck %s
// CHECK: <stdin>:100:1: error:

  "t.a"() {map = affine_map<(i) -> (i + N)>} : () -> ()
  "t.b"() : () -> memref<2xi8, affine_map<(i) -> (i * N)>>
  "t.d"() <{never_an_alias = affine_map<(i) -> (i, N)>}> : () -> ()
  "t.c"() {shared = affine_map<() -> ()>} : () -> memref<2xi8, affine_map<(i) -> (i * 7)>>
