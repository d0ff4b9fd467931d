// Follows log.cuh. Each thread logs a collision, and every fourth a summary too.

extern "C" __global__ void simulate(devlog::Log log) {
    const int t = threadIdx.x;
    const float x = t;
    log.append(devlog::Collision{{x, x + 1, x + 2}, {-x, 0.5f, 0.25f, x * x}, 1000u * t, -t, t % 2u});
    if (t % 4 == 0) {
        log.append(devlog::Summary{t % 8 == 0, {t / 8.0, -1.5 * t}, (long long)t << 33});
    }
}
