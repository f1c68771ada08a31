// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

func.func @steps_by_constants(%x: i32) -> (i32, i32, i32) {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %a = arith.addi %c3, %x : i32
  %b = arith.subi %c10, %a : i32
  %c = arith.subi %b, %c3 : i32
  %d = arith.subi %c10, %c : i32
  %e = arith.muli %x, %c3 : i32
  %f = arith.muli %c10, %e : i32
  return %c, %d, %f : i32, i32, i32
}

// Only the first sum keeps `nsw`: 100 + 100 does not fit, and the last has it on one step alone.
func.func @flags(%x: i8) -> (i8, i8, i8) {
  %c5 = arith.constant 5 : i8
  %c100 = arith.constant 100 : i8
  %a = arith.addi %x, %c100 overflow<nsw> : i8
  %fits = arith.addi %a, %c5 overflow<nsw> : i8
  %wraps = arith.addi %a, %c100 overflow<nsw> : i8
  %plain = arith.subi %a, %c5 : i8
  return %fits, %wraps, %plain : i8, i8, i8
}

func.func @narrow_sums_stay_narrow(%x: i32, %y: i32) -> (i64, i64) {
  %sum = arith.addi %x, %y overflow<nsw> : i32
  %wide = arith.extsi %sum : i32 to i64
  %a = arith.extui %x : i32 to i64
  %b = arith.extui %y : i32 to i64
  %both = arith.andi %a, %b : i64
  return %wide, %both : i64, i64
}

func.func @broken_promise() -> i8 {
  %c100 = arith.constant 100 : i8
  %sum = arith.addi %c100, %c100 overflow<nsw> : i8
  return %sum : i8
}

func.func @poison(%x: i32, %c: i1) -> (i32, i32) {
  %poison = ub.poison : i32
  %sum = arith.addi %x, %poison : i32
  %chosen = arith.select %c, %poison, %x : i32
  return %sum, %chosen : i32, i32
}

// A cast through i8 loses bits, and an i64 may round twice on its way through f64.
func.func @lossy_casts_stay(%i: index, %small: i16, %large: i64) -> (index, index, f32, f32) {
  %byte = arith.index_cast %i : index to i8
  %a = arith.index_cast %byte : i8 to index
  %word = arith.index_cast %i : index to i64
  %b = arith.index_cast %word : i64 to index
  %exact = arith.sitofp %small : i16 to f64
  %c = arith.truncf %exact : f64 to f32
  %rounded = arith.sitofp %large : i64 to f64
  %d = arith.truncf %rounded : f64 to f32
  return %a, %b, %c, %d : index, index, f32, f32
}

func.func @zeros_of_floats(%x: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %a = arith.addf %x, %zero : f32
  %b = arith.addf %x, %minus_zero : f32
  %c = arith.mulf %x, %zero : f32
  %d = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  return %a, %b, %c, %d : f32, f32, f32, f32
}

func.func @converted_comparisons(%x: i8) -> (i1, i1, i1) {
  %float = arith.uitofp %x : i8 to f32
  %half = arith.constant 7.5 : f32
  %huge = arith.constant 300.0 : f32
  %a = arith.cmpf ogt, %float, %half : f32
  %b = arith.cmpf oeq, %float, %half : f32
  %c = arith.cmpf ult, %float, %huge : f32
  return %a, %b, %c : i1, i1, i1
}

func.func @low_halves(%x: i32, %y: i32) -> (i32, i32) {
  %low, %high = arith.mulsi_extended %x, %y : i32
  %sum, %carry = arith.addui_extended %x, %y : i32, i1
  return %low, %sum : i32, i32
}

func.func @library_functions() -> (f32, i32) {
  %c = arith.constant 6.25 : f32
  %root = math.sqrt %c : f32
  %bits = arith.constant 255 : i32
  %ones = math.ctpop %bits : i32
  return %root, %ones : f32, i32
}

// Only 0.1 does not fit the narrower type.
func.func @exact_conversions() -> (f128, vector<2xf4E2M1FN>, f4E2M1FN) {
  %half = arith.constant 0.5 : f32
  %both = arith.constant dense<[1.5, -6.0]> : vector<2xf32>
  %tenth = arith.constant 0.1 : f32
  %a = arith.extf %half : f32 to f128
  %b = arith.truncf %both : vector<2xf32> to vector<2xf4E2M1FN>
  %c = arith.truncf %tenth : f32 to f4E2M1FN
  return %a, %b, %c : f128, vector<2xf4E2M1FN>, f4E2M1FN
}
