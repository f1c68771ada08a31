// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

func.func @uniform(%x: i32) -> (vector<3x2xi32>, vector<2xi32>) {
  %all = vector.broadcast %x : i32 to vector<2x3xi32>
  %turned = vector.transpose %all, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %same = vector.from_elements %x, %x : vector<2xi32>
  return %turned, %same : vector<3x2xi32>, vector<2xi32>
}

func.func @casts(%v: vector<2x1xi32>, %w: vector<4xi32>) -> (vector<3x2x1xi32>, vector<2xi32>, vector<2x3x4xi32>) {
  %a = vector.shape_cast %v : vector<2x1xi32> to vector<1x2x1xi32>
  %b = vector.broadcast %a : vector<1x2x1xi32> to vector<3x2x1xi32>
  %c = vector.transpose %v, [1, 0] : vector<2x1xi32> to vector<1x2xi32>
  %d = vector.shape_cast %c : vector<1x2xi32> to vector<2xi32>
  %e = vector.broadcast %w : vector<4xi32> to vector<6x4xi32>
  %f = vector.shape_cast %e : vector<6x4xi32> to vector<3x2x4xi32>
  %g = vector.transpose %f, [1, 0, 2] : vector<3x2x4xi32> to vector<2x3x4xi32>
  return %b, %d, %g : vector<3x2x1xi32>, vector<2xi32>, vector<2x3x4xi32>
}

func.func @through_insertions(%v: vector<2x3xi32>, %row: vector<2xi32>) -> (i32, i32, vector<3xi32>) {
  %c1 = arith.constant 1 : index
  %a = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %b = vector.insert %row, %a[2] : vector<2xi32> into vector<3x2xi32>
  %c = vector.transpose %b, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  %old = vector.extract %c[0, %c1] : i32 from vector<2x3xi32>
  %new = vector.extract %c[1, 2] : i32 from vector<2x3xi32>
  %mixed = vector.extract %c[1] : vector<3xi32> from vector<2x3xi32>
  return %old, %new, %mixed : i32, i32, vector<3xi32>
}

