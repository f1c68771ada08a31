// The forms that vector code takes at each level. `test/tests/operations` checks what it computes.
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v2 %s | FileCheck %s --check-prefixes=CHECK,SSE
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 %s | FileCheck %s --check-prefixes=CHECK,VEX,AVX2
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v4 %s | FileCheck %s --check-prefixes=CHECK,VEX,AVX512

// SSE faults on an operand in memory that is not aligned.
// CHECK-LABEL: folded_load:
// SSE:         movups (%rsi), [[X:%xmm[0-9]+]]
// SSE-NEXT:    paddd [[X]], %xmm0
// VEX:         vpaddd (%rsi), %xmm0, %xmm0
// CHECK-NEXT:  ret
func.func @folded_load(%m: memref<4xi32>, %x: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %y = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  %sum = arith.addi %y, %x : vector<4xi32>
  return %sum : vector<4xi32>
}

// CHECK-LABEL: not_past_a_store:
// CHECK:       movups (%rsi),
// CHECK:       movups %xmm{{[0-9]+}}, (%rsi)
// CHECK:       paddd %
func.func @not_past_a_store(%m: memref<4xi32>, %x: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %y = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.store %x, %m[%c0] : memref<4xi32>, vector<4xi32>
  %sum = arith.addi %y, %x : vector<4xi32>
  return %sum : vector<4xi32>
}

// CHECK-LABEL: scalar_sum:
// SSE:         addsd %xmm1, %xmm0
// VEX:         vaddsd %xmm1, %xmm0, %xmm0
func.func @scalar_sum(%x: f64, %y: f64) -> f64 {
  %sum = arith.addf %x, %y : f64
  return %sum : f64
}

// The accumulator stays where it is, and the upper halves are cleared at the end.
// CHECK-LABEL: accumulate:
// VEX:         vbroadcastss (%rsi,{{.*}}), [[SCALE:%ymm[0-9]+]]
// VEX-NEXT:    vfmadd231ps ({{.*}}), [[SCALE]], %ymm
// VEX-NOT:     vmovaps
// VEX:         vzeroupper
// VEX-NEXT:    ret
// SSE-NOT:     vzeroupper
func.func @accumulate(%m: memref<1024xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0.0> : vector<8xf32>
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> vector<8xf32> {
    %one = memref.load %m[%i] : memref<1024xf32>
    %scale = vector.broadcast %one : f32 to vector<8xf32>
    %x = vector.load %m[%i] : memref<1024xf32>, vector<8xf32>
    %next = vector.fma %scale, %x, %sum : vector<8xf32>
    scf.yield %next : vector<8xf32>
  }
  vector.store %all, %m[%c0] : memref<1024xf32>, vector<8xf32>
  return
}

func.func private @takes_wide(vector<8xf32>)
func.func private @takes_nothing()

// CHECK-LABEL: upper_halves:
// VEX-NOT:     vzeroupper
// VEX:         call takes_wide
// VEX:         vzeroupper
// VEX-NEXT:    call takes_nothing
// VEX-NOT:     vzeroupper
// VEX:         ret
func.func @upper_halves(%x: vector<8xf32>) -> vector<8xf32> {
  call @takes_wide(%x) : (vector<8xf32>) -> ()
  call @takes_nothing() : () -> ()
  return %x : vector<8xf32>
}

// CHECK-LABEL: cleared_once:
// VEX-NOT:     vzeroupper
// VEX:         call takes_nothing
// VEX:         vzeroupper
// VEX-NEXT:    call takes_nothing
// VEX-NOT:     vzeroupper
// VEX:         ret
func.func @cleared_once(%m: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1.0> : vector<8xf32>
  call @takes_nothing() : () -> ()
  vector.store %ones, %m[%c0] : memref<8xf32>, vector<8xf32>
  call @takes_nothing() : () -> ()
  call @takes_nothing() : () -> ()
  return
}

