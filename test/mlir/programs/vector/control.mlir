// RUN: ropt --lower %s | ropt --interpret | diff - control.out

// Vectors of any rank pass through calls, loops, branches and choices.
func.func @power(%base: vector<2x2xf64>, %count: index, %negate: i1) -> vector<2x2xf64> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %ones = arith.constant dense<1.0> : vector<2x2xf64>
  %power = scf.for %i = %zero to %count step %one iter_args(%product = %ones) -> vector<2x2xf64> {
    %next = arith.mulf %product, %base : vector<2x2xf64>
    scf.yield %next : vector<2x2xf64>
  }
  %negated = arith.negf %power : vector<2x2xf64>
  %chosen = arith.select %negate, %negated, %power : vector<2x2xf64>
  cf.br ^end(%chosen : vector<2x2xf64>)
^end(%result: vector<2x2xf64>):
  return %result : vector<2x2xf64>
}

func.func @main() {
  %base = arith.constant dense<[[0.01, 2.0], [-3.0, 1000.0]]> : vector<2x2xf64>
  %three = arith.constant 3 : index
  %true = arith.constant true
  %0 = call @power(%base, %three, %true) : (vector<2x2xf64>, index, i1) -> vector<2x2xf64>
  vector.print %0 : vector<2x2xf64> punctuation <comma>
  %1 = math.absf %0 : vector<2x2xf64>
  %2 = arith.cmpf oeq, %0, %1 : vector<2x2xf64>
  vector.print %2 : vector<2x2xi1>
  %large = arith.constant dense<[[200], [100]]> : vector<2x1xi8>
  %sum, %carry = arith.addui_extended %large, %large : vector<2x1xi8>, vector<2x1xi1>
  vector.print %sum : vector<2x1xi8> punctuation <no_punctuation>
  vector.print str " and "
  vector.print %carry : vector<2x1xi1>
  return
}
