// The types and constants of the C library. Functions are left out: none can shape a struct.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INT64_TYPE__ time_t;
typedef long clock_t;
typedef __builtin_va_list va_list;
typedef struct _IO_FILE FILE;
struct max_align_t { long long integer; long double real; };

namespace std {
using ::clock_t;
using ::FILE;
using ::max_align_t;
using ::ptrdiff_t;
using ::size_t;
using ::time_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};
}

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)
#define assert(...) ((void)0)
#define EOF (-1)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

#define __WORDSIZE 64
#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __BYTE_ORDER __LITTLE_ENDIAN
#define LITTLE_ENDIAN __LITTLE_ENDIAN
#define BIG_ENDIAN __BIG_ENDIAN
#define BYTE_ORDER __BYTE_ORDER

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#ifdef __linux__
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 28
#define PATH_MAX 4096
#define FILENAME_MAX 4096
#endif

#include "device/limits.h"
#include "device/float.h"
#include "device/math.h"
