// Prints the digits of an integer that `printf` cannot take, as the string of a format. Each digit is
// the remainder of dividing by ten, 32 bits at a time.
func.func private @$NAME(%format: !mem.ptr, %size: $T, %is_negative: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %back = arith.constant -1 : index
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %c32 = arith.constant 32 : i64
  %end_mark = arith.constant 0 : i8
  %digit_zero = arith.constant 48 : i8
  %minus = arith.constant 45 : i8
  %bits = arith.constant $T_BITS : index
  %bytes = arith.divui %bits, %c8 : index
  %number = mem.alloca %bits align 8 : index -> !mem.ptr
  mem.store %size, %number : $T, !mem.ptr
  // The text grows down from the end of the same memory, and is never half as long.
  %room = arith.subi %bits, %c1 : index
  %end = mem.offset %number, %room : !mem.ptr, index
  mem.store %end_mark, %end : i8, !mem.ptr
  %top = arith.subi %bytes, %c4 : index
  %digits = scf.while (%after = %end) : (!mem.ptr) -> !mem.ptr {
    %rest, %any = scf.for %done = %c0 to %bytes step %c4 iter_args(%carry = %zero, %seen = %zero) -> (i64, i64) {
      %offset = arith.subi %top, %done : index
      %place = mem.offset %number, %offset : !mem.ptr, index
      %piece = mem.load %place : !mem.ptr -> i32
      %low = arith.extui %piece : i32 to i64
      %high = arith.shli %carry, %c32 : i64
      %both = arith.ori %high, %low : i64
      %tenth = arith.divui %both, %ten : i64
      %left = arith.remui %both, %ten : i64
      %new_piece = arith.trunci %tenth : i64 to i32
      mem.store %new_piece, %place : i32, !mem.ptr
      %more = arith.ori %seen, %tenth : i64
      scf.yield %left, %more : i64, i64
    }
    %digit = arith.trunci %rest : i64 to i8
    %character = arith.addi %digit, %digit_zero : i8
    %start = mem.offset %after, %back : !mem.ptr, index
    mem.store %character, %start : i8, !mem.ptr
    %goes_on = arith.cmpi ne, %any, %zero : i64
    scf.condition(%goes_on) %start : !mem.ptr
  } do {
  ^bb0(%start: !mem.ptr):
    scf.yield %start : !mem.ptr
  }
  %signed = mem.offset %digits, %back : !mem.ptr, index
  mem.store %minus, %signed : i8, !mem.ptr
  %text = arith.select %is_negative, %signed, %digits : !mem.ptr
  mem.call_library "printf"(%format, %text) fixed 1 : (!mem.ptr, !mem.ptr) -> ()
  return
}
