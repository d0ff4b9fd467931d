#include <stdint.h>
#include <stdlib.h>
typedef struct CUlane_st *CUlane;
typedef int CUslot;
typedef enum CUhue_enum { CU_HUE_NONE = -1, CU_HUE_RED = 1, CU_HUE_TOP = 1 << 31 } CUhue;
enum { CU_BARE_ONE = 1, CU_BARE_TWO };
#define CU_PLAIN 0x10
#define CU_ALL_BITS (~0u)
#define CU_WIDE (1ULL << 40)
#define CU_NEGATIVE -1
#define CU_SIZE ((size_t)8)
#define CU_RATIO 0.5f
#define CU_GREETING "hi */ \"there\""
#define CU_LANE_FIRST ((CUlane)0x1)
#define CU_LIST_END ((void *)CU_PLAIN)
#define CU_SLOT_NONE ((CUslot)-2)
#define CU_COLOUR_RED CU_HUE_RED
#define CUcolour CUhue
#define CU_EMPTY
#define CU_PAIR 1, 2
#define CU_OPEN {
#define CU_TWICE(x) ((x) * 2)
#define CU_KEYWORD unsigned
#define CU_PRIVATE 7
#undef CU_PRIVATE
#define CU_AFTER_THE_ODD_ONES (CU_TWICE(21))
