// RUN: ropt --split-input-file --verify-diagnostics %s

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{yielded values of types (index), but results of types (f32)}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    // expected-note @+1 {{here}}
    scf.yield %i : index
  }
  return
}

// -----
func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{carries 1 values, but has 2 types}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32, f32) {}
  return
}

// -----
func.func @f(%x: f32, %holds: i1) {
  // expected-error @+1 {{needs an `else`}}
  %r = scf.if %holds -> f32 { scf.yield %x : f32 }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{to end in `scf.condition`}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----
func.func @f(%x: f32, %holds: i1) {
  // expected-error @+1 {{values after its condition of types (f32)}}
  scf.while : () -> () { scf.condition(%holds) %x : f32 } do { scf.yield }
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{has the case 3 twice}}
  scf.index_switch %n case 3 { scf.yield } case 3 { scf.yield } default {}
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{needs a block}}
  scf.execute_region {}
  return
}

// -----
func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{needs positive steps}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {}
  return
}

// -----
func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{a reduction for each result}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {}
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{needs 2 upper bounds, not 1}}
  scf.forall (%i, %j) in (4) {}
  return
}
