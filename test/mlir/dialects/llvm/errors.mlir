// RUN: ropt --split-input-file --verify-diagnostics %s

func.func @past_the_end(%s: !llvm.struct<(i32, i64)>) {
  // expected-error @+1 {{finds no field at [2]}}
  %0 = llvm.extractvalue %s[2] : !llvm.struct<(i32, i64)>
  return
}

// -----

func.func @other_type(%s: !llvm.struct<(i32, i64)>) {
  // expected-error @+1 {{needs the position of a field of its result's type}}
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 1>}> : (!llvm.struct<(i32, i64)>) -> i32
  return
}

// -----

func.func @index(%i: index) {
  // expected-error @+1 {{a signless integer, a float}}
  llvm.inline_asm "", "r" %i : (index) -> ()
  return
}

// -----

// expected-error @+1 {{a field must be}}
func.func private @field(!llvm.struct<(memref<f32>)>)

// -----

func.func @tail() {
  // expected-error @+1 {{cannot be `musttail`}}
  llvm.inline_asm tail_call_kind = <musttail> "", "" : () -> ()
  return
}
