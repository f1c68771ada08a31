#inside = affine_set<(i)[n] : (i >= 2, i <= n - 2, i mod 2 == 0)>

func.func @run(%n: index) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %cells = memref.alloc(%n) : memref<?xi32>
  // Tiles of three, of which the last is cut short, are filled backward.
  affine.for %tile = 0 to %n step 3 {
    affine.for %i = max affine_map<(t) -> (t, 0)>(%tile) to min affine_map<(t)[n] -> (t + 3, n)>(%tile)[%n] {
      %value = arith.index_cast %i : index to i32
      affine.prefetch %cells[%i], write, locality<3>, data : memref<?xi32>
      affine.store %value, %cells[symbol(%n) - %i - 1] : memref<?xi32>
    }
  }
  %sum = affine.for %i = -1 to %n iter_args(%so_far = %zero) -> i32 {
    affine.if affine_set<(i) : (i == 1)>(%i) { vector.print str "one " }
    %term = affine.if #inside(%i)[%n] -> i32 {
      %cell = affine.load %cells[%i] : memref<?xi32>
      affine.yield %cell : i32
    } else {
      affine.yield %zero : i32
    }
    %next = arith.addi %so_far, %term : i32
    affine.yield %next : i32
  }
  vector.print %sum : i32
  memref.dealloc %cells : memref<?xi32>
  return
}

func.func @reduce(%n: index) attributes {no_inline} {
  %r:8 = affine.parallel (%i, %j) = (max(1, %n - 9), 0) to (min(%n, 4), 3) step (1, 2)
      reduce ("addi", "muli", "andi", "ori", "addf", "mulf", "maximumf", "minimumf")
      -> (i32, i32, i32, i32, f32, f32, f32, f32) {
    %sum = affine.apply affine_map<(i, j) -> (i + j)>(%i, %j)
    %k = arith.index_cast %sum : index to i32
    %x = arith.sitofp %k : i32 to f32
    affine.yield %k, %k, %k, %k, %x, %x, %x, %x : i32, i32, i32, i32, f32, f32, f32, f32
  }
  vector.print %r#0 : i32 punctuation <comma>
  vector.print %r#1 : i32 punctuation <comma>
  vector.print %r#2 : i32 punctuation <comma>
  vector.print %r#3 : i32 punctuation <comma>
  vector.print %r#4 : f32 punctuation <comma>
  vector.print %r#5 : f32 punctuation <comma>
  vector.print %r#6 : f32 punctuation <comma>
  vector.print %r#7 : f32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  // CHECK: one 9
  call @run(%c8) : (index) -> ()
  // CHECK-NEXT: 0
  call @run(%c0) : (index) -> ()
  // CHECK-NEXT: 18, 360, 0, 7, 18, 360, 5, 1
  call @reduce(%c8) : (index) -> ()
  // CHECK-NEXT: 0, 1, -1, 0, 0, 1, -inf, inf
  call @reduce(%c0) : (index) -> ()
  %kept = affine.parallel () = () to () reduce ("assign") -> index { affine.yield %c8 : index }
  // CHECK-NEXT: 8
  vector.print %kept : index
  return
}
