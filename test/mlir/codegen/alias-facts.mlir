// Facts let a load pass a store, and two accesses become one. Without them neither happens, and the
// program prints the same.
// REQUIRES: qemu-aarch64 aarch64-linux-gnu-gcc
// RUN: ropt --target=x86_64 --stop-after=legalize %s -o %t.x64 && FileCheck %s --check-prefix=FACTS < %t.x64
// RUN: ropt --target=aarch64 --stop-after=legalize %s -o %t.a64
// RUN: sed 's/ alias <[^>]*>//' %t.x64 > %t.x64.bare && sed 's/ alias <[^>]*>//' %t.a64 > %t.a64.bare
// RUN: ropt --target=x86_64 --start-after=legalize %t.x64 | FileCheck %s --check-prefixes=X64,FOLDED
// RUN: ropt --target=x86_64 --start-after=legalize %t.x64.bare | FileCheck %s --check-prefixes=X64,LOADED
// RUN: ropt --target=aarch64 --start-after=legalize %t.a64 | FileCheck %s --check-prefix=PAIRED
// RUN: ropt --target=aarch64 --start-after=legalize %t.a64.bare | not grep -E '(ld|st)p .*\[x'
// RUN: ropt --target=x86_64 --start-after=legalize %t.x64.bare --run | diff - alias-facts.out
// RUN: ropt --target=aarch64 --start-after=legalize %t.a64.bare --run | diff - alias-facts.out

memref.global "private" @left : memref<4xi64> = dense<[1, 2, 3, 4]>
memref.global "private" @right : memref<4xi64> = dense<[10, 20, 30, 40]>

// FACTS-LABEL: @other_object
// FACTS:       mem.load {{.*}} alias <object 0, size 8>
// FACTS:       mem.store {{.*}} alias <object 1, offset 8, size 8>
// X64-LABEL:   other_object:
// FOLDED:      imulq {{.*}}(%
// LOADED:      imulq %
func.func @other_object(%i: index, %x: i64) -> i64 attributes {no_inline} {
  %left = memref.get_global @left : memref<4xi64>
  %right = memref.get_global @right : memref<4xi64>
  %value = memref.load %left[%i] : memref<4xi64>
  affine.store %x, %right[1] : memref<4xi64>
  %product = arith.muli %x, %value : i64
  return %product : i64
}

// FACTS-LABEL: @maybe_the_same
// FACTS:       mem.load {{.*}} alias <pointer 0, offset 16, size 8>
// FACTS:       mem.store {{.*}} alias <pointer 1, offset 16, size 8>
// X64-LABEL:   maybe_the_same:
// X64:         imulq %
func.func @maybe_the_same(%a: memref<4xi64>, %b: memref<4xi64>, %x: i64) -> i64 attributes {no_inline} {
  %value = affine.load %a[2] : memref<4xi64>
  affine.store %x, %b[2] : memref<4xi64>
  %product = arith.muli %x, %value : i64
  return %product : i64
}

// PAIRED-LABEL: within_one:
// PAIRED-NOT:   {{ldr|str}}
// PAIRED:       ldp x{{.*}}, [x1]
// PAIRED-NEXT:  stp x{{.*}}, [x1, #16]
func.func @within_one(%m: memref<4xi64>) attributes {no_inline} {
  %a = affine.load %m[0] : memref<4xi64>
  affine.store %a, %m[3] : memref<4xi64>
  %b = affine.load %m[1] : memref<4xi64>
  affine.store %b, %m[2] : memref<4xi64>
  return
}

// The first store may write what the second load reads.
// PAIRED-LABEL: between_two:
// PAIRED-NOT:   {{ldp|stp}}
// PAIRED:       ret
func.func @between_two(%from: memref<4xi64>, %to: memref<4xi64>) attributes {no_inline} {
  %a = affine.load %from[0] : memref<4xi64>
  affine.store %a, %to[1] : memref<4xi64>
  %b = affine.load %from[1] : memref<4xi64>
  affine.store %b, %to[2] : memref<4xi64>
  return
}

// PAIRED-LABEL: floats_and_zeros:
// PAIRED-DAG:   ldp s{{.*}}, [x1, #4]
// PAIRED-DAG:   stp s{{.*}}, [x1, #4]
// PAIRED-DAG:   stp wzr, wzr, [x1, #12]
func.func @floats_and_zeros(%m: memref<5xf32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %a = affine.load %m[2] : memref<5xf32>
  %b = affine.load %m[1] : memref<5xf32>
  affine.store %a, %m[1] : memref<5xf32>
  affine.store %zero, %m[4] : memref<5xf32>
  affine.store %b, %m[2] : memref<5xf32>
  affine.store %zero, %m[3] : memref<5xf32>
  return
}

memref.global "private" @floats : memref<5xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0]>

func.func @main() {
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i64
  %left = memref.get_global @left : memref<4xi64>
  %right = memref.get_global @right : memref<4xi64>
  %floats = memref.get_global @floats : memref<5xf32>
  %a = call @other_object(%c2, %seven) : (index, i64) -> i64
  vector.print %a : i64
  %b = call @maybe_the_same(%left, %left, %seven) : (memref<4xi64>, memref<4xi64>, i64) -> i64
  vector.print %b : i64
  call @within_one(%left) : (memref<4xi64>) -> ()
  call @between_two(%right, %right) : (memref<4xi64>, memref<4xi64>) -> ()
  call @floats_and_zeros(%floats) : (memref<5xf32>) -> ()
  affine.for %i = 0 to 4 {
    %l = affine.load %left[%i] : memref<4xi64>
    %r = affine.load %right[%i] : memref<4xi64>
    %f = affine.load %floats[%i + 1] : memref<5xf32>
    vector.print %l : i64
    vector.print %r : i64
    vector.print %f : f32
  }
  return
}
