// RUN: ropt --lower %s | ropt --interpret | diff - moves.out

func.func @shapes(%m: vector<2x3xi32>, %z: vector<i32>) {
  %0 = vector.transpose %m, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  vector.print %0 : vector<3x2xi32>
  %1 = vector.shape_cast %m : vector<2x3xi32> to vector<3x1x2xi32>
  vector.print %1 : vector<3x1x2xi32>
  %2 = vector.broadcast %1 : vector<3x1x2xi32> to vector<3x2x2xi32>
  vector.print %2 : vector<3x2x2xi32>
  %3 = vector.broadcast %z : vector<i32> to vector<1x3xi32>
  %4 = vector.shuffle %m, %3 [2, 1, 0] : vector<2x3xi32>, vector<1x3xi32>
  vector.print %4 : vector<3x3xi32>
  %5 = vector.interleave %z, %z : vector<i32> -> vector<2xi32>
  %flat = vector.shape_cast %m : vector<2x3xi32> to vector<6xi32>
  %6 = vector.shuffle %5, %flat [7, 0, 2] : vector<2xi32>, vector<6xi32>
  vector.print %6 : vector<3xi32>
  %7 = arith.muli %m, %m : vector<2x3xi32>
  %8 = vector.interleave %m, %7 : vector<2x3xi32> -> vector<2x6xi32>
  vector.print %8 : vector<2x6xi32>
  %even, %odd = vector.deinterleave %8 : vector<2x6xi32> -> vector<2x3xi32>
  %9 = arith.subi %odd, %even : vector<2x3xi32>
  vector.print %9 : vector<2x3xi32>
  %10 = vector.extract_strided_slice %8 {offsets = [1, 2], sizes = [1, 3], strides = [1, 1]} : vector<2x6xi32> to vector<1x3xi32>
  vector.print %10 : vector<1x3xi32>
  %11 = vector.insert_strided_slice %5, %m {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  vector.print %11 : vector<2x3xi32>
  return
}

func.func @elements(%m: vector<2x3xi32>, %z: vector<i32>, %i: index) {
  %0 = vector.extract %m[%i, %i] : i32 from vector<2x3xi32>
  vector.print %0 : i32
  %1 = vector.extract %m[%i] : vector<3xi32> from vector<2x3xi32>
  %2 = vector.insert %1, %m[0] : vector<3xi32> into vector<2x3xi32>
  %3 = vector.extract %z[] : i32 from vector<i32>
  %4 = vector.insert %3, %2[%i, 2] : i32 into vector<2x3xi32>
  vector.print %4 : vector<2x3xi32>
  %5 = vector.insert %0, %z[] : i32 into vector<i32>
  vector.print %5 : vector<i32>
  %e:3 = vector.to_elements %1 : vector<3xi32>
  %6 = vector.from_elements %e#2, %e#1, %3, %e#0 : vector<2x2xi32>
  vector.print %6 : vector<2x2xi32>
  %7 = vector.step : vector<5xindex>
  vector.print %7 : vector<5xindex>
  // A poison lane leaves its neighbours alone.
  %8 = vector.shuffle %1, %1 [-1, 2] : vector<3xi32>, vector<3xi32>
  %9 = vector.extract %8[1] : i32 from vector<2xi32>
  vector.print %9 : i32
  return
}

func.func @tiles() {
  %lanes = vector.step : vector<32xindex>
  %m = vector.shape_cast %lanes : vector<32xindex> to vector<4x8xindex>
  %0 = vector.transpose %m, [1, 0] : vector<4x8xindex> to vector<8x4xindex>
  vector.print %0 : vector<8x4xindex>
  %cube = vector.shape_cast %lanes : vector<32xindex> to vector<4x2x4xindex>
  %1 = vector.transpose %cube, [2, 1, 0] : vector<4x2x4xindex> to vector<4x2x4xindex>
  vector.print %1 : vector<4x2x4xindex>
  return
}

func.func @bits(%words: vector<2x1xi16>) {
  %0 = vector.bitcast %words : vector<2x1xi16> to vector<2x2xui8>
  vector.print %0 : vector<2x2xui8>
  %1 = vector.bitcast %words : vector<2x1xi16> to vector<2x4xi4>
  vector.print %1 : vector<2x4xi4>
  %flags = arith.constant dense<[true, false, true, true, false, false, false, false]> : vector<8xi1>
  %2 = vector.bitcast %flags : vector<8xi1> to vector<1xi8>
  vector.print %2 : vector<1xi8>
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %z = arith.constant dense<9> : vector<i32>
  %one = arith.constant 1 : index
  %words = arith.constant dense<[[258], [-2]]> : vector<2x1xi16>
  call @shapes(%m, %z) : (vector<2x3xi32>, vector<i32>) -> ()
  call @elements(%m, %z, %one) : (vector<2x3xi32>, vector<i32>, index) -> ()
  call @tiles() : () -> ()
  call @bits(%words) : (vector<2x1xi16>) -> ()
  return
}
