// RUN: ropt --lower --split-input-file --verify-diagnostics %s

// expected-error @+1 {{no address space 300}}
func.func private @f(memref<4xi32, 300>)

// -----

func.func @f() {
  // expected-error @+1 {{no address space "fast"}}
  %r = memref.alloc() : memref<4xi32, "fast">
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{not strides and an offset}}
  %r = memref.alloc() : memref<4xi32, affine_map<(i) -> (i mod 2)>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{larger than the address space}}
  %r = memref.alloc() : memref<4000000000x4000000000xi32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{cannot be kept in memory}}
  %r = memref.alloc() : memref<4xcomplex<f32>>
  return
}

// -----

// expected-error @+1 {{outside any function}}
%r = arith.constant 1 : i32

// -----

// expected-error @+1 {{in another module}}
module @inner {}
func.func private @f()

// -----

// expected-error @+1 {{@_mlir_ciface_f, which is taken}}
func.func @f() attributes {llvm.emit_c_interface} { return }
func.func private @_mlir_ciface_f()
