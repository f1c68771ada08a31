// Numbers keep their exact value, and floats take the shortest of three spellings.
// RUN: ropt %s --allow-unregistered-dialect -o %t && golden < %t
// RUN: ropt %t --allow-unregistered-dialect --mlir-print-op-generic | ropt --allow-unregistered-dialect | cmp - %t

"t.integers"() {
  a = 200 : i8, b = 200 : ui8, c = -128 : si8, d = 0x10 : index, e = -1 : i1, f = 1 : ui1,
  g = 0xFFFFFFFFFFFFFFFF, h = 0xFFFFFFFFFFFFFFFF : ui64, i = 0 : i0,
  j = -1267650600228229401496703205376 : i101, k = 1267650600228229401496703205376 : i101
} : () -> ()
"t.floats"() {
  a = 0.1, b = 0.1 : f32, c = 0.30000000000000004, d = 1.0e400, e = -0.0 : f16, f = 16777216.0 : f32,
  g = 0x7FC00123 : f32, h = 4.9e-324, i = 0.0001234567 : f32, j = 0.1 : f80, k = 2.5 : f128
} : () -> ()
"t.narrow"() {
  infinite = 1.0e9 : f8E5M2, nan = 1.0e9 : f8E4M3FN, saturated = 1.0e9 : f4E2M1FN,
  tie = 2.5 : f4E2M1FN, unsigned_zero = -0.0 : f8E5M2FNUZ, power = 5.0 : f8E8M0FNU
} : () -> ()
"t.default_types"() {a = [1, 1 : i32, 1.0, 1.0 : f32, 0x7FF0000000000000 : f64]} : () -> ()
