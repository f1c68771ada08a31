// RUN: ropt --interpret --split-input-file --verify-diagnostics %s

func.func @main() {
  %m = memref.alloca() : memref<2x2xf32>
  %one = arith.constant 1 : index
  // expected-error @below {{`vector.load`}}
  %0 = vector.load %m[%one, %one] : memref<2x2xf32>, vector<2xf32>
  return
}

// -----

func.func @main() {
  %v = arith.constant dense<1> : vector<2xi8>
  %two = arith.constant 2 : index
  // expected-note @below {{poison}}
  %0 = vector.extract %v[%two] : i8 from vector<2xi8>
  // expected-error @below {{depends on poison}}
  vector.print %0 : i8
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<2xi8>
  %zero = arith.constant 0 : index
  %v = arith.constant dense<1> : vector<2xi8>
  %all = arith.constant dense<true> : vector<2xi1>
  // expected-note @below {{poison}}
  %mask = vector.shuffle %all, %all [0, -1] : vector<2xi1>, vector<2xi1>
  // expected-error @below {{depends on poison}}
  vector.maskedstore %m[%zero], %mask, %v : memref<2xi8>, vector<2xi1>, vector<2xi8>
  return
}
