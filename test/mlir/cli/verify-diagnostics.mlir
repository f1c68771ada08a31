// RUN: ropt --split-input-file --verify-diagnostics %s
// RUN: sed 's/$/\r/' %s | ropt --split-input-file --verify-diagnostics

func.func @same_line() {
  return %x : i32 // expected-error {{%x}}
}

// -----

func.func @offsets() {
  // expected-error@+2 {{%x}}

  return %x : i32
}

// -----

func.func @above() {
  return %x : i32
  // expected-error @above {{%x}}
}

// -----

func.func @regex() {
  // expected-error-re @below {{%{{[a-z]+[0-9]}}}}
  return %abc1 : i32
}

// -----

func.func private @twice()
// expected-note@-1 {{}}
// expected-error@below {{twice}}
func.func private @twice()

// -----

func.func private @accepted()
