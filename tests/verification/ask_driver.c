/* Asks a real driver what it will say without a GPU.
 *
 *   ask_driver LIBRARY version     prints its release, such as 13020
 *   ask_driver LIBRARY errors      prints each result code that it can name
 *   ask_driver LIBRARY addresses   for each line `symbol name version per_thread` of the input, prints
 *                                  whether the export is what cuGetProcAddress gives for the rest
 */
#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void *driver;

static void print_version(void) {
    PFN_cuDriverGetVersion_v2020 get_version = dlsym(driver, "cuDriverGetVersion");
    int version = 0;
    get_version(&version);
    printf("%d\n", version);
}

static void print_errors(void) {
    PFN_cuGetErrorName_v6000 get_name = dlsym(driver, "cuGetErrorName");
    for (int code = 0; code < 10000; code++) {
        const char *name;
        if (get_name((CUresult)code, &name) == CUDA_SUCCESS) printf("%d %s\n", code, name);
    }
}

static const char *verdict(void *exported, void *given) {
    if (!exported) return given ? "not exported" : "absent";
    if (!given) return "only exported";
    return exported == given ? "same" : "different";
}

static void compare_addresses(void) {
    PFN_cuGetProcAddress_v11030 get_address = dlsym(driver, "cuGetProcAddress");
    char symbol[256], name[256];
    int version, per_thread;
    while (scanf("%255s %255s %d %d", symbol, name, &version, &per_thread) == 4) {
        void *exported = dlsym(driver, symbol), *given = NULL;
        get_address(name, &given, version,
                    per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                               : CU_GET_PROC_ADDRESS_LEGACY_STREAM);
        printf("%s %s\n", symbol, verdict(exported, given));
    }
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    driver = dlopen(arguments[1], RTLD_NOW);
    if (!driver) {
        fprintf(stderr, "%s\n", dlerror());
        return 2;
    }
    if (!strcmp(arguments[2], "version")) print_version();
    if (!strcmp(arguments[2], "errors")) print_errors();
    if (!strcmp(arguments[2], "addresses")) compare_addresses();
    return 0;
}
