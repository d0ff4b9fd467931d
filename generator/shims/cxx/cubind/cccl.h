// libcu++, Thrust and CUB, on the terms of std.h.
#pragma once
#include "std.h"

// Unlike std::complex, these two are aligned for one vector load.
#define CUBIND_ALIGNED_COMPLEX                                                              \
    template <class T> struct alignas(2 * sizeof(T)) complex {                              \
        using value_type = T;                                                               \
        T re, im;                                                                           \
        constexpr complex(T real = T(), T imaginary = T()) : re(real), im(imaginary) {}     \
    };

namespace cuda {
namespace std {
using namespace ::std;
CUBIND_ALIGNED_COMPLEX
}
enum thread_scope {
    thread_scope_system = 0,
    thread_scope_device = 1,
    thread_scope_block = 2,
    thread_scope_thread = 10,
};
template <class T, thread_scope = thread_scope_system> struct atomic {
    static_assert(__is_scalar(T) && sizeof(T) >= 4, "releases disagree on the layout of this atomic");
    T __unwrapped;
    atomic() = default;
    constexpr atomic(T value) : __unwrapped(value) {}
};
}

namespace thrust {
using ::std::pair;
CUBIND_ALIGNED_COMPLEX
CUBIND_CONTAINER(device_ptr) CUBIND_CONTAINER(device_vector) CUBIND_CONTAINER(host_vector)
CUBIND_CONTAINER(tuple) CUBIND_CONTAINER(universal_vector)
}

namespace cub {}
