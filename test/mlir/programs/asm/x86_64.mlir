// ONLY: x86_64

!all = !llvm.struct<(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)>

// The operands are arguments of a public function, so that none is a constant.
func.func @registers(%a: i64, %b: i64) {
  %sum = llvm.inline_asm "addq $2, $0", "=r,0,r" %a, %b : (i64, i64) -> i64
  // CHECK: 43
  vector.print %sum : i64
  // A tied operand that is also passed as it is, and used again afterwards.
  %twice = llvm.inline_asm "addq $2, $0", "=r,0,r" %a, %a : (i64, i64) -> i64
  // CHECK-NEXT: 80
  vector.print %twice : i64
  // The result is written before `%d` is read, and nothing else needs `%c` or `%d`.
  %c = arith.muli %a, %b : i64
  %d = arith.addi %a, %b : i64
  %early = llvm.inline_asm "movq $1, $0; subq $2, $0", "=&r,r,r" %c, %d : (i64, i64) -> i64
  // CHECK-NEXT: 77
  vector.print %early : i64
  %pair = llvm.inline_asm "xchgq $0, $1", "=r,=r,0,1" %a, %b : (i64, i64) -> !llvm.struct<(i64, i64)>
  %first = llvm.extractvalue %pair[0] : !llvm.struct<(i64, i64)>
  %second = llvm.extractvalue %pair[1] : !llvm.struct<(i64, i64)>
  // CHECK-NEXT: 3
  // CHECK-NEXT: 40
  vector.print %first : i64
  vector.print %second : i64
  %named = llvm.inline_asm "movq %r13, %rdx; subq %rcx, %rdx", "={edx},{r13},c" %a, %b : (i64, i64) -> i64
  // CHECK-NEXT: 37
  vector.print %named : i64
  return
}

func.func @immediates(%a: i64) {
  %five = arith.constant 5 : i64
  %zero = arith.constant 0 : i64
  %0 = llvm.inline_asm "addq $2, $0", "=r,0,K" %a, %five : (i64, i64) -> i64
  %1 = llvm.inline_asm "addq $2, $0", "=r,0,rK" %0, %five : (i64, i64) -> i64
  %2 = llvm.inline_asm "addq $2, $0", "=r,0,rK" %1, %a : (i64, i64) -> i64
  // CHECK-NEXT: 90
  vector.print %2 : i64
  %3 = llvm.inline_asm "movq $$(${1:c} * ${2:n} + 5), $0 ${:comment} costs $$0", "=r,i,n" %five, %five : (i64, i64) -> i64
  // CHECK-NEXT: -20
  vector.print %3 : i64
  %4 = llvm.inline_asm "movq $1, $0", "=r,e" %zero : (i64) -> i64
  // CHECK-NEXT: 0
  vector.print %4 : i64
  return
}

func.func @widths(%a: i64, %x: f64) {
  %byte = arith.trunci %a : i64 to i8
  %wide = llvm.inline_asm "movzbl $1, ${0:k}; movb ${0:b}, ${0:h}; incw ${0:w}; incq ${0:q}", "=Q,q" %byte : (i8) -> i64
  // CHECK-NEXT: 10282
  vector.print %wide : i64
  %square = llvm.inline_asm "mulsd ${0:x}, $0", "=x,0" %x : (f64) -> f64
  // CHECK-NEXT: 2.25
  vector.print %square : f64
  // A float in an integer register is its bits, and the other way round.
  %bits = llvm.inline_asm "", "=r,0" %x : (f64) -> i64
  // CHECK-NEXT: 4609434218613702656
  vector.print %bits : i64
  %back = llvm.inline_asm "", "=x,0" %bits : (i64) -> f64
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
    "movq $2, $1; incq $0", "=*m,=&r,*m" %pointer, %pointer : (!llvm.ptr, !llvm.ptr) -> i64
  %new = memref.load %cell[] : memref<i64>
  // CHECK-NEXT: 40
  // CHECK-NEXT: 41
  vector.print %old : i64
  vector.print %new : i64
  llvm.inline_asm "movq $$0, ($0)", "r,~{memory}" %pointer : (!llvm.ptr) -> !llvm.void
  %cleared = memref.load %cell[] : memref<i64>
  // CHECK-NEXT: 0
  vector.print %cleared : i64
  // Its result is not used, and its like has just run. It still runs each time.
  %0 = llvm.inline_asm has_side_effects "movq ${1:a}, $0; incq ${1:a}", "=&r,r" %pointer : (!llvm.ptr) -> i64
  %1 = llvm.inline_asm has_side_effects "movq ${1:a}, $0; incq ${1:a}", "=&r,r" %pointer : (!llvm.ptr) -> i64
  %same = llvm.ptrtoint %pointer : !llvm.ptr to i64
  %count = llvm.inline_asm "movq ($1), $0", "=r,r,~{memory}" %same : (i64) -> i64
  // CHECK-NEXT: 2
  vector.print %count : i64
  return
}

func.func @vectors(%a: vector<4xi32>, %b: vector<4xi32>) {
  %reversed = llvm.inline_asm "paddd $2, $0; pshufd $$0x1b, $0, $0", "=x,0,x" %a, %b
    : (vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  // CHECK-NEXT: ( 44, 33, 22, 11 )
  vector.print %reversed : vector<4xi32>
  return
}

// It overwrites registers that its caller keeps values in, while values of its own are live.
func.func @clobbers(%a: i64, %x: f64) -> f64 {
  %b = llvm.inline_asm has_side_effects
    "movq $$-1, %rax; movq $$-1, %rcx; movq $$-1, %rdx; movq $$-1, %rsi; movq $$-1, %rdi; movq $$-1, %rbx; movq $$-1, %rbp; movq $$-1, %r12; pxor %xmm0, %xmm0; movq $1, $0",
    "=r,r,~{rax},~{rcx},~{rdx},~{rsi},~{rdi},~{rbx},~{rbp},~{r12},~{xmm0},~{dirflag},~{fpsr},~{flags},~{cc}" %a : (i64) -> i64
  %sum = arith.addi %a, %b : i64
  %float = arith.sitofp %sum : i64 to f64
  %result = arith.addf %float, %x : f64
  return %result : f64
}

// Every integer register holds a result and an operand at once.
func.func @all_registers(%a: i64, %b: i64) -> i64 {
  %all = llvm.inline_asm "addq $7, $0; addq $14, $0",
    "=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14"
    %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %b
    : (i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> !all
  %first = llvm.extractvalue %all[0] : !all
  %result = arith.addi %first, %b : i64
  return %result : i64
}

// Two copies of a label, and a call from a function that has no other.
func.func @calls(%a: i64) -> i64 {
  llvm.inline_asm has_side_effects "jmp .Lover${:uid}; ud2; .Lover${:uid}:", "" : () -> ()
  llvm.inline_asm has_side_effects "jmp .Lover${:uid}; ud2; .Lover${:uid}:", "" : () -> ()
  %misalignment = llvm.inline_asm has_side_effects is_align_stack
    "call 1f; jmp 2f; 1: ret; 2: movq %rsp, $0; andq $$15, $0", "=r" : () -> i64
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
  %ones = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %tens = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  call @vectors(%ones, %tens) : (vector<4xi32>, vector<4xi32>) -> ()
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
