// glibc declares these wherever nvcc runs on Linux. Many headers declare their own, so they are
// read only for one that uses them and does not.
#pragma once
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
