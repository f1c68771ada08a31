// RUN: ropt --interpret --split-input-file --verify-diagnostics %s

func.func @divide(%a: i32, %b: i32) -> i32 {
  // expected-error @below {{divides by zero}}
  %0 = arith.divsi %a, %b : i32
  return %0 : i32
}

func.func @main() {
  %zero = arith.constant 0 : i32
  // expected-note @below {{called from `@main`}}
  %0 = call @divide(%zero, %zero) : (i32, i32) -> i32
  return
}

// -----

func.func @main() {
  %most = arith.constant 127 : i8
  // expected-note @below {{the poison comes from here}}
  %sum = arith.addi %most, %most overflow<nsw> : i8
  %test = arith.cmpi slt, %sum, %most : i8
  // expected-error @below {{depends on poison}}
  cf.cond_br %test, ^end, ^end
^end:
  return
}

// -----

func.func @main() {
  %cell = memref.alloca() : memref<i1>
  // expected-note @below {{the memory is read here}}
  %test = memref.load %cell[] : memref<i1>
  // expected-error @below {{depends on uninitialized memory}}
  scf.if %test {}
  return
}

// -----

func.func @main() {
  %cell = memref.alloc() : memref<i1>
  memref.dealloc %cell : memref<i1>
  // expected-error @below {{undefined behaviour}}
  %0 = memref.load %cell[] : memref<i1>
  return
}

// -----

// The lanes may cross a row, but not the end of the allocation.
func.func @main() {
  %rows = memref.alloca() : memref<2x3xi8>
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %0 = vector.load %rows[%zero, %one] : memref<2x3xi8>, vector<5xi8>
  // expected-error @below {{undefined behaviour}}
  %1 = vector.load %rows[%one, %one] : memref<2x3xi8>, vector<3xi8>
  return
}
