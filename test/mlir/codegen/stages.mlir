// RUN: ropt --lower-to-target --target=x86_64 --stop-after=legalize %s | golden legalize
// RUN: ropt --lower-to-target --target=x86_64 --stop-after=isel %s | golden isel
// RUN: ropt --lower-to-target --target=x86_64 --stop-after=regalloc %s | golden regalloc
// RUN: ropt --lower-to-target --target=x86_64 %s | golden assembly

func.func private @report(f32)

func.func @scale(%values: memref<8xf32>, %count: i8) {
  %half = arith.constant 0.5 : f32
  %factor = arith.sitofp %count : i8 to f32
  affine.for %i = 0 to 8 {
    %old = affine.load %values[%i] : memref<8xf32>
    %halved = arith.mulf %old, %half : f32
    %new = arith.mulf %halved, %factor : f32
    affine.store %new, %values[%i] : memref<8xf32>
  }
  call @report(%factor) : (f32) -> ()
  return
}
