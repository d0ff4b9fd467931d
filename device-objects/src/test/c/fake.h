/* Two simulated devices behind the recording driver.
 *
 * Work in a stream runs as late as CUDA's rules allow, when something waits for it, so a missing wait
 * shows as wrong data every time. A call that a real driver would not survive counts as a violation.
 * One lock guards everything, and is let go only while a callback runs or a call blocks.
 */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "recorder.h"

#define DEVICES 2

struct CUctx_st {
    int device;
    size_t limits[16];
    CUfunc_cache cache;
    CUsharedconfig banks;
    bool reaches_peer;
};

/* Something to do in a stream. `data` is a copy that belongs to it. */
struct work {
    void (*run)(const void *data);
    void *data;
    size_t size;
    bool is_callback;
};

int fake_lock(void);
void fake_unlock(int *unused);
void fake_await_change(void);
void fake_announce_change(void);
CUresult fake_violation(const char *function, const char *condition);

#define REQUIRE(condition) \
    if (!(condition)) return fake_violation(__func__, #condition)

/* Holds the lock until the function returns. */
#define LOCK __attribute__((cleanup(fake_unlock))) int locked = fake_lock()

/* The start of a call that needs a context. */
#define ENTER \
    LOCK; \
    REQUIRE(fake_context() && !fake_in_callback)

extern _Thread_local bool fake_in_callback;

CUcontext fake_context(void);

/* Whether the bytes lie in one live allocation, pinned or on a device. */
bool fake_is_allocated(const void *start, size_t size);

CUresult fake_enqueue(CUstream stream, struct work work);
CUresult fake_finish(CUstream stream);
void fake_finish_all(void);

/* Where a stream's work goes instead while it is being captured. */
CUgraph *fake_capture(CUstream stream);
void fake_add_node(CUgraph graph, struct work work);

/* The work of a launch, with a copy of its arguments that lasts until this thread's next one. */
CUresult fake_kernel_work(CUfunction function, unsigned threads, void **parameters, void **extra, struct work *work);
