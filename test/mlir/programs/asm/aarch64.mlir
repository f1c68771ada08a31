// ONLY: aarch64

!all = !llvm.struct<(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)>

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
  %early = llvm.inline_asm "mov $0, $1; sub $0, $0, $2", "=&r,r,r" %c, %d : (i64, i64) -> i64
  // CHECK-NEXT: 77
  vector.print %early : i64
  %pair = llvm.inline_asm "eor $0, $0, $1; eor $1, $0, $1; eor $0, $0, $1", "=r,=r,0,1" %a, %b : (i64, i64) -> !llvm.struct<(i64, i64)>
  %first = llvm.extractvalue %pair[0] : !llvm.struct<(i64, i64)>
  %second = llvm.extractvalue %pair[1] : !llvm.struct<(i64, i64)>
  // CHECK-NEXT: 3
  // CHECK-NEXT: 40
  vector.print %first : i64
  vector.print %second : i64
  %named = llvm.inline_asm "sub x9, x22, x3", "={x9},{x22},{w3}" %a, %b : (i64, i64) -> i64
  // CHECK-NEXT: 37
  vector.print %named : i64
  return
}

func.func @immediates(%a: i64) {
  %five = arith.constant 5 : i64
  %zero = arith.constant 0 : i64
  %0 = llvm.inline_asm "add $0, $0, $2", "=r,0,I" %a, %five : (i64, i64) -> i64
  %1 = llvm.inline_asm "add $0, $0, $2", "=r,0,rI" %0, %five : (i64, i64) -> i64
  %2 = llvm.inline_asm "add $0, $0, $2", "=r,0,rI" %1, %a : (i64, i64) -> i64
  // CHECK-NEXT: 90
  vector.print %2 : i64
  %3 = llvm.inline_asm "mov $0, #(${1:c} * ${2:n} + 5) ${:comment} costs $$0", "=r,i,n" %five, %five : (i64, i64) -> i64
  // CHECK-NEXT: -20
  vector.print %3 : i64
  %4 = llvm.inline_asm "add $0, ${1:x}, ${1:x}", "=r,rZ" %zero : (i64) -> i64
  // CHECK-NEXT: 0
  vector.print %4 : i64
  return
}

func.func @widths(%a: i64, %x: f64) {
  %word = arith.trunci %a : i64 to i32
  %mask = arith.constant 0xf0f0f0f0 : i32
  %masked = llvm.inline_asm "and ${0:w}, ${1:w}, $2", "=r,r,K" %word, %mask : (i32, i32) -> i32
  // CHECK-NEXT: 32
  vector.print %masked : i32
  %single = llvm.inline_asm "fcvt ${0:h}, ${1:d}; fcvt ${0:s}, ${0:h}", "=x,w" %x : (f64) -> f32
  // CHECK-NEXT: 1.5
  vector.print %single : f32
  %square = llvm.inline_asm "fmul ${0:d}, ${0:d}, $0.d[0]", "=w,0" %x : (f64) -> f64
  // CHECK-NEXT: 2.25
  vector.print %square : f64
  // A float in an integer register is its bits, and the other way round.
  %bits = llvm.inline_asm "", "=r,0" %x : (f64) -> i64
  // CHECK-NEXT: 4609434218613702656
  vector.print %bits : i64
  %back = llvm.inline_asm "", "=w,0" %bits : (i64) -> f64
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
    "ldr $1, $2; add $1, $1, 1; str $1, $0; sub $1, $1, 1", "=*m,=&r,*m" %pointer, %pointer : (!llvm.ptr, !llvm.ptr) -> i64
  %new = memref.load %cell[] : memref<i64>
  // CHECK-NEXT: 40
  // CHECK-NEXT: 41
  vector.print %old : i64
  vector.print %new : i64
  llvm.inline_asm "str xzr, [$0]", "r,~{memory}" %pointer : (!llvm.ptr) -> !llvm.void
  %cleared = memref.load %cell[] : memref<i64>
  // CHECK-NEXT: 0
  vector.print %cleared : i64
  // Its result is not used, and its like has just run. It still runs each time.
  %0 = llvm.inline_asm has_side_effects "ldr $0, ${1:a}; add $0, $0, 1; str $0, ${1:a}", "=&r,r" %pointer : (!llvm.ptr) -> i64
  %1 = llvm.inline_asm has_side_effects "ldr $0, ${1:a}; add $0, $0, 1; str $0, ${1:a}", "=&r,r" %pointer : (!llvm.ptr) -> i64
  %same = llvm.ptrtoint %pointer : !llvm.ptr to i64
  %count = llvm.inline_asm "ldr $0, [$1]", "=r,r,~{memory}" %same : (i64) -> i64
  // CHECK-NEXT: 2
  vector.print %count : i64
  return
}

func.func @vectors(%a: vector<4xi32>, %b: vector<4xi32>) {
  %reversed = llvm.inline_asm "add $0.4s, $0.4s, $2.4s; rev64 $0.4s, $0.4s; ext $0.16b, $0.16b, $0.16b, #8", "=w,0,w" %a, %b
    : (vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  // CHECK-NEXT: ( 44, 33, 22, 11 )
  vector.print %reversed : vector<4xi32>
  return
}

// It overwrites registers that its caller keeps values in, while values of its own are live.
func.func @clobbers(%a: i64, %x: f64) -> f64 {
  %b = llvm.inline_asm has_side_effects
    "mov x0, -1; mov x1, -1; mov x19, -1; mov x20, -1; mov x21, -1; mov fp, -1; fmov d0, xzr; fmov d8, xzr; mov $0, $1",
    "=r,r,~{x0},~{x1},~{x19},~{x20},~{x21},~{fp},~{d0},~{v8},~{nzcv},~{cc}" %a : (i64) -> i64
  %sum = arith.addi %a, %b : i64
  %float = arith.sitofp %sum : i64 to f64
  %result = arith.addf %float, %x : f64
  return %result : f64
}

// Every integer register holds a result and an operand at once.
func.func @all_registers(%a: i64, %b: i64) -> i64 {
  %all = llvm.inline_asm "add $0, $0, $7; add $0, $0, $27",
    "=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,=r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27"
    %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %b
    : (i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> !all
  %first = llvm.extractvalue %all[0] : !all
  %result = arith.addi %first, %b : i64
  return %result : i64
}

// Two copies of a label, and a call from a function that has no other.
func.func @calls(%a: i64) -> i64 {
  llvm.inline_asm has_side_effects "b .Lover${:uid}; udf #0; .Lover${:uid}:", "" : () -> ()
  llvm.inline_asm has_side_effects "b .Lover${:uid}; udf #0; .Lover${:uid}:", "" : () -> ()
  %misalignment = llvm.inline_asm has_side_effects is_align_stack
    "bl 1f; b 2f; 1: ret; 2: mov $0, sp; and $0, $0, 15", "=r,~{lr}" : () -> i64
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
