// RUN: ropt --lower-to-target --target=x86_64 --stop-after=lower --split-input-file --verify-diagnostics %s | FileCheck %s

// `memcpy` cannot reach a segment, so the copy is a loop.
// CHECK-LABEL: @out_of_segment
// CHECK-NOT:   memcpy
// CHECK:       mem.load %{{.*}} : !mem.ptr<256> -> i32
// CHECK-NEXT:  mem.store %{{.*}} : i32, !mem.ptr
func.func @out_of_segment(%from: memref<100xf32, 256>, %to: memref<100xf32>) {
  memref.copy %from, %to : memref<100xf32, 256> to memref<100xf32>
  return
}

// CHECK-LABEL: @ordinary
// CHECK:       mem.call_library "memcpy"
func.func @ordinary(%from: memref<100xf32, 255>, %to: memref<100xf32>) {
  memref.copy %from, %to : memref<100xf32, 255> to memref<100xf32>
  return
}

// -----

func.func @allocate() -> memref<f32, 257> {
  // expected-error @+1 {{no memory can be set aside in address space 257}}
  %m = memref.alloc() : memref<f32, 257>
  return %m : memref<f32, 257>
}