// CHECK-LABEL: halves:
// VEX:         vcvtph2ps (%rsi), %ymm
// VEX:         vcvtps2ph $0, %ymm{{[0-9]+}}, %xmm0
func.func @halves(%m: memref<8xf16>) -> vector<8xf16> {
  %c0 = arith.constant 0 : index
  %x = vector.load %m[%c0] : memref<8xf16>, vector<8xf16>
  %root = math.sqrt %x : vector<8xf16>
  return %root : vector<8xf16>
}

// CHECK-LABEL: shuffles:
// CHECK-NOT:   rsp
// CHECK:       punpckldq
// CHECK-NEXT:  pshufd $27,
// CHECK:       shufps $136,
// CHECK:       blendps $10,
// CHECK:       palignr $4,
// CHECK-NOT:   rsp
// CHECK:       ret
func.func @shuffles(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %a = vector.shuffle %x, %y [0, 4, 1, 5] : vector<4xi32>, vector<4xi32>
  %b = vector.shuffle %a, %a [3, 2, 1, 0] : vector<4xi32>, vector<4xi32>
  %s = arith.addi %b, %x : vector<4xi32>
  %c = vector.shuffle %s, %y [0, 2, 4, 6] : vector<4xi32>, vector<4xi32>
  %t = arith.addi %c, %x : vector<4xi32>
  %d = vector.shuffle %t, %y [0, 5, 2, 7] : vector<4xi32>, vector<4xi32>
  %u = arith.addi %d, %x : vector<4xi32>
  %e = vector.shuffle %u, %y [1, 2, 3, 4] : vector<4xi32>, vector<4xi32>
  return %e : vector<4xi32>
}

// CHECK-LABEL: widening:
// CHECK-DAG:   pmovsxdq (%rsi),
// CHECK:       pmuldq
func.func @widening(%m: memref<8xi32>) -> vector<2xi64> {
  %c0 = arith.constant 0 : index
  %x = vector.load %m[%c0] : memref<8xi32>, vector<2xi32>
  %wide = arith.extsi %x : vector<2xi32> to vector<2xi64>
  %square = arith.muli %wide, %wide : vector<2xi64>
  return %square : vector<2xi64>
}

// CHECK-LABEL: masked:
// AVX2:        vmaskmovps (%rsi), %ymm
// AVX2:        vgatherdps %ymm
// AVX512:      vpcmpd $1, {{.*}}, [[K:%k[1-7]]]
// AVX512:      vmovdqu32 (%rsi), %zmm{{[0-9]+}}{[[K]]}{z}
// AVX512:      vgatherdps (%rsi,%zmm{{[0-9]+}},4), %zmm{{[0-9]+}}{%k{{[1-7]}}}
func.func @masked(%m: memref<64xf32>, %at: vector<16xi32>, %end: vector<16xi32>) -> vector<16xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant dense<0.0> : vector<16xf32>
  %mask = arith.cmpi slt, %at, %end : vector<16xi32>
  %x = vector.maskedload %m[%c0], %mask, %zero : memref<64xf32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  %y = vector.gather %m[%c0] [%at], %mask, %x : memref<64xf32>, vector<16xi32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  return %y : vector<16xf32>
}

!v = vector<8xf32>
func.func private @nine(!v, !v, !v, !v, !v, !v, !v, !v, !v)

// A callee may read a vector on the stack with an aligned move.
// CHECK-LABEL: caller:
// VEX:         andq $-32, [[TOP:%r[a-z0-9]+]]
// VEX-NEXT:    movq [[TOP]], %rsp
// VEX:         vmovups %ymm{{[0-9]+}}, (%rsp)
// VEX-NOT:     vzeroupper
// VEX:         call nine
func.func @caller(%x: !v) {
  call @nine(%x, %x, %x, %x, %x, %x, %x, %x, %x) : (!v, !v, !v, !v, !v, !v, !v, !v, !v) -> ()
  return
}
