// RUN: ropt --lower %s | ropt --interpret | diff - memory.out

memref.global "private" @table : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>
memref.global "private" @flags : memref<3xi1> = dense<[true, false, true]>

func.func @show(%m: memref<2x4xi32>) {
  %whole = vector.type_cast %m : memref<2x4xi32> to memref<vector<2x4xi32>>
  %all = memref.load %whole[] : memref<vector<2x4xi32>>
  vector.print %all : vector<2x4xi32>
  return
}

func.func @access(%m: memref<2x4xi32>, %mask: vector<4xi1>, %zero: index, %one: index, %two: index) {
  %0 = vector.load %m[%zero, %one] : memref<2x4xi32>, vector<2x2xi32>
  vector.print %0 : vector<2x2xi32>
  // A 1-D access may cross a row.
  %1 = vector.load %m[%zero, %two] : memref<2x4xi32>, vector<4xi32>
  vector.print %1 : vector<4xi32>
  %2 = vector.load %m[%one, %one] : memref<2x4xi32>, vector<i32>
  vector.print %2 : vector<i32>
  // The last lane is masked off, and lies past the allocation.
  %other = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %3 = vector.maskedload %m[%one, %one], %mask, %other : memref<2x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %3 : vector<4xi32>
  %4 = vector.expandload %m[%one, %two], %mask, %other : memref<2x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %4 : vector<4xi32>
  %offsets = arith.constant dense<[1, 100, -2, 100]> : vector<4xi8>
  %5 = vector.gather %m[%one, %two] [%offsets], %mask, %other : memref<2x4xi32>, vector<4xi8>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %5 : vector<4xi32>

  vector.store %0, %m[%zero, %two] : memref<2x4xi32>, vector<2x2xi32>
  call @show(%m) : (memref<2x4xi32>) -> ()
  vector.maskedstore %m[%one, %one], %mask, %other : memref<2x4xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %m[%zero, %zero], %mask, %other : memref<2x4xi32>, vector<4xi1>, vector<4xi32>
  call @show(%m) : (memref<2x4xi32>) -> ()
  vector.scatter %m[%zero, %two] [%offsets], %mask, %1 : memref<2x4xi32>, vector<4xi8>, vector<4xi1>, vector<4xi32>
  call @show(%m) : (memref<2x4xi32>) -> ()
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %m = memref.get_global @table : memref<2x4xi32>
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  call @access(%m, %mask, %zero, %one, %two) : (memref<2x4xi32>, vector<4xi1>, index, index, index) -> ()

  // An element of i1 takes a byte, though a vector's lanes are bits.
  %flags = memref.get_global @flags : memref<3xi1>
  %0 = vector.load %flags[%zero] : memref<3xi1>, vector<2xi1>
  vector.store %0, %flags[%one] : memref<3xi1>, vector<2xi1>
  %1 = affine.vector_load %flags[0] : memref<3xi1>, vector<3xi1>
  vector.print %1 : vector<3xi1>

  // The rows of an affine access follow the memref's strides too.
  %2 = affine.vector_load %m[0, %one + 1] : memref<2x4xi32>, vector<2x2xi32>
  affine.vector_store %2, %m[0, 0] : memref<2x4xi32>, vector<2x2xi32>
  call @show(%m) : (memref<2x4xi32>) -> ()
  return
}
