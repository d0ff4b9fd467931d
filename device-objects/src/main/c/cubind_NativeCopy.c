// The native methods of cubind.NativeCopy.
#include <jni.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum { LINE = 64, LOOK_AHEAD = 2048 };

// Wider vectors are no faster: the limit is how many cache lines one core can have on their way.
static void stream(char *to, const char *from, size_t size) {
    size_t done = 0;
    for (; done < size && (uintptr_t)(to + done) % LINE != 0; done++) to[done] = from[done];
    for (; size - done >= LINE; done += LINE) {
        // The processor's own look-ahead stops at each page's end. A prefetch never faults.
        _mm_prefetch((const char *)((uintptr_t)from + done + LOOK_AHEAD), _MM_HINT_T1);
        const __m128i *source = (const __m128i *)(from + done);
        __m128i *line = (__m128i *)(to + done);
        __m128i a = _mm_loadu_si128(source), b = _mm_loadu_si128(source + 1);
        __m128i c = _mm_loadu_si128(source + 2), d = _mm_loadu_si128(source + 3);
        _mm_stream_si128(line, a);
        _mm_stream_si128(line + 1, b);
        _mm_stream_si128(line + 2, c);
        _mm_stream_si128(line + 3, d);
    }
    for (; done < size; done++) to[done] = from[done];
    // Nothing else orders such stores before the driver's signal to the device.
    _mm_sfence();
}
#define HAS_STREAMING_STORES JNI_TRUE
#else
// It is never called.
static void stream(char *to, const char *from, size_t size) { (void)to, (void)from, (void)size; }
#define HAS_STREAMING_STORES JNI_FALSE
#endif

JNIEXPORT jboolean JNICALL Java_cubind_NativeCopy_canStreamInPlace(JNIEnv *env, jclass class, jbyteArray array) {
    (void)class;
    // Under -Xcheck:jni the JVM hands out copies without saying so. Two copies cannot share an address.
    void *first = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    if (!first) return JNI_FALSE;
    void *second = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jboolean in_place = first == second;
    if (second) (*env)->ReleasePrimitiveArrayCritical(env, array, second, JNI_ABORT);
    (*env)->ReleasePrimitiveArrayCritical(env, array, first, JNI_ABORT);
    return HAS_STREAMING_STORES && in_place;
}

JNIEXPORT void JNICALL Java_cubind_NativeCopy_stream
  (JNIEnv *env, jclass class, jobject array, jlong offset, jlong address, jlong size) {
    (void)class;
    char *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    if (!elements) return;
    stream((char *)address, elements + offset, (size_t)size);
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
}
