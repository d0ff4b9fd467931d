// NVRTC has built in what the fixtures use of this header.
