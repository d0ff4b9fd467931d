// <stdint.h> and <sys/types.h>, as glibc and the Microsoft library have them.
#pragma once
#include "libc.h"

#define CUBIND_INTEGERS(kind, is, signed_type, unsigned_type) \
    typedef signed_type int##kind##is##_t;                    \
    typedef unsigned_type uint##kind##is##_t;                 \
    namespace std {                                           \
    using ::int##kind##is##_t;                                \
    using ::uint##kind##is##_t;                               \
    }
#define CUBIND_WIDTH(kind, bits) CUBIND_INTEGERS(kind, bits, __INT##bits##_TYPE__, __UINT##bits##_TYPE__)
CUBIND_WIDTH(, 8) CUBIND_WIDTH(, 16) CUBIND_WIDTH(, 32) CUBIND_WIDTH(, 64)
CUBIND_WIDTH(_least, 8) CUBIND_WIDTH(_least, 16) CUBIND_WIDTH(_least, 32) CUBIND_WIDTH(_least, 64)
CUBIND_WIDTH(_fast, 8) CUBIND_WIDTH(_fast, 64)
CUBIND_INTEGERS(_fast, 16, long, unsigned long)
CUBIND_INTEGERS(_fast, 32, long, unsigned long)
CUBIND_INTEGERS(, ptr, __INTPTR_TYPE__, __UINTPTR_TYPE__)
CUBIND_INTEGERS(, max, __INTMAX_TYPE__, __UINTMAX_TYPE__)

typedef __PTRDIFF_TYPE__ ssize_t;
#ifdef __linux__
typedef long off_t;
typedef int pid_t;
#endif

#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL

#define INT8_MIN (-128)
#define INT16_MIN (-32768)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define INT8_MAX __INT8_MAX__
#define INT16_MAX __INT16_MAX__
#define INT32_MAX __INT32_MAX__
#define INT64_MAX __INT64_MAX__
#define UINT8_MAX __UINT8_MAX__
#define UINT16_MAX __UINT16_MAX__
#define UINT32_MAX __UINT32_MAX__
#define UINT64_MAX __UINT64_MAX__
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX __INTPTR_MAX__
#define UINTPTR_MAX __UINTPTR_MAX__
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define SIZE_MAX __SIZE_MAX__
