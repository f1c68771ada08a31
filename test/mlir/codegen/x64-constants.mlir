// Where constants are made, and in what form.
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 --start-after=optimize %s | FileCheck %s

// CHECK-LABEL: idioms:
// CHECK-DAG:   vxorps %xmm0, %xmm0, %xmm0
// CHECK-DAG:   vpcmpeqd %ymm1, %ymm1, %ymm1
func.func @idioms() -> (vector<8xi32>, vector<8xi32>) {
  %zeros = arith.constant dense<0> : vector<8xi32>
  %ones = arith.constant dense<-1> : vector<8xi32>
  return %zeros, %ones : vector<8xi32>, vector<8xi32>
}

// A vector and a float with the same four bytes share an entry.
// CHECK-LABEL: shared:
// CHECK-DAG:   vbroadcastss ropt.constant.3f803f80(%rip), %ymm0
// CHECK-DAG:   vmovss ropt.constant.3f803f80(%rip), %xmm1
func.func @shared() -> (vector<16xi16>, f32) {
  %words = arith.constant dense<0x3f80> : vector<16xi16>
  %float = arith.constant 0x3f803f80 : f32
  return %words, %float : vector<16xi16>, f32
}

func.func private @use(i64, f64)

// Neither is kept across the call.
// CHECK-LABEL:   made_again:
// CHECK-NOT:     {{push|\(%rsp\)}}
// CHECK-COUNT-2: movl $7, %edi
// CHECK-NOT:     (%rsp)
// CHECK:         .cfi_endproc
func.func @made_again() {
  %seven = arith.constant 7 : i64
  %half = arith.constant 0.5 : f64
  call @use(%seven, %half) : (i64, f64) -> ()
  call @use(%seven, %half) : (i64, f64) -> ()
  return
}

// CHECK-LABEL: hoisted:
// CHECK:       vbroadcastss ropt.constant.40200000(%rip), [[K:%ymm[0-9]+]]
// CHECK:       {{^}}.Lhoisted
// CHECK-NOT:   ropt.constant
// CHECK:       vmulps [[K]],
func.func @hoisted(%x: vector<8xf32>, %n: index) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> vector<8xf32> {
    %k = arith.constant dense<2.5> : vector<8xf32>
    %next = arith.mulf %y, %k : vector<8xf32>
    scf.yield %next : vector<8xf32>
  }
  return %last : vector<8xf32>
}

// Fifteen registers hold the loop's value, so its constants stay in memory and nothing is spilled.
// CHECK-LABEL:    crowded:
// CHECK:          {{^}}.Lcrowded
// CHECK-NOT:      ymm{{.*}}(%rsp)
// CHECK-COUNT-15: vmulps ropt.constant.{{[0-9a-f]+}}(%rip),
// CHECK-NOT:      ymm{{.*}}(%rsp)
// CHECK:          .cfi_endproc
func.func @crowded(%m: memref<120xf32>, %n: index, %round: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant dense<2.5> : vector<120xf32>
  %x = vector.load %m[%c0] : memref<120xf32>, vector<120xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> vector<120xf32> {
    %next = arith.mulf %y, %k : vector<120xf32>
    memref.store %i, %round[] : memref<index>
    scf.yield %next : vector<120xf32>
  }
  vector.store %last, %m[%c0] : memref<120xf32>, vector<120xf32>
  return
}
