// The library as a C program sees it. The argument is the file of pinned hashes.

#include "check.h"
#include <fenv.h>
#include <inttypes.h>
#include <math.h>

#define ALL CLAWFIN_ALL_LAYERS
#define SAME(array, type, ...) EXPECT(!memcmp(array, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

static uint64_t ocean_pin, classic_pin, world_pin, crowd_pin;

static uint64_t end_ocean(ClawfinOcean *ocean) {
    uint64_t hash;
    OK(clawfin_ocean_hash(ocean, &hash));
    clawfin_ocean_free(ocean);
    return hash;
}

static uint64_t end_world(ClawfinWorld *world) {
    uint64_t hash;
    ClawfinWall walls[2];
    size_t count;
    OK(clawfin_world_walls(world, walls, 2, &count));
    EXPECT(count == 1 && walls[0].id == 1 && walls[0].tag == 0);
    OK(clawfin_world_hash(world, &hash));
    clawfin_world_free(world);
    return hash;
}

static void the_pinned_hashes_on_any_backend_and_thread_count(void) {
    for (uint32_t backend = CLAWFIN_BACKEND_GRID; backend <= CLAWFIN_BACKEND_RTREE; backend++) {
        OK(clawfin_set_threads(backend == CLAWFIN_BACKEND_GRID ? 3 : 1));
        EXPECT(end_ocean(pinned_ocean(backend, NULL)) == ocean_pin);
        EXPECT(end_world(pinned_world(backend)) == world_pin);
        ClawfinCrowd *crowd = pinned_crowd(backend);
        uint64_t hash;
        OK(clawfin_crowd_hash(crowd, &hash));
        EXPECT(hash == crowd_pin);
        clawfin_crowd_free(crowd);
    }
    EXPECT(end_ocean(pinned_ocean(CLAWFIN_BACKEND_GRID, "preset = 'classic'")) == classic_pin);
}

static void flush_denormals(void) {
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    uint64_t word;
    __asm__ volatile("mrs %0, fpcr" : "=r"(word));
    __asm__ volatile("msr fpcr, %0" : : "r"(word | 1 << 24));
#else
#error "this test cannot set the float mode of this processor"
#endif
}

static void a_host_with_its_own_float_mode_gets_the_same_bits_and_keeps_its_mode(void) {
    volatile float tiny = 1e-40f;
    fenv_t usual;
    fegetenv(&usual);
    flush_denormals();
    fesetround(FE_UPWARD);
    EXPECT(tiny + tiny == 0);

    OK(clawfin_set_threads(2));
    EXPECT(end_ocean(pinned_ocean(CLAWFIN_BACKEND_GRID, NULL)) == ocean_pin);
    EXPECT(end_world(pinned_world(CLAWFIN_BACKEND_GRID)) == world_pin);
    OK(clawfin_set_threads(1));
    // Flushed, both would score 0, and the lower key would win.
    ClawfinChoice choice;
    OK(clawfin_choose((float[]){1}, 1, (size_t[]){0, 2}, (uint64_t[]){1, 2}, (float[]){0, 1e-40f}, 1, &choice));
    EXPECT(choice.key == 2);

    EXPECT(tiny + tiny == 0 && fegetround() == FE_UPWARD);
    fesetenv(&usual);
}

static ClawfinIndex *four_circles(void) {
    ClawfinIndex *index;
    float xs[] = {0, 3, 50, 4}, ys[] = {0, 4, 0, 4}, radii[] = {2, 3, 1, 0};
    OK(clawfin_index_new(CLAWFIN_BACKEND_GRID, &index));
    OK(clawfin_index_rebuild(index, xs, ys, radii, (uint64_t[]){40, 30, 20, 10}, (uint32_t[]){1, 2, 1, 1}, 4));
    return index;
}

