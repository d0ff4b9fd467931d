/* An NVRTC that tells its version and needs its built-ins. -DRELEASE sets the version; 0 makes it NVIDIA's stub. */
#include <dlfcn.h>
#include <stdio.h>

int nvrtcVersion(int *major, int *minor) {
    if (RELEASE == 0) {
        puts("the stub was called");
        return 50;
    }
    *major = RELEASE / 1000;
    *minor = RELEASE % 1000 / 10;
    return 0;
}

int nvrtcCreateProgram(void) { return 0; }

int nvrtcCompileProgram(void) {
    char name[64];
    snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", RELEASE / 1000, RELEASE % 1000 / 10);
    return dlopen(name, RTLD_LAZY) ? 0 : 7;
}
