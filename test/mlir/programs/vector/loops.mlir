// Loops that the legalizer reshapes at -O2, at trip counts on both sides of each edge.

// Transfers that run past the end, at two offsets and under a bound on the row.
func.func @blur(%in: memref<?x?xi16>, %out: memref<?xi16>, %row: index, %from: index, %to: index) attributes {no_inline} {
  %c3 = arith.constant 3 : index
  %c12 = arith.constant 12 : index
  %pad = arith.constant 1000 : i16
  scf.for %x = %from to %to step %c12 {
    %later = arith.addi %x, %c3 : index
    %a = vector.transfer_read %in[%row, %x], %pad : memref<?x?xi16>, vector<2x12xi16>
    %b = vector.transfer_read %in[%row, %later], %pad : memref<?x?xi16>, vector<12xi16>
    %lower = vector.extract %a[1] : vector<12xi16> from vector<2x12xi16>
    %sum = arith.addi %lower, %b : vector<12xi16>
    vector.transfer_write %sum, %out[%x] : vector<12xi16>, memref<?xi16>
  }
  return
}

// A mask by `affine.min`, a carried value that is used later, and a loop that ends before its mask does.
func.func @masked_sum(%in: memref<?xi16>, %count: index, %to: index) -> i16 attributes {no_inline} {
  %zeros = arith.constant dense<0> : vector<8xi16>
  %sums = affine.for %i = 0 to %to step 8 iter_args(%sum = %zeros) -> vector<8xi16> {
    %left = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%count]
    %mask = vector.create_mask %left : vector<8xi1>
    %part = vector.maskedload %in[%i], %mask, %zeros : memref<?xi16>, vector<8xi1>, vector<8xi16> into vector<8xi16>
    %next = arith.addi %sum, %part : vector<8xi16>
    affine.yield %next : vector<8xi16>
  }
  %total = vector.reduction <add>, %sums : vector<8xi16> into i16
  return %total : i16
}

// More accumulators than any target has registers, two of which depend on each other.
func.func @tile(%in: memref<?xi16>, %to: index) -> (i64, i64, index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %narrow = vector.load %in[%c0] : memref<?xi16>, vector<16xi16>
  %row = arith.extsi %narrow : vector<16xi16> to vector<16xi32>
  %start = vector.outerproduct %row, %row : vector<16xi32>, vector<16xi32>
  %end:4 = scf.for %k = %c0 to %to step %c1 iter_args(%sums = %start, %p = %row, %q = %row, %n = %c1)
      -> (vector<16x16xi32>, vector<16xi32>, vector<16xi32>, index) {
    %next = vector.load %in[%k] : memref<?xi16>, vector<16xi16>
    %a = arith.extsi %next : vector<16xi16> to vector<16xi32>
    %more = vector.outerproduct %a, %row, %sums : vector<16xi32>, vector<16xi32>
    %r = arith.addi %p, %a : vector<16xi32>
    %m = arith.addi %n, %k : index
    scf.yield %more, %q, %r, %m : vector<16x16xi32>, vector<16xi32>, vector<16xi32>, index
  }
  %flat = vector.shape_cast %end#0 : vector<16x16xi32> to vector<256xi32>
  %wide = arith.extsi %flat : vector<256xi32> to vector<256xi64>
  %steps = vector.step : vector<256xindex>
  %weights = arith.index_cast %steps : vector<256xindex> to vector<256xi64>
  %weighted = arith.muli %wide, %weights : vector<256xi64>
  %first = vector.reduction <add>, %weighted : vector<256xi64> into i64
  %lane = vector.extract %end#1[13] : i32 from vector<16xi32>
  %second = arith.extsi %lane : i32 to i64
  return %first, %second, %end#3 : i64, i64, index
}

// Only the lanes of the first two sums may be paired: a lane of the third is read.
func.func @dot(%in: memref<?xi16>, %to: index) -> (i32, i32, i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : vector<18xi32>
  %end:3 = scf.for %k = %c0 to %to step %c1 iter_args(%s = %ones, %t = %ones, %u = %ones)
      -> (vector<18xi32>, vector<18xi32>, vector<18xi32>) {
    %words = vector.load %in[%k] : memref<?xi16>, vector<18xi16>
    %bytes = arith.trunci %words : vector<18xi16> to vector<18xi8>
    %a = arith.extsi %words : vector<18xi16> to vector<18xi32>
    %b = arith.extui %bytes : vector<18xi8> to vector<18xi32>
    %c = arith.extsi %bytes : vector<18xi8> to vector<18xi32>
    %product = arith.muli %a, %b : vector<18xi32>
    %square = arith.muli %a, %a : vector<18xi32>
    %s1 = arith.addi %s, %product overflow<nsw> : vector<18xi32>
    %t1 = arith.addi %c, %t : vector<18xi32>
    %u1 = arith.addi %u, %square : vector<18xi32>
    scf.yield %s1, %t1, %u1 : vector<18xi32>, vector<18xi32>, vector<18xi32>
  }
  %s = vector.reduction <add>, %end#0 : vector<18xi32> into i32
  %t = vector.reduction <add>, %end#1 : vector<18xi32> into i32
  %u = vector.extract %end#2[17] : i32 from vector<18xi32>
  return %s, %t, %u : i32, i32, i32
}

