// RUN: ropt %s | golden
// RUN: ropt --mlir-print-op-generic %s | ropt | golden
// RUN: ropt %s | ropt | golden

func.func @elements(%v: vector<4x[2]xf32>, %s: vector<[8]xf32>, %p: vector<2xf32>, %i: index) {
  %0 = vector.extract %v[%i, -1] : f32 from vector<4x[2]xf32>
  %1 = vector.insert %0, %v[3, %i] {note} : f32 into vector<4x[2]xf32>
  %2 = vector.extract %p[0] : vector<1xf32> from vector<2xf32>
  %3:2 = vector.to_elements %p : vector<2xf32>
  %4 = vector.from_elements %3#1, %0 : vector<2x1xf32>
  %5 = vector.scalable.extract %s[4] : vector<2xf32> from vector<[8]xf32>
  %6 = vector.scalable.insert %5, %s[2] : vector<2xf32> into vector<[8]xf32>
  %7 = vector.step : vector<[4]xindex>
  %8 = vector.vscale
  %six = arith.constant 6 : index
  %9 = arith.muli %six, %8 : index
  return
}

func.func @shapes(%v: vector<2x6xi8>, %z: vector<i8>, %m: memref<2x4xi8>) {
  %0 = vector.broadcast %z : vector<i8> to vector<[3]xi8>
  %1 = vector.shuffle %z, %z [1, -1, 0] : vector<i8>, vector<i8>
  %2 = vector.interleave %v, %v : vector<2x6xi8> -> vector<2x12xi8>
  %3:2 = vector.deinterleave %v : vector<2x6xi8> -> vector<2x3xi8>
  %4 = vector.transpose %v, [1, 0] : vector<2x6xi8> to vector<6x2xi8>
  %5 = vector.extract_strided_slice %v {offsets = [1], sizes = [1], strides = [1]} : vector<2x6xi8> to vector<1x6xi8>
  %6 = vector.insert_strided_slice %1, %v {offsets = [1, 3], strides = [1]} : vector<3xi8> into vector<2x6xi8>
  %7 = vector.shape_cast %v : vector<2x6xi8> to vector<3x4xi8>
  %8 = vector.bitcast %v : vector<2x6xi8> to vector<2x3xf16>
  %9 = vector.type_cast %m : memref<2x4xi8> to memref<vector<2x4xi8>>
  return
}

func.func @memory(%m: memref<?x9xf32>, %t: tensor<9xf32>, %v: vector<3xf32>, %k: vector<3xi1>, %o: vector<3xi16>, %i: index, %x: f32) {
  %0 = vector.load %m[%i, %i] {nontemporal = true} : memref<?x9xf32>, vector<3xf32>
  vector.store %0, %m[%i, %i] {alignment = 4} : memref<?x9xf32>, vector<3xf32>
  %1 = vector.maskedload %m[%i, %i], %k, %v : memref<?x9xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.maskedstore %m[%i, %i], %k, %v : memref<?x9xf32>, vector<3xi1>, vector<3xf32>
  %2 = vector.expandload %m[%i, %i], %k, %v : memref<?x9xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.compressstore %m[%i, %i], %k, %v : memref<?x9xf32>, vector<3xi1>, vector<3xf32>
  %3 = vector.gather %t[%i] [%o], %k, %v : tensor<9xf32>, vector<3xi16>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  %4 = vector.scatter %t[%i] [%o], %k, %v : tensor<9xf32>, vector<3xi16>, vector<3xi1>, vector<3xf32> -> tensor<9xf32>
  %5 = vector.transfer_read %m[%i, %i], %x, %k {permutation_map = affine_map<(a, b) -> (0, a)>, in_bounds = [true, false]} : memref<?x9xf32>, vector<5x3xf32>
  %6 = vector.transfer_write %v, %t[%i] {in_bounds = [false]} : vector<3xf32>, tensor<9xf32>
  %7 = vector.mask %k, %v { vector.transfer_read %t[%i], %x : tensor<9xf32>, vector<3xf32> } : vector<3xi1> -> vector<3xf32>
  vector.mask %k { vector.transfer_write %v, %m[%i, %i] : vector<3xf32>, memref<?x9xf32> } {note} : vector<3xi1>
  %8:2 = vector.mask %k { vector.yield %v, %x : vector<3xf32>, f32 } : vector<3xi1> -> (vector<3xf32>, f32)
  %9 = vector.create_mask %i : vector<i1>
  %10 = vector.constant_mask [2, 4] : vector<3x[4]xi1>
  return
}

func.func @arithmetic(%v: vector<3xf32>, %m: vector<3x3xf32>, %x: f32) {
  %0 = vector.reduction <mul>, %v, %x fastmath<reassoc> : vector<3xf32> into f32
  %1 = vector.multi_reduction <minimumf>, %m, %x [0, 1] : vector<3x3xf32> to f32
  %2:2 = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1} : vector<3x3xf32>, vector<3xf32>
  %3 = vector.fma %v, %v, %v : vector<3xf32>
  %4 = vector.outerproduct %v, %x : vector<3xf32>, f32
  %5 = vector.outerproduct %v, %v, %m {note} : vector<3xf32>, vector<3xf32>
  %6 = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"], note
  } %m, %v, %v : vector<3x3xf32>, vector<3xf32> into vector<3xf32>
  vector.print
  %7 = arith.addf %x, %x : f32
  vector.print %v : vector<3xf32> punctuation <comma>
  vector.print str "done\n"
  return
}
