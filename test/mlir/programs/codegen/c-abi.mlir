// C calls these functions, and they call C, with more arguments than there are registers.

func.func private @weigh(i8 {llvm.signext}, f32, i16 {llvm.zeroext}, f64, i32, i64, f32, f64, i1,
    i64, f64, f64, f64, f64, f32, i32, f64, i8 {llvm.zeroext}) -> f64
func.func private @make_triple(i32) -> (i8, f64, i32)
func.func private @make_pair(i64) -> (i64, f64)
func.func private @see_all_bits(i8 {llvm.signext}, i16 {llvm.zeroext}, i1)

// Passes its arguments on, each changed, so that every one is read and written.
// CHECK: -4 3 65535 5 6 -7 8 9 0 11 12 13 14 15 16 17 18 255
// CHECK: 43
func.func @relay(%a: i8, %b: f32, %c: i16, %d: f64, %e: i32, %f: i64, %g: f32, %h: f64, %i: i1,
    %j: i64, %k: f64, %l: f64, %m: f64, %n: f64, %o: f32, %p: i32, %q: f64, %r: i8) -> f64 {
  %one = arith.constant 1.0 : f64
  %single = arith.constant 1.0 : f32
  %true = arith.constant true
  %a2 = arith.addi %a, %a : i8
  %b2 = arith.addf %b, %single : f32
  %i2 = arith.addi %i, %true : i1
  %o2 = arith.addf %o, %single : f32
  %q2 = arith.addf %q, %one : f64
  %sum = call @weigh(%a2, %b2, %c, %d, %e, %f, %g, %h, %i2, %j, %k, %l, %m, %n, %o2, %p, %q2, %r)
      : (i8, f32, i16, f64, i32, i64, f32, f64, i1, i64, f64, f64, f64, f64, f32, i32, f64, i8) -> f64
  %result = arith.addf %sum, %one : f64
  return %result : f64
}

// Three results are a struct in memory, in both directions.
// CHECK: 30 2.5 10
func.func @reverse_triple(%seed: i32) -> (i32, f64, i8) {
  %t:3 = call @make_triple(%seed) : (i32) -> (i8, f64, i32)
  return %t#2, %t#1, %t#0 : i32, f64, i8
}

// CHECK: 0.5 21
func.func @reverse_pair(%seed: i64) -> (f64, i64) {
  %p:2 = call @make_pair(%seed) : (i64) -> (i64, f64)
  return %p#1, %p#0 : f64, i64
}

// The bits above a narrow argument are those that its attribute promises.
// CHECK: -2 65278 0
// CHECK: -2
func.func @narrow(%wide: i64) -> (i8 {llvm.signext}) {
  %byte = arith.trunci %wide : i64 to i8
  %half = arith.trunci %wide : i64 to i16
  %bit = arith.trunci %wide : i64 to i1
  call @see_all_bits(%byte, %half, %bit) : (i8, i16, i1) -> ()
  return %byte : i8
}
