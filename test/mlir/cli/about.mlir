// The completions are loaded into bash, which is then asked.
// RUN: source <(ropt --completions=bash) && ask() { COMP_WORDS=(ropt "$@") COMP_CWORD=$#; \
// RUN:   _ropt ropt "${COMP_WORDS[$#]}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[@]}"; } && \
// RUN:   { ask --lower-to-t; ask --canoni; ask --stop-after re; ask --target x; } | FileCheck %s --match-full-lines
// CHECK: --lower-to-target
// CHECK-NEXT: --canonicalize
// CHECK-NEXT: regalloc
// CHECK-NEXT: x86_64

// RUN: ropt --completions=zsh | FileCheck %s --check-prefix=ZSH
// ZSH: #compdef ropt
// ZSH: --cse[

// RUN: ropt --reference=ub | FileCheck %s --check-prefix=UB
// UB: ## `ub.poison`

// RUN: not ropt --reference=arit 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no dialect `arit`; did you mean `arith`?
