// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

// The quotient is 2147483648 for 64 bits, and 0 for 32.
func.func @only_what_holds_at_every_width() -> (index, index) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %sum = index.add %big, %two
  %quotient = index.divu %big, %two
  return %sum, %quotient : index, index
}

func.func @comparisons(%x: index, %y: index) -> (i1, i1, i1, i1) {
  %zero = index.constant 0
  %four = index.constant 4
  %most = index.maxs %x, %four
  %known = index.cmp sgt(%most, %zero)
  %open = index.cmp sgt(%most, %four)
  %difference = index.sub %x, %y
  %equal = index.cmp eq(%difference, %zero)
  %may_wrap = index.cmp slt(%difference, %zero)
  return %known, %open, %equal, %may_wrap : i1, i1, i1, i1
}
