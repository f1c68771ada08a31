func.func @pick(%flag: i8, %x: f64) attributes {no_inline} {
  %twice = arith.addf %x, %x : f64
  cf.switch %flag : i8, [
    default: ^show(%x : f64),
    -128: ^show(%twice : f64),
    0: ^zero,
    127: ^show(%twice : f64)
  ]
^zero:
  vector.print str "zero\n"
  return
^show(%shown: f64):
  vector.print %shown : f64
  return
}

// The cases are dense, and far from 0.
func.func @table(%flag: i64) -> i64 attributes {no_inline} {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c9 = arith.constant 9 : i64
  cf.switch %flag : i64, [
    default: ^end(%c9 : i64),
    5000000000: ^end(%c1 : i64),
    5000000001: ^end(%c2 : i64),
    5000000003: ^end(%c3 : i64),
    5000000004: ^end(%c1 : i64),
    5000000005: ^only_default
  ]
^only_default:
  cf.switch %flag : i64, [default: ^end(%c2 : i64)]
^end(%result: i64):
  return %result : i64
}

// A loop with two ways in, whose edges swap their values.
func.func @tangle(%starts_left: i1, %trips: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.cond_br %starts_left, ^left(%trips, %c0, %c1 : i32, i32, i32), ^right(%trips, %c1, %c1 : i32, i32, i32)
^left(%n: i32, %a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  cf.br ^right(%n, %sum, %b : i32, i32, i32)
^right(%m: i32, %c: i32, %d: i32):
  %fewer = arith.subi %m, %c1 : i32
  %more = arith.cmpi sgt, %fewer, %c0 : i32
  cf.cond_br %more, ^left(%fewer, %d, %c : i32, i32, i32), ^last
^last:
  cf.cond_br %starts_left, ^show(%c : i32), ^show(%d : i32)
^show(%shown: i32):
  vector.print %shown : i32
  return
^unreachable:
  cf.br ^show(%c0 : i32)
}

func.func @main() {
  %x = arith.constant 1.25 : f64
  %lowest = arith.constant -128 : i8
  %zero = arith.constant 0 : i8
  %other = arith.constant -1 : i8
  // CHECK: 2.5
  call @pick(%lowest, %x) : (i8, f64) -> ()
  // CHECK-NEXT: zero
  call @pick(%zero, %x) : (i8, f64) -> ()
  // CHECK-NEXT: 1.25
  call @pick(%other, %x) : (i8, f64) -> ()

  %from = arith.constant 4999999999 : i64
  %to = arith.constant 5000000007 : i64
  %by = arith.constant 1 : i64
  // CHECK-NEXT: 9, 1, 2, 9, 3, 1, 2, 9, end
  scf.for %flag = %from to %to step %by : i64 {
    %entry = func.call @table(%flag) : (i64) -> i64
    vector.print %entry : i64 punctuation <comma>
  }
  vector.print str "end\n"

  %yes = arith.constant true
  %no = arith.constant false
  %trips = arith.constant 10 : i32
  // CHECK-NEXT: 89
  call @tangle(%yes, %trips) : (i1, i32) -> ()
  // CHECK-NEXT: 55
  call @tangle(%no, %trips) : (i1, i32) -> ()
  cf.assert %yes, "this holds"
  return
}
