// A product of many words, one word of the second factor at a time.
func.func private @$NAME(%a: $T, %b: $T) -> $T {
  %zero = arith.constant 0 : $T
  %shift = arith.constant $WORD_BITS : $T
  cf.br ^row(%zero, %a, %b : $T, $T, $T)
^row(%sum: $T, %factor: $T, %rest: $T):
  %word = arith.trunci %rest : $T to $WORD
  %digit = arith.extui %word : $WORD to $T
  %row = arith.muli %factor, %digit : $T
  %product = arith.addi %sum, %row : $T
  %next_factor = arith.shli %factor, %shift : $T
  %next_rest = arith.shrui %rest, %shift : $T
  %goes_on = arith.cmpi ne, %next_rest, %zero : $T
  cf.cond_br %goes_on, ^row(%product, %next_factor, %next_rest : $T, $T, $T), ^done
^done:
  return %product : $T
}
