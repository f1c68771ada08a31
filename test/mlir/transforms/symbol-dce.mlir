// RUN: ropt --allow-unregistered-dialect --symbol-dce %s | FileCheck %s --implicit-check-not=@dead

// CHECK: memref.global "private" @table
memref.global "private" @table : memref<i32> = dense<1>
memref.global "private" @dead_table : memref<i32> = dense<2>

func.func private @dead_ping() {
  %0 = memref.get_global @dead_table : memref<i32>
  call @dead_pong() : () -> ()
  return
}

func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}

// CHECK: func.func private @reads
func.func private @reads() {
  %0 = memref.get_global @table : memref<i32>
  return
}

// CHECK: module @inner
// CHECK-NEXT: func.func nested @named_from_outside
module @inner attributes {sym_visibility = "private"} {
  func.func nested @named_from_outside()
  func.func nested @dead_nested()
}

// CHECK: func.func @public
func.func @public() {
  call @reads() : () -> ()
  "other.keep"() {deep = [{name = @inner::@named_from_outside}]} : () -> ()
  return
}

// CHECK: func.func private @main
func.func private @main() {
  return
}
