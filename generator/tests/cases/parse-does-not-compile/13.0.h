CUresult cuFirst(CUunknown value);
CUresult cuSecond(int value)
