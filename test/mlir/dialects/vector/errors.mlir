// RUN: ropt --split-input-file --verify-diagnostics %s

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{has the index 2 for a dimension of size 2}}
  %0 = vector.extract %v[2] : vector<4xf32> from vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{needs its result to be vector<4xf32>}}
  %0 = vector.extract %v[1] : vector<2xf32> from vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %x: f32) {
  // expected-error @below {{needs a value of rank 1}}
  %0 = vector.insert %x, %v[1] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs an element for each lane}}
  %0 = vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<9999999xf32>) {
  // expected-error @below {{may have at most}}
  vector.to_elements %v : vector<9999999xf32>
  return
}

// -----

func.func @f(%s: vector<[8]xf32>) {
  // expected-error @below {{a multiple of 4}}
  %0 = vector.scalable.extract %s[2] : vector<4xf32> from vector<[8]xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{can stretch only}}
  %0 = vector.broadcast %v : vector<2x4xf32> to vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{has the index 4, but picks among 4}}
  %0 = vector.shuffle %v, %v [4] : vector<2x4xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error @below {{rows half as long}}
  %0:2 = vector.deinterleave %v : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{each of 2 dimensions once}}
  %0 = vector.transpose %v, [1, 1] : vector<2x4xf32> to vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{a slice of size 2 at 1}}
  %0 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<2x4xf32> to vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{each of them 1}}
  %0 = vector.insert_strided_slice %v, %v {offsets = [0, 0], strides = [1, 2]} : vector<2x4xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{cannot change the number of lanes}}
  %0 = vector.shape_cast %v : vector<2x4xf32> to vector<9xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error @below {{rows of 128 bits into rows of 64}}
  %0 = vector.bitcast %v : vector<2x4xf32> to vector<2x4xf16>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @below {{joined, to stay the same}}
  %0 = vector.type_cast %m : memref<4x4xf32> to memref<vector<16xf32>>
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{innermost stride is 1}}
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32, %v: vector<2x4xf32>) {
  // expected-error @below {{needs 2 indices, not 1}}
  vector.store %v, %m[%i] : memref<4x4xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32, %k: vector<2xi1>, %r: vector<4xf32>) {
  // expected-error @below {{needs a mask with the sizes [4]}}
  vector.maskedstore %m[%i, %i], %k, %r : memref<4x4xf32>, vector<2xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32, %o: vector<2xi8>, %k: vector<4xi1>, %r: vector<4xf32>) {
  // expected-error @below {{needs offsets with the sizes [4]}}
  vector.scatter %m[%i, %i] [%o], %k, %r : memref<4x4xf32>, vector<2xi8>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @below {{need a `permutation_map`}}
  %0 = vector.transfer_read %m[%i, %i], %x : memref<4x4xf32>, vector<2x2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @below {{each dimension only once}}
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (a, a)>} : memref<4x4xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32, %v: vector<2x4xf32>) {
  // expected-error @below {{several lanes to one place}}
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(a, b) -> (0, a)>} : vector<2x4xf32>, memref<4x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{all bounds to be 0}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs 2 bounds, not 1}}
  %0 = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @f(%k: vector<4xi1>, %r: vector<4xf32>) {
  // expected-error @below {{cannot mask `arith.negf`}}
  %0 = vector.mask %k { arith.negf %r : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%k: vector<4xi1>, %r: vector<4xf32>, %x: f32) {
  // expected-error @below {{takes no pass-through value}}
  %0 = vector.mask %k, %x { vector.reduction <add>, %r : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %r: vector<4xf32>) {
  // expected-error @below {{cannot combine lanes of f32 by `xor`}}
  %0 = vector.reduction <xor>, %r : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %x: f32) {
  // expected-error @below {{needs its result to be vector<2xf32>}}
  %0 = vector.multi_reduction <add>, %v, %x [1] : vector<2x4xf32> to f32
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %r: vector<4xf32>) {
  // expected-error @below {{has no dimension 2}}
  %0:2 = vector.scan <add>, %v, %r {inclusive = true, reduction_dim = 2} : vector<2x4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %r: vector<4xf32>) {
  // expected-error @below {{a scalar or a 1-D vector}}
  %0 = vector.outerproduct %r, %v : vector<4xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %r: vector<4xf32>) {
  // expected-error @below {{needs `acc` to have the sizes [2]}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %r, %r : vector<2x4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %r: vector<4xf32>) {
  // expected-error @below {{needs a reduction loop}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>], iterator_types = ["parallel", "parallel"]} %v, %r, %v : vector<2x4xf32>, vector<4xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{prints a string alone}}
  vector.print %x : f32 str "x"
  return
}
