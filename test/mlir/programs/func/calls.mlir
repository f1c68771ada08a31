// Memrefs and functions as arguments and results.
!strided = memref<?xi32, strided<[?], offset: ?>>
!splitter = (memref<6xi32>, index) -> (!strided, i8, !strided)

memref.global "private" constant @digits : memref<6xi32> = dense<[3, 1, 4, 1, 5, 9]>

func.func private @halves(%m: memref<6xi32>, %step: index) -> (!strided, i8, !strided) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %mark = arith.constant 1 : i8
  %front = memref.subview %m[%c0] [%c3] [%step] : memref<6xi32> to !strided
  %back = memref.subview %m[%c3] [%c3] [%step] : memref<6xi32> to !strided
  return %front, %mark, %back : !strided, i8, !strided
}

func.func private @alternate(%m: memref<6xi32>, %first: index) -> (!strided, i8, !strided) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %mark = arith.constant 2 : i8
  %even = memref.subview %m[%c0] [%c3] [%c2] : memref<6xi32> to !strided
  %odd = memref.subview %m[%first] [%c3] [%c2] : memref<6xi32> to !strided
  return %even, %mark, %odd : !strided, i8, !strided
}

func.func @choose(%by_halves: i1) -> !splitter attributes {no_inline} {
  %halves = constant @halves : !splitter
  %alternate = constant @alternate : !splitter
  %chosen = arith.select %by_halves, %halves, %alternate : !splitter
  return %chosen : !splitter
}

func.func @apply(%split: !splitter, %which: i32) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %digits = memref.get_global @digits : memref<6xi32>
  %a, %mark, %b = call_indirect %split(%digits, %c1) : !splitter
  cf.switch %which : i32, [default: ^show(%a : !strided), 1: ^show(%b : !strided)]
^show(%m: !strided):
  %middle = memref.load %m[%c1] : !strided
  vector.print %mark : i8 punctuation <comma>
  vector.print %middle : i32
  return
}

func.func @main() {
  %yes = arith.constant true
  %no = arith.constant false
  %first = arith.constant 0 : i32
  %second = arith.constant 1 : i32
  %halves = call @choose(%yes) : (i1) -> !splitter
  %alternate = call @choose(%no) : (i1) -> !splitter
  // CHECK: 1, 5
  call @apply(%halves, %second) : (!splitter, i32) -> ()
  // CHECK: 2, 4
  call @apply(%alternate, %first) : (!splitter, i32) -> ()
  return
}
