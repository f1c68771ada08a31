// Each loop here takes stack memory in every iteration, and would overflow the stack if the optimizer
// dissolved the function, scope or region that frees it.

func.func @touch(%m: memref<1024xindex>, %i: index) -> index attributes {no_inline} {
  %c1 = arith.constant 1 : index
  memref.store %i, %m[%c1] : memref<1024xindex>
  return %c1 : index
}

// The descriptor of the result is kept on the caller's stack.
func.func @forget_rank(%m: memref<4xindex>) -> memref<*xindex> attributes {no_inline} {
  %unranked = memref.cast %m : memref<4xindex> to memref<*xindex>
  return %unranked : memref<*xindex>
}

func.func private @rank(%m: memref<4xindex>) -> index {
  %unranked = func.call @forget_rank(%m) : (memref<4xindex>) -> memref<*xindex>
  %rank = memref.rank %unranked : memref<*xindex>
  return %rank : index
}

func.func private @sometimes(%i: index) {
  %c0 = arith.constant 0 : index
  %is_positive = arith.cmpi sgt, %i, %c0 : index
  scf.if %is_positive {
    %page = memref.alloca() : memref<1024xindex>
    %one = func.call @touch(%page, %i) : (memref<1024xindex>, index) -> index
  }
  return
}

func.func @call_and_single_trip(%n: index) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi slt, %i, %n : index
    scf.condition(%goes_on) %i : index
  } do {
  ^body(%i: index):
    func.call @sometimes(%i) : (index) -> ()
    scf.for %j = %c0 to %c1 step %c1 {
      %is_below = arith.cmpi slt, %j, %i : index
      scf.if %is_below {
        %page = memref.alloca() : memref<1024xindex>
        %one = func.call @touch(%page, %i) : (memref<1024xindex>, index) -> index
      }
    }
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  return %end : index
}

func.func @unranked_results(%m: memref<4xindex>, %n: index) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %called = func.call @rank(%m) : (memref<4xindex>) -> index
  %next = memref.alloca_scope -> index {
    %unranked = func.call @forget_rank(%m) : (memref<4xindex>) -> memref<*xindex>
    %rank = memref.rank %unranked : memref<*xindex>
    %step = arith.muli %rank, %called : index
    %sum = arith.addi %i, %step : index
    memref.alloca_scope.return %sum : index
  }
  %goes_on = arith.cmpi slt, %next, %n : index
  cf.cond_br %goes_on, ^loop(%next : index), ^done
^done:
  return %next : index
}

func.func @scope_among_carried_buffers(%x: memref<4xindex>, %y: memref<4xindex>, %n: index) -> index
    attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %c0, %x[%c0] : memref<4xindex>
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%from = %x, %to = %y) -> (memref<4xindex>, memref<4xindex>) {
    memref.alloca_scope {
      %page = memref.alloca() : memref<1024xindex>
      %one = func.call @touch(%page, %i) : (memref<1024xindex>, index) -> index
      %before = memref.load %from[%c0] : memref<4xindex>
      %after = arith.addi %before, %one : index
      memref.store %after, %to[%c0] : memref<4xindex>
    }
    scf.yield %to, %from : memref<4xindex>, memref<4xindex>
  }
  %count = memref.load %last#0[%c0] : memref<4xindex>
  return %count : index
}

func.func @touch_large(%m: memref<262144xindex>, %i: index) -> index attributes {no_inline} {
  memref.store %i, %m[%i] : memref<262144xindex>
  return %i : index
}

// One array fits the stack, and five do not.
func.func @large(%i: index) -> index {
  %array = memref.alloca() : memref<262144xindex>
  %same = func.call @touch_large(%array, %i) : (memref<262144xindex>, index) -> index
  return %same : index
}

func.func @main() {
  %pages = arith.constant 3001 : index
  %descriptors = arith.constant 300000 : index
  %x = memref.alloc() : memref<4xindex>
  %y = memref.alloc() : memref<4xindex>

  // CHECK: 3001
  %0 = func.call @call_and_single_trip(%pages) : (index) -> index
  vector.print %0 : index
  // CHECK: 300000
  %1 = func.call @unranked_results(%x, %descriptors) : (memref<4xindex>, index) -> index
  vector.print %1 : index
  // CHECK: 3001
  %2 = func.call @scope_among_carried_buffers(%x, %y, %pages) : (memref<4xindex>, memref<4xindex>, index) -> index
  vector.print %2 : index
  // CHECK: 3001
  %3 = func.call @large(%2) : (index) -> index
  %4 = func.call @large(%3) : (index) -> index
  %5 = func.call @large(%4) : (index) -> index
  %6 = func.call @large(%5) : (index) -> index
  %7 = func.call @large(%6) : (index) -> index
  vector.print %7 : index
  return
}
