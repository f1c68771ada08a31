func.func @sum_and_greatest(%rows: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %start = arith.constant -1.5 : f64
  %sum, %greatest = scf.parallel (%i, %j) = (%c0, %c1) to (%rows, %c6) step (%c1, %c2)
      init (%c1, %start) -> (index, f64) {
    %product = arith.muli %i, %j : index
    %whole = arith.index_cast %product : index to i32
    %real = arith.sitofp %whole : i32 to f64
    scf.reduce(%product, %real : index, f64) {
    ^add(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }, {
    ^compare(%a: f64, %b: f64):
      %is_above = arith.cmpf ogt, %a, %b : f64
      %higher = scf.if %is_above -> f64 { scf.yield %a : f64 } else { scf.yield %b : f64 }
      scf.reduce.return %higher : f64
    }
  }
  vector.print %sum : index punctuation <comma>
  vector.print %greatest : f64
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  // CHECK: 55, 15
  call @sum_and_greatest(%c4) : (index) -> ()
  // CHECK-NEXT: 1, -1.5
  call @sum_and_greatest(%c0) : (index) -> ()

  %grid = memref.alloca() : memref<2x4xindex>
  scf.forall (%i, %j) in (2, %c4) {
    memref.store %i, %grid[%i, %j] : memref<2x4xindex>
  }
  scf.forall (%j) = (%c1) to (4) step (2) {
    memref.store %c4, %grid[%c1, %j] : memref<2x4xindex>
  }
  scf.forall () in () {
    memref.store %c0, %grid[%c1, %c0] : memref<2x4xindex>
  }
  // CHECK-NEXT: 0, 4, 1, 4, end
  scf.for %j = %c0 to %c4 step %c1 {
    %cell = memref.load %grid[%c1, %j] : memref<2x4xindex>
    vector.print %cell : index punctuation <comma>
  }
  vector.print str "end\n"
  return
}