static void batches_of_queries(void) {
    ClawfinIndex *index = four_circles();
    size_t starts[5], count;
    uint64_t keys[8], pairs[2][2];
    ClawfinShape shapes[] = {clawfin_rect(1, 0, 60, 3), clawfin_circle(99, 0, 1), clawfin_segment(0, 0, 4, 4)};
    OK(clawfin_index_touching(index, shapes, 3, ALL, starts, keys, 8));
    SAME(starts, size_t, 0, 3, 3, 6);
    SAME(keys, uint64_t, 20, 30, 40, 10, 30, 40);
    OK(clawfin_index_centred_in(index, shapes, 3, 1, starts, keys, 3));
    SAME(keys, uint64_t, 20, 10, 40);
    REFUSED(clawfin_index_touching(index, shapes, 3, ALL, starts, NULL, 0), CLAWFIN_NO_ROOM, "needs 6");
    EXPECT(starts[3] == 6);

    ClawfinNearestHit near[2];
    OK(clawfin_index_nearest(index, (float[]){40}, (float[]){0}, 1, INFINITY, 2, 1, starts, near, 2));
    EXPECT(starts[1] == 2 && near[0].key == 20 && near[0].distance == 9 && near[1].key == 10);
    ClawfinRayHit hits[2];
    ClawfinRay rays[] = {{{-9, 0}, {2, 0}, INFINITY, 0}, {{-9, 0}, {1, 0}, 6, 0}};
    OK(clawfin_index_cast(index, rays, 2, SIZE_MAX, ALL, starts, hits, 2));
    EXPECT(starts[1] == 2 && starts[2] == 2 && hits[0].distance == 7 && hits[1].key == 20 && hits[1].normal[0] == -1);

    OK(clawfin_index_pairs(index, NULL, ALL, ALL, pairs, 2, &count));
    SAME(pairs, uint64_t, 10, 30, 30, 40);
    OK(clawfin_index_pairs(index, NULL, 2, 1, pairs, 2, &count));
    SAME(pairs, uint64_t, 30, 10, 30, 40);
    OK(clawfin_index_neighbours(index, NULL, 5, ALL, starts, keys, 8));
    SAME(starts, size_t, 0, 1, 1, 3, 4);
    SAME(keys, uint64_t, 30, 10, 40, 30);

    OK(clawfin_index_update(index, 20, clawfin_capsule(0, 0, 0, -9, 1)));
    OK(clawfin_index_remove(index, 30));
    OK(clawfin_index_pairs(index, NULL, ALL, ALL, pairs, 2, &count));
    EXPECT(count == 1 && pairs[0][0] == 20 && pairs[0][1] == 40);
    clawfin_index_free(index);
}

static void add_keys(void *sums, uint64_t key, const uint64_t *neighbours, size_t count) {
    while (count--) ((uint64_t *)sums)[key] = 31 * ((uint64_t *)sums)[key] + *neighbours++;
}

static void large_passes_agree_and_a_crowd_is_only_counted(void) {
    enum { N = 5000 };
    static float xs[N], ys[N];
    static uint64_t keys[4 * N], visited[N], listed[N];
    static size_t starts[N + 1];
    ClawfinIndex *index;
    OK(clawfin_set_threads(3));
    OK(clawfin_index_new(CLAWFIN_BACKEND_GRID, &index));
    OK(clawfin_index_rebuild(index, xs, ys, NULL, NULL, NULL, N));
    REFUSED(clawfin_index_pairs(index, NULL, ALL, ALL, NULL, 0, starts), CLAWFIN_NO_ROOM, "12497500");
    EXPECT(starts[0] == 12497500);

    for (int row = 0; row < N; row++) xs[row] = (float)(row * 37 % 50), ys[row] = (float)(row / 50);
    OK(clawfin_index_rebuild(index, xs, ys, NULL, NULL, NULL, N));
    REFUSED(clawfin_index_neighbours(index, NULL, 1, ALL, starts, keys, N), CLAWFIN_NO_ROOM, "19700");
    OK(clawfin_index_neighbours(index, NULL, 1, ALL, starts, keys, 4 * N));
    OK(clawfin_index_visit_neighbours(index, NULL, 1, ALL, add_keys, visited));
    for (int row = 0; row < N; row++) add_keys(listed, row, keys + starts[row], starts[row + 1] - starts[row]);
    EXPECT(starts[N] == 19700 && !memcmp(visited, listed, sizeof listed));

    static ClawfinNearestHit near[N];
    OK(clawfin_index_nearest(index, xs, ys, N, 9, 1, ALL, starts, near, N));
    for (size_t row = 0; row < N; row++) EXPECT(starts[row] == row && near[row].key == row);
    ys[4321] = ys[4999] = NAN;
    REFUSED(clawfin_index_nearest(index, xs, ys, N, 9, 1, ALL, starts, near, N), CLAWFIN_BAD_ARGUMENT, "[4321]");
    clawfin_index_free(index);
    OK(clawfin_set_threads(1));
}

