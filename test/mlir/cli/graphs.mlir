// REQUIRES: dot
// RUN: ropt --view-op-graph %s 2> %t.ops | cmp - <(ropt %s) && FileCheck %s --check-prefix=OPS < %t.ops
// RUN: ropt --view-op-graph='print-attrs=false print-data-flow-edges=false print-control-flow-edges' %s \
// RUN:   -o /dev/null 2>&1 | FileCheck %s --check-prefix=ORDER --implicit-check-not=note
// RUN: ropt --view-cfg %s -o /dev/null 2> %t.cfg && FileCheck %s --check-prefix=CFG < %t.cfg

// Graphviz takes them without a warning, at any stage, and the IR's text stays text.
// RUN: dot -Tsvg %t.ops %t.cfg 2>&1 | FileCheck %s --check-prefix=SVG --implicit-check-not=Warning
// RUN: ropt --lower --legalize --isel --view-op-graph --view-cfg %s -o /dev/null 2>&1 | dot -Tplain 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LATE --implicit-check-not=Warning

// OPS: [[LIMIT:n[0-9]+]] [label = "argument 0: i32\l"
// OPS: [[ZERO:n[0-9]+]] [label = "arith.constant\lvalue = 0 : i32\l
// OPS: [[AT:n[0-9]+]] [label = "argument 0: i32\l"
// OPS: [[TEST:n[0-9]+]] [label = "arith.cmpi\l{{.*}}-> i1\l"]
// OPS: [[AT]] -> [[TEST]] [label = 0]
// OPS-NEXT: [[LIMIT]] -> [[TEST]] [label = 1]

// ORDER: [[JUMP:n[0-9]+]] [label = "cf.br\l"]
// ORDER: [[TEST:n[0-9]+]] [label = "arith.cmpi\l-> i1\l"]
// ORDER: [[JUMP]] -> [[TEST]] [style = dashed]

// CFG: subgraph cluster0 { label = "func.func @count(%arg0: i32)\l"
// CFG-NEXT: n0 [label = "  %c0_i32 = arith.constant {{.*}}  cf.br ^bb1(%c0_i32 : i32)\l"]
// CFG-NEXT: n1 [label = "^bb1(%0: i32):\l  %1 = arith.cmpi {{.*}}^bb2, ^bb3\l"]
// CFG-NEXT: n2 [label = "^bb2:\l  scf.execute_region {\l{{.*}}  }\l  cf.br ^bb1(%arg0 : i32)\l"]
// CFG-NEXT: n3 [label = "^bb3:\l  return\l"]
// CFG-NEXT: n0 -> n1
// CFG-NEXT: n1 -> n2 [label = 0]
// CFG-NEXT: n1 -> n3 [label = 1]
// CFG-NEXT: n2 -> n1
// CFG-NEXT: }
// CFG-NEXT: }

// SVG-COUNT-2: note = &quot;\22] \\N &amp;lt; &lt;b&gt;&quot;

// LATE: "mc.func\l
// LATE: "^bb1(

func.func private @declared()

func.func @count(%limit: i32) {
  %zero = arith.constant {note = "\"] \\N &lt; <b>"} 0 : i32
  cf.br ^test(%zero : i32)
^test(%at: i32):
  %below = arith.cmpi slt, %at, %limit : i32
  cf.cond_br %below, ^work, ^done
^work:
  scf.execute_region {
    cf.br ^inner
  ^inner:
    scf.yield
  }
  cf.br ^test(%limit : i32)
^done:
  return
}
