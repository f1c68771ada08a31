// RUN: ropt --convert-scf-to-cf %s | golden

func.func private @use(index)

// Constants show that it runs, so it has no guard.
func.func @constant_bounds(%start: index) -> index {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c100 = arith.constant 100 : index
  %sum = scf.for %i = %c0 to %c100 step %c3 iter_args(%a = %start) -> index {
    %next = arith.addi %a, %i : index
    scf.yield %next : index
  }
  return %sum : index
}

// Only a step of 1 cannot wrap past an unknown bound.
func.func @steps(%n: index, %any: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %n step %c1 { func.call @use(%i) : (index) -> () }
  scf.for %i = %c0 to %n step %c8 { func.call @use(%i) : (index) -> () }
  scf.for %i = %c0 to %n step %any { func.call @use(%i) : (index) -> () }
  return
}

func.func @one_trip() {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c8 { func.call @use(%i) : (index) -> () }
  return
}

// All three ways lead straight to one block.
func.func @chain(%first: i1, %second: i1, %a: index, %b: index) -> index {
  %chosen = scf.if %first -> index {
    scf.yield %a : index
  } else {
    %inner = scf.if %second -> index {
      func.call @use(%a) : (index) -> ()
      scf.yield %a : index
    } else {
      scf.yield %b : index
    }
    scf.yield %inner : index
  }
  return %chosen : index
}
