/* The least that a call from Java can cost: a static native method, linked to the driver. */
#include <cuda.h>
#include <jni.h>

JNIEXPORT jint JNICALL Java_bench_BareJniCall_cuDriverGetVersion(JNIEnv *env, jclass type, jlong version) {
    (void)env, (void)type;
    return cuDriverGetVersion((int *)version);
}
