// Every kind of initial value.
memref.global "private" constant @flags : memref<3xi1> = dense<[true, false, true]>
memref.global "private" @same : memref<100xf64> = dense<2.5> {alignment = 128}
memref.global "private" @scalar : memref<i16> = dense<-7>
memref.global "private" @indices : memref<2xindex> = dense<[5, 6]>
memref.global "private" @few : memref<2x3xi32> = sparse<[[0, 1], [1, 2]], [4, 9]>
memref.global "private" @blob : memref<2xi16> = dense_resource<halves>
memref.global "private" @bytes : memref<2xui8> = dense<[1, 200]>
memref.global "private" @signed : memref<2xsi8> = dense<[1, -56]>
memref.global "private" @nothing : memref<0xi32> = dense<>
memref.global @blank : memref<4xi32> = uninitialized

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c99 = arith.constant 99 : index
  %c127 = arith.constant 127 : index
  %flags = memref.get_global @flags : memref<3xi1>
  %no = memref.load %flags[%c1] : memref<3xi1>
  // CHECK: 0
  vector.print %no : i1
  %yes = memref.load %flags[%c2] : memref<3xi1>
  // CHECK: 1
  vector.print %yes : i1

  %same = memref.get_global @same : memref<100xf64>
  %last = memref.load %same[%c99] : memref<100xf64>
  // CHECK: 2.5
  vector.print %last : f64
  %address = memref.extract_aligned_pointer_as_index %same : memref<100xf64> -> index
  %low = arith.andi %address, %c127 : index
  // CHECK: 0
  vector.print %low : index

  %scalar = memref.get_global @scalar : memref<i16>
  %short = memref.load %scalar[] : memref<i16>
  // CHECK: -7
  vector.print %short : i16
  %indices = memref.get_global @indices : memref<2xindex>
  %index = memref.load %indices[%c1] : memref<2xindex>
  // CHECK: 6
  vector.print %index : index
  %few = memref.get_global @few : memref<2x3xi32>
  %given = memref.load %few[%c1, %c2] : memref<2x3xi32>
  // CHECK: 9
  vector.print %given : i32
  %omitted = memref.load %few[%c1, %c1] : memref<2x3xi32>
  // CHECK: 0
  vector.print %omitted : i32
  %blob = memref.get_global @blob : memref<2xi16>
  %half = memref.load %blob[%c1] : memref<2xi16>
  // CHECK: 258
  vector.print %half : i16
  %bytes = memref.get_global @bytes : memref<2xui8>
  %unsigned = memref.load %bytes[%c1] : memref<2xui8>
  // CHECK: 200
  vector.print %unsigned : ui8
  %signed = memref.get_global @signed : memref<2xsi8>
  %negative = memref.load %signed[%c1] : memref<2xsi8>
  // CHECK: -56
  vector.print %negative : si8
  %nothing = memref.get_global @nothing : memref<0xi32>
  %length = memref.dim %nothing, %c0 : memref<0xi32>
  // CHECK: 0
  vector.print %length : index

  %blank = memref.get_global @blank : memref<4xi32>
  memref.store %given, %blank[%c2] : memref<4xi32>
  %again = memref.get_global @blank : memref<4xi32>
  %written = memref.load %again[%c2] : memref<4xi32>
  // CHECK: 9
  vector.print %written : i32
  return
}

{-# dialect_resources: { builtin: { halves: "0x0200000007000201" } } #-}
