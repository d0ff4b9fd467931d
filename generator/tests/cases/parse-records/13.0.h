#include <stdint.h>
typedef struct CUshape_st {
    char type;
    union {
        double radius;
        struct { int width, height; } box;
    };
    union {
        struct CUnested_st { uint16_t grid[2][3]; } nested;
        struct { void *self; } loose;
    } extra;
    unsigned int reserved[3];
} CUshape;
typedef struct { _Alignas(128) uint64_t words[16]; } CUblock;
#pragma pack(push, 1)
typedef struct CUtight_st { char tag; union { int whole; float real; }; } CUtight;
#pragma pack(pop)
typedef void (*CUnotify)(CUresult, void *userData);
CUresult cuShapeVisit(const CUshape shapes[], CUblock byValue, int (*visit)(const char *const *names));
