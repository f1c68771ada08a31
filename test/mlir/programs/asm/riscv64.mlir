// ONLY: riscv64

!all = !llvm.struct<(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)>

// The operands are arguments of a public function, so that none is a constant.
func.func @registers(%a: i64, %b: i64) {
  %sum = llvm.inline_asm "add $0, $0, $2", "=r,0,r" %a, %b : (i64, i64) -> i64
  // CHECK: 43
  vector.print %sum : i64
  // A tied operand that is also passed as it is, and used again afterwards.
  %twice = llvm.inline_asm "add $0, $0, $2", "=r,0,r" %a, %a : (i64, i64) -> i64
  // CHECK-NEXT: 80
  vector.print %twice : i64
  // The result is written before `%d` is read, and nothing else needs `%c` or `%d`.
  %c = arith.muli %a, %b : i64
  %d = arith.addi %a, %b : i64
  %early = llvm.inline_asm "mv $0, $1; sub $0, $0, $2", "=&r,r,r" %c, %d : (i64, i64) -> i64
  // CHECK-NEXT: 77
  vector.print %early : i64
  %pair = llvm.inline_asm "xor $0, $0, $1; xor $1, $0, $1; xor $0, $0, $1", "=r,=r,0,1" %a, %b : (i64, i64) -> !llvm.struct<(i64, i64)>
  %first = llvm.extractvalue %pair[0] : !llvm.struct<(i64, i64)>
  %second = llvm.extractvalue %pair[1] : !llvm.struct<(i64, i64)>
  // CHECK-NEXT: 3
  // CHECK-NEXT: 40
  vector.print %first : i64
  vector.print %second : i64
  %named = llvm.inline_asm "sub t0, s4, a3", "={t0},{s4},{x13}" %a, %b : (i64, i64) -> i64
  // CHECK-NEXT: 37
  vector.print %named : i64
  return
}

func.func @immediates(%a: i64) {
  %five = arith.constant 5 : i64
  %zero = arith.constant 0 : i64
  %0 = llvm.inline_asm "add${2:i} $0, $0, $2", "=r,0,I" %a, %five : (i64, i64) -> i64
  %1 = llvm.inline_asm "add${2:i} $0, $0, $2", "=r,0,rI" %0, %five : (i64, i64) -> i64
  %2 = llvm.inline_asm "add${2:i} $0, $0, $2", "=r,0,rI" %1, %a : (i64, i64) -> i64
  // CHECK-NEXT: 90
  vector.print %2 : i64
  %3 = llvm.inline_asm "li $0, ${1:c} * ${2:n} + 5 ${:comment} costs $$0", "=r,i,n" %five, %five : (i64, i64) -> i64
  // CHECK-NEXT: -20
  vector.print %3 : i64
  %4 = llvm.inline_asm "add $0, ${1:z}, ${1:z}", "=r,rJ" %zero : (i64) -> i64
  // CHECK-NEXT: 0
  vector.print %4 : i64
  return
}

func.func @widths(%a: i64, %x: f64) {
  %single = llvm.inline_asm "fcvt.s.d $0, fa3", "=f,{f13}" %x : (f64) -> f32
  // CHECK-NEXT: 1.5
  vector.print %single : f32
  %square = llvm.inline_asm "fmul.d $0, $0, $0", "=f,0" %x : (f64) -> f64
  // CHECK-NEXT: 2.25
  vector.print %square : f64
  // A float in an integer register is its bits, and the other way round.
  %bits = llvm.inline_asm "", "=r,0" %x : (f64) -> i64
  // CHECK-NEXT: 4609434218613702656
  vector.print %bits : i64
  %back = llvm.inline_asm "", "=f,0" %bits : (i64) -> f64
  // CHECK-NEXT: 1.5
  vector.print %back : f64
  return
}

