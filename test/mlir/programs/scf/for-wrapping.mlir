// Loops whose next value would wrap, in each of the forms that their test can take.

func.func @show(%i: i8) {
  vector.print %i : i8 punctuation <comma>
  return
}

func.func @any_step(%from: i8, %to: i8, %by: i8) attributes {no_inline} {
  scf.for %i = %from to %to step %by : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "signed\n"
  scf.for unsigned %i = %from to %to step %by : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "unsigned\n"
  return
}

func.func @constant_steps(%from: i8, %to: i8) attributes {no_inline} {
  %c0 = arith.constant 0 : i8
  %c64 = arith.constant 64 : i8
  %c100 = arith.constant 100 : i8
  %c128 = arith.constant 128 : i8
  scf.for %i = %from to %to step %c64 : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "by 64\n"
  scf.for %i = %c0 to %to step %c64 : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "from 0\n"
  scf.for %i = %from to %to step %c100 : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "by 100\n"
  scf.for unsigned %i = %from to %to step %c128 : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "unsigned\n"
  return
}

func.func @trips(%from: index, %to: index) attributes {no_inline} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %quarter = arith.constant 0x4000000000000000 : index
  %trips = scf.for %i = %from to %to step %quarter iter_args(%n = %c0) -> i32 {
    %next = arith.addi %n, %c1 : i32
    scf.yield %next : i32
  }
  vector.print %trips : i32
  return
}

func.func @main() {
  %min = arith.constant -128 : i8
  %m1 = arith.constant -1 : i8
  %c1 = arith.constant 1 : i8
  %c5 = arith.constant 5 : i8
  %c100 = arith.constant 100 : i8
  %c120 = arith.constant 120 : i8
  %c125 = arith.constant 125 : i8
  %max = arith.constant 127 : i8
  // CHECK: 120, 125, signed
  // CHECK-NEXT: 120, 125, unsigned
  call @any_step(%c120, %max, %c5) : (i8, i8, i8) -> ()
  // CHECK-NEXT: -128, -28, 72, signed
  // CHECK-NEXT: unsigned
  call @any_step(%min, %max, %c100) : (i8, i8, i8) -> ()
  // CHECK-NEXT: signed
  // CHECK-NEXT: 5, 105, -51, unsigned
  call @any_step(%c5, %m1, %c100) : (i8, i8, i8) -> ()
  // CHECK-NEXT: -128, -64, 0, 64, by 64
  // CHECK-NEXT: 0, 64, from 0
  // CHECK-NEXT: -128, -28, 72, by 100
  // CHECK-NEXT: unsigned
  call @constant_steps(%min, %max) : (i8, i8) -> ()
  // CHECK-NEXT: by 64
  // CHECK-NEXT: from 0
  // CHECK-NEXT: by 100
  // CHECK-NEXT: 5, -123, unsigned
  call @constant_steps(%c5, %m1) : (i8, i8) -> ()

  // CHECK-NEXT: 120, 125, 125, 126, -128, -28, 72, 120, 5, 105, -51, constant
  scf.for %i = %c120 to %max step %c5 : i8 { func.call @show(%i) : (i8) -> () }
  scf.for %i = %c125 to %max step %c1 : i8 { func.call @show(%i) : (i8) -> () }
  scf.for %i = %min to %max step %c100 : i8 { func.call @show(%i) : (i8) -> () }
  scf.for %i = %c120 to %max step %max : i8 { func.call @show(%i) : (i8) -> () }
  scf.for %i = %max to %min step %c1 : i8 { func.call @show(%i) : (i8) -> () }
  scf.for unsigned %i = %c5 to %m1 step %c100 : i8 { func.call @show(%i) : (i8) -> () }
  vector.print str "constant\n"

  %lowest = arith.constant -9223372036854775808 : index
  %highest = arith.constant 9223372036854775807 : index
  // CHECK-NEXT: 4
  call @trips(%lowest, %highest) : (index, index) -> ()
  // CHECK-NEXT: 0
  call @trips(%highest, %lowest) : (index, index) -> ()
  return
}
