// RUN: ropt --lower-to-target --target=aarch64 --split-input-file --verify-diagnostics %s
// RUN: echo 'mc.func @f { a64.store_zero x, [x0, space 256] a64.return }' \
// RUN:   | not ropt --target=aarch64 --start-after=regalloc 2>&1 | grep 'address space 256, which the target lacks'
// RUN: echo 'func.func @f(%%m: memref<i8, 256>) -> memref<i8> {' \
// RUN:   '%%cast = memref.memory_space_cast %%m : memref<i8, 256> to memref<i8> return %%cast : memref<i8> }' \
// RUN:   | not ropt --target=x86_64 --lower-to-target 2>&1 | grep 'no cast from address space 256 to 0'

// expected-error @+1 {{the target has no address space 256}}
func.func @segment(%m: memref<i8, 256>) {
  return
}
