// A base to the magnitude of an exponent, by squaring, from the exponent's lowest bit up.
func.func private @$NAME(%one: $T, %base: $T, %exponent: $COUNT) -> $T {
  %zero = arith.constant 0 : $COUNT
  %unit = arith.constant 1 : $COUNT
  %size = math.absi %exponent : $COUNT
  cf.br ^square(%one, %base, %size : $T, $T, $COUNT)
^square(%product: $T, %factor: $T, %left: $COUNT):
  %is_odd = arith.trunci %left : $COUNT to i1
  %more = arith.mul$T_KIND %product, %factor : $T
  %power = arith.select %is_odd, %more, %product : $T
  %square = arith.mul$T_KIND %factor, %factor : $T
  %rest = arith.shrui %left, %unit : $COUNT
  %goes_on = arith.cmpi ne, %rest, %zero : $COUNT
  cf.cond_br %goes_on, ^square(%power, %square, %rest : $T, $T, $COUNT), ^done
^done:
  return %power : $T
}
