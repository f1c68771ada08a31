// A file gives the same result however it was saved: größer, 日本語.
// RUN: ropt %s -o %t
// RUN: sed 's/$/\r/' %s | ropt | cmp - %t
// RUN: (printf '\xef\xbb\xbf'; cat %s) | ropt | cmp - %t
// RUN: sed 's/  /\t/' %s | head -c -1 | ropt | cmp - %t

// RUN: ropt < /dev/null | FileCheck %s --check-prefix=EMPTY
// EMPTY: module {
// EMPTY-NEXT: }

// RUN: printf 'ML\xefR\x0d' | not ropt 2>&1 | FileCheck %s --check-prefix=BYTECODE
// BYTECODE: error: <stdin> is MLIR bytecode

// RUN: printf '\n// gr\xf6\xdfer' | not ropt 2>&1 | FileCheck %s --check-prefix=LATIN
// LATIN: error: line 2 of <stdin> is not UTF-8

// RUN: not ropt missing.mlir 2>&1 | FileCheck %s --check-prefix=UNREADABLE
// RUN: not ropt inputs 2>&1 | FileCheck %s --check-prefix=UNREADABLE
// UNREADABLE: error: cannot read {{missing.mlir|inputs}}:

// RUN: echo '"other.op"() : () -> ()' > %t.other && not ropt %t.other
// RUN: ropt --allow-unregistered-dialect %t.other | grep other.op

func.func @identity(%x: i32) -> i32 {
  return %x : i32
}
