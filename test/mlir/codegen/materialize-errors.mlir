// RUN: ropt --lower-to-target --target=x86_64 --start-after=isel --split-input-file --verify-diagnostics %s

mc.func @no_register {
  // expected-error @+1 {{1 : i128, from `arith.constant`, cannot be materialized as a register, because x86-64-v2 has none for i128}}
  %c = arith.constant 1 : i128
  // expected-note @+1 {{`x64.return` needs it in that form}}
  x64.return uses(rax = %c) : (i128) -> ()
}

// -----

mc.func @too_wide_for_the_cpu {
  // expected-error @+1 {{dense<3> : vector<8xi32>, from `arith.constant`, cannot be materialized as a register}}
  %c = arith.constant dense<3> : vector<8xi32>
  // expected-note @+1 {{`x64.return` needs it}}
  x64.return uses(xmm0 = %c) : (vector<8xi32>) -> ()
}
