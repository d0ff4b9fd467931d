/* Makes the recording driver call callbacks as the real one does: those of streams in order, on a
 * thread of its own, and the others on the caller's thread, at once. */
#include <pthread.h>
#include <stdlib.h>

#include "recorder.h"

struct job {
    CUhostFn host;
    CUstreamCallback callback;
    CUstream stream;
    void *data;
    struct job *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_once_t started = PTHREAD_ONCE_INIT;
/* A job stays in the queue until it has run. */
static struct job *first, **last = &first;
static CUDA_HOST_NODE_PARAMS host_node;

static void *work(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!first) pthread_cond_wait(&changed, &lock);
        struct job *job = first;
        pthread_mutex_unlock(&lock);
        if (job->host) job->host(job->data);
        else job->callback(job->stream, CUDA_ERROR_LAUNCH_FAILED, job->data);
        pthread_mutex_lock(&lock);
        first = job->next;
        if (!first) last = &first;
        free(job);
        pthread_cond_broadcast(&changed);
    }
    return unused;
}

static void start(void) {
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, NULL) != 0) abort();
}

static CUresult enqueue(struct job job) {
    struct job *copy = malloc(sizeof job);
    if (!copy) return CUDA_ERROR_OUT_OF_MEMORY;
    *copy = job;
    pthread_once(&started, start);
    pthread_mutex_lock(&lock);
    *last = copy;
    last = &copy->next;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

CUresult on_cuLaunchHostFunc(CUstream stream, CUhostFn host, void *data) {
    return enqueue((struct job){.host = host, .stream = stream, .data = data});
}

CUresult on_cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data, unsigned flags) {
    (void)flags;
    return enqueue((struct job){.callback = callback, .stream = stream, .data = data});
}

CUresult on_cuStreamSynchronize(CUstream stream) {
    (void)stream;
    pthread_mutex_lock(&lock);
    while (first) pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

/* There is one graph, and it has one node. */
CUresult on_cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params) {
    (void)node;
    host_node = *params;
    return CUDA_SUCCESS;
}

CUresult on_cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params) {
    (void)node;
    *params = host_node;
    return CUDA_SUCCESS;
}

CUresult on_cuGraphLaunch(CUgraphExec graph, CUstream stream) {
    (void)graph;
    return on_cuLaunchHostFunc(stream, host_node.fn, host_node.userData);
}

/* Asks about two block sizes, and reports the upper half of one answer and the lower of the other. */
CUresult on_cuOccupancyMaxPotentialBlockSize(
    int *grid, int *block, CUfunction function, CUoccupancyB2DSize bytes, size_t fixed, int limit) {
    (void)function, (void)fixed;
    *grid = (int)(bytes(limit) >> 32);
    *block = (int)bytes(32);
    return CUDA_SUCCESS;
}

CUresult on_cuDeviceRegisterAsyncNotification(
    CUdevice device, CUasyncCallback callback, void *data, CUasyncCallbackHandle *handle) {
    (void)device;
    CUasyncNotificationInfo info = {CU_ASYNC_NOTIFICATION_TYPE_OVER_BUDGET, {.overBudget = {5ull << 32}}};
    *handle = (CUasyncCallbackHandle)0x77;
    callback(&info, data, *handle);
    return CUDA_SUCCESS;
}

CUresult on_cuLogsRegisterCallback(CUlogsCallback callback, void *data, CUlogsCallbackHandle *handle) {
    (void)handle;
    char message[] = "out of luck, and more";
    callback(data, CU_LOG_LEVEL_WARNING, message, 11);
    return CUDA_SUCCESS;
}

CUresult on_cuCoredumpRegisterStartCallback(
    CUcoredumpStatusCallback callback, void *data, CUcoredumpCallbackHandle *handle) {
    (void)handle;
    callback(data, 4242, -2);
    return CUDA_SUCCESS;
}

CUresult on_cuStreamBeginRecaptureToGraph(
    CUstream stream, CUstreamCaptureMode mode, CUgraph graph, CUgraphRecaptureCallback callback, void *data) {
    (void)stream, (void)mode, (void)graph;
    CUgraphNodeParams before = {.type = CU_GRAPH_NODE_TYPE_KERNEL, .kernel = {.gridDimX = 3}};
    CUgraphNodeParams after = {.type = CU_GRAPH_NODE_TYPE_KERNEL, .kernel = {.gridDimX = 4}};
    return callback(data, (CUgraphNode)0x99, &before, &after, CU_GRAPH_RECAPTURE_INELIGIBLE_FOR_UPDATE);
}

nvrtcResult on_nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *), void *payload) {
    (void)program;
    return callback(payload, NULL) ? NVRTC_ERROR_CANCELLED : NVRTC_SUCCESS;
}
