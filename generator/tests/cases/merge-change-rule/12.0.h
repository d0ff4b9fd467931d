#define CU_VALUE 1
