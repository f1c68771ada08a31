// RUN: ropt --optimize %s | FileCheck %s

// CHECK-LABEL: @forwarded
// CHECK-NOT:   memref.load
// CHECK:       return %arg2
func.func @forwarded(%m: memref<?xi32>, %i: index, %x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %next = arith.addi %i, %c1 : index
  memref.store %x, %m[%i] : memref<?xi32>
  memref.store %y, %m[%next] : memref<?xi32>
  %same = memref.load %m[%i] : memref<?xi32>
  return %same : i32
}

// CHECK-LABEL:   @may_overlap
// CHECK-COUNT-2: memref.store
// CHECK:         memref.load
func.func @may_overlap(%a: memref<i32>, %b: memref<i32>, %x: i32, %y: i32) -> i32 {
  memref.store %x, %a[] : memref<i32>
  memref.store %y, %b[] : memref<i32>
  %which = memref.load %a[] : memref<i32>
  return %which : i32
}

// With a stride of 0, two subscripts name one element.
// CHECK-LABEL: @repeating
// CHECK:       memref.load
func.func @repeating(%m: memref<2xi32, strided<[?]>>, %x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c0] : memref<2xi32, strided<[?]>>
  memref.store %y, %m[%c1] : memref<2xi32, strided<[?]>>
  %which = memref.load %m[%c0] : memref<2xi32, strided<[?]>>
  return %which : i32
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT:  memref.store %arg2
// CHECK-NEXT:  return
func.func @overwritten(%m: memref<i32>, %x: i32, %y: i32) {
  memref.store %x, %m[] : memref<i32>
  memref.store %y, %m[] : memref<i32>
  return
}

// A later trip sees what the loop stores.
// CHECK-LABEL: @in_a_loop
// CHECK:       scf.while
// CHECK-NEXT:  memref.load
func.func @in_a_loop(%m: memref<i1>, %first: i1, %later: i1) {
  memref.store %first, %m[] : memref<i1>
  scf.while : () -> () {
    %goes_on = memref.load %m[] : memref<i1>
    scf.condition(%goes_on)
  } do {
    memref.store %later, %m[] : memref<i1>
    scf.yield
  }
  return
}
