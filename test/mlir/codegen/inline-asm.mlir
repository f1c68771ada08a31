// RUN: ropt --lower-to-target --target=x86_64 %s | FileCheck %s

// Without effects, two that are alike are one, and one that is not used goes.
// CHECK-LABEL: pure:
// CHECK:       bswapq
// CHECK-NOT:   {{bswapq|notq}}
// CHECK:       ret
func.func @pure(%x: i64) -> i64 {
  %a = llvm.inline_asm "bswapq $0", "=r,0" %x : (i64) -> i64
  %b = llvm.inline_asm "bswapq $0", "=r,0" %x : (i64) -> i64
  %unused = llvm.inline_asm "notq $0", "=r,0" %x : (i64) -> i64
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

// CHECK-LABEL: segment:
// CHECK:       movl %gs:(%rdi), %eax
func.func @segment(%p: !llvm.ptr<256>) -> i32 {
  %x = llvm.inline_asm operand_attrs = [{elementtype = i32}] "movl $1, $0", "=r,*m" %p : (!llvm.ptr<256>) -> i32
  return %x : i32
}

// Blocks that differ only in a constant are not merged, which would make it a variable.
// CHECK-LABEL: alike:
// CHECK-DAG:   int $3
// CHECK-DAG:   int $4
func.func @alike(%c: i1) {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  cf.cond_br %c, ^a, ^b
^a:
  llvm.inline_asm has_side_effects "int $0", "i" %three : (i32) -> ()
  return
^b:
  llvm.inline_asm has_side_effects "int $0", "i" %four : (i32) -> ()
  return
}
