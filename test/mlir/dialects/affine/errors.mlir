// RUN: ropt --split-input-file --verify-diagnostics %s

func.func @f(%n: index, %x: f32, %m: memref<?xf32>) {
  // expected-note @+1 {{here}}
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{takes as a dimension}}
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}

// -----
func.func @f(%x: f32, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    // expected-note @+1 {{here}}
    %square = arith.muli %i, %i : index
    // expected-error @+1 {{takes as a dimension}}
    affine.store %x, %m[%square] : memref<?xf32>
  }
  return
}

// -----
func.func @f() {
  // expected-note @+1 {{here}}
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{takes as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----
func.func @f() {
  affine.for %i = 0 to 4 {
    %zero = arith.constant 0 : index
    %row = memref.alloc(%i) : memref<?xf32>
    // expected-note @+1 {{here}}
    %size = memref.dim %row, %zero : memref<?xf32>
    // expected-error @+1 {{takes as a symbol}}
    affine.for %j = 0 to %size {}
  }
  return
}

// -----
func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{changes with an affine loop}}
    %a = affine.apply affine_map<()[s] -> (s)>()[%i]
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{needs `min` before it}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{needs 1 dimensions and 0 symbols, not 0 and 1}}
  %a = affine.apply affine_map<(i) -> (i)>()[%n]
  return
}

// -----
func.func @f(%m: memref<?xf32>) {
  // expected-error @+1 {{needs 1 indices for its memref, not 2}}
  %a = affine.load %m[0, 0] : memref<?xf32>
  return
}

// -----
func.func @f(%x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{but the op around it has results of types ()}}
    affine.yield %x : f32
  }
  return
}

// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{cannot reduce f32 by `addi`}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{needs a positive basis}}
  %r:2 = affine.delinearize_index %n into (0) : index, index
  return
}