static void choices_assignment_and_pushing(void) {
    ClawfinChoice choices[2];
    float weights[] = {-1, -0.5f}, measures[] = {10, 100, 30, 20};
    OK(clawfin_choose(weights, 2, (size_t[]){0, 2, 2}, (uint64_t[]){7, 9}, measures, 2, choices));
    EXPECT(choices[0].key == 9 && choices[0].score == -40 && choices[1].key == CLAWFIN_NONE);
    REFUSED(clawfin_choose(weights, 2, (size_t[]){0, 9, 2}, (uint64_t[]){7, 9}, measures, 2, choices),
            CLAWFIN_BAD_ARGUMENT, "starts");
    uint64_t chosen[3];
    OK(clawfin_assign((float[]){9, 8, 7, 1, NAN, NAN}, 3, 2, chosen));
    SAME(chosen, uint64_t, 1, 0, CLAWFIN_NONE);

    float xs[] = {0, 1}, ys[] = {0, 0};
    ClawfinIndex *crowd;
    ClawfinPushApart *push;
    OK(clawfin_index_new(CLAWFIN_BACKEND_BRUTE, &crowd));
    OK(clawfin_push_apart_new(&push));
    OK(clawfin_index_rebuild(crowd, xs, ys, (float[]){1, 1}, NULL, NULL, 2));
    REFUSED(clawfin_push_apart_run(push, crowd, NULL, NULL, xs, xs, 2), CLAWFIN_BAD_ARGUMENT, "of its own");
    OK(clawfin_push_apart_run(push, crowd, NULL, (float[]){INFINITY, 1}, xs, ys, 2));
    SAME(xs, float, 0, 2);
    clawfin_push_apart_free(push);
    clawfin_index_free(crowd);
}

static void an_ocean_reports_a_meal(void) {
    ClawfinOceanSettings settings;
    OK(clawfin_ocean_settings_init(&settings, sizeof settings));
    settings.config = "count = 0\npreset = 'classic'\nbounds = { min = [0, 0], max = [90, 70] }";
    ClawfinOcean *ocean;
    ClawfinShape bounds;
    ClawfinPlayerId player;
    uint64_t shark;
    OK(clawfin_ocean_new(&settings, &ocean));
    OK(clawfin_ocean_bounds(ocean, &bounds));
    SAME(bounds.b, float, 90, 70);
    OK(clawfin_ocean_join_at(ocean, 40, 40, 5, 77, &player));
    OK(clawfin_ocean_spawn(ocean, 45, 40, 20, 88, &shark));
    OK(clawfin_ocean_step(ocean));

    ClawfinOceanEvent events[2];
    size_t count, starts[2];
    OK(clawfin_ocean_events(ocean, events, 2, &count));
    EXPECT(count == 2 && events[0].kind == CLAWFIN_EVENT_ATE && events[0].eater == shark && events[0].fish.tag == 77);
    EXPECT(events[1].kind == CLAWFIN_EVENT_DIED && events[1].player.number == player.number);
    ClawfinShoal fish;
    OK(clawfin_ocean_fish(ocean, &fish));
    EXPECT(fish.len == 1 && fish.tags[0] == 88 && fish.previous_positions[0][0] == 45 && fish.xs[0] < 45);
    const ClawfinIndex *index;
    uint64_t key;
    OK(clawfin_ocean_index(ocean, &index));
    OK(clawfin_index_touching(index, &bounds, 1, ALL, starts, &key, 1));
    EXPECT(key == shark);

    ClawfinFish dead;
    ClawfinPlayer state;
    REFUSED(clawfin_ocean_get(ocean, events[0].fish.id, &dead), CLAWFIN_UNKNOWN_ID, "eaten");
    REFUSED(clawfin_ocean_despawn(ocean, events[0].fish.id), CLAWFIN_UNKNOWN_ID, "eaten");
    OK(clawfin_ocean_respawn(ocean, player));
    OK(clawfin_ocean_player(ocean, player, &state));
    EXPECT(state.alive && state.fish.tag == 77 && state.grace == 0);
    double origin[2] = {1, 1};
    OK(clawfin_ocean_origin(ocean, &origin));
    SAME(origin, double, 0, 0);
    size_t players;
    OK(clawfin_ocean_players(ocean, &state, 1, &players));
    EXPECT(players == 1 && state.id.number == player.number);
    OK(clawfin_ocean_leave(ocean, player));
    REFUSED(clawfin_ocean_steer(ocean, player, 1, 0, 1), CLAWFIN_UNKNOWN_ID, "left");
    clawfin_ocean_free(ocean);
}

