// The native methods of cubind.internal.DynamicLinker.
#include <jni.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// glibc 2.34 gave these a new version, which would tie the library to the glibc that built it.
#if defined(__GLIBC__) && defined(__x86_64__)
#define OLDEST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.2.5")
#elif defined(__GLIBC__) && defined(__aarch64__)
#define OLDEST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.17")
#endif
#ifdef OLDEST_VERSION
OLDEST_VERSION(dlopen);
OLDEST_VERSION(dlerror);
OLDEST_VERSION(dlsym);
OLDEST_VERSION(dlclose);
#endif

#ifdef NO_C_RUNTIME
// The entry point that the C run time would bring. There is nothing to set up.
BOOL WINAPI DllMainCRTStartup(HINSTANCE self, DWORD reason, LPVOID reserved);
BOOL WINAPI DllMainCRTStartup(HINSTANCE self, DWORD reason, LPVOID reserved) {
    (void)self, (void)reason, (void)reserved;
    return TRUE;
}
#endif

static void fail(JNIEnv *env, const char *message) {
    jclass error = (*env)->FindClass(env, "java/lang/UnsatisfiedLinkError");
    if (error) (*env)->ThrowNew(env, error, message);
}

JNIEXPORT jlong JNICALL Java_cubind_internal_DynamicLinker_open(JNIEnv *env, jclass class, jstring file) {
    (void)class;
#ifdef _WIN32
    jsize length = (*env)->GetStringLength(env, file);
    jchar *name = LocalAlloc(LPTR, ((size_t)length + 1) * sizeof *name);
    if (!name) {
        fail(env, "out of memory");
        return 0;
    }
    (*env)->GetStringRegion(env, file, 0, length, name);
    // Without this, a damaged file opens a dialog box.
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = LoadLibraryW((const wchar_t *)name);
    DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    LocalFree(name);
    if (!library) {
        fail(env, error == ERROR_MOD_NOT_FOUND     ? "it, or a library that it needs, was not found"
                  : error == ERROR_BAD_EXE_FORMAT  ? "it is not a library for this processor"
                  : error == ERROR_ACCESS_DENIED   ? "access was denied"
                  : error == ERROR_DLL_INIT_FAILED ? "it failed to initialize"
                                                   : "Windows cannot load it");
    }
#else
    const char *name = (*env)->GetStringUTFChars(env, file, NULL);
    if (!name) return 0;
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library) fail(env, dlerror());
    (*env)->ReleaseStringUTFChars(env, file, name);
#endif
    return (jlong)library;
}

JNIEXPORT void JNICALL Java_cubind_internal_DynamicLinker_close(JNIEnv *env, jclass class, jlong library) {
    (void)env, (void)class;
#ifdef _WIN32
    FreeLibrary((HMODULE)library);
#else
    dlclose((void *)library);
#endif
}

JNIEXPORT jlong JNICALL Java_cubind_internal_DynamicLinker_find
  (JNIEnv *env, jclass class, jlong library, jstring symbol) {
    (void)class;
    const char *name = (*env)->GetStringUTFChars(env, symbol, NULL);
    if (!name) return 0;
#ifdef _WIN32
    jlong address = (jlong)GetProcAddress((HMODULE)library, name);
#else
    jlong address = (jlong)dlsym((void *)library, name);
#endif
    (*env)->ReleaseStringUTFChars(env, symbol, name);
    return address;
}

JNIEXPORT jint JNICALL Java_cubind_internal_DynamicLinker_resultOfQuery(JNIEnv *env, jclass class, jlong function) {
    (void)env, (void)class;
    int answer = 0;
    return ((int (*)(int *))function)(&answer);
}
