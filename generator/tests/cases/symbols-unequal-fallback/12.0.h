CUresult cuTime(float ms);
