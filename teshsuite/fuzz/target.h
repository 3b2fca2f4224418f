/* libFuzzer's entry point, and the assertion macro of the fuzz targets. */
#ifndef SMPI_LEAKS_FUZZ_TARGET_H
#define SMPI_LEAKS_FUZZ_TARGET_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

/* Unlike assert, it is independent of NDEBUG. */
#define REQUIRE(property) ((property) ? (void)0 : (fprintf(stderr, "requirement failed: %s\n", #property), abort()))

#endif
