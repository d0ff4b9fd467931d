// Included by each stand-in that declares only part of its library. After it, an unknown name may
// be that library's, so it costs the types that use it rather than the whole run.
#pragma once
