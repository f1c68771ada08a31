// RUN: ropt --lower-to-target --target=x86_64 %s | FileCheck %s --check-prefix=X64
// RUN: ropt --lower-to-target --target=riscv64 %s | FileCheck %s --check-prefix=RV64
// RUN: ropt --stop-after=legalize --target=x86_64 %s | FileCheck %s --check-prefix=IR

func.func private @halt(i64) -> i64

// The table's address is made before the loop, and the byte is extended once, by its load.
// Each case ends with a range check and a jump of its own.
// IR:        mc.dispatch %{{.*}} : i64, [{{.*}}] by [0, 1, 2, 3, 4]
// X64-LABEL: interpret:
// X64:       leaq ropt.table.1.interpret(%rip), [[TABLE:%[a-z0-9]+]]
// X64:       movzbl (
// X64-NOT:   {{mov|sub}}
// X64:       cmpq $4,
// X64:       movslq ([[TABLE]],%{{[a-z0-9]+}},4), [[TO:%[a-z0-9]+]]
// X64-NEXT:  addq [[TABLE]], [[TO]]
// X64-NEXT:  jmp *[[TO]]
// X64:       cmpq $4,
// X64-NEXT:  ja
// X64-NEXT:  movslq ([[TABLE]],
// RV64-LABEL: interpret:
// RV64:       lla {{.*}}, ropt.table.1.interpret
// RV64:       lbu
// RV64-NOT:   {{andi|sext}}
// RV64:       jr t6
func.func @interpret(%code: memref<?xi8>, %input: i64) -> i64 {
  %start = arith.constant 0 : index
  %one = arith.constant 1 : index
  cf.br ^next(%start, %input : index, i64)
^next(%at: index, %value: i64):
  %byte = memref.load %code[%at] : memref<?xi8>
  %opcode = arith.extui %byte : i8 to i32
  %after = arith.addi %at, %one : index
  cf.switch %opcode : i32, [default: ^halt, 1: ^add, 2: ^multiply, 3: ^divide, 4: ^next(%after, %input : index, i64)]
^add:
  %sum = arith.addi %value, %input : i64
  cf.br ^next(%after, %sum : index, i64)
^multiply:
  %product = arith.muli %value, %input : i64
  cf.br ^next(%after, %product : index, i64)
^divide:
  %quotient = arith.divui %value, %input : i64
  cf.br ^next(%after, %quotient : index, i64)
^halt:
  %result = call @halt(%value) : (i64) -> i64
  return %result : i64
}
