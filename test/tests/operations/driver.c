// Reads a case's number and three words at a time, and writes the word that the case gives.
#include <stdint.h>
#include <stdio.h>

#define CASE(number) uint64_t case##number(uint64_t, uint64_t, uint64_t);
#include "cases.h"
#undef CASE

#define CASE(number) case##number,
static uint64_t (*const cases[])(uint64_t, uint64_t, uint64_t) = {
#include "cases.h"
};

int main(void) {
  uint64_t call[4];
  // Without a buffer, a crash loses no result and so points at its own call.
  setvbuf(stdout, NULL, _IONBF, 0);
  while (fread(call, sizeof call, 1, stdin) == 1) {
    uint64_t result = cases[call[0]](call[1], call[2], call[3]);
    fwrite(&result, sizeof result, 1, stdout);
  }
  return 0;
}