func.func @memory(%a: i64) {
  %cell = memref.alloca() : memref<i64>
  %index = memref.extract_aligned_pointer_as_index %cell : memref<i64> -> index
  %address = arith.index_cast %index : index to i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  memref.store %a, %cell[] : memref<i64>
  // Memory that is written is `$0`, although its pointer is an operand.
  %old = llvm.inline_asm operand_attrs = [{elementtype = i64}, {elementtype = i64}]
    "ld $1, $2; addi $1, $1, 1; sd $1, $0; addi $1, $1, -1", "=*m,=&r,*m" %pointer, %pointer : (!llvm.ptr, !llvm.ptr) -> i64
  %new = memref.load %cell[] : memref<i64>
  // CHECK-NEXT: 40
  // CHECK-NEXT: 41
  vector.print %old : i64
  vector.print %new : i64
  llvm.inline_asm "sd zero, 0($0)", "r,~{memory}" %pointer : (!llvm.ptr) -> !llvm.void
  %cleared = memref.load %cell[] : memref<i64>
  // CHECK-NEXT: 0
  vector.print %cleared : i64
  // Its result is not used, and its like has just run. It still runs each time.
  %0 = llvm.inline_asm has_side_effects "ld $0, ${1:a}; addi $0, $0, 1; sd $0, ${1:a}", "=&r,r" %pointer : (!llvm.ptr) -> i64
  %1 = llvm.inline_asm has_side_effects "ld $0, ${1:a}; addi $0, $0, 1; sd $0, ${1:a}", "=&r,r" %pointer : (!llvm.ptr) -> i64
  %same = llvm.ptrtoint %pointer : !llvm.ptr to i64
  %count = llvm.inline_asm "ld $0, 0($1)", "=r,r,~{memory}" %same : (i64) -> i64
  // CHECK-NEXT: 2
  vector.print %count : i64
  return
}

// It overwrites registers that its caller keeps values in, while values of its own are live.
func.func @clobbers(%a: i64, %x: f64) -> f64 {
  %b = llvm.inline_asm has_side_effects
    "li a0, -1; li a1, -1; li s0, -1; li s1, -1; li x18, -1; li s3, -1; fmv.d.x fa0, zero; fmv.d.x fs0, zero; mv $0, $1",
    "=r,r,~{a0},~{a1},~{s0},~{s1},~{x18},~{s3},~{fa0},~{fs0},~{fflags},~{cc}" %a : (i64) -> i64
  %sum = arith.addi %a, %b : i64
  %float = arith.sitofp %sum : i64 to f64
  %result = arith.addf %float, %x : f64
  return %result : f64
}

// Every integer register holds a result and an operand at once.
func.func @all_registers(%a: i64, %b: i64) -> i64 {
  %all = llvm.inline_asm "add $0, $0, $7; add $0, $0, $25",
    "=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25"
    %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %b
    : (i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> !all
  %first = llvm.extractvalue %all[0] : !all
  %result = arith.addi %first, %b : i64
  return %result : i64
}

// Two copies of a label, and a call from a function that has no other.
func.func @calls(%a: i64) -> i64 {
  llvm.inline_asm has_side_effects "j .Lover${:uid}; unimp; .Lover${:uid}:", "" : () -> ()
  llvm.inline_asm has_side_effects "j .Lover${:uid}; unimp; .Lover${:uid}:", "" : () -> ()
  %misalignment = llvm.inline_asm has_side_effects is_align_stack
    "jal 1f; j 2f; 1: ret; 2: andi $0, sp, 15", "=r,~{ra}" : () -> i64
  %result = arith.addi %a, %misalignment : i64
  return %result : i64
}

func.func @main() {
  %a = arith.constant 40 : i64
  %b = arith.constant 3 : i64
  %x = arith.constant 1.5 : f64
  call @registers(%a, %b) : (i64, i64) -> ()
  call @immediates(%a) : (i64) -> ()
  call @widths(%a, %x) : (i64, f64) -> ()
  call @memory(%a) : (i64) -> ()
  %all = call @all_registers(%a, %b) : (i64, i64) -> i64
  %once = call @clobbers(%all, %x) : (i64, f64) -> f64
  %again = call @clobbers(%a, %once) : (i64, f64) -> f64
  %aligned = call @calls(%a) : (i64) -> i64
  // CHECK-NEXT: 86
  // CHECK-NEXT: 173.5
  // CHECK-NEXT: 253.5
  // CHECK-NEXT: 40
  vector.print %all : i64
  vector.print %once : f64
  vector.print %again : f64
  vector.print %aligned : i64
  return
}
