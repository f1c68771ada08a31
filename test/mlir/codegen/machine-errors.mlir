// RUN: ropt --lower-to-target --target=x86_64 --start-after=materialize --split-input-file --verify-diagnostics %s

mc.func @lost_space {
  %p = x64.entry defs(rdi) : () -> !mem.ptr<256>
  // expected-error @+1 {{accesses address space 0 through !mem.ptr<256>}}
  %x = x64.load l, [%p] : (!mem.ptr<256>) -> i32
  x64.return uses(rax = %x) : (i32) -> ()
}

// -----

mc.func @wrong_class {
  %x = x64.entry defs(xmm0) : () -> f32
  // expected-error @+1 {{a type that its register cannot hold}}
  %y = x64.neg l, %x : (f32) -> i32
  x64.return uses(rax = %y) : (i32) -> ()
}

// -----

mc.func @not_selected {
  // expected-error @+1 {{is no instruction on values}}
  %x = arith.constant 1 : i32
  x64.return uses(rax = %x) : (i32) -> ()
}

// -----

mc.func @untied {
  // expected-error @+1 {{cannot have `d` in that register}}
  x64.add q, rax, rcx -> rdx
  x64.return
}

// -----

mc.func @no_such_slot {
  // expected-error @+1 {{names a stack slot that its function lacks}}
  x64.store_imm l, 0, [slot 3]
  x64.return
}

// -----

// expected-error @+1 {{over the limit of 1 GiB}}
mc.func @huge slots [2000000000, 8] {
  x64.return
}

// -----

mc.func @slot_past_31_bits {
  // expected-error @+1 {{needs `base` to be a symbol or a place in the frame}}
  "x64.store"() <{base = 2147483648 : i64, registers = 6 : i64, w = #x64<size q>}> : () -> ()
  x64.return
}
