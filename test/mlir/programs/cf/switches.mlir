// One table, with holes. The bits above the flag do not count.
func.func @holes(%wide: i64) -> i64 {
  %x = arith.trunci %wide : i64 to i32
  %none = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  cf.switch %x : i32, [
    default: ^done(%none : i64),
    1: ^done(%c1 : i64), 6: ^done(%c1 : i64), 2: ^done(%c2 : i64),
    4: ^done(%c3 : i64), 9: ^done(%c3 : i64), 5: ^done(%c4 : i64)
  ]
^done(%case: i64):
  return %case : i64
}

// Tables below and above 0, among single cases.
func.func @runs(%wide: i64) -> i64 {
  %x = arith.trunci %wide : i64 to i32
  %none = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %c5 = arith.constant 5 : i64
  cf.switch %x : i32, [
    default: ^done(%none : i64),
    -1003: ^done(%c1 : i64), 500: ^done(%c1 : i64), -1002: ^done(%c2 : i64),
    5000: ^done(%c2 : i64), 5004: ^done(%c2 : i64), -1000: ^done(%c3 : i64),
    5001: ^done(%c3 : i64), 70000: ^done(%c3 : i64), -999: ^done(%c4 : i64),
    5002: ^done(%c4 : i64), 2147483647: ^done(%c5 : i64), -2147483648: ^done(%c5 : i64)
  ]
^done(%case: i64):
  return %case : i64
}

// A run that is two for a signed byte.
func.func @byte(%wide: i64) -> i64 {
  %x = arith.trunci %wide : i64 to i8
  %none = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %c5 = arith.constant 5 : i64
  cf.switch %x : i8, [
    default: ^done(%none : i64),
    125: ^done(%c1 : i64), 130: ^done(%c1 : i64), 126: ^done(%c2 : i64),
    127: ^done(%c3 : i64), 129: ^done(%c3 : i64), 128: ^done(%c4 : i64),
    255: ^done(%c5 : i64)
  ]
^done(%case: i64):
  return %case : i64
}

// The mask leaves nothing outside the table, so there is no test.
func.func @masked(%wide: i64) -> i64 {
  %mask = arith.constant 7 : i64
  %low = arith.andi %wide, %mask : i64
  %none = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  cf.switch %low : i64, [
    default: ^done(%none : i64),
    0: ^done(%c1 : i64), 5: ^done(%c1 : i64), 1: ^done(%c2 : i64),
    3: ^done(%c3 : i64), 6: ^done(%c4 : i64)
  ]
^done(%case: i64):
  return %case : i64
}

// Tables at both ends of the type.
func.func @ends(%wide: i64) -> i64 {
  %none = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  cf.switch %wide : i64, [
    default: ^done(%none : i64),
    -9223372036854775808: ^done(%c1 : i64), 9223372036854775807: ^done(%c1 : i64), -9223372036854775807: ^done(%c2 : i64),
    9223372036854775806: ^done(%c2 : i64), -9223372036854775806: ^done(%c3 : i64), 9223372036854775804: ^done(%c3 : i64),
    -9223372036854775805: ^done(%c4 : i64), 9223372036854775803: ^done(%c4 : i64)
  ]
^done(%case: i64):
  return %case : i64
}

// All entries would be the same, so the test is enough.
func.func @range(%wide: i64) -> i64 {
  %x = arith.trunci %wide : i64 to i16
  %none = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  cf.switch %x : i16, [
    default: ^done(%none : i64),
    300: ^done(%c1 : i64), 301: ^done(%c1 : i64), 302: ^done(%c1 : i64),
    303: ^done(%c1 : i64), 304: ^done(%c1 : i64)
  ]
^done(%case: i64):
  return %case : i64
}

