// RUN: range-opt --split-input-file --verify-diagnostics %s

// expected-error@+1 {{`bound` of `range.of` must be a signless integer}}
func.func private @floats(!range.of<f32>)

// -----

func.func @no_range(%x: i32) {
  // expected-error@+1 {{needs a `!range.of`, not i32}}
  %start = range.start %x : i32
  return
}

// -----

func.func @wrong_body(%range: !range.of<i32>) {
  // expected-error@+1 {{needs a body that takes and yields one i32}}
  %sum = range.sum %range : !range.of<i32> {
  ^bb0(%i: i64):
    range.yield %i : i64
  }
  return
}
