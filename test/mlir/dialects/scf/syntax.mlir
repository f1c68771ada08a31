// RUN: ropt %s | ropt | golden
// RUN: ropt --mlir-print-op-generic %s | ropt | golden

func.func @loops(%n: index, %k: i16, %x: f32, %more: i1) {
  scf.for unsigned %i = %k to %k step %k : i16 {} {note}
  %sum:2 = scf.for %i = %n to %n step %n iter_args(%a = %x, %b = %k) -> (f32, i16) {
    scf.yield %a, %b : f32, i16
  }
  scf.while : () -> () { scf.condition(%more) } do { scf.yield } attributes {note}
  %last = scf.while (%a = %x) : (f32) -> i16 {
    scf.condition(%more) %k : i16
  } do {
  ^next(%b: i16):
    scf.yield %x : f32
  }
  return
}

func.func @choices(%n: index, %x: f32, %holds: i1) {
  scf.if %holds {}
  %chosen = scf.if %holds -> f32 { scf.yield %x : f32 } else { scf.yield %x : f32 } {note}
  scf.index_switch %n {note} case 1 { scf.yield } case -2 { scf.yield } default {}
  %only = scf.index_switch %n -> f32 default { scf.yield %x : f32 }
  %once = scf.execute_region -> f32 no_inline {
    cf.br ^end
  ^end:
    scf.yield %x : f32
  }
  return
}

func.func @threads(%n: index, %x: f32, %whole: tensor<4xf32>) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {}
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  scf.forall (%i, %j) = (0, 0) to (4, %n) step (1, 1) {}
  %filled = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%part = %whole) -> tensor<4xf32> {}
  return
}
