/* A driver with a handful of symbols. With -DRESULT=34 it acts like the toolkit's stub. */
#include <stdlib.h>

#ifndef RESULT
#define RESULT 0
#endif

#ifdef NO_DRIVER
int something_else(void) {
    return 0;
}
#else
/* The loader asks for the version once, so this counts loads. */
static _Atomic int version_queries;

int cuDriverGetVersion(int *version) {
    *version = 11070;
    version_queries++;
    return RESULT;
}

int cuDeviceGetCount(int *count) {
    *count = version_queries;
    return RESULT;
}

int cuInit(unsigned flags) {
    (void)flags;
    return RESULT;
}

/* It knows only one result. */
int cuGetErrorName(int error, const char **name) {
    *name = error == 0 ? "THE_DRIVERS_NAME" : NULL;
    return error == 0 ? 0 : 1;
}

/* The 32-bit function, which must never stand in for cuMemAlloc_v2. */
int cuMemAlloc(unsigned *address, unsigned size) {
    (void)address, (void)size;
    abort();
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
    (void)start, (void)end;
    *milliseconds = 1.5f;
    return RESULT;
}

/* A result that is newer than the bindings. */
int cuCtxSynchronize(void) {
    return 12345;
}
#endif