func.func @through_moves(%v: vector<2x4xi32>, %w: vector<4xi32>) -> (i32, i32, i32, vector<4xi32>) {
  %flat = vector.shape_cast %v : vector<2x4xi32> to vector<8xi32>
  %mixed = vector.shuffle %w, %flat [3, 10, 0] : vector<4xi32>, vector<8xi32>
  %a = vector.extract %mixed[1] : i32 from vector<3xi32>
  %slice = vector.extract_strided_slice %v {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x4xi32> to vector<1x2xi32>
  %b = vector.extract %slice[0, 1] : i32 from vector<1x2xi32>
  %rows = vector.broadcast %w : vector<4xi32> to vector<3x4xi32>
  %c = vector.extract %rows[2, 1] : i32 from vector<3x4xi32>
  %second = vector.extract_strided_slice %v {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xi32> to vector<1x4xi32>
  %d = vector.shape_cast %second : vector<1x4xi32> to vector<4xi32>
  return %a, %b, %c, %d : i32, i32, i32, vector<4xi32>
}

func.func @slices(%v: vector<8xi32>, %w: vector<3xi32>) -> (vector<2xi32>, vector<2xi32>, vector<2xi32>, vector<8xi32>) {
  %both = vector.insert_strided_slice %w, %v {offsets = [2], strides = [1]} : vector<3xi32> into vector<8xi32>
  %inside = vector.extract_strided_slice %both {offsets = [3], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
  %across = vector.extract_strided_slice %both {offsets = [4], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
  %outside = vector.extract_strided_slice %both {offsets = [5], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
  %back = vector.insert_strided_slice %outside, %v {offsets = [5], strides = [1]} : vector<2xi32> into vector<8xi32>
  return %inside, %across, %outside, %back : vector<2xi32>, vector<2xi32>, vector<2xi32>, vector<8xi32>
}

func.func @elements(%v: vector<2x2xi32>, %x: i32, %y: i32) -> (vector<2xi32>, vector<2xi32>, i32) {
  %start = ub.poison : vector<2xi32>
  %a = vector.insert %y, %start[1] : i32 into vector<2xi32>
  %b = vector.insert %x, %a[1] : i32 into vector<2xi32>
  %built = vector.insert %y, %b[0] : i32 into vector<2xi32>
  %all:4 = vector.to_elements %v : vector<2x2xi32>
  %row = vector.from_elements %all#2, %all#3 : vector<2xi32>
  %again:2 = vector.to_elements %built : vector<2xi32>
  return %built, %row, %again#1 : vector<2xi32>, vector<2xi32>, i32
}

func.func @halves(%v: vector<2xi32>, %w: vector<2xi32>, %u: vector<4xi32>) -> (vector<2xi32>, vector<4xi32>) {
  %zipped = vector.shuffle %v, %w [0, 2, 1, 3] : vector<2xi32>, vector<2xi32>
  %first, %second = vector.deinterleave %zipped : vector<4xi32> -> vector<2xi32>
  %even, %odd = vector.deinterleave %u : vector<4xi32> -> vector<2xi32>
  %whole = vector.interleave %even, %odd : vector<2xi32> -> vector<4xi32>
  return %second, %whole : vector<2xi32>, vector<4xi32>
}

func.func @masks(%a: i3) -> (vector<4xi1>, vector<4xi1>, vector<2x2xi1>, vector<4xi1>) {
  %c2 = arith.constant 2 : index
  %n = arith.index_cast %a : i3 to index
  %some = vector.create_mask %n, %c2 : vector<4x3xi1>
  %turned = vector.transpose %some, [1, 0] : vector<4x3xi1> to vector<3x4xi1>
  %set = vector.extract %turned[1] : vector<4xi1> from vector<3x4xi1>
  %clear = vector.extract %turned[2] : vector<4xi1> from vector<3x4xi1>
  %fixed = vector.create_mask %c2, %c2 : vector<4x3xi1>
  %corner = vector.extract_strided_slice %fixed {offsets = [1, 0], sizes = [2, 2], strides = [1, 1]} : vector<4x3xi1> to vector<2x2xi1>
  %step = vector.step : vector<4xindex>
  %four = arith.constant dense<4> : vector<4xindex>
  %below = arith.cmpi ult, %step, %four : vector<4xindex>
  return %set, %clear, %corner, %below : vector<4xi1>, vector<4xi1>, vector<2x2xi1>, vector<4xi1>
}

func.func @accesses(%m: memref<8xi32>, %mask: vector<4xi1>, %v: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>) {
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %any = memref.cast %m : memref<8xi32> to memref<?xi32>
  %all = vector.constant_mask [4] : vector<4xi1>
  %none = vector.constant_mask [0] : vector<4xi1>
  %step = vector.step : vector<4xindex>
  %a = vector.gather %any[%c1][%step], %all, %v : memref<?xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.compressstore %m[%c1], %none, %v : memref<8xi32>, vector<4xi1>, vector<4xi32>
  vector.scatter %m[%c1][%step], %mask, %v : memref<8xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32>
  %b = vector.mask %all { vector.transfer_read %any[%c1], %pad : memref<?xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %a, %b : vector<4xi32>, vector<4xi32>
}

// The op under the mask is not folded, although its operand is constant.
func.func @reductions(%mask: vector<2xi1>, %one: vector<1xi32>, %v: vector<2xi32>, %x: i32) -> (i32, i32, vector<2xi32>, i32) {
  %lanes = arith.constant dense<[3, 4]> : vector<2xi32>
  %some = vector.mask %mask { vector.reduction <add>, %lanes : vector<2xi32> into i32 } : vector<2xi1> -> i32
  %single = vector.reduction <mul>, %one, %x : vector<1xi32> into i32
  %each = vector.mask %mask { vector.multi_reduction <add>, %v, %lanes [] : vector<2xi32> to vector<2xi32> } : vector<2xi1> -> vector<2xi32>
  %zero = arith.constant 0 : i32
  %dot = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]} %v, %lanes, %zero : vector<2xi32>, vector<2xi32> into i32
  %sum = arith.addi %x, %dot : i32
  return %some, %single, %each, %sum : i32, i32, vector<2xi32>, i32
}

func.func @tensors(%t: tensor<4x4xi32>, %v: vector<4xi32>, %w: vector<4xi32>) -> (vector<4x2xi32>, tensor<4x4xi32>, tensor<4x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %a = vector.transfer_write %v, %t[%c0, %c0] : vector<4xi32>, tensor<4x4xi32>
  %b = vector.transfer_write %v, %a[%c1, %c0] : vector<4xi32>, tensor<4x4xi32>
  %c = vector.transfer_write %w, %b[%c0, %c0] : vector<4xi32>, tensor<4x4xi32>
  %row = vector.transfer_read %c[%c1, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, 0)>} : tensor<4x4xi32>, vector<4x2xi32>
  %old = vector.transfer_read %t[%c1, %c1], %pad : tensor<4x4xi32>, vector<4xi32>
  %same = vector.transfer_write %old, %t[%c1, %c1] : vector<4xi32>, tensor<4x4xi32>
  return %row, %c, %same : vector<4x2xi32>, tensor<4x4xi32>, tensor<4x4xi32>
}

func.func @rows(%v: vector<2x2xi32>, %row: vector<2xi32>, %x: i32) -> (vector<2x2xi32>, vector<2x2xi32>) {
  %a = vector.insert %row, %v[0] : vector<2xi32> into vector<2x2xi32>
  %same = vector.insert %row, %a[1] : vector<2xi32> into vector<2x2xi32>
  %b = vector.insert %row, %v[1] : vector<2xi32> into vector<2x2xi32>
  %c = vector.insert %x, %b[0, 0] : i32 into vector<2x2xi32>
  %mixed = vector.insert %x, %c[0, 1] : i32 into vector<2x2xi32>
  return %same, %mixed : vector<2x2xi32>, vector<2x2xi32>
}
