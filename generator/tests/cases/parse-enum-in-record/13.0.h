typedef struct CUtask_st {
    enum { CU_TASK_IDLE, CU_TASK_BUSY } state;
    struct { enum { CU_TASK_LOW = 4 } level; } priority;
    int static_, sizeof_, type;
} CUtask;
