// Elements that a loop may keep in a register, beside loops that have no trips.

func.func @read_after_inner(%x: memref<32xi32>, %y: memref<32xi32>, %n: index, %m: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %m step %c1 {
      %old = memref.load %x[%c0] : memref<32xi32>
      %new = arith.muli %old, %seven : i32
      memref.store %new, %x[%c0] : memref<32xi32>
    }
    %seen = memref.load %x[%c0] : memref<32xi32>
    memref.store %seen, %y[%i] : memref<32xi32>
  }
  return
}

// The second loop starts where the result of the first says.
func.func @start_from_sibling(%x: memref<32xi32>, %y: memref<32xi32>, %n: index, %m: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 {
    %start = scf.for %j = %c0 to %m step %c1 iter_args(%bits = %c0) -> index {
      %element = memref.load %y[%i] : memref<32xi32>
      %wide = arith.index_cast %element : i32 to index
      %sum = arith.addi %wide, %j : index
      %next = arith.xori %bits, %sum : index
      scf.yield %next : index
    }
    scf.for %j = %start to %m step %c1 {
      %before = memref.load %x[%j] : memref<32xi32>
      %after = arith.addi %before, %one : i32
      %k = arith.addi %j, %c1 : index
      memref.store %after, %x[%k] : memref<32xi32>
    }
  }
  return
}

func.func @stored_as_vector(%x: memref<32xi32>, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %j = %c0 to %n step %c1 {
    %before = memref.load %x[%j] : memref<32xi32>
    %twice = arith.addi %before, %before : i32
    %lane = vector.broadcast %twice : i32 to vector<1xi32>
    %k = arith.addi %j, %c1 : index
    vector.store %lane, %x[%k] : memref<32xi32>, vector<1xi32>
  }
  return
}

func.func @show(%m: memref<32xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %first = vector.load %m[%c0] : memref<32xi32>, vector<5xi32>
  vector.print %first : vector<5xi32>
  return
}

memref.global @x : memref<32xi32> = dense<5>
memref.global @y : memref<32xi32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %x = memref.get_global @x : memref<32xi32>
  %y = memref.get_global @y : memref<32xi32>

  // CHECK: ( 5, 5, 5, 0, 0 )
  func.call @read_after_inner(%x, %y, %c3, %c0) : (memref<32xi32>, memref<32xi32>, index, index) -> ()
  func.call @show(%y) : (memref<32xi32>) -> ()

  // Only y[3] = 0 gives a start below 4.
  // CHECK: ( 5, 6, 7, 8, 9 )
  func.call @start_from_sibling(%x, %y, %c4, %c4) : (memref<32xi32>, memref<32xi32>, index, index) -> ()
  func.call @show(%x) : (memref<32xi32>) -> ()

  // CHECK: ( 5, 10, 20, 40, 9 )
  func.call @stored_as_vector(%x, %c3) : (memref<32xi32>, index) -> ()
  func.call @show(%x) : (memref<32xi32>) -> ()
  return
}
