// RUN: ropt --allow-unregistered-dialect --mlir-print-local-scope --split-input-file --verify-diagnostics %s \
// RUN:   | ropt --allow-unregistered-dialect --mlir-print-local-scope --split-input-file | FileCheck %s

// CHECK: (d0, d1)[s0] -> (d0 + d1 + 5, d0 + s0, d0 * 5, 0, -d0 + 3)
"x.sums"() {m = affine_map<(i, j)[n] -> (2 + j + 3 + i, n + i, i * 2 + 3 * i, j - j, 3 - i)>} : () -> ()
// CHECK: (d0)[s0] -> (d0 * 6, (d0 * s0) * 2, d0 - (d0 mod 3 + s0), d0 - s0 * 4)
"x.products"() {m = affine_map<(i)[n] -> (2 * i * 3, i * 2 * n, i - (i mod 3 + n), i - 4 * n)>} : () -> ()
// CHECK: () -> (-4, -3, 1, 1 floordiv 0, 5 mod -2)
"x.numbers"() {m = affine_map<() -> (-7 floordiv 2, -7 ceildiv 2, -7 mod 2, 1 floordiv 0, 5 mod -2)>} : () -> ()
// CHECK: (d0, d1) -> (d0 * 2 + d1 floordiv 4, d1 mod 4, d0 mod 2, d0 mod 8)
"x.divisions"() {m = affine_map<(i, j) -> (
  (i * 8 + j) floordiv 4, (i * 8 + j) mod 4, i mod 6 mod 2, i - (i floordiv 8) * 8)>} : () -> ()
// CHECK: (d0) -> (d0 + -9223372036854775808, (d0 * 9223372036854775807) * 2)
"x.edges"() {m = affine_map<(i) -> (i - 9223372036854775807 - 1, i * 9223372036854775807 * 2)>} : () -> ()
// CHECK: affine_set<(d0)[s0] : (d0 - 1 >= 0, -d0 + s0 >= 0, d0 mod 2 == 0)>, t = affine_set<() : (0 == 0)>
"x.sets"() {s = affine_set<(i)[n] : (i >= 1, i <= n, i mod 2 == 0)>, t = affine_set<() : ()>} : () -> ()

// -----
// expected-error @+1 {{both factors depend on a dimension}}
#map = affine_map<(i, j) -> (i * j)>
// -----
// expected-error @+1 {{the divisor depends on a dimension}}
#map = affine_map<(i)[n] -> (n mod i)>
// -----
// expected-error @+1 {{`i` is declared twice}}
#map = affine_map<(i)[i] -> (i)>
// -----
// expected-error @+1 {{`k` is neither a dimension nor a symbol}}
#map = affine_map<(i) -> (k)>
// -----
// expected-error @+1 {{`>=`, `<=` or `==` should be next}}
#set = affine_set<(i) : (i > 0)>
