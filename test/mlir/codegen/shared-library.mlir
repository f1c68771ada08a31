// The output links into a shared library, and then works on the executable's copy of a public global.
// RUN: ropt --lower-to-target %s -o %t.s
// RUN: cc -shared %t.s -Wl,--fatal-warnings -o %t.so
// RUN: echo 'extern int counter; void count(void); int main() { counter = 4; count(); return counter != 5; }' > %t.c
// RUN: cc %t.c %t.so -o %t && %t

memref.global @counter : memref<i32> = dense<0>

func.func @count() {
  %one = arith.constant 1 : i32
  %place = memref.get_global @counter : memref<i32>
  %old = memref.load %place[] : memref<i32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %place[] : memref<i32>
  return
}
