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

// The step is made after the last use of the old pointer.
// CHECK-LABEL: made_later:
// CHECK:       movq %rsi, (%rdi)
// CHECK-NEXT:  {{leaq 8\(%rdi\)|addq \$8}}, %rdi
// CHECK-NEXT:  cmpq %rdx, %rdi
mc.func @made_later {
  x64.jump ^round
^round:
  x64.lea q, [rdi + 8] -> rax
  x64.store q, rsi, [rdi]
  x64.move q, rax -> rdi
  x64.cmp_jump q, ne, rax, rdx, ^round, ^done
^done:
  x64.return
}

// What needs the frame comes after the early exit, which reads an argument on the stack without one.
// CHECK-LABEL: sunk:
// CHECK-NEXT:  movq 8(%rsp), %rax
// CHECK-NEXT:  cmpq %rax, %rdi
// CHECK-NEXT:  jne
// CHECK-NEXT:  ret
// CHECK:       pushq %rbx
// CHECK:       movq %rdi, %rbx
// CHECK-NEXT:  movq %rsi, (%rsp)
mc.func @sunk slots [8, 8] {
  x64.move q, rdi -> rbx
  x64.store q, rsi, [slot 0]
  x64.load q, [incoming] -> rax
  x64.cmp_jump q, e, rdi, rax, ^done, ^call
^call:
  x64.call @other defs(rax)
  x64.add q, rax, rbx -> rax
  x64.add_load q, rax, [slot 0] -> rax
  x64.jump ^done
^done:
  x64.return uses(rax)
}
