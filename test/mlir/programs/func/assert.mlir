// A failed assertion prints its message after all earlier output, and aborts.
// EXIT: 134
// EXCEPT: interpret
func.func @check(%n: i32) attributes {no_inline} {
  %limit = arith.constant 5 : i32
  %is_small = arith.cmpi slt, %n, %limit : i32
  cf.assert %is_small, "100% too large"
  vector.print %n : i32
  return
}

func.func @main() {
  %small = arith.constant 1 : i32
  %large = arith.constant 9 : i32
  // CHECK: 1
  call @check(%small) : (i32) -> ()
  // CHECK-NEXT: 100% too large
  // CHECK-NOT: 9
  call @check(%large) : (i32) -> ()
  return
}
