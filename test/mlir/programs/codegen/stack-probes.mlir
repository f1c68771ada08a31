// A frame that is larger than the stack meets the guard page, and does not step over it.

func.func private @touch(memref<?xi8>)

// CHECK: fixed: stopped, 0 bytes changed
func.func @fixed(%at: index) {
  %m = memref.alloca() : memref<300000xi8>
  %any = memref.cast %m : memref<300000xi8> to memref<?xi8>
  call @touch(%any) : (memref<?xi8>) -> ()
  return
}

// CHECK: dynamic: stopped, 0 bytes changed
// CHECK: small: ran on, 0 bytes changed
func.func @dynamic(%bytes: index) {
  %m = memref.alloca(%bytes) : memref<?xi8>
  call @touch(%m) : (memref<?xi8>) -> ()
  return
}

// Each frame is a little under two pages, and nothing is written into one on the way down.
// CHECK: recursive: stopped, 0 bytes changed
func.func @recursive(%depth: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<8100xi8>
  %goes_on = arith.cmpi ne, %depth, %c0 : index
  scf.if %goes_on {
    %rest = arith.subi %depth, %c1 : index
    func.call @recursive(%rest) : (index) -> ()
  }
  %any = memref.cast %m : memref<8100xi8> to memref<?xi8>
  call @touch(%any) : (memref<?xi8>) -> ()
  return
}
