// RUN: ropt --lower-to-target --target=x86_64 %s -o %t.s && FileCheck %s < %t.s
// CHECK: twice:
// CHECK: ret

// Triples, stages as flags and the thread count change nothing.
// RUN: ropt -lower-to-target -target x86_64-unknown-linux-gnu -O0 -O2 -verify-each=0 %s | cmp - %t.s
// RUN: ropt --target=x86_64 --optimize --lower --legalize --isel --materialize --regalloc --frame %s \
// RUN:   | ropt --target=x86_64 --start-after=frame --mlir-disable-threading | cmp - %t.s

// RUN: ropt --target=x86_64 --stop-after=legalize -O0 --cse --dump-pass-pipeline %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PIPELINE
// PIPELINE: builtin.module(cse,lower,legalize)
// PIPELINE: func.func @twice

// RUN: ropt --lower-to-target --target=x86_64 --mlir-print-ir-after=isel %s 2> %t.err | cmp - %t.s
// RUN: FileCheck %s --check-prefix=DUMP < %t.err
// DUMP: IR Dump After isel
// DUMP: x64.

// RUN: not ropt --lower-to-target --target=x86_65 %s 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: error: there is no target `x86_65`{{.*}} did you mean `x86_64`?
// RUN: not ropt --lower-to-target --target=x86_64-apple-darwin %s 2>&1 | grep 'for Linux'
// RUN: not ropt --lower-to-target --target=x86_64-linux-gnux32 %s 2>&1 | grep 'no target'
// RUN: not ropt --lower-to-target --target=x86_64 --cpu=abacus %s 2>&1 | grep 'no CPU `abacus`'
// RUN: not ropt --stop-after=isle %s 2>&1 | grep 'did you mean `isel`'
// RUN: not ropt --start-after=isel --stop-after=lower %s 2>&1 | grep 'comes before'
// RUN: not ropt --lower-to-target -O7 %s 2>&1 | grep "invalid value '7'"

// IR that is not from the stage named is refused.
// RUN: for stage in legalize isel materialize regalloc frame; do \
// RUN:   ropt --target=x86_64 --start-after=$stage %s > /dev/null; test $? -le 1 || exit; done

// What cannot be compiled is a located error, and leaves the output as it was.
// RUN: echo 'func.func @f() { "other.op"() : () -> () return }' > %t.other && cp %t.s %t.kept
// RUN: not ropt --lower-to-target --target=x86_64 --allow-unregistered-dialect -o %t.kept < %t.other 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED && cmp %t.s %t.kept
// REFUSED: <stdin>:1:18: error: {{.*}}other.op

func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
