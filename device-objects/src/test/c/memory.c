/* Allocations, copies and fills. Device memory is host memory that is listed as a device's. */
#include "fake.h"

#define PINNED -1
#define NOWHERE -2

struct allocation {
    struct allocation *next;
    char *start;
    size_t size;
    int place;
};

static struct allocation *allocations;

static int place_of(const void *start, size_t size) {
    for (struct allocation *each = allocations; each; each = each->next) {
        size_t offset = (uintptr_t)start - (uintptr_t)each->start;
        if (offset < each->size && size <= each->size - offset) return each->place;
    }
    return NOWHERE;
}

bool fake_is_allocated(const void *start, size_t size) { return place_of(start, size) != NOWHERE; }

static size_t bytes_in(int place) {
    size_t bytes = 0;
    for (struct allocation *each = allocations; each; each = each->next) bytes += each->place == place ? each->size : 0;
    return bytes;
}

RECORDER_EXPORT(size_t, fake_pinned_bytes, (void)) {
    LOCK;
    return bytes_in(PINNED);
}

static CUresult allocate(void **start, size_t size, int place) {
    if (size == 0) return CUDA_ERROR_INVALID_VALUE;
    if (size > 80ull << 30 || !(*start = calloc(1, size))) return CUDA_ERROR_OUT_OF_MEMORY;
    struct allocation *allocation = malloc(sizeof *allocation);
    *allocation = (struct allocation){allocations, *start, size, place};
    allocations = allocation;
    return CUDA_SUCCESS;
}

static CUresult release(void *start, int place) {
    fake_finish_all();
    struct allocation **link = &allocations;
    while (*link && (*link)->start != start) link = &(*link)->next;
    struct allocation *allocation = *link;
    REQUIRE(allocation && allocation->place == place);
    *link = allocation->next;
    free(start);
    free(allocation);
    return CUDA_SUCCESS;
}

CUresult on_cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
    ENTER;
    return allocate((void **)address, size, fake_context()->device);
}

CUresult on_cuMemFree_v2(CUdeviceptr address) {
    ENTER;
    return release((void *)address, fake_context()->device);
}

CUresult on_cuMemHostAlloc(void **address, size_t size, unsigned flags) {
    ENTER;
    REQUIRE(flags & CU_MEMHOSTALLOC_PORTABLE);
    return getenv("FAKE_NO_PINNED_MEMORY") ? CUDA_ERROR_OUT_OF_MEMORY : allocate(address, size, PINNED);
}

CUresult on_cuMemFreeHost(void *address) {
    ENTER;
    return release(address, PINNED);
}

CUresult on_cuMemGetInfo_v2(size_t *free, size_t *total) {
    ENTER;
    on_cuDeviceTotalMem_v2(total, fake_context()->device);
    *free = *total - bytes_in(fake_context()->device);
    return CUDA_SUCCESS;
}

struct side {
    char *start;
    size_t pitch, rows;
};

struct copy {
    struct side to, from;
    size_t width, height, depth;
};

static char *row(struct side side, size_t y, size_t z) { return side.start + (z * side.rows + y) * side.pitch; }

static int place_of_side(const struct copy *copy, struct side side) {
    return place_of(side.start, row(side, copy->height - 1, copy->depth - 1) + copy->width - side.start);
}

static void run_copy(const void *data) {
    const struct copy *copy = data;
    for (size_t z = 0; z < copy->depth; z++) {
        for (size_t y = 0; y < copy->height; y++) memcpy(row(copy->to, y, z), row(copy->from, y, z), copy->width);
    }
}

static struct copy linear(const void *to, const void *from, size_t size) {
    return (struct copy){{(char *)to, size, 1}, {(char *)from, size, 1}, size, 1, 1};
}

static CUresult copy_later(struct copy copy, CUstream stream) {
    REQUIRE(place_of_side(&copy, copy.to) != NOWHERE && place_of_side(&copy, copy.from) != NOWHERE);
    return fake_enqueue(stream, (struct work){run_copy, &copy, sizeof copy, false});
}

static CUresult copy_now(struct copy copy, bool is_upload) {
    REQUIRE(place_of_side(&copy, is_upload ? copy.to : copy.from) == fake_context()->device);
    CUresult result = fake_finish(NULL);
    if (result == CUDA_SUCCESS) run_copy(&copy);
    return result;
}

