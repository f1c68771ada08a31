// `--run` and `--interpret` have the same printing functions.
// RUN: ropt --run %s | FileCheck %s
// RUN: ropt --interpret %s | FileCheck %s

func.func private @printMemrefI16(memref<*xi16>)
func.func private @printMemrefInd(memref<*xindex>)
func.func private @printMemrefF16(memref<*xf16>)
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printI32(i32)
func.func private @printU64(i64)
func.func private @printInd(index)
func.func private @printOpen()
func.func private @printComma()
func.func private @printClose()

memref.global "private" @shorts : memref<2xi16> = dense<[-32768, 7]>
memref.global "private" @indices : memref<2xindex> = dense<[-1, 7]>
memref.global "private" @halves : memref<6xf16> = dense<[-0.0, 1.5, 65504.0, 0x0001, 0xFC00, 0x7E00]>
memref.global "private" @brains : memref<4xbf16> = dense<[-2.5, 0x7F7F, 0x0001, 0x7F80]>

func.func @main() {
  // CHECK: [-32768, 7]
  %shorts = memref.get_global @shorts : memref<2xi16>
  %0 = memref.cast %shorts : memref<2xi16> to memref<*xi16>
  call @printMemrefI16(%0) : (memref<*xi16>) -> ()
  // CHECK: [18446744073709551615, 7]
  %indices = memref.get_global @indices : memref<2xindex>
  %1 = memref.cast %indices : memref<2xindex> to memref<*xindex>
  call @printMemrefInd(%1) : (memref<*xindex>) -> ()
  // CHECK: [-0, 1.5, 65504, 5.96046e-08, -inf, nan]
  %halves = memref.get_global @halves : memref<6xf16>
  %2 = memref.cast %halves : memref<6xf16> to memref<*xf16>
  call @printMemrefF16(%2) : (memref<*xf16>) -> ()
  // CHECK: [-2.5, 3.38953e+38, 9.18355e-41, inf]
  %brains = memref.get_global @brains : memref<4xbf16>
  %3 = memref.cast %brains : memref<4xbf16> to memref<*xbf16>
  call @printMemrefBF16(%3) : (memref<*xbf16>) -> ()

  // CHECK: ( -1, 18446744073709551615, 18446744073709551615 )
  %int = arith.constant -1 : i32
  %long = arith.constant -1 : i64
  %index = arith.constant -1 : index
  call @printOpen() : () -> ()
  call @printI32(%int) : (i32) -> ()
  call @printComma() : () -> ()
  call @printU64(%long) : (i64) -> ()
  call @printComma() : () -> ()
  call @printInd(%index) : (index) -> ()
  call @printClose() : () -> ()
  return
}
