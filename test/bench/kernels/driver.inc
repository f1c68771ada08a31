
// What follows each kernel. It gives it three square matrices and as many integers as one has elements, runs it,
// and prints a hash of all four. The size is read at run time.
memref.global @hidden_zero : memref<index> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %settings = memref.get_global @size_and_rounds : memref<2xindex>
  %size = memref.load %settings[%c0] : memref<2xindex>
  %rounds = memref.load %settings[%c1] : memref<2xindex>
  %hidden = memref.get_global @hidden_zero : memref<index>
  %nothing = memref.load %hidden[] : memref<index>
  %n = arith.addi %size, %nothing : index
  %count = arith.muli %n, %n : index
  %a = memref.alloc(%n, %n) : memref<?x?xf32>
  %b = memref.alloc(%n, %n) : memref<?x?xf32>
  %c = memref.alloc(%n, %n) : memref<?x?xf32>
  %v = memref.alloc(%count) : memref<?xi32>
  %odd = arith.constant -1640531535 : i32
  %shift = arith.constant 22 : i32
  %scale = arith.constant 0.0009765625 : f32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %row = arith.muli %i, %n : index
      %at = arith.addi %row, %j : index
      %seed = arith.index_cast %at : index to i32
      %square = arith.muli %seed, %seed : i32
      %mixed = arith.muli %square, %odd : i32
      %bits = arith.shrui %mixed, %shift : i32
      %whole = arith.sitofp %bits : i32 to f32
      %x = arith.mulf %whole, %scale : f32
      %y = arith.mulf %x, %x : f32
      memref.store %x, %a[%i, %j] : memref<?x?xf32>
      memref.store %y, %b[%j, %i] : memref<?x?xf32>
      memref.store %x, %c[%j, %i] : memref<?x?xf32>
      memref.store %bits, %v[%at] : memref<?xi32>
    }
  }
  scf.for %round = %c0 to %rounds step %c1 {
    func.call @kernel(%n, %a, %b, %c, %v) : (index, memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>, memref<?xi32>) -> ()
  }
  %hash = scf.for %at = %c0 to %count step %c1 iter_args(%so_far = %odd) -> i32 {
    %i = arith.divui %at, %n : index
    %j = arith.remui %at, %n : index
    %x = memref.load %a[%i, %j] : memref<?x?xf32>
    %y = memref.load %b[%i, %j] : memref<?x?xf32>
    %z = memref.load %c[%i, %j] : memref<?x?xf32>
    %w = memref.load %v[%at] : memref<?xi32>
    %xy = arith.addf %x, %y : f32
    %xyz = arith.addf %xy, %z : f32
    %bits = arith.bitcast %xyz : f32 to i32
    %both = arith.addi %bits, %w : i32
    %with = arith.xori %so_far, %both : i32
    %next = arith.muli %with, %odd : i32
    scf.yield %next : i32
  }
  vector.print %hash : i32
  return
}
