// RUN: ropt --mem2reg %s | golden
// RUN: ropt --check-passes --mem2reg %s -o /dev/null

func.func @branches(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = memref.alloca() : memref<i32>
  memref.store %zero, %count[] : memref<i32>
  cf.br ^test
^test:
  %now = memref.load %count[] : memref<i32>
  %goes_on = arith.cmpi slt, %now, %n : i32
  cf.cond_br %goes_on, ^step, ^done
^step:
  %twice = arith.addi %now, %now : i32
  %next = arith.addi %twice, %one : i32
  memref.store %next, %count[] : memref<i32>
  cf.br ^test
^done:
  %last = memref.load %count[] : memref<i32>
  return %last : i32
}

// The conditional gains an `else`, and both loops a carried value.
func.func @regions(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %sum = memref.alloca() : memref<1xindex>
  memref.store %c0, %sum[%c0] : memref<1xindex>
  scf.for %i = %c0 to %n step %c1 {
    %is_late = arith.cmpi sgt, %i, %c3 : index
    scf.if %is_late {
      %old = memref.load %sum[%c0] : memref<1xindex>
      %new = arith.addi %old, %i : index
      memref.store %new, %sum[%c0] : memref<1xindex>
    }
  }
  scf.while : () -> () {
    %old = memref.load %sum[%c0] : memref<1xindex>
    %new = arith.subi %old, %c1 : index
    memref.store %new, %sum[%c0] : memref<1xindex>
    %goes_on = arith.cmpi sgt, %new, %n : index
    scf.condition(%goes_on)
  } do {
    %old = memref.load %sum[%c0] : memref<1xindex>
    %new = arith.shrui %old, %c1 : index
    memref.store %new, %sum[%c0] : memref<1xindex>
    scf.yield
  }
  %result = memref.load %sum[%c0] : memref<1xindex>
  return %result : index
}

func.func private @elsewhere(memref<i32>)

func.func @escapes() -> i32 {
  %cell = memref.alloca() : memref<i32>
  call @elsewhere(%cell) : (memref<i32>) -> ()
  %x = memref.load %cell[] : memref<i32>
  return %x : i32
}

func.func @main() {
  %n = arith.constant 20 : i32
  %a = call @branches(%n) : (i32) -> i32
  vector.print %a : i32
  %m = arith.constant 12 : index
  %b = call @regions(%m) : (index) -> index
  vector.print %b : index
  return
}
