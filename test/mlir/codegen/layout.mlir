// RUN: ropt --lower-to-target --target=x86_64 %s | grep -v .cfi | FileCheck %s

func.func private @work(i64) -> i64

// The failure is out of line, and the only path with a prologue.
// CHECK-LABEL: checked:
// CHECK-NEXT:  test
// CHECK-NEXT:  j{{[a-z]+}} [[FAILS:.*]]
// CHECK-NEXT:  jmp work@PLT
// CHECK-NEXT:  [[FAILS]]:
// CHECK-NEXT:  subq $8, %rsp
// CHECK:       call abort
func.func @checked(%x: i64, %holds: i1) -> i64 {
  cf.assert %holds, "it does not hold"
  %result = call @work(%x) : (i64) -> i64
  return %result : i64
}

// CHECK-LABEL: early_exit:
// CHECK-NOT:   {{push|%rsp}}
// CHECK:       ret
// CHECK:       push
// CHECK:       call work
func.func @early_exit(%x: i64) -> i64 {
  %two = arith.constant 2 : i64
  %is_small = arith.cmpi slt, %x, %two : i64
  %result = scf.if %is_small -> i64 {
    scf.yield %two : i64
  } else {
    %square = arith.muli %x, %x : i64
    %more = func.call @work(%square) : (i64) -> i64
    %sum = arith.addi %more, %square : i64
    scf.yield %sum : i64
  }
  return %result : i64
}

// A round takes one branch, although the test comes first and the values trade registers.
// CHECK-LABEL: gcd:
// CHECK:       .p2align
// CHECK-NEXT:  [[TOP:.*]]:
// CHECK-NOT:   jmp
// CHECK:       div
// CHECK-NOT:   jmp
// CHECK:       jne [[TOP]]
// CHECK-NOT:   jmp
// CHECK:       ret
func.func @gcd(%x: i64, %y: i64) -> i64 {
  %zero = arith.constant 0 : i64
  cf.br ^test(%x, %y : i64, i64)
^test(%a: i64, %b: i64):
  %is_done = arith.cmpi eq, %b, %zero : i64
  cf.cond_br %is_done, ^done, ^divide
^done:
  return %a : i64
^divide:
  %rest = arith.remui %a, %b : i64
  cf.br ^test(%b, %rest : i64, i64)
}

// What follows an early exit is not inside the loop.
// CHECK-LABEL: find:
// CHECK:       .p2align
// CHECK-NEXT:  [[TOP:.*]]:
// CHECK-NOT:   {{ret|jmp}}
// CHECK:       j{{[a-z]+}} [[TOP]]
// CHECK:       jmp work
func.func @find(%m: memref<?xi64>, %size: index, %wanted: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^look(%c0 : index)
^look(%i: index):
  %value = memref.load %m[%i] : memref<?xi64>
  %is_it = arith.cmpi sgt, %value, %wanted : i64
  cf.cond_br %is_it, ^found, ^next
^found:
  %result = call @work(%value) : (i64) -> i64
  return %result : i64
^next:
  %after = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi ne, %after, %size : index
  cf.cond_br %goes_on, ^look(%after : index), ^absent
^absent:
  return %wanted : i64
}
