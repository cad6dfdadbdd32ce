// Two small games: a swarm of your own that a beam cuts through, and an ocean that is rolled back.
//
//     cmake -S crates/ffi -B target/c && cmake --build target/c && target/c/swarm [COUNT] [THREADS]

#include "clawfin.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ClawfinStatus status) {
    if (status != CLAWFIN_OK) {
        fprintf(stderr, "swarm: %s\n", clawfin_last_error());
        exit(1);
    }
}

typedef struct {
    float *xs, *ys, *radii, *speeds;
} Swarm;

// Runs on the engine's threads, and writes only its own row. The more hemmed in, the slower.
static void slow_down(void *swarm, uint64_t row, const uint64_t *neighbours, size_t count) {
    (void)neighbours;
    ((Swarm *)swarm)->speeds[row] = 0.5f / (float)(1 + count);
}

static void play_swarm(size_t count) {
    float *memory = calloc(count, 4 * sizeof(float));
    if (!memory) exit(1);
    Swarm swarm = {memory, memory + count, memory + 2 * count, memory + 3 * count};
    for (size_t row = 0; row < count; row++) {
        swarm.xs[row] = -1.25f * (float)(row / 300);
        swarm.ys[row] = 1.25f * (float)(row % 300) - 187.0f;
        swarm.radii[row] = 0.5f;
    }

    ClawfinIndex *crowd, *walls;
    ClawfinPushApart *push;
    check(clawfin_index_new(CLAWFIN_BACKEND_GRID, &crowd));
    check(clawfin_index_new(CLAWFIN_BACKEND_GRID, &walls));
    check(clawfin_index_insert(walls, 0, clawfin_segment(2, -50, 2, 50), CLAWFIN_ALL_LAYERS));
    check(clawfin_push_apart_new(&push));
    for (int tick = 0; tick < 60; tick++) {
        check(clawfin_index_rebuild(crowd, swarm.xs, swarm.ys, swarm.radii, NULL, NULL, count));
        check(clawfin_index_visit_neighbours(crowd, NULL, 1.3f, CLAWFIN_ALL_LAYERS, slow_down, &swarm));
        for (size_t row = 0; row < count; row++) swarm.xs[row] += swarm.speeds[row];
        check(clawfin_push_apart_run(push, crowd, walls, NULL, swarm.xs, swarm.ys, count));
    }

    // Two rays in one call, with up to three hits each.
    ClawfinRay beams[] = {{{30, 0}, {-1, 0}, INFINITY, 0.5f}, {{30, 100}, {-1, 0}, INFINITY, 0.5f}};
    ClawfinRayHit hits[6];
    size_t starts[3];
    check(clawfin_index_cast(crowd, beams, 2, 3, CLAWFIN_ALL_LAYERS, starts, hits, 6));
    for (int beam = 0; beam < 2; beam++) {
        for (size_t at = starts[beam]; at < starts[beam + 1]; at++) {
            printf("beam %d hits row %" PRIu64 " at x = %.2f\n", beam, hits[at].key, hits[at].point[0]);
        }
    }

    clawfin_push_apart_free(push);
    clawfin_index_free(walls);
    clawfin_index_free(crowd);
    free(memory);
}

// Plays a second, through frames at 144 a second, and returns the hash.
static uint64_t swim(ClawfinOcean *ocean) {
    ClawfinFixedStep *clock;
    check(clawfin_fixed_step_new(60, 8, &clock));
    for (int frame = 0; frame < 145; frame++) {
        uint32_t steps;
        float blend;
        check(clawfin_fixed_step_advance(clock, 1.0 / 144, &steps, &blend));
        while (steps--) check(clawfin_ocean_step(ocean));
    }
    clawfin_fixed_step_free(clock);
    uint64_t hash;
    check(clawfin_ocean_hash(ocean, &hash));
    return hash;
}

static bool play_ocean(size_t count) {
    ClawfinOceanSettings settings;
    check(clawfin_ocean_settings_init(&settings, sizeof settings));
    settings.count = count;
    settings.config = "rules.growth = 0.3";

    ClawfinOcean *ocean;
    ClawfinOceanSnapshot *start;
    check(clawfin_ocean_new(&settings, &ocean));
    check(clawfin_ocean_snapshot(ocean, &start));
    uint64_t first = swim(ocean);
    check(clawfin_ocean_restore(ocean, start));
    uint64_t again = swim(ocean);

    ClawfinShoal fish;
    float largest = 0;
    check(clawfin_ocean_fish(ocean, &fish));
    for (size_t row = 0; row < fish.len; row++) largest = fmaxf(largest, fish.radii[row]);
    printf("%zu fish, the largest of radius %.1f\n", fish.len, largest);
    printf("hash %016" PRIx64 ", and after a rollback %016" PRIx64 "\n", first, again);

    clawfin_ocean_snapshot_free(start);
    clawfin_ocean_free(ocean);
    return first == again;
}

int main(int argc, char **argv) {
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 100000;
    check(clawfin_set_threads(argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 1));
    play_swarm(count);
    bool agrees = play_ocean(count);
    check(clawfin_set_threads(1));
    return !agrees;
}
