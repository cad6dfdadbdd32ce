// The C part of `run`. It takes the number of threads and a saved crowd.

#define _POSIX_C_SOURCE 199309L
#include "clawfin.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TICKS = 120, AGENTS = 100000 };
static uint8_t bytes[1 << 26];
float positions[AGENTS][2];

static void check(ClawfinStatus status) {
    if (status != CLAWFIN_OK) exit(fprintf(stderr, "%s\n", clawfin_last_error()) != 0);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file) return 2;
    ClawfinCrowd *crowd;
    check(clawfin_set_threads((uint32_t)atoi(argv[1])));
    check(clawfin_crowd_from_bytes(bytes, fread(bytes, 1, sizeof bytes, file), &crowd));

    double times[TICKS];
    for (int tick = 0; tick < TICKS; tick++) {
        double start = now();
        ClawfinAgents all;
        check(clawfin_crowd_step(crowd));
        check(clawfin_crowd_agents(crowd, &all));
        for (size_t row = 0; row < all.len && row < AGENTS; row++) {
            positions[row][0] = all.xs[row];
            positions[row][1] = all.ys[row];
        }
        times[tick] = now() - start;
    }
    uint64_t hash;
    check(clawfin_crowd_hash(crowd, &hash));
    qsort(times, TICKS, sizeof *times, compare);
    printf("%.3f %016" PRIx64 "\n", times[TICKS / 2], hash);
    return 0;
}
