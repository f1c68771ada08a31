// `script` gives the command a terminal.
// REQUIRES: script
// RUN: not env NO_COLOR= script -qec 'ropt %s' /dev/null | grep $'\e\\['
// RUN: not env NO_COLOR=1 script -qec 'ropt %s' /dev/null > %t && grep error: %t && not grep $'\e' %t
// RUN: not ropt %s 2> %t && grep error: %t && not grep $'\e' %t

nonsense
