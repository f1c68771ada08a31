// RUN: ropt --check-passes --canonicalize %s | FileCheck %s

// With the unused buffer gone, the other is printed with another address. That is no change of meaning.
// CHECK: memref.alloc() : memref<i32>
// CHECK-NOT: memref.alloc
func.func private @printMemrefI32(memref<*xi32>)

func.func @show(%value: i32) {
  %unused = memref.alloc() : memref<512xi32>
  %cell = memref.alloc() : memref<i32>
  memref.store %value, %cell[] : memref<i32>
  %any = memref.cast %cell : memref<i32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}
