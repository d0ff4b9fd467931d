// The native method of cubind.HostMemory.
#include <jni.h>

#ifdef _WIN32
// Memory is not registered there.
static int drop(char *start, size_t size) {
    (void)start, (void)size;
    return 0;
}
#else
#include <sys/mman.h>

// Private memory reads as zeros afterwards.
static int drop(char *start, size_t size) { return madvise(start, size, MADV_DONTNEED) == 0; }
#endif

// A run of empty pages is handed back at least this often, so that little time passes after they were read.
enum { LONGEST_RUN = 2 << 20 };

static int is_empty(const char *page, size_t size) {
    const jlong *words = (const jlong *)page;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        if (words[i]) return 0;
    }
    return 1;
}

JNIEXPORT jlong JNICALL Java_cubind_HostMemory_dropEmptyPages
  (JNIEnv *env, jclass class, jlong address, jlong size, jint page_size) {
    (void)env, (void)class;
    jlong dropped = 0;
    for (char *start = (char *)address, *end = start + size; start < end;) {
        jlong run = 0;
        while (run < LONGEST_RUN && start + run < end && is_empty(start + run, (size_t)page_size)) run += page_size;
        if (run && drop(start, (size_t)run)) dropped += run;
        start += run ? run : page_size;
    }
    return dropped;
}
