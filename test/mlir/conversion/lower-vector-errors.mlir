// RUN: ropt --lower --split-input-file --verify-diagnostics %s

func.func @f(%x: f32) {
  // expected-error @below {{vector<[4]xf32> is scalable}}
  %0 = vector.broadcast %x : f32 to vector<[4]xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{only vectors of fixed size}}
  %0 = vector.vscale
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{more lanes than the limit}}
  %0 = vector.broadcast %x : f32 to vector<99999x99999xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{rows are padded or packed}}
  %0 = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %i: index, %x: f32) {
  // expected-error @below {{must become a memref first}}
  %0 = vector.transfer_read %t[%i], %x : tensor<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @below {{cannot make vector<4xi32> of elements of f32}}
  %0 = vector.transfer_read %m[%i, %i], %x : memref<4x4xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %r: vector<3xf32>) {
  // expected-error @below {{needs its value to be vector<4xf32>}}
  %0 = vector.insert %r, %v[0] : vector<3xf32> into vector<2x4xf32>
  return
}

// -----

// expected-error @below {{the lanes of vector<3x!mem.ptr> are not numbers}}
func.func @pointers(%v: vector<3x!mem.ptr>) -> vector<3x!mem.ptr> {
  return %v : vector<3x!mem.ptr>
}
