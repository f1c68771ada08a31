// Carried values swap places on each trip.
func.func @rotate(%trips: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %r:3 = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %one, %b = %two, %c = %three) -> (i32, i32, i32) {
    scf.yield %b, %c, %a : i32, i32, i32
  }
  vector.print %r#0 : i32 punctuation <comma>
  vector.print %r#1 : i32 punctuation <comma>
  vector.print %r#2 : i32
  return
}

func.func @collatz(%start: i64) attributes {no_inline} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %r:2 = scf.while (%n = %start, %steps = %c0) : (i64, i64) -> (i64, i64) {
    %more = arith.cmpi ne, %n, %c1 : i64
    scf.condition(%more) %steps, %n : i64, i64
  } do {
  ^step(%steps: i64, %n: i64):
    %counted = arith.addi %steps, %c1 : i64
    %odd = arith.trunci %n : i64 to i1
    %next = scf.if %odd -> i64 {
      %tripled = arith.muli %n, %c3 : i64
      %up = arith.addi %tripled, %c1 : i64
      scf.yield %up : i64
    } else {
      %down = arith.shrui %n, %c1 : i64
      scf.yield %down : i64
    }
    scf.yield %next, %counted : i64, i64
  }
  vector.print %r#0 : i64
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  // CHECK: 1, 2, 3
  call @rotate(%c0) : (index) -> ()
  // CHECK-NEXT: 3, 1, 2
  call @rotate(%c5) : (index) -> ()

  %one = arith.constant 1 : i64
  %many = arith.constant 27 : i64
  // CHECK-NEXT: 0
  call @collatz(%one) : (i64) -> ()
  // CHECK-NEXT: 111
  call @collatz(%many) : (i64) -> ()

  // All the work is before the test.
  %power = scf.while (%n = %c1) : (index) -> index {
    %doubled = arith.muli %n, %c2 : index
    %more = arith.cmpi ult, %doubled, %c5 : index
    scf.condition(%more) %doubled : index
  } do {
  ^again(%n: index):
    scf.yield %n : index
  }
  // CHECK-NEXT: 8
  vector.print %power : index

  // Two buffers change roles.
  %left = memref.alloca() : memref<index>
  %right = memref.alloca() : memref<index>
  memref.store %c1, %left[] : memref<index>
  %last:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%from = %left, %to = %right) -> (memref<index>, memref<index>) {
    %old = memref.load %from[] : memref<index>
    %new = arith.addi %old, %i : index
    memref.store %new, %to[] : memref<index>
    scf.yield %to, %from : memref<index>, memref<index>
  }
  %newest = memref.load %last#0[] : memref<index>
  // CHECK-NEXT: 11
  vector.print %newest : index

  // One trip, and none.
  %once = scf.for %i = %c2 to %c5 step %c5 iter_args(%a = %c1) -> index { scf.yield %i : index }
  %never = scf.for %i = %c5 to %c2 step %c1 iter_args(%a = %c1) -> index { scf.yield %i : index }
  // CHECK-NEXT: 2, 1
  vector.print %once : index punctuation <comma>
  vector.print %never : index
  return
}
