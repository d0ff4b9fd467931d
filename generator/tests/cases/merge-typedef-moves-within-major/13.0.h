typedef struct CUdesc_st { int a; } CUdesc_v1;
typedef CUdesc_v1 CUdesc;
CUresult cuMake(CUdesc desc);