static void snapshots_go_through_bytes(void) {
    static uint8_t bytes[200000];
    size_t len, count;
    ClawfinWorld *world = pinned_world(CLAWFIN_BACKEND_GRID);
    ClawfinWorldSnapshot *saved, *loaded;
    OK(clawfin_world_snapshot(world, &saved));
    EXPECT(clawfin_world_snapshot_to_bytes(saved, NULL, 0, &len) == CLAWFIN_NO_ROOM && len < sizeof bytes);
    OK(clawfin_world_snapshot_to_bytes(saved, bytes, len, &len));
    EXPECT(clawfin_world_touching_pairs(world, NULL, 0, &count) == CLAWFIN_NO_ROOM && count > 100);

    ClawfinBody body;
    ClawfinWorldEvent events[999];
    OK(clawfin_world_set_velocity(world, 9, 3, 4));
    OK(clawfin_world_get(world, 9, &body));
    EXPECT(body.radius == 0.5f && body.velocity[1] == 4);
    OK(clawfin_world_despawn(world, 1));
    REFUSED(clawfin_world_set_motor(world, 3, 1, 1), CLAWFIN_UNKNOWN_ID, "despawned");
    OK(clawfin_world_step(world));
    OK(clawfin_world_events(world, events, 999, &count));
    EXPECT(count > 10 && events[0].kind == CLAWFIN_EVENT_ENDED && events[0].ids[0] == 1);

    ClawfinOceanSnapshot *start, *again;
    REFUSED(clawfin_ocean_snapshot_from_bytes(bytes, len, &start), CLAWFIN_BAD_FILE, "world");
    REFUSED(clawfin_world_snapshot_from_bytes(bytes, len - 1, &loaded), CLAWFIN_BAD_FILE, "truncated");
    EXPECT(!start && !loaded);
    OK(clawfin_world_snapshot_from_bytes(bytes, len, &loaded));
    OK(clawfin_world_restore(world, loaded));
    EXPECT(end_world(world) == world_pin);
    clawfin_world_snapshot_free(saved);
    clawfin_world_snapshot_free(loaded);

    ClawfinOcean *ocean = pinned_ocean(CLAWFIN_BACKEND_GRID, NULL);
    OK(clawfin_ocean_snapshot(ocean, &start));
    OK(clawfin_ocean_snapshot_to_bytes(start, bytes, sizeof bytes, &len));
    OK(clawfin_ocean_snapshot_from_bytes(bytes, len, &again));
    OK(clawfin_ocean_step(ocean));
    OK(clawfin_ocean_restore(ocean, again));
    EXPECT(end_ocean(ocean) == ocean_pin);
    clawfin_ocean_snapshot_free(start);
    clawfin_ocean_snapshot_free(again);
}

