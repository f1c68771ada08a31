# Prints a program whose @work has some 3,600 ops: steps that hand on a number and a buffer.
cat <<END
func.func private @work.part.1(%x: i64) -> i64 attributes {no_inline} { return %x : i64 }
func.func private @getcontext() attributes {no_inline} { return }
func.func @work(%sum0: i64, %stop: i1) -> i64 attributes {no_inline} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant 5 : index
  %factor = arith.constant 6364136223846793005 : i64
  %buffer0 = memref.alloc(%size) : memref<?xi64>
  scf.for %i = %zero to %size step %one {
    memref.store %sum0, %buffer0[%i] : memref<?xi64>
  }
END
for step in $(seq 1 180); do
  last=$((step - 1))
  cat <<END
  %buffer$step = memref.alloc(%size) : memref<?xi64>
  cf.br ^head$step(%zero, %sum$last : index, i64)
^head$step(%i$step: index, %partial$step: i64):
  %more$step = arith.cmpi ult, %i$step, %size : index
  cf.cond_br %more$step, ^body$step, ^exit$step(%partial$step : i64)
^body$step:
  %old$step = memref.load %buffer$last[%i$step] : memref<?xi64>
  %mixed$step = arith.xori %old$step, %partial$step : i64
  %new$step = arith.muli %mixed$step, %factor : i64
  memref.store %new$step, %buffer$step[%i$step] : memref<?xi64>
  %next$step = arith.addi %i$step, %one : index
  cf.br ^head$step(%next$step, %new$step : index, i64)
^exit$step(%total$step: i64):
  memref.dealloc %buffer$last : memref<?xi64>
  %number$step = arith.constant $step : i64
  %sum$step = affine.for %j = 0 to %size iter_args(%so_far = %total$step) -> i64 {
    %item = affine.load %buffer$step[%j] : memref<?xi64>
    %shifted = arith.shrui %item, %number$((step > 60 ? 60 : step)) : i64
    %added = arith.addi %so_far, %shifted : i64
    %raised = arith.addi %added, %number$step : i64
    affine.yield %raised : i64
  }
END
  # Stack memory, a call that may return twice and a way out of the function cannot move into a part.
  [ "$step" = 20 ] && cat <<END
  %brief = memref.alloca() : memref<2xi64>
  memref.store %sum20, %brief[%one] : memref<2xi64>
END
  [ "$step" = 40 ] && cat <<END
  %seen = memref.load %brief[%one] : memref<2xi64>
  vector.print %seen : i64
END
  [ "$step" = 70 ] && cat <<END
  %kept = memref.alloca() : memref<2xi64>
  memref.store %sum70, %kept[%one] : memref<2xi64>
END
  [ "$step" = 100 ] && echo "  call @getcontext() : () -> ()"
  [ "$step" = 170 ] && cat <<END
  cf.cond_br %stop, ^early, ^on
^early:
  return %sum170 : i64
^on:
END
done
cat <<END
  %then = memref.load %kept[%one] : memref<2xi64>
  %both = arith.addi %then, %sum180 : i64
  %result = call @work.part.1(%both) : (i64) -> i64
  return %result : i64
}
func.func @main() {
  %seed = arith.constant 11 : i64
  %yes = arith.constant true
  %no = arith.constant false
  %early = call @work(%seed, %yes) : (i64, i1) -> i64
  %late = call @work(%seed, %no) : (i64, i1) -> i64
  vector.print %early : i64
  vector.print %late : i64
  return
}
END