/* With no stream it is ordered with the work of both devices. */
static CUresult copy_between(struct copy copy, CUcontext to, CUcontext from, const CUstream *stream) {
    REQUIRE(to && from && place_of_side(&copy, copy.to) == to->device && place_of_side(&copy, copy.from) == from->device);
    if (stream) return copy_later(copy, *stream);
    fake_finish_all();
    run_copy(&copy);
    return CUDA_SUCCESS;
}

CUresult on_cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size) {
    ENTER;
    return copy_now(linear((void *)to, from, size), true);
}

CUresult on_cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t size) {
    ENTER;
    return copy_now(linear(to, (void *)from, size), false);
}

CUresult on_cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    ENTER;
    return copy_later(linear((void *)to, (void *)from, size), stream);
}

CUresult on_cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size, CUstream stream) {
    ENTER;
    return copy_between(linear((void *)to, (void *)from, size), to_context, from_context, &stream);
}

CUresult on_cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size) {
    ENTER;
    return copy_between(linear((void *)to, (void *)from, size), to_context, from_context, NULL);
}

#define SIDE(p, end) \
    { \
        (p->end##MemoryType == CU_MEMORYTYPE_HOST ? (char *)p->end##Host : (char *)p->end##Device) + \
            (p->end##Z * p->end##Height + p->end##Y) * p->end##Pitch + p->end##XInBytes, \
        p->end##Pitch, p->end##Height \
    }

#define PITCHED(copy, p) \
    struct copy copy = {SIDE(p, dst), SIDE(p, src), p->WidthInBytes, p->Height, p->Depth}; \
    REQUIRE(copy.width <= copy.to.pitch && copy.width <= copy.from.pitch); \
    REQUIRE(copy.height <= copy.to.rows && copy.height <= copy.from.rows)

CUresult on_cuMemcpy3D_v2(const CUDA_MEMCPY3D *p) {
    ENTER;
    PITCHED(copy, p);
    REQUIRE(!p->reserved0 && !p->reserved1);
    return copy_now(copy, p->dstMemoryType == CU_MEMORYTYPE_DEVICE);
}

CUresult on_cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *p, CUstream stream) {
    ENTER;
    PITCHED(copy, p);
    REQUIRE(!p->reserved0 && !p->reserved1);
    return copy_later(copy, stream);
}

CUresult on_cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *p, CUstream stream) {
    ENTER;
    PITCHED(copy, p);
    return copy_between(copy, p->dstContext, p->srcContext, &stream);
}

CUresult on_cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *p) {
    ENTER;
    PITCHED(copy, p);
    return copy_between(copy, p->dstContext, p->srcContext, NULL);
}

struct fill {
    char *start;
    unsigned value;
    size_t size, stride, count;
};

static void run_fill(const void *data) {
    const struct fill *fill = data;
    for (size_t i = 0; i < fill->count; i++) memcpy(fill->start + i * fill->stride, &fill->value, fill->size);
}

static CUresult fill_later(CUdeviceptr start, unsigned value, size_t size, size_t stride, size_t count, CUstream stream) {
    ENTER;
    struct fill fill = {(char *)start, value, size, stride, count};
    REQUIRE(start % size == 0 && fake_is_allocated(fill.start, (count - 1) * stride + size));
    return fake_enqueue(stream, (struct work){run_fill, &fill, sizeof fill, false});
}

CUresult on_cuMemsetD8Async(CUdeviceptr start, unsigned char value, size_t count, CUstream stream) {
    return fill_later(start, value, 1, 1, count, stream);
}

CUresult on_cuMemsetD16Async(CUdeviceptr start, unsigned short value, size_t count, CUstream stream) {
    return fill_later(start, value, 2, 2, count, stream);
}

CUresult on_cuMemsetD32Async(CUdeviceptr start, unsigned value, size_t count, CUstream stream) {
    return fill_later(start, value, 4, 4, count, stream);
}

CUresult on_cuMemsetD2D32Async(CUdeviceptr start, size_t pitch, unsigned value, size_t width, size_t height, CUstream stream) {
    REQUIRE(width == 1);
    return fill_later(start, value, 4, pitch, height, stream);
}
