/* A library whose one function has the name that -DNAME gives. */
int NAME(void) { return 0; }
