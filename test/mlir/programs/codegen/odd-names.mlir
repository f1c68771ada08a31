// Names that look like registers, directives or labels are still just names.

memref.global "private" @".text" : memref<i32> = dense<1>
memref.global @"a b\"\n.byte 0 # ;" : memref<i32> = dense<20>
memref.global "private" @"" : memref<i32> = dense<300>

func.func private @rax() -> i32 {
  %place = memref.get_global @".text" : memref<i32>
  %value = memref.load %place[] : memref<i32>
  return %value : i32
}

func.func @"1f"() -> i32 {
  %place = memref.get_global @"a b\"\n.byte 0 # ;" : memref<i32>
  %value = memref.load %place[] : memref<i32>
  return %value : i32
}

func.func private @".Lmain.1"() -> i32 {
  %place = memref.get_global @"" : memref<i32>
  %value = memref.load %place[] : memref<i32>
  return %value : i32
}

// A public function may share a name with the library function that its own body needs.
func.func @cbrtf(%x: f32) -> f32 {
  %root = math.cbrt %x : f32
  %twice = arith.addf %root, %root : f32
  return %twice : f32
}

func.func @main() {
  %a = call @rax() : () -> i32
  %b = call @"1f"() : () -> i32
  %c = call @".Lmain.1"() : () -> i32
  %ab = arith.addi %a, %b : i32
  %abc = arith.addi %ab, %c : i32
  // CHECK: 321
  vector.print %abc : i32
  %eight = arith.constant 8.0 : f32
  %four = call @cbrtf(%eight) : (f32) -> f32
  // CHECK: 4
  vector.print %four : f32
  // CHECK: "; .globl x %s \ é
  vector.print str "\"; .globl x %s \\ é\n"
  return
}
