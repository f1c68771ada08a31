// RUN: ropt %s | golden
// RUN: ropt --mlir-print-op-generic %s | golden generic
// RUN: ropt --mlir-print-op-generic %s | ropt | golden

func.func @forms(%x: i32, %y: i64, %v: vector<4xf32>) -> i64 {
  %p = llvm.inttoptr %y : i64 to !llvm.ptr<0>
  %q = llvm.inttoptr %x {note} : i32 to !llvm.ptr<256>
  %r = llvm.inline_asm "addl $2, $0", "=r,0,r" %x, %x : (i32, i32) -> i32
  llvm.inline_asm has_side_effects is_align_stack asm_dialect = att operand_attrs = [{elementtype = i32}, {}] {note}
    "one\n\ttwo", "=*m,r,~{memory}" %p, %x : (!llvm.ptr, i32) -> ()
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  llvm.inline_asm tail_call_kind = <tail> asm_dialect = intel "nop", "" : () -> !llvm.void
  %s = llvm.inline_asm "", "=r,=r,=x,=r,x" %v : (vector<4xf32>) -> !llvm.struct<(i32, i64, vector<4xf32>, !llvm.ptr<1>)>
  %t = llvm.inline_asm "", "=r,=r" : () -> !llvm.struct<packed (i32, struct<(ptr)>)>
  %u = llvm.inline_asm "", "" : () -> !llvm.struct<"nothing", ()>
  %e = llvm.extractvalue %s[1] : !llvm.struct<(i32, i64, vector<4xf32>, ptr<1>)>
  %f = llvm.extractvalue %t[1, 0] {note} : !llvm.struct<packed (i32, struct<(ptr)>)>
  %i = llvm.ptrtoint %f : !llvm.ptr to i64
  return %i : i64
}
