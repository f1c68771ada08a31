// Every kind of atomic update. Each gives what the one before it left.
func.func @main() {
  %c1 = arith.constant 1 : index

  %i32 = memref.alloca() : memref<2xi32>
  %i32_start = arith.constant 5 : i32
  memref.store %i32_start, %i32[%c1] : memref<2xi32>
  %addi_i32 = arith.constant 7 : i32
  %before_addi_i32 = memref.atomic_rmw addi %addi_i32, %i32[%c1] : (i32, memref<2xi32>) -> i32
  // CHECK: 5
  vector.print %before_addi_i32 : i32
  %muli_i32 = arith.constant -2 : i32
  %before_muli_i32 = memref.atomic_rmw muli %muli_i32, %i32[%c1] : (i32, memref<2xi32>) -> i32
  // CHECK: 12
  vector.print %before_muli_i32 : i32
  %maxs_i32 = arith.constant 3 : i32
  %before_maxs_i32 = memref.atomic_rmw maxs %maxs_i32, %i32[%c1] : (i32, memref<2xi32>) -> i32
  // CHECK: -24
  vector.print %before_maxs_i32 : i32
  %mins_i32 = arith.constant -1 : i32
  %before_mins_i32 = memref.atomic_rmw mins %mins_i32, %i32[%c1] : (i32, memref<2xi32>) -> i32
  // CHECK: 3
  vector.print %before_mins_i32 : i32
  %minu_i32 = arith.constant 14 : i32
  %before_minu_i32 = memref.atomic_rmw minu %minu_i32, %i32[%c1] : (i32, memref<2xi32>) -> i32
  // CHECK: -1
  vector.print %before_minu_i32 : i32
  %maxu_i32 = arith.constant -3 : i32
  %before_maxu_i32 = memref.atomic_rmw maxu %maxu_i32, %i32[%c1] : (i32, memref<2xi32>) -> i32
  // CHECK: 14
  vector.print %before_maxu_i32 : i32
  %i32_end = memref.load %i32[%c1] : memref<2xi32>
  // CHECK: -3
  vector.print %i32_end : i32

  %i8 = memref.alloca() : memref<2xi8>
  %i8_start = arith.constant 12 : i8
  memref.store %i8_start, %i8[%c1] : memref<2xi8>
  %andi_i8 = arith.constant 10 : i8
  %before_andi_i8 = memref.atomic_rmw andi %andi_i8, %i8[%c1] : (i8, memref<2xi8>) -> i8
  // CHECK: 12
  vector.print %before_andi_i8 : i8
  %ori_i8 = arith.constant 3 : i8
  %before_ori_i8 = memref.atomic_rmw ori %ori_i8, %i8[%c1] : (i8, memref<2xi8>) -> i8
  // CHECK: 8
  vector.print %before_ori_i8 : i8
  %xori_i8 = arith.constant -1 : i8
  %before_xori_i8 = memref.atomic_rmw xori %xori_i8, %i8[%c1] : (i8, memref<2xi8>) -> i8
  // CHECK: 11
  vector.print %before_xori_i8 : i8
  %i8_end = memref.load %i8[%c1] : memref<2xi8>
  // CHECK: -12
  vector.print %i8_end : i8

  %i16 = memref.alloca() : memref<2xi16>
  %i16_start = arith.constant 300 : i16
  memref.store %i16_start, %i16[%c1] : memref<2xi16>
  %assign_i16 = arith.constant -9 : i16
  %before_assign_i16 = memref.atomic_rmw assign %assign_i16, %i16[%c1] : (i16, memref<2xi16>) -> i16
  // CHECK: 300
  vector.print %before_assign_i16 : i16
  %i16_end = memref.load %i16[%c1] : memref<2xi16>
  // CHECK: -9
  vector.print %i16_end : i16

  %i64 = memref.alloca() : memref<2xi64>
  %i64_start = arith.constant 4294967295 : i64
  memref.store %i64_start, %i64[%c1] : memref<2xi64>
  %addi_i64 = arith.constant 1 : i64
  %before_addi_i64 = memref.atomic_rmw addi %addi_i64, %i64[%c1] : (i64, memref<2xi64>) -> i64
  // CHECK: 4294967295
  vector.print %before_addi_i64 : i64
  %i64_end = memref.load %i64[%c1] : memref<2xi64>
  // CHECK: 4294967296
  vector.print %i64_end : i64

  %f32 = memref.alloca() : memref<2xf32>
  %f32_start = arith.constant 1.5 : f32
  memref.store %f32_start, %f32[%c1] : memref<2xf32>
  %addf_f32 = arith.constant 2.0 : f32
  %before_addf_f32 = memref.atomic_rmw addf %addf_f32, %f32[%c1] : (f32, memref<2xf32>) -> f32
  // CHECK: 1.5
  vector.print %before_addf_f32 : f32
  %mulf_f32 = arith.constant -2.0 : f32
  %before_mulf_f32 = memref.atomic_rmw mulf %mulf_f32, %f32[%c1] : (f32, memref<2xf32>) -> f32
  // CHECK: 3.5
  vector.print %before_mulf_f32 : f32
  %maximumf_f32 = arith.constant 1.0 : f32
  %before_maximumf_f32 = memref.atomic_rmw maximumf %maximumf_f32, %f32[%c1] : (f32, memref<2xf32>) -> f32
  // CHECK: -7
  vector.print %before_maximumf_f32 : f32
  %minimumf_f32 = arith.constant 0.25 : f32
  %before_minimumf_f32 = memref.atomic_rmw minimumf %minimumf_f32, %f32[%c1] : (f32, memref<2xf32>) -> f32
  // CHECK: 1
  vector.print %before_minimumf_f32 : f32
  %f32_end = memref.load %f32[%c1] : memref<2xf32>
  // CHECK: 0.25
  vector.print %f32_end : f32

  %f64 = memref.alloca() : memref<2xf64>
  %f64_start = arith.constant 2.0 : f64
  memref.store %f64_start, %f64[%c1] : memref<2xf64>
  %maxnumf_f64 = arith.constant 8.0 : f64
  %before_maxnumf_f64 = memref.atomic_rmw maxnumf %maxnumf_f64, %f64[%c1] : (f64, memref<2xf64>) -> f64
  // CHECK: 2
  vector.print %before_maxnumf_f64 : f64
  %minnumf_f64 = arith.constant -0.5 : f64
  %before_minnumf_f64 = memref.atomic_rmw minnumf %minnumf_f64, %f64[%c1] : (f64, memref<2xf64>) -> f64
  // CHECK: 8
  vector.print %before_minnumf_f64 : f64
  %f64_end = memref.load %f64[%c1] : memref<2xf64>
  // CHECK: -0.5
  vector.print %f64_end : f64

  %old = memref.generic_atomic_rmw %f64[%c1] : memref<2xf64> {
  ^body(%current: f64):
    %square = arith.mulf %current, %current : f64
    memref.atomic_yield %square : f64
  }
  // CHECK: -0.5
  vector.print %old : f64
  %new = memref.load %f64[%c1] : memref<2xf64>
  // CHECK: 0.25
  vector.print %new : f64
  return
}
