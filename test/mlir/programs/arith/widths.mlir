// What the generated programs on edge values leave out.

// A store of three bytes leaves the fourth alone.
func.func @store_three(%cell: memref<4xi8>, %value: i24) attributes {no_inline} {
  %zero = arith.constant 0 : index
  %view = memref.view %cell[%zero][] : memref<4xi8> to memref<i24>
  memref.store %value, %view[] : memref<i24>
  return
}

func.func @power_of_three(%count: index) -> i4096 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i4096
  %power = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %one) -> i4096 {
    %twice = arith.shli %so_far, %one : i4096
    %thrice = arith.addi %twice, %so_far : i4096
    scf.yield %thrice : i4096
  }
  return %power : i4096
}

func.func @scale(%x: f16, %wide: f32, %by: f8E8M0FNU) -> (f32, bf16) attributes {no_inline} {
  %larger = arith.scaling_extf %x, %by : f16, f8E8M0FNU to f32
  %smaller = arith.scaling_truncf %wide, %wide : f32, f32 to bf16
  return %larger, %smaller : f32, bf16
}

func.func @widen_scale(%scale: f8E8M0FNU) -> (f16, bf16, f64) attributes {no_inline} {
  %half = arith.extf %scale : f8E8M0FNU to f16
  %brain = arith.extf %scale : f8E8M0FNU to bf16
  %double = arith.extf %scale : f8E8M0FNU to f64
  return %half, %brain, %double : f16, bf16, f64
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %mark = arith.constant 77 : i8
  %ones = arith.constant -1 : i24
  %cell = memref.alloca() {alignment = 4} : memref<4xi8>
  memref.store %mark, %cell[%c3] : memref<4xi8>
  call @store_three(%cell, %ones) : (memref<4xi8>, i24) -> ()
  %kept = memref.load %cell[%c3] : memref<4xi8>
  // CHECK: 77
  vector.print %kept : i8

  %count = arith.constant 2000 : index
  %power = call @power_of_three(%count) : (index) -> i4096
  %bits = math.ctlz %power : i4096
  %few = arith.trunci %bits : i4096 to i32
  // CHECK: 926
  vector.print %few : i32
  %low = arith.trunci %power : i4096 to i70
  // CHECK: -282423861080041162175
  vector.print %low : i70

  %x = arith.constant 1.5 : f16
  %wide = arith.constant 48.0 : f32
  %by = arith.constant 1024.0 : f8E8M0FNU
  %larger, %smaller = call @scale(%x, %wide, %by) : (f16, f32, f8E8M0FNU) -> (f32, bf16)
  // CHECK: 1536
  vector.print %larger : f32
  // CHECK: 1.5
  vector.print %smaller : bf16

  %half, %brain, %double = call @widen_scale(%by) : (f8E8M0FNU) -> (f16, bf16, f64)
  // CHECK: 1024
  vector.print %half : f16
  // CHECK: 1024
  vector.print %brain : bf16
  // CHECK: 1024
  vector.print %double : f64
  return
}
