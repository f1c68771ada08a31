// A very large function is compiled in parts, which changes nothing that it does.
// RUN: bash inputs/large-function.sh > %t.mlir
// RUN: ropt --interpret %t.mlir > %t.out
// RUN: ropt --run -O0 %t.mlir | diff - %t.out
// RUN: ropt --run %t.mlir | diff - %t.out
// RUN: ropt --lower --explain %t.mlir 2> %t.err > %t.low
// RUN: cat %t.err %t.low | FileCheck %s
// RUN: ropt --lower-to-target -O0 --mlir-disable-threading %t.mlir -o %t.s
// RUN: ropt --lower-to-target -O0 --start-after=lower %t.low | diff - %t.s

// CHECK: remark: 6 parts of this function become functions of their own

// The two allocas still share one slot.
// CHECK-LABEL: func.func @work(
// CHECK: mem.alloca
// CHECK-NOT: mem.alloca
// CHECK: call @work.part.2(
// CHECK: mem.store
// CHECK: call @work.part.3(
// CHECK: mem.load
// CHECK: call @work.part.4(
// CHECK: mem.store
// CHECK: call @work.part.5(
// CHECK: call @getcontext(
// CHECK: call @work.part.6(
// CHECK: call @work.part.7(
// CHECK: return
// CHECK: call @work.part.1(
// CHECK-LABEL: func.func private @work.part.2(
// CHECK-NOT: mem.alloca
// CHECK-LABEL: func.func @main(
