// ONLY: aarch64 riscv64

// The padding lies between each branch and its label, forwards and backwards, and is more than any
// conditional branch reaches, or a jump of RISC-V. It is jumped over, so it never runs.
func.func @count(%limit: i64, %never: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %eight = arith.constant 8 : i64
  cf.br ^loop(%zero, %zero : i64, i64)
^loop(%i: i64, %sum: i64):
  %is_zero = arith.cmpi eq, %never, %i : i64
  cf.cond_br %is_zero, ^padding, ^test
^padding:
  llvm.inline_asm has_side_effects ".skip 1100000", "" : () -> ()
  cf.br ^test
^test:
  %bit = arith.andi %i, %one : i64
  %is_odd = arith.cmpi ne, %bit, %zero : i64
  cf.cond_br %is_odd, ^odd, ^next(%sum : i64)
^odd:
  %more = arith.addi %sum, %i : i64
  %is_never = arith.cmpi eq, %never, %more : i64
  cf.cond_br %is_never, ^more_padding, ^next(%more : i64)
^more_padding:
  llvm.inline_asm has_side_effects ".skip 1100004", "" : () -> ()
  cf.br ^next(%eight : i64)
^next(%total: i64):
  %j = arith.addi %i, %one : i64
  %goes_on = arith.cmpi slt, %j, %limit : i64
  cf.cond_br %goes_on, ^loop(%j, %total : i64, i64), ^done
^done:
  return %total : i64
}

func.func @main() {
  %limit = arith.constant 10 : i64
  %never = arith.constant -1 : i64
  %sum = call @count(%limit, %never) : (i64, i64) -> i64
  // CHECK: 25
  vector.print %sum : i64
  return
}