// The first expression fits 16 bits throughout. The second does not where it shifts.
func.func @narrow(%in: memref<?xi16>, %at: index) attributes {no_inline} {
  %words = vector.load %in[%at] : memref<?xi16>, vector<10xi16>
  %bytes = vector.bitcast %words : vector<10xi16> to vector<20xi8>
  %even, %odd = vector.deinterleave %bytes : vector<20xi8> -> vector<10xi8>
  %a = arith.extui %even : vector<10xi8> to vector<10xi32>
  %b = arith.extui %odd : vector<10xi8> to vector<10xi32>
  %seven = arith.constant dense<7> : vector<10xi32>
  %small = arith.constant dense<250> : vector<10xi32>
  %large = arith.constant dense<400> : vector<10xi32>
  %0 = arith.muli %a, %small overflow<nsw> : vector<10xi32>
  %1 = arith.addi %0, %b : vector<10xi32>
  %2 = arith.shrui %1, %seven : vector<10xi32>
  %3 = arith.trunci %2 : vector<10xi32> to vector<10xi8>
  vector.print %3 : vector<10xi8>
  %4 = arith.muli %b, %large : vector<10xi32>
  %5 = arith.shrui %4, %seven : vector<10xi32>
  %6 = arith.trunci %5 : vector<10xi32> to vector<10xi16>
  vector.print %6 : vector<10xi16>
  %7 = arith.subi %a, %b : vector<10xi32>
  %8 = arith.muli %7, %7 : vector<10xi32>
  %9 = vector.reduction <add>, %8 : vector<10xi32> into i32
  vector.print %9 : i32
  %10 = arith.subi %b, %a : vector<10xi32>
  %11 = math.absi %10 : vector<10xi32>
  %12 = vector.reduction <add>, %11 : vector<10xi32> into i32
  vector.print %12 : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c42 = arith.constant 42 : index
  %c50 = arith.constant 50 : index
  %c100 = arith.constant 100 : index
  %numbers = memref.alloc(%c100) : memref<?xi16>
  affine.for %i = 0 to 100 {
    %number = affine.apply affine_map<(i) -> ((i * 377) mod 1009 - 500)>(%i)
    %lane = arith.index_cast %number : index to i16
    memref.store %lane, %numbers[%i] : memref<?xi16>
  }
  scf.for %n = %c0 to %c42 step %c1 {
    %rows = memref.reinterpret_cast %numbers to offset: [0], sizes: [%c2, %n], strides: [%n, 1]
      : memref<?xi16> to memref<?x?xi16>
    %out = memref.alloc(%n) : memref<?xi16>
    %row = arith.remui %n, %c2 : index
    %half = arith.divui %n, %c3 : index
    func.call @blur(%rows, %out, %c0, %c0, %n) : (memref<?x?xi16>, memref<?xi16>, index, index, index) -> ()
    func.call @blur(%rows, %out, %row, %c1, %half) : (memref<?x?xi16>, memref<?xi16>, index, index, index) -> ()
    %all = func.call @masked_sum(%out, %n, %c50) : (memref<?xi16>, index, index) -> i16
    %some = func.call @masked_sum(%numbers, %c42, %n) : (memref<?xi16>, index, index) -> i16
    %pair = vector.from_elements %all, %some : vector<2xi16>
    vector.print %pair : vector<2xi16>
    memref.dealloc %out : memref<?xi16>
  }
  scf.for %n = %c0 to %c3 step %c1 {
    %to = arith.muli %n, %n : index
    %tile:3 = func.call @tile(%numbers, %to) : (memref<?xi16>, index) -> (i64, i64, index)
    vector.print %tile#0 : i64
    vector.print %tile#1 : i64
    vector.print %tile#2 : index
    %dot:3 = func.call @dot(%numbers, %to) : (memref<?xi16>, index) -> (i32, i32, i32)
    func.call @narrow(%numbers, %to) : (memref<?xi16>, index) -> ()
    %three = vector.from_elements %dot#0, %dot#1, %dot#2 : vector<3xi32>
    vector.print %three : vector<3xi32>
  }
  memref.dealloc %numbers : memref<?xi16>
  return
}
