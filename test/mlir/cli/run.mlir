// RUN: ropt --run %s > %t; test $? = 42 && FileCheck %s --strict-whitespace < %t
// RUN: ropt --run -O0 < %s > %t; test $? = 42 && FileCheck %s --strict-whitespace < %t

// The README's first command.
// RUN: test "$(ropt --run ../../../docs/examples/primes.mlir)" = 78498

// RUN: echo 'func.func @other() { return }' | not ropt --run 2>&1 | grep 'needs a function named @main'
// RUN: echo 'memref.global @main : memref<i8> = dense<1>' | not ropt --run 2>&1 | grep 'a function with a body'
// RUN: echo 'func.func @main(%%a: f32) -> f32 { return %%a : f32 }' | not ropt --run 2>&1 | grep 'must return nothing'
// RUN: echo 'func.func @main(%%a: i8) -> (i8, i8) { return %%a, %%a : i8, i8 }' | not ropt --run 2>&1 | grep 'must return'
// RUN: sed s/printNewline/absent/ %s | not ropt --run 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: error: `cc` cannot link the program
// LINK: absent
// RUN: not env PATH=/nowhere %tool --run %s 2>&1 | grep 'cannot start the C compiler'
// RUN: sed s/printNewline/abort/ %s | ropt --run 2> %t; test $? = 134 && grep SIGABRT %t
// RUN: not ropt --run --stop-after=isel %s 2>&1 | grep 'goes with neither'
// RUN: not ropt --run %s -o %t 2>&1 | grep 'leave out -o'

func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI64(memref<*xi64>) attributes {llvm.emit_c_interface}
func.func private @printI64(i64)
func.func private @printNewline()

memref.global @grid : memref<2x3xf32> = dense<[[1.5, 2.0, 3.0], [4.0, 5.0, 1.0e10]]>
memref.global @single : memref<i64> = dense<-7>

func.func @main() -> i32 {
  %grid = memref.get_global @grid : memref<2x3xf32>
  %part = memref.subview %grid[0, 1] [2, 2] [1, 1]
    : memref<2x3xf32> to memref<2x2xf32, strided<[3, 1], offset: 1>>
  %floats = memref.cast %part : memref<2x2xf32, strided<[3, 1], offset: 1>> to memref<*xf32>
  // CHECK: base@ = 0x{{[0-9a-f]+}} rank = 2 offset = 1 sizes = [2, 2] strides = [3, 1] data =
  // CHECK-NEXT{LITERAL}: [[2,   3],
  // CHECK-NEXT: {{^}} [5,   1e+10]]
  call @printMemrefF32(%floats) : (memref<*xf32>) -> ()

  %single = memref.get_global @single : memref<i64>
  %integers = memref.cast %single : memref<i64> to memref<*xi64>
  // CHECK-NEXT: rank = 0 offset = 0 sizes = [] strides = [] data =
  // CHECK-NEXT: [-7]
  call @printMemrefI64(%integers) : (memref<*xi64>) -> ()

  %value = memref.load %single[] : memref<i64>
  // CHECK-NEXT: {{^}}-7{{$}}
  call @printI64(%value) : (i64) -> ()
  call @printNewline() : () -> ()

  %status = arith.constant 42 : i32
  return %status : i32
}
