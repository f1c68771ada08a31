// Each loop runs for several sizes, on memrefs that are apart, identical, or overlap either way round.
// RUN: ropt %s --target=x86_64 --cpu=x86-64-v3 --stop-after=optimize --explain 2>&1 | grep remark: | golden
// RUN: ropt %s --target=x86_64 --cpu=x86-64-v3 --optimize --interpret | diff - loops.out

!row = memref<?xi32, strided<[1], offset: ?>>
!loop = (index, !row, !row) -> ()

// Independent trips, which use the variable as data.
func.func @map(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : !row
    %own = arith.index_cast %i : index to i32
    %y = arith.muli %x, %own : i32
    memref.store %y, %b[%i] : !row
  }
  return
}

// A distance that is known only at run time, and may be short.
func.func @shifted(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %gap = arith.shrui %n, %c2 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : !row
    %y = arith.addi %x, %one : i32
    %to = arith.addi %i, %gap : index
    memref.store %y, %a[%to] : !row
  }
  return
}

// One access falls and one rises.
func.func @falling(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %back = arith.subi %n, %i : index
    %x = memref.load %a[%back] : !row
    %before = arith.subi %back, %c1 : index
    %y = memref.load %a[%before] : !row
    %z = memref.load %b[%i] : !row
    %xy = arith.xori %x, %y : i32
    %sum = arith.addi %xy, %z : i32
    memref.store %sum, %a[%back] : !row
  }
  return
}

// A store and a reduction under a condition.
func.func @masked(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %one) -> i32 {
    %x = memref.load %a[%i] : !row
    %is_low = arith.cmpi slt, %x, %one : i32
    %next = scf.if %is_low -> i32 {
      %y = memref.load %b[%i] : !row
      %z = arith.muli %x, %y : i32
      memref.store %z, %b[%i] : !row
      %less = arith.subi %so_far, %z : i32
      scf.yield %less : i32
    } else {
      scf.yield %so_far : i32
    }
    scf.yield %next : i32
  }
  memref.store %total, %a[%c0] : !row
  return
}

// Each trip needs what the one before stored.
func.func @running(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %next = arith.addi %i, %c1 : index
    %x = memref.load %b[%i] : !row
    %y = memref.load %a[%next] : !row
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %b[%next] : !row
  }
  return
}

// An accumulator in memory, in a nest that makes a register tile.
func.func @product(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %row = arith.muli %i, %n : index
      %at = arith.addi %row, %j : index
      scf.for %k = %c2 to %n step %c1 {
        %ik = arith.addi %row, %k : index
        %inner = arith.muli %k, %n : index
        %kj = arith.addi %inner, %j : index
        %x = memref.load %a[%ik] : !row
        %y = memref.load %a[%kj] : !row
        %old = memref.load %b[%at] : !row
        %xy = arith.muli %x, %y : i32
        %new = arith.addi %old, %xy : i32
        memref.store %new, %b[%at] : !row
      }
    }
  }
  return
}

// Copies of the outer loop hand each element on.
func.func @rows(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %row = arith.muli %i, %n : index
      %at = arith.addi %row, %j : index
      %x = memref.load %a[%at] : !row
      %old = memref.load %b[%j] : !row
      %twice = arith.addi %old, %old : i32
      %new = arith.xori %twice, %x : i32
      memref.store %new, %b[%j] : !row
    }
  }
  return
}

// Interchange, which the dependence along a diagonal forbids when the memrefs are one.
func.func @columns(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  scf.for %j = %c1 to %n step %c1 {
    scf.for %i = %c0 to %n step %c1 {
      %row = arith.muli %i, %c40 : index
      %at = arith.addi %row, %j : index
      %below = arith.addi %at, %c40 : index
      %from = arith.subi %below, %c1 : index
      %x = memref.load %a[%from] : !row
      memref.store %x, %b[%at] : !row
    }
  }
  return
}

// One trip stores the element that all trips load.
func.func @pivot(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.shrui %n, %c1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : !row
    %y = memref.load %a[%k] : !row
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %a[%i] : !row
  }
  return
}

