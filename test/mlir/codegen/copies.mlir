// RUN: ropt --target=x86_64 --start-after=regalloc %s | grep -v .cfi | FileCheck %s

// The product is made where it is wanted, so that `rbx` need not be saved.
// CHECK-LABEL: in_place:
// CHECK-NEXT:  imulq $3, %rdi, %rax
// CHECK-NEXT:  xorq %rsi, %rax
// CHECK-NEXT:  ret
mc.func @in_place {
  x64.mul_imm q, rdi, 3 -> rbx
  x64.xor q, rbx, rsi -> rbx
  x64.move q, rbx -> rax
  x64.return uses(rax)
}

// CHECK-LABEL: there_and_back:
// CHECK-NEXT:  imulq $3, %rdi, %rax
// CHECK-NEXT:  xorq %rdi, %rax
// CHECK-NEXT:  ret
mc.func @there_and_back {
  x64.move q, rdi -> rcx
  x64.mul_imm q, rcx, 3 -> rax
  x64.move q, rcx -> rdi
  x64.xor q, rax, rdi -> rax
  x64.return uses(rax)
}

// A copy of the low half clears the rest, and a shift's count must be in `rcx`.
// CHECK-LABEL: needed:
// CHECK-NEXT:  movl %edi, %eax
// CHECK-NEXT:  movq %rsi, %rcx
// CHECK-NEXT:  shlq %cl, %rax
// CHECK-NEXT:  ret
mc.func @needed {
  x64.move l, rdi -> rdx
  x64.move q, rsi -> rcx
  x64.shl q, rdx, rcx -> rdx
  x64.move q, rdx -> rax
  x64.return uses(rax)
}
