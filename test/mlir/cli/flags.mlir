// RUN: ropt -mlir-print-op-generic %s | FileCheck %s --check-prefix=GENERIC
// RUN: ropt %s --mlir-print-op-generic=1 --mlir-disable-threading | FileCheck %s --check-prefix=GENERIC
// GENERIC: "func.func"

// RUN: ropt --mlir-print-op-generic -mlir-print-op-generic=false -verify-each=0 %s | FileCheck %s
// CHECK: func.func private @f()

// RUN: not ropt --split-imput-file %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
// MISSPELT: similar {{.*}}--split-input-file

// The help fits on two screens.
// RUN: ropt -help > %t && grep -e --verify-each %t
// RUN: test $(wc -l < %t) -le 60 && test $(wc -L < %t) -le 100

// RUN: ropt --version | grep 'ropt [0-9]'

// RUN: ropt --show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: arith,builtin,cf,func

func.func private @f()
