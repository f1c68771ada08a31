// RUN: ropt --lower-to-target --target=x86_64 --split-input-file --verify-diagnostics %s

// expected-error @+1 {{only integers of up to 4096 bits are expanded}}
func.func @too_wide(%a: i4097) -> i4097 {
  return %a : i4097
}

// -----

func.func @quadruple(%a: f64) -> f64 {
  // expected-error @+1 {{x86_64 has no register for a value of type f128, and of such floats only f16 and bf16}}
  %wide = arith.extf %a : f64 to f128
  %square = arith.mulf %wide, %wide : f128
  %narrow = arith.truncf %square : f128 to f64
  return %narrow : f64
}

// -----

// expected-error @+1 {{no register for a value of type f8E4M3FN}}
func.func @eighth(%a: f8E4M3FN) -> f32 {
  %wide = arith.extf %a : f8E4M3FN to f32
  return %wide : f32
}

// -----

func.func @sum_of_scales(%a: f8E8M0FNU) -> f8E8M0FNU {
  // expected-error @+1 {{`arith.addf` cannot be compiled for f8E8M0FNU}}
  %sum = arith.addf %a, %a : f8E8M0FNU
  return %sum : f8E8M0FNU
}

// -----

func.func @printed(%a: i8) {
  %wide = arith.extsi %a : i8 to i16777215
  // expected-error @+1 {{`vector.print`}}
  vector.print %wide : i16777215
  return
}

// -----

func.func @loaded(%m: memref<3xi16777215>, %i: index) {
  // expected-error @+1 {{`vector.load`}}
  %lanes = vector.load %m[%i] : memref<3xi16777215>, vector<3xi16777215>
  vector.print %lanes : vector<3xi16777215>
  return
}
