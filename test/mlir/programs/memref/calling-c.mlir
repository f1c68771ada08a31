// Compiled code calls C, with flattened memrefs and through `llvm.emit_c_interface`.
!row = memref<2xi32, strided<[2], offset: 1>>

memref.global @imported : memref<4xi32>
func.func private @flattened(!row, i8 {llvm.signext}, i8 {llvm.zeroext})
func.func private @returned() -> memref<?xi32>
func.func private @by_pointer(f32, !row, memref<*xi32>) -> i32 attributes {llvm.emit_c_interface}
func.func private @written(i32) -> (i16, memref<?xi32>) attributes {llvm.emit_c_interface}
// No C function has this name, which does no harm while nothing uses it.
func.func private @unused(memref<*xf32>) attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.get_global @imported : memref<4xi32>
  %row = memref.subview %m[1] [2] [2] : memref<4xi32> to !row
  %byte = arith.constant -2 : i8
  // CHECK: flattened 1 2 2 40 -2 254
  call @flattened(%row, %byte, %byte) : (!row, i8, i8) -> ()

  %returned = call @returned() : () -> memref<?xi32>
  %third = memref.load %returned[%c1] : memref<?xi32>
  // CHECK: 30
  vector.print %third : i32

  %half = arith.constant 0.5 : f32
  %any = memref.cast %m : memref<4xi32> to memref<*xi32>
  // CHECK: by pointer 0.5 20 1 4
  %two = call @by_pointer(%half, %row, %any) : (f32, !row, memref<*xi32>) -> i32

  %written = constant @written : (i32) -> (i16, memref<?xi32>)
  %short, %tail = call_indirect %written(%two) : (i32) -> (i16, memref<?xi32>)
  // CHECK: -2
  vector.print %short : i16
  %size = memref.dim %tail, %c0 : memref<?xi32>
  // CHECK: 2
  vector.print %size : index
  %last = memref.load %tail[%c1] : memref<?xi32>
  // CHECK: 40
  vector.print %last : i32
  return
}
