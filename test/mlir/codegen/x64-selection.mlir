// RUN: ropt --lower-to-target --target=x86_64 %s | FileCheck %s

// CHECK-LABEL: immediates:
// CHECK:       andq $4080,
// CHECK-NEXT:  shlq $3,
// CHECK-NEXT:  movabsq $4294967296,
func.func @immediates(%x: i64) -> i64 {
  %mask = arith.constant 4080 : i64
  %eight = arith.constant 8 : i64
  %large = arith.constant 4294967296 : i64
  %masked = arith.andi %x, %mask : i64
  %scaled = arith.muli %masked, %eight : i64
  %result = arith.xori %scaled, %large : i64
  return %result : i64
}

// CHECK-LABEL: address_and_load:
// CHECK:       addss 12(%rsi,%r9,4), %xmm0
// CHECK-NEXT:  ret
func.func @address_and_load(%m: memref<?xf32>, %i: index, %x: f32) -> f32 {
  %three = arith.constant 3 : index
  %j = arith.addi %i, %three : index
  %y = memref.load %m[%j] : memref<?xf32>
  %sum = arith.addf %y, %x : f32
  return %sum : f32
}

// The store may change what was loaded, so the load stays above it.
// CHECK-LABEL: load_before_store:
// CHECK:       movl (%rsi),
// CHECK-NEXT:  movl $0, (%r8)
func.func @load_before_store(%a: memref<i32>, %b: memref<i32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %old = memref.load %a[] : memref<i32>
  memref.store %zero, %b[] : memref<i32>
  %sum = arith.subi %x, %old : i32
  return %sum : i32
}

// CHECK-LABEL: loop:
// CHECK:       [[TOP:.Lloop.[0-9]+]]:
// CHECK-NEXT:  movq [[I:%r[a-z0-9]+]], (%rsi,[[I]],8)
// CHECK-NEXT:  addq $1, [[I]]
// CHECK-NEXT:  cmpq $100, [[I]]
// CHECK-NEXT:  jl [[TOP]]
// CHECK-NEXT:  ret
func.func @loop(%m: memref<100xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  cf.br ^body(%c0 : index)
^body(%i: index):
  memref.store %i, %m[%i] : memref<100xindex>
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi slt, %next, %c100 : index
  cf.cond_br %goes_on, ^body(%next : index), ^done
^done:
  return
}

// CHECK-LABEL: segment:
// CHECK:       movl %gs:(%rsi), %eax
func.func @segment(%m: memref<i32, 256>) -> i32 {
  %x = memref.load %m[] : memref<i32, 256>
  return %x : i32
}

// CHECK:       .section .note.GNU-stack
