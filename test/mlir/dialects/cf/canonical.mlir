// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

func.func @one_destination(%c: i1, %a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  %not = arith.xori %c, %true : i1
  cf.cond_br %not, ^left, ^right
^left:
  cf.br ^end(%a : i32)
^right:
  cf.br ^end(%b : i32)
^end(%r: i32):
  return %r : i32
}

func.func @asked_twice(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^again, ^no
^again:
  cf.cond_br %c, ^yes, ^no
^yes:
  return %a : i32
^no:
  return %b : i32
}

func.func @dead_end(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return %a : i32
}

func.func @switches(%flag: i2, %a: i32, %b: i32, %c: i32) -> i32 {
  cf.switch %flag : i2, [default: ^other, 0: ^other, 1: ^one]
^one:
  cf.switch %flag : i2, [default: ^end(%a : i32), 1: ^end(%b : i32)]
^other:
  cf.switch %flag : i2, [default: ^end(%c : i32), 1: ^end(%b : i32), 2: ^end(%a : i32)]
^end(%r: i32):
  return %r : i32
}

// %same is always %n, and %unused only feeds itself.
func.func @needless_arguments(%n: i4) -> i4 {
  %c0 = arith.constant 0 : i4
  %c1 = arith.constant 1 : i4
  cf.br ^head(%c0, %n, %c1 : i4, i4, i4)
^head(%i: i4, %same: i4, %unused: i4):
  %next = arith.addi %i, %c1 : i4
  %square = arith.muli %unused, %unused : i4
  %more = arith.cmpi ult, %next, %same : i4
  cf.cond_br %more, ^head(%next, %same, %square : i4, i4, i4), ^end
^end:
  return %next : i4
}

func.func private @double(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}

func.func @known_callee(%x: i32) -> i32 {
  %f = func.constant @double : (i32) -> i32
  %r = func.call_indirect %f(%x) : (i32) -> i32
  return %r : i32
}
