// <stdint.h> and <sys/types.h>, as glibc and the Microsoft library have them.
#pragma once
#include "libc.h"
#include "device/inttypes.h"
#include "device/stdint.h"

typedef __PTRDIFF_TYPE__ ssize_t;
#ifdef __linux__
typedef long off_t;
typedef int pid_t;
#endif
