// Ranges go wherever values go: through calls, loops, branches and selects.

func.func @show(%range: !range.of<i64>) {
  %start = range.start %range : !range.of<i64>
  %end = range.end %range : !range.of<i64>
  %count = range.count %start to %end : i64
  vector.print %count : i64
  return
}

// Each trip cuts one integer off the start.
func.func @narrowed(%whole: !range.of<i64>, %trips: i64) -> !range.of<i64> {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %far = arith.constant 1000 : i64
  %last = scf.for %i = %zero to %trips step %one iter_args(%range = %whole) -> !range.of<i64> : i64 {
    %start = range.start %range : !range.of<i64>
    %next = arith.addi %start, %one : i64
    %rest = range.make %next to %far : i64
    %less = range.overlap %range, %rest : !range.of<i64>
    scf.yield %less : !range.of<i64>
  }
  return %last : !range.of<i64>
}

func.func @either(%first: i1, %a: !range.of<i64>, %b: !range.of<i64>) {
  %chosen = arith.select %first, %a, %b : !range.of<i64>
  cf.cond_br %first, ^show(%b : !range.of<i64>), ^show(%a : !range.of<i64>)
^show(%other: !range.of<i64>):
  call @show(%chosen) : (!range.of<i64>) -> ()
  call @show(%other) : (!range.of<i64>) -> ()
  return
}

// For each i, the sum of the integers from the start up to i.
func.func @nested(%range: !range.of<i64>) -> i64 {
  %start = range.start %range : !range.of<i64>
  %outer = range.sum %range : !range.of<i64> {
  ^bb0(%i: i64):
    %before = range.make %start to %i : i64
    %inner = range.sum %before : !range.of<i64> {
    ^bb0(%j: i64):
      range.yield %j : i64
    }
    range.yield %inner : i64
  }
  return %outer : i64
}

func.func @main() {
  %start = arith.constant -2 : i64
  %end = arith.constant 3 : i64
  %many = arith.constant 8 : i64
  %true = arith.constant true
  %whole = range.make %start to %end : i64
  %two = call @narrowed(%whole, %end) : (!range.of<i64>, i64) -> !range.of<i64>
  %none = call @narrowed(%whole, %many) : (!range.of<i64>, i64) -> !range.of<i64>
  // CHECK: 2
  // CHECK-NEXT: 0
  call @either(%true, %two, %none) : (i1, !range.of<i64>, !range.of<i64>) -> ()
  %sum = call @nested(%whole) : (!range.of<i64>) -> i64
  // CHECK-NEXT: -10
  vector.print %sum : i64
  %nothing = call @nested(%none) : (!range.of<i64>) -> i64
  // CHECK-NEXT: 0
  vector.print %nothing : i64
  return
}
