// RUN: ropt %s -o %t && golden < %t
// RUN: ropt - -o - < %s | cmp - %t
// RUN: ropt %s -o /dev/null && test -c /dev/null
// RUN: ropt %s -o /dev/stdout | cmp - %t

// An open file keeps what was written to it. Any other file under /dev is replaced.
// RUN: (echo first; ropt %s -o /dev/stdout; ropt %s -o /dev/fd/1) > %t.open && echo first | cat - %t %t | cmp - %t.open
// RUN: out=$(mktemp -p /dev/shm) && trap 'rm $out' EXIT && ropt %s -o $out && ropt %s -o $out && cmp $out %t

// A rejected input leaves the file as it was, and nothing beside it.
// RUN: mkdir %t.d && echo kept > %t.d/out && echo nonsense | not ropt -o %t.d/out
// RUN: test "$(cat %t.d/*) $(ls -A %t.d)" = "kept out"

// So does a write that fails half way, as on a full disk. A kill in the middle of one leaves the file whole.
// RUN: seq -f 'func.func private @f%g()' 200 > %t.big
// RUN: ulimit -f 1 && trap '' XFSZ && not ropt %t.big -o %t.d/out 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// RUN: test "$(cat %t.d/*) $(ls -A %t.d)" = "kept out"
// RUN: ulimit -c 0 -f 1; ropt %t.big -o %t.d/out; test "$(kill -l $?) $(cat %t.d/out)" = "XFSZ kept"

// A link stays a link, and a file keeps its permissions.
// RUN: chmod 640 %t.d/out && ln -s out %t.d/link && ropt %s -o %t.d/link
// RUN: test -L %t.d/link && cmp %t.d/out %t && test "$(stat -c %a %t.d/out)" = 640
// RUN: ln -s new %t.d/dangling && ropt %s -o %t.d/dangling && cmp %t.d/new %t

// RUN: cp %s %t.same && ropt %t.same -o %t.same && cmp %t.same %t

// RUN: not ropt %s -o %t.d/no/folder 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// RUN: ln -s cycle %t.d/cycle && not ropt %s -o %t.d/cycle 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// RUN: not ropt %s -o /dev/full 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// UNWRITABLE: error: cannot write {{.*}} (os error {{[0-9]+}}){{$}}

// A reader that has had enough is no error.
// RUN: seq -f 'func.func private @f%g()' 9000 | ropt 2> %t.err | head -n 1 && test ! -s %t.err

func.func @identity(%x: i32) -> i32 {
  return %x : i32
}
