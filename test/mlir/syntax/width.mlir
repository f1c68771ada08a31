// Long lists break, and the result is the same IR.
// RUN: ropt %s --print-width=60 -o %t && golden < %t
// RUN: ropt %s -o %t.flat && ropt %t | cmp - %t.flat
// RUN: ropt %s --print-width=1 --mlir-print-op-generic | ropt | cmp - %t.flat
// RUN: ropt %s --print-width=1000 | cmp - %t.flat

func.func @wide(%a: memref<128x128xf32>, %b: memref<128x128xf32>, %c: memref<128x128xf32>) -> (i32, i32)
    attributes {t.first = "a long piece of text", t.second = {inner = "another long piece of text", n = 1}} {
  %v = arith.constant dense<[100, 200, 300, 400, 500, 600, 700, 800, 900, 1000, 1100, 1200, 1300]> : vector<13xi32>
  %r:2 = call @wide(%a, %b, %c) : (memref<128x128xf32>, memref<128x128xf32>, memref<128x128xf32>) -> (i32, i32)
  return %r#0, %r#1 : i32, i32
}
