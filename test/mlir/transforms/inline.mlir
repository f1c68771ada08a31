// RUN: ropt --inline %s | golden
// RUN: ropt --check-passes --inline %s -o /dev/null

// It goes once its last call is inlined.
func.func private @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

// It has several blocks and returns, and stack memory that must not pile up in the caller's loop.
func.func @clamp(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  %limit = arith.constant 100 : i32
  memref.store %x, %cell[] : memref<i32>
  %is_high = arith.cmpi sgt, %x, %limit : i32
  cf.cond_br %is_high, ^high, ^low
^high:
  return %limit : i32
^low:
  %same = memref.load %cell[] : memref<i32>
  %doubled = call @twice(%same) : (i32) -> i32
  return %doubled : i32
}

func.func private @kept(%x: i32) -> i32 attributes {no_inline} {
  return %x : i32
}

// Its argument would be no affine symbol inside a loop.
func.func private @element(%data: memref<4xi32>, %at: index) -> i32 {
  %x = affine.load %data[symbol(%at)] : memref<4xi32>
  return %x : i32
}

// It stays, since its address is taken.
func.func private @named(%x: i32) -> i32 {
  %product = arith.muli %x, %x : i32
  return %product : i32
}

func.func @address() -> ((i32) -> i32) {
  %address = func.constant @named : (i32) -> i32
  return %address : (i32) -> i32
}

func.func @recursive(%x: i32) -> i32 {
  %again = call @recursive(%x) : (i32) -> i32
  return %again : i32
}

memref.global "private" constant @data : memref<4xi32> = dense<[3, 7, 20, 5]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %data = memref.get_global @data : memref<4xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    %a = func.call @element(%data, %i) : (memref<4xi32>, index) -> i32
    %b = func.call @named(%a) : (i32) -> i32
    %c = func.call @clamp(%b) : (i32) -> i32
    %d = func.call @kept(%c) : (i32) -> i32
    vector.print %d : i32
  }
  return
}
