// ONLY: arm

func.func @after(%i: index) -> index {
  %one = arith.constant 1 : index
  %next = arith.addi %i, %one : index
  return %next : index
}

func.func @main() {
  %bits = index.sizeof
  // CHECK: 32
  vector.print %bits : index
  %last = arith.constant 4294967295 : index
  %next = call @after(%last) : (index) -> index
  // CHECK-NEXT: 0
  vector.print %next : index
  return
}
