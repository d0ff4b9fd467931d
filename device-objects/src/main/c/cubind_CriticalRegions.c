// The native method of cubind.CriticalRegions.
#include <jni.h>

// Refers to a new object that nothing else does, so any collection clears it. A WeakReference would not do:
// a young collection that is short of room may promote its object, which then outlives later ones.
static jweak canary;

// A collection may also promote a canary's object while it is being made. Only the canary before it would tell,
// so each call makes a new one until so many in a row have seen no collection.
enum { TRUSTED = 8 };
static int quiet_canaries;

JNIEXPORT jboolean JNICALL Java_cubind_CriticalRegions_collectedSinceLastCall(JNIEnv *env, jclass class) {
    if (quiet_canaries == TRUSTED && !(*env)->IsSameObject(env, canary, NULL)) return JNI_FALSE;
    jobject object = (*env)->AllocObject(env, class);
    jweak next = object ? (*env)->NewWeakGlobalRef(env, object) : NULL;
    if (!next) return JNI_TRUE;
    (*env)->DeleteLocalRef(env, object);
    jboolean collected = canary && (*env)->IsSameObject(env, canary, NULL);
    if (canary) (*env)->DeleteWeakGlobalRef(env, canary);
    canary = next;
    quiet_canaries = collected ? 0 : quiet_canaries + 1;
    return collected;
}
