// Private symbols that are named like functions of the C library do not capture calls of those.
memref.global "private" @free : memref<f64> = dense<0.0>

func.func private @malloc(%n: i32) -> i32 attributes {no_inline} {
  %m = memref.alloc() : memref<i32>
  memref.store %n, %m[] : memref<i32>
  %same = memref.load %m[] : memref<i32>
  memref.dealloc %m : memref<i32>
  return %same : i32
}

func.func private @printf(%n: i32) attributes {no_inline} {
  vector.print %n : i32
  return
}

func.func private @exp(%x: f64) -> f64 attributes {no_inline} {
  %power = math.exp %x : f64
  %negated = arith.negf %power : f64
  return %negated : f64
}

func.func @main() {
  %four = arith.constant 4 : i32
  %n = call @malloc(%four) : (i32) -> i32
  %print = constant @printf : (i32) -> ()
  // CHECK: 4
  call_indirect %print(%n) : (i32) -> ()
  %free = memref.get_global @free : memref<f64>
  %zero = memref.load %free[] : memref<f64>
  %one = call @exp(%zero) : (f64) -> f64
  // CHECK: -1
  vector.print %one : f64
  return
}