// Prints a 9, and then a digit for each of `%count` flags from `%first` on.
func.func @show(%pick: (i64) -> i64, %first: i64, %count: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %nine = arith.constant 9 : i64
  %ten = arith.constant 10 : i64
  %digits = scf.for %i = %zero to %count step %one iter_args(%before = %nine) -> i64 : i64 {
    %flag = arith.addi %first, %i : i64
    %digit = func.call_indirect %pick(%flag) : (i64) -> i64
    %shifted = arith.muli %before, %ten : i64
    %next = arith.addi %shifted, %digit : i64
    scf.yield %next : i64
  }
  vector.print %digits : i64
  return
}

func.func @main() {
  %holes = func.constant @holes : (i64) -> i64
  %holes0 = arith.constant -2 : i64
  %holes0_count = arith.constant 13 : i64
  // CHECK: 90001203410030
  call @show(%holes, %holes0, %holes0_count) : ((i64) -> i64, i64, i64) -> ()
  %holes1 = arith.constant 4294967295 : i64
  %holes1_count = arith.constant 4 : i64
  // CHECK: 90012
  call @show(%holes, %holes1, %holes1_count) : ((i64) -> i64, i64, i64) -> ()
  %runs = func.constant @runs : (i64) -> i64
  %runs0 = arith.constant -1004 : i64
  %runs0_count = arith.constant 7 : i64
  // CHECK: 90120340
  call @show(%runs, %runs0, %runs0_count) : ((i64) -> i64, i64, i64) -> ()
  %runs1 = arith.constant 499 : i64
  %runs1_count = arith.constant 3 : i64
  // CHECK: 9010
  call @show(%runs, %runs1, %runs1_count) : ((i64) -> i64, i64, i64) -> ()
  %runs2 = arith.constant 4999 : i64
  %runs2_count = arith.constant 7 : i64
  // CHECK: 90234020
  call @show(%runs, %runs2, %runs2_count) : ((i64) -> i64, i64, i64) -> ()
  %runs3 = arith.constant 69999 : i64
  %runs3_count = arith.constant 3 : i64
  // CHECK: 9030
  call @show(%runs, %runs3, %runs3_count) : ((i64) -> i64, i64, i64) -> ()
  %runs4 = arith.constant 2147483646 : i64
  %runs4_count = arith.constant 4 : i64
  // CHECK: 90550
  call @show(%runs, %runs4, %runs4_count) : ((i64) -> i64, i64, i64) -> ()
  %byte = func.constant @byte : (i64) -> i64
  %byte0 = arith.constant 124 : i64
  %byte0_count = arith.constant 8 : i64
  // CHECK: 901234310
  call @show(%byte, %byte0, %byte0_count) : ((i64) -> i64, i64, i64) -> ()
  %byte1 = arith.constant 254 : i64
  %byte1_count = arith.constant 3 : i64
  // CHECK: 9050
  call @show(%byte, %byte1, %byte1_count) : ((i64) -> i64, i64, i64) -> ()
  %byte2 = arith.constant 381 : i64
  %byte2_count = arith.constant 3 : i64
  // CHECK: 9123
  call @show(%byte, %byte2, %byte2_count) : ((i64) -> i64, i64, i64) -> ()
  %masked = func.constant @masked : (i64) -> i64
  %masked0 = arith.constant -9 : i64
  %masked0_count = arith.constant 12 : i64
  // CHECK: 9012030140120
  call @show(%masked, %masked0, %masked0_count) : ((i64) -> i64, i64, i64) -> ()
  %ends = func.constant @ends : (i64) -> i64
  %ends0 = arith.constant 9223372036854775802 : i64
  %ends0_count = arith.constant 12 : i64
  // CHECK: 9043021123400
  call @show(%ends, %ends0, %ends0_count) : ((i64) -> i64, i64, i64) -> ()
  %ends1 = arith.constant -1 : i64
  %ends1_count = arith.constant 3 : i64
  // CHECK: 9000
  call @show(%ends, %ends1, %ends1_count) : ((i64) -> i64, i64, i64) -> ()
  %range = func.constant @range : (i64) -> i64
  %range0 = arith.constant 299 : i64
  %range0_count = arith.constant 7 : i64
  // CHECK: 90111110
  call @show(%range, %range0, %range0_count) : ((i64) -> i64, i64, i64) -> ()
  return
}
