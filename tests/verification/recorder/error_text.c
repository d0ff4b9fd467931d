/* The bindings read the text that this function returns, so it cannot return just any number. */
#include "recorder.h"

const char *on_nvrtcGetErrorString(nvrtcResult result) {
    (void)result;
    return "recorded";
}
