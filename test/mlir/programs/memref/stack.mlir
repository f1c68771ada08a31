// Stack memory in loops. Each loop would overflow the stack if nothing were freed.
// The optimizer cannot know what this gives.
memref.global @cell : memref<index> = uninitialized
func.func @opaque(%n: index) -> index attributes {no_inline} {
  %cell = memref.get_global @cell : memref<index>
  memref.store %n, %cell[] : memref<index>
  %same = memref.load %cell[] : memref<index>
  return %same : index
}

func.func @touch(%m: memref<?xi64>, %value: index) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %wide = arith.index_cast %value : index to i64
  memref.store %wide, %m[%c0] : memref<?xi64>
  %size = memref.dim %m, %c0 : memref<?xi64>
  return %size : index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c500 = arith.constant 500 : index
  %c8192 = arith.constant 8192 : index
  %n3 = func.call @opaque(%c3) : (index) -> index
  %n500 = func.call @opaque(%c500) : (index) -> index
  %n8192 = func.call @opaque(%c8192) : (index) -> index

  %total = scf.for %i = %c0 to %n500 step %c1 iter_args(%sum = %c0) -> index {
    %fixed = memref.alloca() : memref<8192xi64>
    %open = memref.cast %fixed : memref<8192xi64> to memref<?xi64>
    %dynamic = memref.alloca(%n8192) : memref<?xi64>
    %a = func.call @touch(%open, %i) : (memref<?xi64>, index) -> index
    %b = func.call @touch(%dynamic, %i) : (memref<?xi64>, index) -> index
    %both = arith.addi %a, %b : index
    %next = arith.addi %sum, %both : index
    scf.yield %next : index
  }
  // CHECK: 8192000
  vector.print %total : index

  %count = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi ult, %i, %n500 : index
    scf.condition(%goes_on) %i : index
  } do {
  ^body(%i: index):
    %next = memref.alloca_scope -> index {
      %scratch = memref.alloca(%n8192) : memref<?xi64>
      %size = func.call @touch(%scratch, %i) : (memref<?xi64>, index) -> index
      %more = arith.addi %i, %c1 : index
      memref.alloca_scope.return %more : index
    }
    scf.yield %next : index
  }
  // CHECK: 500
  vector.print %count : index

  // A while loop is no allocation scope: what one iteration takes is still there in the next.
  %first = memref.alloca() : memref<index>
  memref.store %c0, %first[] : memref<index>
  %end:2 = scf.while (%i = %c0, %before = %first) : (index, memref<index>) -> (index, memref<index>) {
    %goes_on = arith.cmpi ult, %i, %n3 : index
    scf.condition(%goes_on) %i, %before : index, memref<index>
  } do {
  ^body(%i: index, %before: memref<index>):
    %next = arith.addi %i, %c1 : index
    %own = memref.alloca() : memref<index>
    memref.store %next, %own[] : memref<index>
    %earlier = memref.load %before[] : memref<index>
    // CHECK: 0
    // CHECK: 1
    // CHECK: 2
    vector.print %earlier : index
    scf.yield %next, %own : index, memref<index>
  }

  // Nor is a loop of branches.
  cf.br ^loop(%c1, %first : index, memref<index>)
^loop(%i: index, %before: memref<index>):
  %own = memref.alloca() : memref<index>
  memref.store %i, %own[] : memref<index>
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi ult, %i, %n3 : index
  cf.cond_br %goes_on, ^loop(%next, %own : index, memref<index>), ^done
^done:
  %earlier = memref.load %before[] : memref<index>
  // CHECK: 2
  vector.print %earlier : index
  return
}
