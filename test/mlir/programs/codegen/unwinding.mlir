// C walks the stack from below frames of every kind, and must get back to `main`.

func.func private @count_frames(memref<?xi8>) -> i32

func.func @fixed(%early: i1) -> i32 attributes {no_inline} {
  cf.cond_br %early, ^leave, ^call
^leave:
  %none = arith.constant -1 : i32
  return %none : i32
^call:
  %buffer = memref.alloca() : memref<24xi8>
  %any = memref.cast %buffer : memref<24xi8> to memref<?xi8>
  %count = call @count_frames(%any) : (memref<?xi8>) -> i32
  return %count : i32
}

func.func @dynamic(%size: index) -> i32 attributes {no_inline} {
  %buffer = memref.alloca(%size) : memref<?xi8>
  %first = call @count_frames(%buffer) : (memref<?xi8>) -> i32
  %false = arith.constant false
  %second = call @fixed(%false) : (i1) -> i32
  %ten = arith.constant 10 : i32
  %tens = arith.muli %first, %ten : i32
  %both = arith.addi %tens, %second : i32
  return %both : i32
}

// CHECK: 23
func.func @large(%size: index) -> i32 attributes {no_inline} {
  %buffer = memref.alloca() {alignment = 256} : memref<100000xi8>
  %any = memref.cast %buffer : memref<100000xi8> to memref<?xi8>
  %ignored = call @count_frames(%any) : (memref<?xi8>) -> i32
  %counts = call @dynamic(%size) : (index) -> i32
  return %counts : i32
}

// Each path that calls has a prologue of its own, and the others have none.
// CHECK: 0 11 101 -7
func.func @sometimes(%buffer: memref<?xi8>, %which: i32) -> i32 attributes {no_inline} {
  %ten = arith.constant 10 : i32
  %hundred = arith.constant 100 : i32
  cf.switch %which : i32, [default: ^done(%which : i32), 1: ^first, 2: ^second]
^first:
  %a = call @count_frames(%buffer) : (memref<?xi8>) -> i32
  %a_more = arith.addi %a, %ten : i32
  cf.br ^done(%a_more : i32)
^second:
  %b = call @count_frames(%buffer) : (memref<?xi8>) -> i32
  %b_more = arith.addi %b, %hundred : i32
  cf.br ^done(%b_more : i32)
^done(%result: i32):
  return %result : i32
}