// A `while` loop with two narrow counters, one of which is used after it.
func.func @counted(%n: index, %a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %count = arith.index_cast %n : index to i32
  %none = arith.constant 0 : i32
  %end:2 = scf.while (%left = %count, %at = %one) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi sgt, %left, %none : i32
    scf.condition(%goes_on) %left, %at : i32, i32
  } do {
  ^trip(%left: i32, %at: i32):
    %i = arith.index_cast %at : i32 to index
    %x = memref.load %a[%i] : !row
    %y = arith.addi %x, %left : i32
    memref.store %y, %b[%i] : !row
    %fewer = arith.subi %left, %one overflow<nsw> : i32
    %next = arith.addi %at, %one overflow<nsw> : i32
    scf.yield %fewer, %next : i32, i32
  }
  memref.store %end#1, %a[%c0] : !row
  return
}

// Subscripts of 32 bits without flags. For an odd size the products wrap, to subscripts that are still in bounds.
func.func @wrapping(%n: index, %a: !row, %b: !row) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %top = arith.constant 31 : i32
  %count = arith.index_cast %n : index to i32
  %sign = arith.shli %count, %top : i32
  %pitch = arith.addi %sign, %count : i32
  scf.for %i = %zero to %count step %two : i32 {
    scf.for %j = %zero to %count step %one : i32 {
      %row = arith.muli %i, %pitch : i32
      %sum = arith.addi %row, %j : i32
      %at = arith.index_cast %sum : i32 to index
      %x = memref.load %a[%at] : !row
      %y = arith.addi %x, %j : i32
      memref.store %y, %b[%at] : !row
    }
  }
  return
}

memref.global "private" constant @cases : memref<9x3xindex> = dense<[
  [0, 0, 1600], [1, 0, 1600], [7, 0, 1600], [13, 1600, 0], [37, 0, 1600], [35, 0, 0], [18, 0, 3], [17, 1, 0], [33, 9, 0]
]>

func.func @run(%loop: !loop) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %length = arith.constant 1600 : index
  %total = arith.constant 3200 : index
  %odd = arith.constant -1640531535 : i32
  %memory = memref.alloca() : memref<3200xi32>
  scf.for %i = %c0 to %total step %c1 {
    %seed = arith.index_cast %i : index to i32
    %x = arith.muli %seed, %odd : i32
    memref.store %x, %memory[%i] : memref<3200xi32>
  }
  %cases = memref.get_global @cases : memref<9x3xindex>
  scf.for %case = %c0 to %c9 step %c1 {
    %n = memref.load %cases[%case, %c0] : memref<9x3xindex>
    %first = memref.load %cases[%case, %c1] : memref<9x3xindex>
    %second = memref.load %cases[%case, %c2] : memref<9x3xindex>
    %a = memref.subview %memory[%first] [%length] [1] : memref<3200xi32> to !row
    %b = memref.subview %memory[%second] [%length] [1] : memref<3200xi32> to !row
    func.call_indirect %loop(%n, %a, %b) : !loop
  }
  %hash = scf.for %i = %c0 to %total step %c1 iter_args(%so_far = %odd) -> i32 {
    %x = memref.load %memory[%i] : memref<3200xi32>
    %with = arith.addi %so_far, %x : i32
    %next = arith.muli %with, %odd : i32
    scf.yield %next : i32
  }
  vector.print %hash : i32
  return
}

func.func @main() {
  %map = func.constant @map : !loop
  call @run(%map) : (!loop) -> ()
  %shifted = func.constant @shifted : !loop
  call @run(%shifted) : (!loop) -> ()
  %falling = func.constant @falling : !loop
  call @run(%falling) : (!loop) -> ()
  %masked = func.constant @masked : !loop
  call @run(%masked) : (!loop) -> ()
  %running = func.constant @running : !loop
  call @run(%running) : (!loop) -> ()
  %product = func.constant @product : !loop
  call @run(%product) : (!loop) -> ()
  %rows = func.constant @rows : !loop
  call @run(%rows) : (!loop) -> ()
  %columns = func.constant @columns : !loop
  call @run(%columns) : (!loop) -> ()
  %pivot = func.constant @pivot : !loop
  call @run(%pivot) : (!loop) -> ()
  %counted = func.constant @counted : !loop
  call @run(%counted) : (!loop) -> ()
  %wrapping = func.constant @wrapping : !loop
  call @run(%wrapping) : (!loop) -> ()
  return
}
