#define cuTime cuTime_v2
CUresult cuTime(double ms);
