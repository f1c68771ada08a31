// RUN: pixel-opt --canonicalize %s | FileCheck %s
// RUN: sed 's/i8/f32/g' %s | not pixel-opt 2>&1 | FileCheck %s --check-prefix=FLOAT

// CHECK-LABEL: func.func @undone
// CHECK-NEXT: return %arg0
func.func @undone(%x: i8) -> i8 {
  // FLOAT: :[[@LINE+1]]:{{.*}} error: {{.*}}pixel.invert{{.*}}integer
  %once = pixel.invert %x : i8
  %twice = pixel.invert %once : i8
  %mean = pixel.blend %x, %twice : i8
  return %mean : i8
}
