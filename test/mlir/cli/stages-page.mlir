// RUN: ropt --view-stages --target=x86_64 -p 'func.func(cse, dce)' %s -o %t && FileCheck %s < %t
// RUN: sed -n '/<button>assembly/,$p' %t | grep -o '">[^<]*</div>' | sed 's/^">//; s/<.div>//' > %t.s
// RUN: ropt --lower-to-target --target=x86_64 %s | grep -v GNU-stack | diff - %t.s
// RUN: ropt --view-stages --stop-after=lower %s | FileCheck %s --check-prefix=SHORT
// RUN: ropt --mlir-print-debuginfo %s | ropt --view-stages | FileCheck %s --check-prefix=LOCATED
// RUN: not ropt --view-stages --run %s 2>&1 | FileCheck %s --check-prefix=BOTH

// CHECK: <button>source</button>
// CHECK-SAME: <div data-from="[[PRODUCT:[0-9]+]]">  %product = arith.{{muli}}
// CHECK-NEXT: <button>cse</button>{{.*}}@times{{.*}}@other
// CHECK-NEXT: <button>dce</button>{{.*}}@times{{.*}}@other
// CHECK: <button>lower</button>{{.*}}<div data-from="[[PRODUCT]]">{{[^<]*}}arith.muli
// CHECK: <button>assembly</button>{{.*}}<div data-from="[[PRODUCT]]">{{.}}imul

// SHORT: <section><button>lower</button>
// SHORT-NEXT: </main>

// LOCATED: <section><button>parsed</button>

// BOTH: error: --view-stages goes with none of

func.func @times(%x: i32, %y: i32) -> i32 {
  %product = arith.muli %x, %y : i32
  return %product : i32
}

func.func @other() {
  return
}
