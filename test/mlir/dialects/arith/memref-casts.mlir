// RUN: ropt --verify-diagnostics %s

func.func @memref_to_scalar(%a: memref<i8>) {
  // expected-error @+1 {{casts a memref only to another memref}}
  %0 = arith.index_castui %a : memref<i8> to index
  return
}