static void bad_arguments_are_named_and_change_nothing(void) {
    const ClawfinStatus BAD = CLAWFIN_BAD_ARGUMENT;
    ClawfinIndex *index = four_circles(), *none;
    size_t len;
    float xs[] = {0, NAN};
    REFUSED(clawfin_ocean_step(NULL), BAD, "`ocean` is null");
    REFUSED(clawfin_index_len(index, NULL), BAD, "`len` is null");
    REFUSED(clawfin_index_rebuild(index, xs, NULL, NULL, NULL, NULL, 2), BAD, "`ys` is null");
    REFUSED(clawfin_index_rebuild(index, xs, xs, NULL, NULL, NULL, 2), BAD, "item 1");
    REFUSED(clawfin_index_rebuild(index, xs, xs, NULL, NULL, NULL, SIZE_MAX), BAD, "fits in memory");
    REFUSED(clawfin_index_insert(index, 1, (ClawfinShape){.kind = 9}, 1), BAD, "`kind` is 9");
    REFUSED(clawfin_index_remove(index, 5), CLAWFIN_UNKNOWN_ID, "key 5");
    REFUSED(clawfin_index_visit_neighbours(index, NULL, 1, ALL, NULL, NULL), BAD, "`visit` is null");
    REFUSED(clawfin_index_new(3, &none), BAD, "`backend` is 3");
    REFUSED(clawfin_set_threads(9999), BAD, "256");
    OK(clawfin_index_len(index, &len));
    EXPECT(len == 4 && !none);
    clawfin_index_free(index);
    clawfin_index_free(NULL);

    ClawfinOcean *ocean;
    ClawfinOceanSettings settings = {0};
    REFUSED(clawfin_ocean_new(NULL, &ocean), BAD, "`settings` is null");
    REFUSED(clawfin_ocean_new(&settings, &ocean), BAD, "`settings.size` is 0");
    REFUSED(clawfin_ocean_settings_init(&settings, sizeof settings + 8), BAD, "no newer");
    OK(clawfin_ocean_settings_init(&settings, sizeof settings));
    settings.config = "rules.sigth = 3";
    REFUSED(clawfin_ocean_new(&settings, &ocean), BAD, "`rules.sigth` is unknown");
    settings.config = "seed = 1\ncount =";
    REFUSED(clawfin_ocean_new(&settings, &ocean), BAD, "line 2");
    settings.config = NULL;
    settings.count = SIZE_MAX;
    REFUSED(clawfin_ocean_new(&settings, &ocean), BAD, "`count`");
}

static void a_frame_below_zero_takes_no_time(void) {
    ClawfinFixedStep *clock;
    uint32_t steps;
    float blend;
    OK(clawfin_fixed_step_new(60, 8, &clock));
    OK(clawfin_fixed_step_advance(clock, 0.025, &steps, &blend));
    OK(clawfin_fixed_step_advance(clock, -0.004, &steps, &blend));
    EXPECT(steps == 0 && blend == 0.5f);
    REFUSED(clawfin_fixed_step_advance(clock, NAN, &steps, &blend), CLAWFIN_BAD_ARGUMENT, "`seconds`");
    clawfin_fixed_step_free(clock);
}

int main(int argc, char **argv) {
    FILE *pins = argc > 1 ? fopen(argv[1], "r") : NULL;
    EXPECT(pins);
    EXPECT(fscanf(pins, "ocean %" SCNx64 " classic %" SCNx64 " world %" SCNx64 " crowd %" SCNx64, &ocean_pin,
                  &classic_pin, &world_pin, &crowd_pin) == 4);
    fclose(pins);

    void (*tests[])(void) = {
        the_pinned_hashes_on_any_backend_and_thread_count,
        batches_of_queries,
        large_passes_agree_and_a_crowd_is_only_counted,
        choices_assignment_and_pushing,
        an_ocean_reports_a_meal,
        a_crowd_reports_its_events_and_columns,
        a_world_reports_an_impact_and_takes_an_earlier_blueprint,
        an_index_has_polygons_and_wraps,
        snapshots_go_through_bytes,
        a_frame_below_zero_takes_no_time,
        bad_arguments_are_named_and_change_nothing,
        a_host_with_its_own_float_mode_gets_the_same_bits_and_keeps_its_mode,
    };
    // valgrind has no mode that flushes denormals, so a run under it leaves out the last test by name.
    size_t count = sizeof tests / sizeof *tests - (argc > 2 && !strcmp(argv[2], "--no-float-mode"));
    for (size_t nth = 0; nth < count; nth++) tests[nth]();
    printf("%zu passed, 0 failed\n", count);
    return 0;
}
