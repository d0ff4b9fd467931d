#define CU_VALUE 2
