// Products of 16-bit lanes that only a reduction reads are summed in pairs, at the ends of their range too.

memref.global "private" @words : memref<16xi16> =
    dense<[-32768, -32768, 32767, -3, 5, 7, -11, 13, 1, 2, 3, 4, 5, 6, 7, 8]>

func.func @squares(%m: memref<16xi16>, %n: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant dense<0> : vector<8xi32>
  %all = scf.for %i = %c0 to %n step %c8 iter_args(%sums = %zero) -> vector<8xi32> {
    %x = vector.load %m[%i] : memref<16xi16>, vector<8xi16>
    %wide = arith.extsi %x : vector<8xi16> to vector<8xi32>
    %square = arith.muli %wide, %wide : vector<8xi32>
    %next = arith.addi %sums, %square : vector<8xi32>
    scf.yield %next : vector<8xi32>
  }
  %sum = vector.reduction <add>, %all : vector<8xi32> into i32
  return %sum : i32
}

func.func @main() {
  %words = memref.get_global @words : memref<16xi16>
  %n = arith.constant 16 : index
  %sum = call @squares(%words, %n) : (memref<16xi16>, index) -> i32
  // CHECK: -1073806782
  vector.print %sum : i32
  return
}
