// RUN: ropt --allow-unregistered-dialect --check-passes --sccp %s | FileCheck %s

// The edge that would change %x is taken only if %x has changed.
// CHECK-LABEL: @optimistic
// CHECK: ^bb3:
// CHECK-NEXT: %[[SUM:.*]] = arith.constant 2 : i32
// CHECK-NEXT: return %[[SUM]]
func.func @optimistic(%again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  %next = arith.addi %x, %one : i32
  cf.cond_br %same, ^latch, ^head(%next : i32)
^latch:
  cf.cond_br %again, ^head(%x : i32), ^done
^done:
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

// CHECK-LABEL: @regions
// CHECK: %[[SEVEN:.*]] = arith.constant 7 : index
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: return %{{c7.*}}, %[[LOOP]]#1, %{{c7.*}} :
func.func @regions(%n: index, %any: index) -> (index, index, index) {
  %one = arith.constant 1 : index
  %seven = arith.constant 7 : index
  %r:2 = scf.for %i = %one to %n step %one iter_args(%kept = %seven, %grows = %seven) -> (index, index) {
    %is_seven = arith.cmpi eq, %kept, %seven : index
    %same = arith.select %is_seven, %kept, %any : index
    %more = arith.addi %grows, %one : index
    scf.yield %same, %more : index, index
  }
  %chosen = scf.index_switch %r#0 -> index
  case 7 { scf.yield %seven : index }
  default { scf.yield %any : index }
  return %r#0, %r#1, %chosen : index, index, index
}

// CHECK-LABEL: @only_called
// CHECK: arith.constant 9 : i32
func.func private @only_called(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}

// CHECK-LABEL: @escapes
// CHECK-NEXT: arith.muli
func.func private @escapes(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}

// CHECK-LABEL: @calls
// CHECK: %[[OTHER:.*]] = call @escapes
// CHECK: return %{{c9.*}}, %[[OTHER]]
func.func @calls() -> (i32, i32) {
  %three = arith.constant 3 : i32
  %a = call @only_called(%three) : (i32) -> i32
  %b = call @escapes(%three) : (i32) -> i32
  "other.keep"() {targets = [{function = @escapes}]} : () -> ()
  return %a, %b : i32, i32
}

// CHECK-LABEL: @masked
// CHECK: vector.mask {{.*}} vector.reduction
func.func @masked(%mask: vector<2xi1>) -> i32 {
  %lanes = arith.constant dense<[1, 2]> : vector<2xi32>
  %sum = vector.mask %mask { vector.reduction <add>, %lanes : vector<2xi32> into i32 } : vector<2xi1> -> i32
  return %sum : i32
}
