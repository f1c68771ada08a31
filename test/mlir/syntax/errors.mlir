// Each malformed type or attribute gets an error that names its fault.
// RUN: ropt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error@+1 {{outside the range}}
"t.op"() {x = 256 : i8} : () -> ()

// -----

// expected-error@+1 {{outside the range}}
"t.op"() {x = -129 : i8} : () -> ()

// -----

// expected-error@+1 {{outside the range}}
"t.op"() {x = 128 : si8} : () -> ()

// -----

// expected-error@+1 {{outside the range}}
"t.op"() {x = -1 : ui8} : () -> ()

// -----

// expected-error@+1 {{outside the range}}
"t.op"() {x = 0x10000000000000000000000000 : i100} : () -> ()

// -----

// expected-error@+1 {{needs a point}}
"t.op"() {x = 1 : f32} : () -> ()

// -----

// expected-error@+1 {{cannot have the type}}
"t.op"() {x = 1.0 : i32} : () -> ()

// -----

// expected-error@+1 {{fewer bits}}
"t.op"() {x = 0x10000 : f16} : () -> ()

// -----

// expected-error@+1 {{at most}}
"t.op"() {x = tuple<i16777216>} : () -> ()

// -----

// expected-error@+1 {{an attribute should be next}}
"t.op"() {x = memerf<f32>} : () -> ()

// -----

// expected-error@+1 {{did you mean `memref`}}
"t.op"() {x = tuple<memerf<f32>>} : () -> ()

// -----

// expected-error@+1 {{above zero}}
"t.op"() {x = vector<0xf32>} : () -> ()

// -----

// expected-error@+1 {{cannot hold}}
"t.op"() {x = vector<2xcomplex<f32>>} : () -> ()

// -----

// expected-error@+1 {{layout has rank 2}}
"t.op"() {x = memref<2xi8, strided<[1, 1]>>} : () -> ()

// -----

// expected-error@+1 {{comes last}}
"t.op"() {x = memref<2xi8, 1, 2>} : () -> ()

// -----

// expected-error@+1 {{no layout or memory space}}
"t.op"() {x = memref<2xi8, 1.0>} : () -> ()

// -----

// expected-error@+1 {{integers or floats}}
"t.op"() {x = complex<index>} : () -> ()

// -----

// expected-error@+1 {{give the shape}}
"t.op"() {x = dense<[1, 2]> : tensor<3xi8>} : () -> ()

// -----

// expected-error@+1 {{its neighbours}}
"t.op"() {x = dense<[[1], [2, 3]]> : tensor<2x1xi8>} : () -> ()

// -----

// expected-error@+1 {{static shape}}
"t.op"() {x = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error@+1 {{do not fill}}
"t.op"() {x = dense<"0x010203"> : tensor<2xi8>} : () -> ()

// -----

// expected-error@+1 {{`]` should be next}}
"t.op"() {x = dense<[1 2]> : tensor<2xi8>} : () -> ()

// -----

// expected-error@+1 {{is outside}}
"t.op"() {x = sparse<[3], [1]> : tensor<3xi8>} : () -> ()

// -----

// expected-error@+1 {{whole bytes}}
"t.op"() {x = array<i4: 1>} : () -> ()

// -----

// expected-error@+1 {{given twice}}
"t.op"() {x = {a, b, a}} : () -> ()

// -----

// expected-error@+1 {{already holds}}
"t.op"() {x = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error@+1 {{not defined}}
"t.op"() {x = #nowhere} : () -> ()

// -----

// expected-error@+1 {{did you mean}}
"t.op"() {x = #arith.overflw<nsw>} : () -> ()

// -----

// expected-error@+1 {{lack a `)`}}
"t.op"() {x = #toy.a<(>} : () -> ()

// -----

// expected-error@+1 {{escapes}}
"t.op"() {x = "\q"} : () -> ()

// -----

// expected-error@+1 {{never defined}}
"t.op"() : () -> () loc(#later)

// -----

// The type is blamed, not the later use of the result.
func.func @wrong_kind_of_type(%x: f32) -> vector<4xf32> {
  %v = vector.broadcast %x
    // expected-error@+1 {{needs `result` to be a vector, not memref<4xf32>}}
    : f32 to memref<4xf32>
  return %v : vector<4xf32>
}

// -----

// expected-note@+1 {{here it is i32}}
func.func @wrong_bound(%n: i32) {
  // expected-error@+1 {{`%n` has type index here, but i32 elsewhere}}
  affine.for %i = 0 to %n {
    %next = arith.addi %n, %i : index
  }
  return
}

// -----

func.func @early_return(%x: i32) {
  // expected-error@+1 {{no op may follow it}}
  return
  %y = arith.addi %x, %x : i32
}

// -----

func.func @stray_property(%x: i32) {
  // expected-error@+1 {{has no properties}}
  %y = "arith.andi"(%x, %x) <{overflowFlags = #arith.overflow<nsw>}> : (i32, i32) -> i32
  return
}

// -----

// expected-error@+1 {{`operandSegmentSizes` to be 2 numbers}}
%m = "memref.alloc"() <{operandSegmentSizes = array<i32: 0>}> : () -> memref<f32>
