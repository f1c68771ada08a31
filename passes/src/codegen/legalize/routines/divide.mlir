// The unsigned quotient and remainder. The divisor is lined up with the dividend's highest bit, and
// each step down gives one bit of the quotient.
func.func private @$NAME(%dividend: $T, %divisor: $T) -> ($T, $T) {
  %zero = arith.constant 0 : $T
  %one = arith.constant 1 : $T
  %is_less = arith.cmpi ult, %dividend, %divisor : $T
  cf.cond_br %is_less, ^done(%zero, %dividend : $T, $T), ^line_up
^line_up:
  %above_dividend = math.ctlz %dividend : $T
  %above_divisor = math.ctlz %divisor : $T
  %distance = arith.subi %above_divisor, %above_dividend : $T
  %first_part = arith.shli %divisor, %distance : $T
  %first_bit = arith.shli %one, %distance : $T
  cf.br ^step(%zero, %dividend, %first_part, %first_bit : $T, $T, $T, $T)
^step(%so_far: $T, %rest: $T, %part: $T, %bit: $T):
  %fits = arith.cmpi uge, %rest, %part : $T
  cf.cond_br %fits, ^subtract, ^next(%so_far, %rest : $T, $T)
^subtract:
  %more = arith.ori %so_far, %bit : $T
  %less = arith.subi %rest, %part : $T
  cf.br ^next(%more, %less : $T, $T)
^next(%found: $T, %left: $T):
  %next_part = arith.shrui %part, %one : $T
  %next_bit = arith.shrui %bit, %one : $T
  %goes_on = arith.cmpi ne, %next_bit, %zero : $T
  cf.cond_br %goes_on, ^step(%found, %left, %next_part, %next_bit : $T, $T, $T, $T), ^done(%found, %left : $T, $T)
^done(%quotient: $T, %remainder: $T):
  return %quotient, %remainder : $T, $T
}
