// RUN: ropt --lower-to-target --target=x86_64 --explain %s -o /dev/null 2>&1 | FileCheck %s

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: remark: i100 is promoted to i128, and i128 is expanded into 2 of i64: x86-64-v2 has no register class for it
// CHECK: :[[@LINE+8]]:{{[0-9]+}}: remark: bf16 is computed in f32 and held as i16
func.func @wide(%a: i100, %b: i100) -> i100 {
  // CHECK: :[[@LINE+2]]:{{[0-9]+}}: remark: `arith.divui` on i100 is done in a wider type: x86-64-v2 has no register class for that type
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: `arith.divui` on i128 becomes a call of the C compiler's library
  %quotient = arith.divui %a, %b : i100
  return %quotient : i100
}

func.func @half(%a: bf16) -> bf16 {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: `math.sin` on bf16 is done in f32
  %sine = math.sin %a : bf16
  // CHECK: remark: `math.sin` on f32 becomes a call of `sinf`: the table of x86-64-v2 has no entry for it
  return %sine : bf16
}

func.func @narrow(%a: i8, %b: i8, %c: i32) -> (i8, i32) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: `arith.divsi` on i8 is done in i32: the table of x86-64-v2 says `[arith.divsi, ...] on [i1, i8, i16] => Promote(i32)`
  %quotient = arith.divsi %a, %b : i8
  %ten = arith.constant 10 : i32
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: remark: `arith.remui` on i32 becomes multiplications and shifts: its divisor is a constant
  %digit = arith.remui %c, %ten : i32
  return %quotient, %digit : i8, i32
}
