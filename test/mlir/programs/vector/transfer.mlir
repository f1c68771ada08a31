// RUN: ropt --lower %s | ropt --interpret | diff - transfer.out

#swap = affine_map<(i, j) -> (j, i)>
#column = affine_map<(i, j) -> (i)>
#repeat = affine_map<(i, j) -> (j, 0)>

memref.global "private" @table : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>

func.func @reads(%m: memref<?x?xf32>, %zero: index, %one: index) {
  %pad = arith.constant -1.0 : f32
  %0 = vector.transfer_read %m[%one, %one], %pad : memref<?x?xf32>, vector<2x3xf32>
  vector.print %0 : vector<2x3xf32>
  %1 = vector.transfer_read %m[%zero, %one], %pad {permutation_map = #column} : memref<?x?xf32>, vector<3xf32>
  vector.print %1 : vector<3xf32>
  %2 = vector.transfer_read %m[%zero, %one], %pad {permutation_map = #column, in_bounds = [true]} : memref<?x?xf32>, vector<2xf32>
  vector.print %2 : vector<2xf32>
  %3 = vector.transfer_read %m[%one, %one], %pad {permutation_map = #repeat, in_bounds = [false, true]} : memref<?x?xf32>, vector<3x2xf32>
  vector.print %3 : vector<3x2xf32>
  %4 = vector.transfer_read %m[%one, %zero], %pad : memref<?x?xf32>, vector<f32>
  vector.print %4 : vector<f32>
  // A mask follows memory's order of dimensions, not the vector's.
  %mask = arith.constant dense<[[true, false, true], [false, true, true]]> : vector<2x3xi1>
  %5 = vector.transfer_read %m[%zero, %zero], %pad, %mask {permutation_map = #swap} : memref<?x?xf32>, vector<3x2xf32>
  vector.print %5 : vector<3x2xf32>
  %other = arith.constant dense<9.0> : vector<3x2xf32>
  %6 = vector.mask %mask, %other { vector.transfer_read %m[%zero, %one], %pad {permutation_map = #swap} : memref<?x?xf32>, vector<3x2xf32> } : vector<2x3xi1> -> vector<3x2xf32>
  vector.print %6 : vector<3x2xf32>
  return
}

func.func @writes(%m: memref<?x?xf32>, %zero: index, %one: index) {
  %square = arith.constant dense<[[10.0, 20.0], [30.0, 40.0]]> : vector<2x2xf32>
  vector.transfer_write %square, %m[%one, %one] {permutation_map = #swap} : vector<2x2xf32>, memref<?x?xf32>
  %line = arith.constant dense<[7.0, 8.0, 9.0]> : vector<3xf32>
  %mask = arith.constant dense<[false, true, true]> : vector<3xi1>
  vector.mask %mask { vector.transfer_write %line, %m[%zero, %zero] {permutation_map = #column} : vector<3xf32>, memref<?x?xf32> } : vector<3xi1>
  %all = vector.load %m[%zero, %zero] : memref<?x?xf32>, vector<2x3xf32>
  vector.print %all : vector<2x3xf32>
  return
}

func.func @of_vectors(%zero: index, %one: index) {
  %m = memref.alloca() : memref<2xvector<3xi16>>
  %rows = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : vector<3x3xi16>
  vector.transfer_write %rows, %m[%zero] : vector<3x3xi16>, memref<2xvector<3xi16>>
  %pad = arith.constant dense<[-1, -2, -3]> : vector<3xi16>
  %0 = vector.transfer_read %m[%one], %pad : memref<2xvector<3xi16>>, vector<2x3xi16>
  vector.print %0 : vector<2x3xi16>
  %1 = vector.load %m[%zero] : memref<2xvector<3xi16>>, vector<3xi16>
  vector.print %1 : vector<3xi16>
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %table = memref.get_global @table : memref<2x3xf32>
  %m = memref.cast %table : memref<2x3xf32> to memref<?x?xf32>
  call @reads(%m, %zero, %one) : (memref<?x?xf32>, index, index) -> ()
  call @writes(%m, %zero, %one) : (memref<?x?xf32>, index, index) -> ()
  call @of_vectors(%zero, %one) : (index, index) -> ()
  return
}
