// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

func.func @outer_values(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %r:4 = scf.if %c -> (i32, i32, i32, i32) {
    %p = arith.muli %a, %b : i32
    scf.yield %a, %p, %p, %a : i32, i32, i32, i32
  } else {
    scf.yield %b, %a, %a, %a : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

func.func @in_a_row(%c: i1, %a: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %first = scf.if %c -> i32 {
    %p = arith.muli %a, %a : i32
    scf.yield %p : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %not {
    vector.print %first : i32
  }
  scf.if %not {
    vector.print %a : i32
  } else {
    vector.print %c : i1
  }
  return %first : i32
}

// The inner condition may be poison where the outer one fails, so they are not joined by `andi`.
func.func @nested(%c: i1, %d: i1, %a: i32) {
  scf.if %c {
    scf.if %d {
      vector.print %a : i32
    } else {
    }
  }
  return
}

func.func @known_paths(%i: index, %a: i32, %b: i32) -> (i32, i32) {
  %c2 = arith.constant 2 : index
  %r = scf.index_switch %c2 -> i32
  case 2 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  %s:2 = scf.index_switch %i -> i32, i32
  case 1 { scf.yield %a, %a : i32, i32 }
  default { scf.yield %a, %b : i32, i32 }
  return %r, %s#0 : i32, i32
}

func.func @blocks_join_the_function(%c: i1, %a: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^yes, ^no
  ^yes:
    vector.print %a : i32
    scf.yield %a : i32
  ^no:
    %p = arith.muli %a, %a : i32
    scf.yield %p : i32
  }
  return %r : i32
}

// As unsigned numbers, 100 is below -100.
func.func @trip_counts(%x: i8) -> (i8, i8, i8) {
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %c4 = arith.constant 4 : i8
  %none = scf.for %i = %high to %low step %c4 iter_args(%a = %x) -> i8 : i8 {
    scf.yield %c4 : i8
  }
  %some = scf.for unsigned %i = %high to %low step %c4 iter_args(%a = %x) -> i8 : i8 {
    scf.yield %c4 : i8
  }
  %end = arith.addi %x, %c4 overflow<nsw> : i8
  %once = scf.for %i = %x to %end step %c4 iter_args(%a = %x) -> i8 : i8 {
    %p = arith.muli %a, %i : i8
    scf.yield %p : i8
  }
  return %none, %some, %once : i8, i8, i8
}

func.func @carried(%n: i4, %x: i32) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : i4
  %c1 = arith.constant 1 : i4
  %r:4 = scf.for %i = %c0 to %n step %c1
      iter_args(%fixed = %x, %sum = %x, %twin = %x, %dead = %x) -> (i32, i32, i32, i32) : i4 {
    %next = arith.addi %twin, %fixed : i32
    %square = arith.muli %dead, %dead : i32
    scf.yield %fixed, %next, %next, %square : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

func.func @while_values(%n: i4) -> (i4, i4) {
  %c0 = arith.constant 0 : i4
  %c1 = arith.constant 1 : i4
  %r:4 = scf.while (%i = %c0, %limit = %n) : (i4, i4) -> (i4, i4, i4, i1) {
    %more = arith.cmpi ult, %i, %limit : i4
    scf.condition(%more) %i, %i, %limit, %more : i4, i4, i4, i1
  } do {
  ^bb0(%i: i4, %twin: i4, %limit: i4, %more: i1):
    %done = arith.cmpi uge, %i, %limit : i4
    vector.print %done : i1
    vector.print %more : i1
    %next = arith.addi %twin, %c1 : i4
    scf.yield %next, %limit : i4, i4
  }
  return %r#1, %r#2 : i4, i4
}

func.func @guarded_work(%n: i4) -> i4 {
  %c0 = arith.constant 0 : i4
  %c1 = arith.constant 1 : i4
  %r = scf.while (%i = %c0) : (i4) -> i4 {
    %more = arith.cmpi ult, %i, %n : i4
    %next = scf.if %more -> i4 {
      %sum = arith.addi %i, %c1 : i4
      scf.yield %sum : i4
    } else {
      scf.yield %c1 : i4
    }
    scf.condition(%more) %next : i4
  } do {
  ^bb0(%next: i4):
    vector.print %next : i4
    scf.yield %next : i4
  }
  return %r : i4
}

func.func @never_repeats(%x: i32) -> i32 {
  %false = arith.constant false
  %r = scf.while (%a = %x) : (i32) -> i32 {
    %p = arith.muli %a, %a : i32
    scf.condition(%false) %p : i32
  } do {
  ^bb0(%a: i32):
    scf.yield %a : i32
  }
  return %r : i32
}

func.func @parallel_nests(%m: memref<3x1x3xindex>, %x: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %c1) step (%c1, %c1) {
    scf.parallel (%k) = (%c0) to (%c3) step (%c1) {
      memref.store %k, %m[%i, %j, %k] : memref<3x1x3xindex>
    }
  }
  scf.forall (%i, %j) in (%c3, 1) {
    memref.store %x, %m[%i, %j, %i] : memref<3x1x3xindex>
  }
  %r = scf.parallel (%i) = (%c1) to (%c3) step (%c3) init (%x) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %difference = arith.subi %a, %b : index
      scf.reduce.return %difference : index
    }
  }
  return %r : index
}

// Without the inner loop, the stack would grow with each trip of the outer one.
func.func @scope_of_stack_memory(%c: i1, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.if %c {
    scf.for %i = %c0 to %c1 step %c1 {
      %cell = memref.alloca() : memref<i32>
      memref.store %x, %cell[] : memref<i32>
      %y = memref.load %cell[] : memref<i32>
      vector.print %y : i32
    }
  }
  return
}
