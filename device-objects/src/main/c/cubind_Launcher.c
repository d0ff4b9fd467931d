// The native method of cubind.Launcher.
#include <jni.h>

typedef int (*GetCurrent)(void **context);
typedef int (*LaunchEx)(const void *config, void *function, void **kernel_params, void **extra);

enum { NOT_CURRENT = -1 };

JNIEXPORT jint JNICALL Java_cubind_Launcher_launchIfCurrent
  (JNIEnv *env, jclass class, jlong get_current, jlong context,
   jlong launch, jlong config, jlong function, jlong kernel_params, jlong extra) {
    (void)env, (void)class;
    void *current = 0;
    if (((GetCurrent)get_current)(&current) != 0 || current != (void *)context) return NOT_CURRENT;
    return ((LaunchEx)launch)((const void *)config, (void *)function, (void **)kernel_params, (void **)extra);
}
