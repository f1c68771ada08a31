// RUN: ropt --target=x86_64 --stop-after=lower -O0 %s | FileCheck %s --implicit-check-not=mem.alloca
// RUN: ropt --target=x86_64 --stop-after=legalize %s | FileCheck %s --check-prefix=FACTS

// Ten thousand that are used one after another take one slot.
// RUN: (echo 'func.func @many(%%x: i32, %%i: index) {'; \
// RUN:  seq 10000 | sed 's/.*/%%m& = memref.alloca() : memref<9xi32> memref.store %%x, %%m&[%%i] : memref<9xi32>/'; \
// RUN:  echo 'return }') | ropt --target=x86_64 --stop-after=lower -O0 --verify-each=0 | grep -c mem.alloca | grep -x 1

func.func private @use(memref<?xi8>)
func.func private @use_other(memref<?xi8, 3>)

// The slot is as large and as aligned as any of its allocas.
// CHECK-LABEL: @scopes
// CHECK:       %[[SIZE:.*]] = arith.constant 3000 : index
// CHECK:       mem.alloca %[[SIZE]] align 64
// FACTS-LABEL: @scopes
// FACTS:       mem.store {{.*}} alias <object 0, offset 5, size 1>
// FACTS:       mem.store {{.*}} alias <object 0, offset 7, size 1>
func.func @scopes(%x: i8) {
  memref.alloca_scope {
    %m = memref.alloca() {alignment = 64} : memref<1000xi8>
    affine.store %x, %m[5] : memref<1000xi8>
    %any = memref.cast %m : memref<1000xi8> to memref<?xi8>
    func.call @use(%any) : (memref<?xi8>) -> ()
  }
  memref.alloca_scope {
    %m = memref.alloca() : memref<3000xi8>
    affine.store %x, %m[7] : memref<3000xi8>
    %any = memref.cast %m : memref<3000xi8> to memref<?xi8>
    func.call @use(%any) : (memref<?xi8>) -> ()
  }
  return
}

// CHECK-LABEL: @two_spaces
// CHECK-DAG:   mem.alloca {{.*}} -> !mem.ptr{{$}}
// CHECK-DAG:   mem.alloca {{.*}} -> !mem.ptr<3>
func.func @two_spaces() {
  memref.alloca_scope {
    %m = memref.alloca() : memref<1000xi8>
    %any = memref.cast %m : memref<1000xi8> to memref<?xi8>
    func.call @use(%any) : (memref<?xi8>) -> ()
  }
  memref.alloca_scope {
    %m = memref.alloca() : memref<1000xi8, 3>
    %any = memref.cast %m : memref<1000xi8, 3> to memref<?xi8, 3>
    func.call @use_other(%any) : (memref<?xi8, 3>) -> ()
  }
  return
}

// The callee may have kept the first.
// CHECK-LABEL:   @one_scope
// CHECK-COUNT-2: mem.alloca
func.func @one_scope() {
  %a = memref.alloca() : memref<1000xi8>
  %any_a = memref.cast %a : memref<1000xi8> to memref<?xi8>
  func.call @use(%any_a) : (memref<?xi8>) -> ()
  %b = memref.alloca() : memref<1000xi8>
  %any_b = memref.cast %b : memref<1000xi8> to memref<?xi8>
  func.call @use(%any_b) : (memref<?xi8>) -> ()
  return
}
