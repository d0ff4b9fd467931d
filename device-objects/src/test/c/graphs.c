/* Graphs as lists of work. An instance is another reference to its graph. */
#include "fake.h"

#define MAX_NODES 8

struct CUuserObject_st {
    CUhostFn destroy;
    void *data;
    unsigned references;
};

struct CUgraph_st {
    struct work nodes[MAX_NODES];
    int count;
    int references;
    CUuserObject object;
};

void fake_add_node(CUgraph graph, struct work work) {
    if (graph->count == MAX_NODES) abort();
    work.data = memcpy(malloc(work.size), work.data, work.size);
    graph->nodes[graph->count++] = work;
}

CUresult on_cuGraphCreate(CUgraph *graph, unsigned flags) {
    REQUIRE(flags == 0);
    *graph = calloc(1, sizeof **graph);
    (*graph)->references = 1;
    return CUDA_SUCCESS;
}

CUresult on_cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                 const CUDA_KERNEL_NODE_PARAMS_v1 *p) {
    ENTER;
    REQUIRE(node && !dependencies && !count);
    struct work work;
    CUresult result = fake_kernel_work(p->func, p->gridDimX * p->blockDimX, p->kernelParams, p->extra, &work);
    if (result == CUDA_SUCCESS) fake_add_node(graph, work);
    return result;
}

CUresult on_cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
    ENTER;
    (void)mode;
    return on_cuGraphCreate(fake_capture(stream), 0);
}

CUresult on_cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
                                      const CUgraphNode **dependencies, size_t *count) {
    ENTER;
    REQUIRE(!id && !dependencies && !count);
    *graph = *fake_capture(stream);
    *status = *graph ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

CUresult on_cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    ENTER;
    *graph = *fake_capture(stream);
    *fake_capture(stream) = NULL;
    return CUDA_SUCCESS;
}

CUresult on_cuGraphInstantiateWithFlags(CUgraphExec *instance, CUgraph graph, unsigned long long flags) {
    REQUIRE(flags == 0);
    graph->references++;
    *instance = (CUgraphExec)graph;
    return CUDA_SUCCESS;
}

CUresult on_cuGraphLaunch(CUgraphExec instance, CUstream stream) {
    ENTER;
    CUgraph graph = (CUgraph)instance;
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; i < graph->count && !result; i++) result = fake_enqueue(stream, graph->nodes[i]);
    return result;
}

CUresult on_cuGraphDestroy(CUgraph graph) {
    return --graph->references == 0 && graph->object ? on_cuUserObjectRelease(graph->object, 1) : CUDA_SUCCESS;
}

CUresult on_cuGraphExecDestroy(CUgraphExec instance) { return on_cuGraphDestroy((CUgraph)instance); }

CUresult on_cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy, unsigned references, unsigned flags) {
    REQUIRE(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    *object = malloc(sizeof **object);
    **object = (struct CUuserObject_st){destroy, data, references};
    return CUDA_SUCCESS;
}

CUresult on_cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags) {
    REQUIRE(!graph->object && count == 1);
    graph->object = object;
    object->references += !(flags & CU_GRAPH_USER_OBJECT_MOVE);
    return CUDA_SUCCESS;
}

CUresult on_cuUserObjectRelease(CUuserObject object, unsigned count) {
    REQUIRE(object->references >= count);
    object->references -= count;
    if (object->references == 0) object->destroy(object->data);
    return CUDA_SUCCESS;
}
