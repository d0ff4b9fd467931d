/* An NVRTC that only tells its version, which -DRELEASE sets. */
int nvrtcVersion(int *major, int *minor) {
    *major = RELEASE / 1000;
    *minor = RELEASE % 1000 / 10;
    return 0;
}
