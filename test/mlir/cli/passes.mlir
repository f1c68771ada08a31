// Flags and pipelines run in the order given.
// RUN: ropt --lower-affine --convert-scf-to-cf %s | FileCheck %s --check-prefix=BRANCHES
// RUN: ropt -p 'func.func(lower-affine)' -convert-scf-to-cf %s | FileCheck %s --check-prefix=BRANCHES
// BRANCHES: cf.cond_br
// RUN: ropt --convert-scf-to-cf --lower-affine %s | FileCheck %s --check-prefix=LOOP
// LOOP: scf.for

// RUN: ropt --lower-affine --pass-pipeline='builtin.module(func.func( lower-affine ))' --lower-affine \
// RUN:   --dump-pass-pipeline %s 2>&1 | FileCheck %s --check-prefix=PIPELINE
// PIPELINE: builtin.module(lower-affine,func.func(lower-affine),lower-affine)

// RUN: ropt --list-passes | FileCheck %s --check-prefix=LIST
// LIST: --convert-scf-to-cf {{[A-Z].+}}
// LIST: --lower-affine {{[A-Z].+}}

// RUN: not ropt --lower-afine %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
// RUN: not ropt -p lower-afine %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
// RUN: not ropt --mlir-print-ir-after=lower-afine %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
// MISSPELT: {{similar|did you mean}} {{.*}}lower-affine

// RUN: not ropt --lower-affine=fast=1 %s 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: the pass `lower-affine` has no option `fast`

// RUN: ropt --lower-affine --convert-scf-to-cf %s -o /dev/null 2>&1 --mlir-print-ir-before=lower-affine \
// RUN:   --mlir-print-ir-after-all | FileCheck %s --check-prefix=DUMP --implicit-check-not=Dump
// DUMP: IR Dump Before lower-affine
// DUMP-NEXT: module {
// DUMP: affine.for
// DUMP: IR Dump After lower-affine
// DUMP: scf.for
// DUMP: IR Dump After convert-scf-to-cf
// DUMP: cf.cond_br

// RUN: ropt -p 'func.func(lower-affine, lower-affine)' --mlir-print-ir-after-change %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHANGE --implicit-check-not=Dump
// CHANGE: IR Dump After lower-affine
// CHANGE-NEXT: func.func @loop

// RUN: ropt -p 'func.func(lower-affine)' --mlir-print-ir-before-all %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=EACH --implicit-check-not=Dump
// EACH: IR Dump Before lower-affine
// EACH-NEXT: func.func @nothing
// EACH: IR Dump Before lower-affine
// EACH-NEXT: func.func @loop

// RUN: ropt --lower-affine --mlir-timing %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: {{[0-9.]+}} ms {{[0-9.]+}}% parse
// TIME: % lower-affine
// TIME: % print
// TIME: 100.0% total

func.func @nothing() {
  return
}

func.func @loop(%buffer: memref<8xi32>, %value: i32) {
  affine.for %i = 0 to 8 {
    affine.store %value, %buffer[%i] : memref<8xi32>
  }
  return
}
