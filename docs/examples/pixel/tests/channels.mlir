// A file without RUN lines is a program: it is compiled and run, and must print what it checks.

func.func @show(%channel: i8) {
  %wide = arith.extui %channel : i8 to i32
  vector.print %wide : i32
  return
}

func.func @mix(%a: i8, %b: i8) {
  %brighter = pixel.brighten %a, %b : i8
  %darker = pixel.darken %a, %b : i8
  %mean = pixel.blend %a, %b : i8
  %opposite = pixel.invert %a : i8
  call @show(%brighter) : (i8) -> ()
  call @show(%darker) : (i8) -> ()
  call @show(%mean) : (i8) -> ()
  call @show(%opposite) : (i8) -> ()
  return
}

func.func @main() {
  %dim = arith.constant 30 : i8
  %grey = arith.constant 101 : i8
  %light = arith.constant 200 : i8

  // CHECK:      255
  // CHECK-NEXT: 99
  // CHECK-NEXT: 150
  // CHECK-NEXT: 55
  call @mix(%light, %grey) : (i8, i8) -> ()

  // CHECK-NEXT: 131
  // CHECK-NEXT: 0
  // CHECK-NEXT: 65
  // CHECK-NEXT: 225
  call @mix(%dim, %grey) : (i8, i8) -> ()
  return
}
