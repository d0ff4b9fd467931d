struct CUsecret_st;
int cuCount(void);
CUresult cuTake(struct CUsecret_st secret);
