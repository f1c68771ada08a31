func.func @classify(%n: index) attributes {no_inline} {
  %other = arith.constant -1 : i32
  %kind = scf.index_switch %n -> i32
  case 1 {
    %small = arith.constant 10 : i32
    scf.yield %small : i32
  }
  case -1 {
    %negative = arith.constant 20 : i32
    scf.yield %negative : i32
  }
  // It equals the first case in its low 32 bits.
  case 0x100000001 {
    %large = arith.constant 30 : i32
    scf.yield %large : i32
  }
  default {
    scf.yield %other : i32
  }
  vector.print %kind : i32
  return
}

func.func @nested(%outer: i1, %inner: i1) attributes {no_inline} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %chosen = scf.if %outer -> i32 {
    %either = scf.if %inner -> i32 { scf.yield %c1 : i32 } else { scf.yield %c2 : i32 }
    scf.yield %either : i32
  } else {
    scf.if %inner { vector.print str "inner " }
    scf.yield %c3 : i32
  }
  vector.print %chosen : i32
  return
}

func.func @first_square_above(%limit: i32) attributes {no_inline} {
  %c1 = arith.constant 1 : i32
  %found = scf.execute_region -> i32 {
    %is_low = arith.cmpi slt, %limit, %c1 : i32
    cf.cond_br %is_low, ^low, ^try(%c1 : i32)
  ^found:
    scf.yield %square : i32
  ^try(%root: i32):
    %square = arith.muli %root, %root : i32
    %next = arith.addi %root, %c1 : i32
    %is_above = arith.cmpi sgt, %square, %limit : i32
    cf.cond_br %is_above, ^found, ^try(%next : i32)
  ^low:
    scf.yield %c1 : i32
  }
  %same = scf.execute_region -> i32 { scf.yield %found : i32 }
  vector.print %same : i32
  return
}

func.func @never_leaves(%enters: i1) attributes {no_inline} {
  scf.if %enters {
    %nothing = scf.execute_region -> i32 {
      cf.br ^spin
    ^spin:
      vector.print str "again\n"
      cf.br ^spin
    }
    vector.print %nothing : i32
  }
  return
}

func.func @main() {
  %one = arith.constant 1 : index
  %negative = arith.constant -1 : index
  %large = arith.constant 0x100000001 : index
  %larger = arith.constant 0x200000001 : index
  // CHECK: 10
  call @classify(%one) : (index) -> ()
  // CHECK-NEXT: 20
  call @classify(%negative) : (index) -> ()
  // CHECK-NEXT: 30
  call @classify(%large) : (index) -> ()
  // CHECK-NEXT: -1
  call @classify(%larger) : (index) -> ()

  %yes = arith.constant true
  %no = arith.constant false
  // CHECK-NEXT: 1
  call @nested(%yes, %yes) : (i1, i1) -> ()
  // CHECK-NEXT: 2
  call @nested(%yes, %no) : (i1, i1) -> ()
  // CHECK-NEXT: inner 3
  call @nested(%no, %yes) : (i1, i1) -> ()
  // CHECK-NEXT: 3
  call @nested(%no, %no) : (i1, i1) -> ()

  %c0 = arith.constant 0 : i32
  %c49 = arith.constant 49 : i32
  // CHECK-NEXT: 1
  call @first_square_above(%c0) : (i32) -> ()
  // CHECK-NEXT: 64
  call @first_square_above(%c49) : (i32) -> ()
  call @never_leaves(%no) : (i1) -> ()
  return
}
