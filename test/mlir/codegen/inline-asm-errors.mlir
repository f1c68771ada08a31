// RUN: ropt --lower-to-target --target=x86_64 --split-input-file --verify-diagnostics %s

func.func @unknown(%x: i64) {
  // expected-error @+1 {{whose `Y` is unknown: x86_64 has r, m}}
  llvm.inline_asm has_side_effects "", "Y" %x : (i64) -> ()
  return
}

// -----

func.func @plus(%x: i64) {
  // expected-error @+1 {{write a result, `=r`, and an operand with its number}}
  llvm.inline_asm has_side_effects "", "+r" %x : (i64) -> ()
  return
}

// -----

func.func @empty(%x: i64) {
  // expected-error @+1 {{allows nothing}}
  llvm.inline_asm has_side_effects "", "r," %x : (i64) -> ()
  return
}

// -----

func.func @count(%x: i64) {
  // expected-error @+1 {{has 1 operands, but constraints for 2}}
  llvm.inline_asm has_side_effects "", "r,r" %x : (i64) -> ()
  return
}

// -----

func.func @results() {
  // expected-error @+1 {{has 0 results, but constraints for 1}}
  llvm.inline_asm has_side_effects "", "=r" : () -> ()
  return
}

// -----

func.func @order(%x: i64) {
  // expected-error @+1 {{that start with `=` before the others}}
  llvm.inline_asm has_side_effects "", "r,=r" %x : (i64) -> i64
  return
}

// -----

func.func @no_register(%x: i64) {
  // expected-error @+1 {{names `x0`, which is no register of x86_64}}
  llvm.inline_asm has_side_effects "", "{x0}" %x : (i64) -> ()
  return
}

// -----

func.func @stack_pointer(%x: i64) {
  // expected-error @+1 {{cannot have a value in `rsp`}}
  llvm.inline_asm has_side_effects "", "{rsp}" %x : (i64) -> ()
  return
}

// -----

func.func @clobber() {
  // expected-error @+1 {{cannot clobber `rsp`}}
  llvm.inline_asm has_side_effects "", "~{rsp}" : () -> ()
  return
}

// -----

func.func @braces() {
  // expected-error @+1 {{whose name must be in braces}}
  llvm.inline_asm has_side_effects "", "~rax" : () -> ()
  return
}

// -----

func.func @early_operand(%x: i64) {
  // expected-error @+1 {{`&` is for results}}
  llvm.inline_asm has_side_effects "", "&r" %x : (i64) -> ()
  return
}

// -----

func.func @constant_result() {
  // expected-error @+1 {{is of a result, which needs a register}}
  llvm.inline_asm has_side_effects "", "=i" : () -> i64
  return
}

// -----

func.func @direct_memory(%x: i64) {
  // expected-error @+1 {{lacks the `*` of a memory operand}}
  llvm.inline_asm has_side_effects "", "m" %x : (i64) -> ()
  return
}

// -----

func.func @indirect_register(%x: i64) {
  // expected-error @+1 {{has `*`, which is for memory}}
  llvm.inline_asm has_side_effects "", "*r" %x : (i64) -> ()
  return
}

// -----

func.func @tie(%x: i64) {
  // expected-error @+1 {{ties $1 to $0, which is no result}}
  llvm.inline_asm has_side_effects "", "r,0" %x, %x : (i64, i64) -> ()
  return
}

// -----

func.func @two_ties(%x: i64) {
  // expected-error @+1 {{ties two operands to $0}}
  llvm.inline_asm has_side_effects "", "=r,0,0" %x, %x : (i64, i64) -> i64
  return
}

// -----

func.func @twice(%x: i64) {
  // expected-error @+1 {{needs `rax` for two values at once}}
  llvm.inline_asm has_side_effects "", "{rax},{eax}" %x, %x : (i64, i64) -> ()
  return
}

// -----

func.func @early_named(%x: i64) {
  // expected-error @+1 {{needs `rax` for two values at once}}
  llvm.inline_asm has_side_effects "", "=&a,a" %x : (i64) -> i64
  return
}

// -----

func.func @too_few(%x: i64) {
  // expected-error @+1 {{has no register left for `Q`}}
  llvm.inline_asm has_side_effects "", "Q,Q,Q,~{rbx},~{rdx}" %x, %x, %x : (i64, i64, i64) -> ()
  return
}

// -----

func.func @number(%x: i64) {
  // expected-error @+1 {{has $1 in its text, but only 1}}
  llvm.inline_asm has_side_effects "incq $1", "r" %x : (i64) -> ()
  return
}

// -----

func.func @dollar() {
  // expected-error @+1 {{a dollar sign is `$$`}}
  llvm.inline_asm has_side_effects "movq $-1, $0", "=r" : () -> i64
  return
}

// -----

func.func @modifier(%x: i64) {
  // expected-error @+1 {{`h` is no modifier for all that `r` allows}}
  llvm.inline_asm has_side_effects "incb ${0:h}", "r" %x : (i64) -> ()
  return
}

// -----

func.func @wide() {
  // expected-error @+1 {{type i128, which no one register of this CPU holds}}
  llvm.inline_asm has_side_effects "", "=r" : () -> i128
  return
}

// -----

func.func @bytes() {
  // expected-error @+1 {{text that is not UTF-8}}
  llvm.inline_asm has_side_effects "\FF", "" : () -> ()
  return
}

// -----

func.func @intel() {
  // expected-error @+1 {{must be written in AT&T syntax}}
  llvm.inline_asm has_side_effects asm_dialect = intel "nop", "" : () -> ()
  return
}

// -----

func.func @computed(%x: i64) {
  // expected-note @+1 {{$0 is the i64 that `arith.muli` gives here}}
  %square = arith.muli %x, %x : i64
  // expected-error @+1 {{cannot take $0 as `i`, for which it must be an integer constant}}
  llvm.inline_asm "", "i" %square : (i64) -> ()
  return
}

// -----

func.func @out_of_range() {
  // expected-note @+1 {{$0 is the constant 32}}
  %count = arith.constant 32 : i64
  // expected-error @+1 {{must be a constant from 0 to 31}}
  llvm.inline_asm "", "I" %count : (i64) -> ()
  return
}

// -----

// expected-note @+1 {{$0 is an argument of type i8}}
func.func @class(%x: i8) {
  // expected-error @+1 {{must be of a type that a float or vector register holds}}
  llvm.inline_asm "", "x" %x : (i8) -> ()
  return
}

// -----

// expected-note @+1 {{$0 is an argument of type i64}}
func.func @no_pointer(%x: i64) {
  // expected-error @+1 {{must be a pointer}}
  llvm.inline_asm "", "*m" %x : (i64) -> ()
  return
}

// -----

func.func private @use(memref<?xi8>)
func.func @frame_pointer(%size: index) {
  // expected-error @+1 {{cannot use `rbp`: it is the frame pointer}}
  llvm.inline_asm "", "~{rbp}" : () -> ()
  %buffer = memref.alloca(%size) : memref<?xi8>
  call @use(%buffer) : (memref<?xi8>) -> ()
  return
}
