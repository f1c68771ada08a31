// Values go round a loop, extended at first. One step in the loop leaves other bits above them, and the
// extension that follows must stay.

func.func @signed(%start: i32, %wide: i64, %rounds: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %result:4 = scf.for %i = %c0 to %rounds step %c1
      iter_args(%a = %start, %b = %start, %c = %start, %sum = %zero) -> (i32, i32, i32, i64) {
    %extended = arith.extsi %a : i32 to i64
    %more = arith.addi %sum, %extended : i64
    %low = arith.trunci %wide : i64 to i32
    %mixed = arith.xori %c, %low : i32
    scf.yield %b, %c, %mixed, %more : i32, i32, i32, i64
  }
  return %result#3 : i64
}

func.func @unsigned(%start: i8 {llvm.zeroext}, %step: i8 {llvm.zeroext}, %rounds: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %result:2 = scf.for %i = %c0 to %rounds step %c1 iter_args(%a = %start, %sum = %zero) -> (i8, i64) {
    %extended = arith.extui %a : i8 to i64
    %more = arith.addi %sum, %extended : i64
    %next = arith.addi %a, %step : i8
    %is_small = arith.cmpi ult, %a, %step : i8
    %picked = arith.select %is_small, %start, %next : i8
    scf.yield %picked, %more : i8, i64
  }
  return %result#1 : i64
}

func.func @positive(%wide: i64) {
  %zero = arith.constant 0 : i32
  %low = arith.trunci %wide : i64 to i32
  %is_positive = arith.cmpi slt, %zero, %low : i32
  scf.if %is_positive {
    vector.print %low : i32
  }
  return
}

func.func @main() {
  %rounds = arith.constant 5 : index
  %start = arith.constant 1 : i32
  %wide = arith.constant 0x12345678fffffff0 : i64
  %signed = call @signed(%start, %wide, %rounds) : (i32, i64, index) -> i64
  // CHECK: -11
  vector.print %signed : i64
  %byte = arith.constant 200 : i8
  %step = arith.constant 100 : i8
  %unsigned = call @unsigned(%byte, %step, %rounds) : (i8, i8, index) -> i64
  // CHECK-NEXT: 688
  vector.print %unsigned : i64
  %negative = arith.constant 0xf234567800000007 : i64
  call @positive(%wide) : (i64) -> ()
  // CHECK-NEXT: 7
  call @positive(%negative) : (i64) -> ()
  return
}
