func.func @wording() {
  // expected-error@+1 {{other words}}
  return %x : i32
}
// -----
func.func @severity() {
  return %x : i32 // expected-warning {{%x}}
}
// -----
func.func @no_comment() {
  return %x : i32
}
// -----
// expected-error@beside {{}}
// -----
// expected-error-re {{{{(}}}}
