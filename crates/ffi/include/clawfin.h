// Clawfin, a deterministic 2D simulation engine. Made by cbindgen: edit the Rust instead.
//
// ERRORS. A call that can fail returns a status. One that fails changes nothing, and
// `clawfin_last_error` says why. No pointer may be null, unless its function says so or its length is 0.
//
// HANDLES come from a `_new` or `_snapshot` function, which stores null if it fails. Give each back to its
// `_free` function, which accepts null. Any number of threads may use a handle through const pointers,
// or one through a pointer that is not const.
//
// COLUMNS are a pointer and a length. Yours are used only during the call, and a buffer that is written must
// overlap no other argument. What the engine lends, columns or an index, lasts until its owner next changes.
//
// LATER RELEASES may add calls, kinds of event, and fields at the end of a struct that has a `size`. Every other
// struct stays as it is.
//
// LISTS. A batch of `len` queries writes one list for each, end to end, to a buffer with room for `capacity`
// entries. `starts` has room for `len + 1`, and list `n` runs from `starts[n]` up to `starts[n + 1]`. If they
// do not fit, the status is CLAWFIN_NO_ROOM, and `starts[len]` is the room that they need.


#ifndef CLAWFIN_H
#define CLAWFIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Shapes that can be searched by place. Touching counts as overlapping.
typedef struct ClawfinIndex ClawfinIndex;

// The memory of a pass that keeps a crowd of circles from overlapping.
typedef struct ClawfinPushApart ClawfinPushApart;

// Rigid discs and jointed arms among walls. Ids are never reused, short of a restore.
typedef struct ClawfinWorld ClawfinWorld;
typedef struct ClawfinWorldSnapshot ClawfinWorldSnapshot;

// Big fish eat small fish. Ids are never reused, short of a restore.
typedef struct ClawfinOcean ClawfinOcean;
typedef struct ClawfinOceanSnapshot ClawfinOceanSnapshot;

// Turns the time that frames take into whole steps.
typedef struct ClawfinFixedStep ClawfinFixedStep;

// In place of a key or a target, when there is none.
#define CLAWFIN_NONE 18446744073709551615ull

// A backend: the uniform grid, which is the fastest at nearly everything. All give the same answers.
#define CLAWFIN_BACKEND_GRID 0

// A backend: the R*-tree.
#define CLAWFIN_BACKEND_RTREE 1

// A backend: brute force.
#define CLAWFIN_BACKEND_BRUTE 2

// An ocean's event: `eater` ate `fish`.
#define CLAWFIN_EVENT_ATE 1

// An ocean's event: one of those meals was `player`'s fish, by `eater`.
#define CLAWFIN_EVENT_DIED 2

// An ocean's event: `fish` refilled the ocean.
#define CLAWFIN_EVENT_APPEARED 3

// The layers of an item that was given none: the first alone.
#define CLAWFIN_DEFAULT_LAYER 1

// As a query's `layers`, finds every item.
#define CLAWFIN_ALL_LAYERS 4294967295

// A shape: a disc around `a`. A point has a radius of 0.
#define CLAWFIN_SHAPE_CIRCLE 0

// A shape: an axis-aligned box from its least corner `a` to its greatest, `b`.
#define CLAWFIN_SHAPE_RECT 1

// A shape: the line from `a` to `b`.
#define CLAWFIN_SHAPE_SEGMENT 2

// A shape: everything within the radius of that line.
#define CLAWFIN_SHAPE_CAPSULE 3

// A world's event: two things began to touch, or one entered a sensor.
#define CLAWFIN_EVENT_BEGAN 4

// A world's event: they parted, or one of them was despawned.
#define CLAWFIN_EVENT_ENDED 5

// How a call went. Later releases may add more kinds of failure.
enum ClawfinStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It worked.
    CLAWFIN_OK = 0,
    // A pointer is null, or an argument or a setting is impossible.
    CLAWFIN_BAD_ARGUMENT = 1,
    // An id or a key names nothing: it is dead, or never existed.
    CLAWFIN_UNKNOWN_ID = 2,
    // The results do not fit your buffer. The call has reported how many there are.
    CLAWFIN_NO_ROOM = 3,
    // The bytes are not a snapshot that this release reads.
    CLAWFIN_BAD_FILE = 4,
    // This thread flushes denormals or rounds unusually, on a processor where the engine cannot undo that.
    CLAWFIN_BAD_FLOAT_MODE = 5,
    // A bug in the engine. Free or restore the handles that the call could change.
    CLAWFIN_BUG = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClawfinStatus ClawfinStatus;
#else
typedef uint32_t ClawfinStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An option, and its score.
typedef struct ClawfinChoice {
    uint64_t key;
    float score;
} ClawfinChoice;

// A filled shape. `clawfin_circle` and its like make one.
typedef struct ClawfinShape {
    uint32_t kind;
    float a[2];
    float b[2];
    float radius;
} ClawfinShape;

// What an ocean is made from. Start from `clawfin_ocean_settings_init`.
typedef struct ClawfinOceanSettings {
    size_t size;
    // Newcomers refill the ocean to this many fish: 15.
    size_t count;
    // Decides everything that is random: 1.
    uint64_t seed;
    // Sizes the ocean, to this many times the density of 15 fish in 800 x 600: 1.
    float crowding;
    // CLAWFIN_BACKEND_GRID.
    uint32_t backend;
    // Null, or the text of a settings file, which wins over the fields above and can set every rule.
    // For example "preset = 'classic'", or "rules.growth = 0.3".
    const char *config;
} ClawfinOceanSettings;

// Every fish, as columns of `len` rows, in an order that changes every tick.
typedef struct ClawfinShoal {
    size_t len;
    const uint64_t *ids;
    const uint64_t *tags;
    const float *xs;
    const float *ys;
    const float *radii;
    // From before the last tick, to draw between ticks.
    const float (*previous_positions)[2];
    const float (*headings)[2];
    const float *staminas;
    const uint8_t *species;
} ClawfinShoal;

// A copy of one fish's fields.
typedef struct ClawfinFish {
    uint64_t id;
    // The number that you gave it. Newcomers have 0.
    uint64_t tag;
    float position[2];
    // The way that it last swam, with its share of full speed for a length.
    float heading[2];
    float radius;
    // From 1 when fresh to 0 when spent.
    float stamina;
    uint8_t species;
} ClawfinFish;

// Names a player. It is a struct so that it cannot be taken for the id of a fish.
typedef struct ClawfinPlayerId {
    uint64_t number;
} ClawfinPlayerId;

// Someone who has joined, and has not left.
typedef struct ClawfinPlayer {
    struct ClawfinPlayerId id;
    // Their fish as it is now, or as it was when it died.
    struct ClawfinFish fish;
    // The area that they have eaten since they joined or last respawned.
    double score;
    bool alive;
} ClawfinPlayer;

// Something that happened in a tick. The fields that its kind does not name are 0.
typedef struct ClawfinOceanEvent {
    uint32_t kind;
    uint64_t eater;
    struct ClawfinPlayerId player;
    struct ClawfinFish fish;
} ClawfinOceanEvent;

// An item, and the distance to its edge, which is 0 from inside it.
typedef struct ClawfinNearestHit {
    uint64_t key;
    float distance;
} ClawfinNearestHit;

// A ray, or the path of a moving circle.
typedef struct ClawfinRay {
    float origin[2];
    // Of any length.
    float direction[2];
    // It may be INFINITY.
    float max_distance;
    // Of the circle, or 0.
    float radius;
} ClawfinRay;

// Where a ray meets an item.
typedef struct ClawfinRayHit {
    uint64_t key;
    // How far the ray travelled. It is 0 if the ray starts in the item, or on it and does not leave.
    float distance;
    float point[2];
    // The unit normal out of the item.
    float normal[2];
} ClawfinRayHit;

// Gets an item's key, and its neighbours' keys, rising. They last until it returns.
typedef void (*ClawfinVisitor)(void *user, uint64_t key, const uint64_t *neighbours, size_t count);

// What a world is made from. Start from `clawfin_world_settings_init`. The defaults suit bodies about 1
// across: scale gravity and the three speeds with yours.
typedef struct ClawfinWorldSettings {
    size_t size;
    // In units a second squared: (0, 10), as y points down.
    float gravity[2];
    // The length of a step: 1/60.
    float step_seconds;
    // The solver's passes in a step: 4. More make deep piles stiffer.
    uint32_t substeps;
    // The greatest speed at which overlapping bodies are pushed apart: 3.
    float push_speed;
    // Slower impacts do not bounce: 1.
    float bounce_speed;
    // A body rests while no part of it is faster than this: 0.05.
    float sleep_speed;
    // Bodies that touch fall asleep together, once all have rested this long: 0.5.
    float sleep_seconds;
    // CLAWFIN_BACKEND_GRID.
    uint32_t backend;
    // Whether resting bodies stop being simulated until something disturbs them: true.
    bool sleep;
} ClawfinWorldSettings;

// Every disc and arm, as columns of `len` rows, in no promised order.
typedef struct ClawfinBodies {
    size_t len;
    const uint64_t *ids;
    const uint64_t *tags;
    const float *xs;
    const float *ys;
    const float *radii;
    // In radians from +x toward +y, within pi either way.
    const float *angles;
    const float (*velocities)[2];
    // From before the last step, to draw between steps.
    const float (*previous_positions)[2];
    const float *previous_angles;
} ClawfinBodies;

// A copy of one body's fields.
typedef struct ClawfinBody {
    uint64_t id;
    uint64_t tag;
    float position[2];
    float velocity[2];
    float radius;
    float angle;
    float spin;
    bool asleep;
} ClawfinBody;

// A change in what touches what.
typedef struct ClawfinWorldEvent {
    uint32_t kind;
    // How hard they met.
    float impulse;
    // Lower first.
    uint64_t ids[2];
} ClawfinWorldEvent;

// Something that never moves.
typedef struct ClawfinWall {
    uint64_t id;
    uint64_t tag;
} ClawfinWall;

// What a thing is made of, and how it starts. Start from `clawfin_blueprint_init`.
typedef struct ClawfinBlueprint {
    size_t size;
    // A number of yours, which comes back with the body: 0.
    uint64_t tag;
    // 1. Bodies in one pile should be within about 1:30 of each other.
    float mass;
    // In units a second: 0.
    float velocity[2];
    // In radians a second: 0.
    float spin;
    // Drag on velocity and on spin, each per second: 0.
    float damping[2];
    // 0.6. Two things use the geometric mean of theirs.
    float friction;
    // The slope on which a disc just fails to roll: 0.
    float rolling_resistance;
    // The share of its speed that an impact gives back: 0.
    float restitution;
    // One a bit, if `has_layers`. Things meet if they share one.
    uint32_t layers;
    // The layers that it meets, if `has_meets`.
    uint32_t meets;
    // Whether it moves only at the velocity and spin that you set: false.
    bool kinematic;
    // Whether it lets everything through, and only reports the events: false.
    bool sensor;
    // If not, a body is in the first layer and a wall is in all: false.
    bool has_layers;
    // If not, it meets its own layers: false.
    bool has_meets;
} ClawfinBlueprint;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Picks the best of each of `len` lists of keys, by a weighted sum of up to 16 measures of yours. Among
// equals it is the lowest key, and it is never one that scores NaN. An agent with no choice gets
// CLAWFIN_NONE and a score of NaN.
//
// `starts` and `keys` are lists as the queries write them. `measures` has `width` for each key in turn.
ClawfinStatus clawfin_choose(const float *weights,
                             size_t width,
                             const size_t *starts,
                             const uint64_t *keys,
                             const float *measures,
                             size_t len,
                             struct ClawfinChoice *choices);

// Gives each agent a target of its own, or CLAWFIN_NONE, for the best total of
// `scores[agent * targets + target]`. A score that is not finite forbids the pair.
ClawfinStatus clawfin_assign(const float *scores, size_t agents, size_t targets, uint64_t *chosen);

// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the next failure.
const char *clawfin_last_error(void);

// The library's version, such as "0.1.0".
const char *clawfin_version(void);

// Makes a clock of `rate` steps a second, which is 60 for an ocean. It never asks for more than
// `max_steps` in a frame, such as 8: a game that falls farther behind slows down.
ClawfinStatus clawfin_fixed_step_new(uint32_t rate, uint32_t max_steps, ClawfinFixedStep **clock);

void clawfin_fixed_step_free(ClawfinFixedStep *clock);

// Adds a frame's time. Take `steps` steps, and draw at `previous + (present - previous) * blend`.
// A time below zero counts as none.
ClawfinStatus clawfin_fixed_step_advance(ClawfinFixedStep *clock,
                                         double seconds,
                                         uint32_t *steps,
                                         float *blend);

// Makes an empty index.
ClawfinStatus clawfin_index_new(uint32_t backend, ClawfinIndex **index);

void clawfin_index_free(ClawfinIndex *index);

// Replaces every item with circles. This is the way to update when most things move.
//
// Without `radii` they are points, without `keys` their keys are their rows, and without `layers` they
// are in the default layer. Keys must differ.
ClawfinStatus clawfin_index_rebuild(ClawfinIndex *index,
                                    const float *xs,
                                    const float *ys,
                                    const float *radii,
                                    const uint64_t *keys,
                                    const uint32_t *layers,
                                    size_t len);

// Like `clawfin_index_rebuild`, with any mix of shapes.
ClawfinStatus clawfin_index_rebuild_shapes(ClawfinIndex *index,
                                           const struct ClawfinShape *shapes,
                                           const uint64_t *keys,
                                           const uint32_t *layers,
                                           size_t len);

// Adds an item in these layers, one a bit.
ClawfinStatus clawfin_index_insert(ClawfinIndex *index,
                                   uint64_t key,
                                   struct ClawfinShape shape,
                                   uint32_t layers);

// Moves an item, or gives it another shape.
ClawfinStatus clawfin_index_update(ClawfinIndex *index, uint64_t key, struct ClawfinShape shape);

ClawfinStatus clawfin_index_set_layers(ClawfinIndex *index, uint64_t key, uint32_t layers);

ClawfinStatus clawfin_index_remove(ClawfinIndex *index, uint64_t key);

// The number of items.
ClawfinStatus clawfin_index_len(const ClawfinIndex *index, size_t *len);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_ocean_settings_init(struct ClawfinOceanSettings *settings, size_t size);

// Makes an ocean full of random fish.
ClawfinStatus clawfin_ocean_new(const struct ClawfinOceanSettings *settings, ClawfinOcean **ocean);

void clawfin_ocean_free(ClawfinOcean *ocean);

// Advances one tick, a sixtieth of a second.
ClawfinStatus clawfin_ocean_step(ClawfinOcean *ocean);

// Lends the columns of the fish.
ClawfinStatus clawfin_ocean_fish(const ClawfinOcean *ocean, struct ClawfinShoal *shoal);

// The fish with this id.
ClawfinStatus clawfin_ocean_get(const ClawfinOcean *ocean, uint64_t id, struct ClawfinFish *fish);

// The player with this id.
ClawfinStatus clawfin_ocean_player(const ClawfinOcean *ocean,
                                   struct ClawfinPlayerId id,
                                   struct ClawfinPlayer *player);

// Every player. `count` gets their number.
ClawfinStatus clawfin_ocean_players(const ClawfinOcean *ocean,
                                    struct ClawfinPlayer *players,
                                    size_t capacity,
                                    size_t *count);

// What happened in the last tick: meals, then deaths, then newcomers. `count` gets their number.
ClawfinStatus clawfin_ocean_events(const ClawfinOcean *ocean,
                                   struct ClawfinOceanEvent *events,
                                   size_t capacity,
                                   size_t *count);

// Lends the fish as an index to query, whose keys are their ids.
ClawfinStatus clawfin_ocean_index(const ClawfinOcean *ocean, const ClawfinIndex **index);

// The walls, as a CLAWFIN_SHAPE_RECT. y points down.
ClawfinStatus clawfin_ocean_bounds(const ClawfinOcean *ocean, struct ClawfinShape *bounds);

// The number of ticks so far.
ClawfinStatus clawfin_ocean_ticks(const ClawfinOcean *ocean, uint64_t *ticks);

// A hash of the state, which is the same in every host.
ClawfinStatus clawfin_ocean_hash(const ClawfinOcean *ocean, uint64_t *hash);

// Adds a fish of the first species. The `tag` is yours.
ClawfinStatus clawfin_ocean_spawn(ClawfinOcean *ocean,
                                  float x,
                                  float y,
                                  float radius,
                                  uint64_t tag,
                                  uint64_t *id);

ClawfinStatus clawfin_ocean_despawn(ClawfinOcean *ocean, uint64_t id);

ClawfinStatus clawfin_ocean_set_position(ClawfinOcean *ocean, uint64_t id, float x, float y);

ClawfinStatus clawfin_ocean_set_radius(ClawfinOcean *ocean, uint64_t id, float radius);

// Species are numbered from 0, as `rules.species` lists them.
ClawfinStatus clawfin_ocean_set_species(ClawfinOcean *ocean, uint64_t id, uint8_t species);

// Adds a player, away from larger fish. Their id stays the same through all their fish.
ClawfinStatus clawfin_ocean_join(ClawfinOcean *ocean, uint64_t tag, struct ClawfinPlayerId *player);

// Like `clawfin_ocean_join`, at a place and a size of your choice.
ClawfinStatus clawfin_ocean_join_at(ClawfinOcean *ocean,
                                    float x,
                                    float y,
                                    float radius,
                                    uint64_t tag,
                                    struct ClawfinPlayerId *player);

// Sets a player's input until the next: a direction of any length, and a share of full speed up to 1.
ClawfinStatus clawfin_ocean_steer(ClawfinOcean *ocean,
                                  struct ClawfinPlayerId player,
                                  float x,
                                  float y,
                                  float share);

// Gives a dead player a new fish.
ClawfinStatus clawfin_ocean_respawn(ClawfinOcean *ocean, struct ClawfinPlayerId player);

// Removes a player, and their fish.
ClawfinStatus clawfin_ocean_leave(ClawfinOcean *ocean, struct ClawfinPlayerId player);

ClawfinStatus clawfin_push_apart_new(ClawfinPushApart **pass);

void clawfin_push_apart_free(ClawfinPushApart *pass);

// Moves each circle of `crowd` from where that index has it to `xs[key]` and `ys[key]`, plus the pushes
// of the circles that it overlaps. It slides along `walls`, and where it ends is written back.
//
// So build the index, add your own motion to `xs` and `ys`, and then call this. Things meet if they share
// a layer. The lighter of two gives way more, and INFINITY is immovable. `walls` and `weights` may be null.
ClawfinStatus clawfin_push_apart_run(ClawfinPushApart *pass,
                                     const ClawfinIndex *crowd,
                                     const ClawfinIndex *walls,
                                     const float *weights,
                                     float *xs,
                                     float *ys,
                                     size_t len);

// Lists, for each shape, the keys of the items that touch it, rising.
ClawfinStatus clawfin_index_touching(const ClawfinIndex *index,
                                     const struct ClawfinShape *shapes,
                                     size_t len,
                                     uint32_t layers,
                                     size_t *starts,
                                     uint64_t *keys,
                                     size_t capacity);

// Lists, for each shape, the keys of the items whose centres are in it, rising.
ClawfinStatus clawfin_index_centred_in(const ClawfinIndex *index,
                                       const struct ClawfinShape *shapes,
                                       size_t len,
                                       uint32_t layers,
                                       size_t *starts,
                                       uint64_t *keys,
                                       size_t capacity);

// Lists, for each point, up to `count` items within `max_distance`, by distance and then key.
ClawfinStatus clawfin_index_nearest(const ClawfinIndex *index,
                                    const float *xs,
                                    const float *ys,
                                    size_t len,
                                    float max_distance,
                                    size_t count,
                                    uint32_t layers,
                                    size_t *starts,
                                    struct ClawfinNearestHit *found,
                                    size_t capacity);

// Lists, for each ray, up to `count` hits, by distance and then key: 1 for a bullet, SIZE_MAX for a beam.
ClawfinStatus clawfin_index_cast(const ClawfinIndex *index,
                                 const struct ClawfinRay *rays,
                                 size_t len,
                                 size_t count,
                                 uint32_t layers,
                                 size_t *starts,
                                 struct ClawfinRayHit *hits,
                                 size_t capacity);

// Finds the items that overlap, sorted: those of `index` with each other, or with those of `among` unless
// that is null. The first of a pair is in `first_layers`, and the second in `second_layers`.
//
// `count` gets the number of pairs. `pairs` has room for `capacity` of them.
ClawfinStatus clawfin_index_pairs(const ClawfinIndex *index,
                                  const ClawfinIndex *among,
                                  uint32_t first_layers,
                                  uint32_t second_layers,
                                  uint64_t (*pairs)[2],
                                  size_t capacity,
                                  size_t *count);

// Lists, for each item of `index` by rising key, the keys of the centres within `radius` of its own,
// rising. They are its others, or those of `among` unless that is null.
//
// `starts` has room for one more than the number of items. If the keys are rows, list `n` is row `n`'s.
ClawfinStatus clawfin_index_neighbours(const ClawfinIndex *index,
                                       const ClawfinIndex *among,
                                       float radius,
                                       uint32_t layers,
                                       size_t *starts,
                                       uint64_t *keys,
                                       size_t capacity);

// The parallel neighbour pass: like `clawfin_index_neighbours`, but hands each list to `visit`.
//
// That is called once for each item, in any order and on several threads at once. It may query, and
// write to that item's own row of your columns. It must not throw, jump out or change either index.
ClawfinStatus clawfin_index_visit_neighbours(const ClawfinIndex *index,
                                             const ClawfinIndex *among,
                                             float radius,
                                             uint32_t layers,
                                             ClawfinVisitor visit,
                                             void *user);

struct ClawfinShape clawfin_circle(float x, float y, float radius);

struct ClawfinShape clawfin_rect(float min_x, float min_y, float max_x, float max_y);

struct ClawfinShape clawfin_segment(float x, float y, float to_x, float to_y);

struct ClawfinShape clawfin_capsule(float x, float y, float to_x, float to_y, float radius);

// Copies the whole state, settings included. It is fast enough to do at every step.
ClawfinStatus clawfin_ocean_snapshot(const ClawfinOcean *ocean, ClawfinOceanSnapshot **snapshot);

// Becomes the ocean of `snapshot`, which then goes on with the same bits. The backend stays.
ClawfinStatus clawfin_ocean_restore(ClawfinOcean *ocean, const ClawfinOceanSnapshot *snapshot);

void clawfin_ocean_snapshot_free(ClawfinOceanSnapshot *snapshot);

// Writes the snapshot as a file, which every host reads. `count` gets the number of its bytes.
ClawfinStatus clawfin_ocean_snapshot_to_bytes(const ClawfinOceanSnapshot *snapshot,
                                              uint8_t *bytes,
                                              size_t capacity,
                                              size_t *count);

// Reads such a file, of this release or an earlier one.
ClawfinStatus clawfin_ocean_snapshot_from_bytes(const uint8_t *bytes,
                                                size_t len,
                                                ClawfinOceanSnapshot **snapshot);

// Copies the whole state, settings included. It is fast enough to do at every step.
ClawfinStatus clawfin_world_snapshot(const ClawfinWorld *world, ClawfinWorldSnapshot **snapshot);

// Becomes the world of `snapshot`, which then goes on with the same bits. The backend stays.
ClawfinStatus clawfin_world_restore(ClawfinWorld *world, const ClawfinWorldSnapshot *snapshot);

void clawfin_world_snapshot_free(ClawfinWorldSnapshot *snapshot);

// Writes the snapshot as a file, which every host reads. `count` gets the number of its bytes.
ClawfinStatus clawfin_world_snapshot_to_bytes(const ClawfinWorldSnapshot *snapshot,
                                              uint8_t *bytes,
                                              size_t capacity,
                                              size_t *count);

// Reads such a file, of this release or an earlier one.
ClawfinStatus clawfin_world_snapshot_from_bytes(const uint8_t *bytes,
                                                size_t len,
                                                ClawfinWorldSnapshot **snapshot);

// Sets the number of threads that large jobs run on, for the whole library: up to 256, or 0 for one on
// each core. No result depends on it.
//
// It starts at 1, which is the calling thread alone. Set that again to end the library's threads, as you
// must before you unload it. The child of a `fork` starts as many of its own, when it first needs them.
ClawfinStatus clawfin_set_threads(uint32_t threads);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_world_settings_init(struct ClawfinWorldSettings *settings, size_t size);

// Makes an empty world.
ClawfinStatus clawfin_world_new(const struct ClawfinWorldSettings *settings, ClawfinWorld **world);

void clawfin_world_free(ClawfinWorld *world);

// Changes the settings, and wakes everything.
ClawfinStatus clawfin_world_set_settings(ClawfinWorld *world, const struct ClawfinWorldSettings *settings);

// Advances by `step_seconds`.
ClawfinStatus clawfin_world_step(ClawfinWorld *world);

// Lends the columns of the bodies.
ClawfinStatus clawfin_world_bodies(const ClawfinWorld *world, struct ClawfinBodies *bodies);

// The disc or arm with this id.
ClawfinStatus clawfin_world_get(const ClawfinWorld *world, uint64_t id, struct ClawfinBody *body);

// What began and ended in the last step, in order of the two ids. `count` gets their number.
ClawfinStatus clawfin_world_events(const ClawfinWorld *world,
                                   struct ClawfinWorldEvent *events,
                                   size_t capacity,
                                   size_t *count);

// The ids of each two things that touch, lower first. `count` gets the number of pairs.
ClawfinStatus clawfin_world_touching_pairs(const ClawfinWorld *world,
                                           uint64_t (*pairs)[2],
                                           size_t capacity,
                                           size_t *count);

// Every wall, by id. `count` gets their number.
ClawfinStatus clawfin_world_walls(const ClawfinWorld *world,
                                  struct ClawfinWall *walls,
                                  size_t capacity,
                                  size_t *count);

// Lends the bodies and walls as an index to query, whose keys are their ids.
ClawfinStatus clawfin_world_index(const ClawfinWorld *world, const ClawfinIndex **index);

// A hash of the state, which is the same in every host.
ClawfinStatus clawfin_world_hash(const ClawfinWorld *world, uint64_t *hash);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_blueprint_init(struct ClawfinBlueprint *blueprint, size_t size);

// Adds a solid disc. With a null `blueprint`, it has the defaults.
ClawfinStatus clawfin_world_spawn_disc(ClawfinWorld *world,
                                       float x,
                                       float y,
                                       float radius,
                                       const struct ClawfinBlueprint *blueprint,
                                       uint64_t *id);

// Adds one rigid body of up to 256 capsules, where they are given. Its position is its centre of mass.
ClawfinStatus clawfin_world_spawn_arm(ClawfinWorld *world,
                                      const struct ClawfinShape *capsules,
                                      size_t len,
                                      const struct ClawfinBlueprint *blueprint,
                                      uint64_t *id);

// Adds any shape, which never moves.
ClawfinStatus clawfin_world_spawn_wall(ClawfinWorld *world,
                                       struct ClawfinShape shape,
                                       const struct ClawfinBlueprint *blueprint,
                                       uint64_t *id);

// Pins two bodies, or a body and a wall, together at a point. `limits` is null, or the lowest and the
// highest angle, within 3 either way. `colliding` says whether the two still collide with each other.
ClawfinStatus clawfin_world_spawn_hinge(ClawfinWorld *world,
                                        uint64_t first,
                                        uint64_t second,
                                        float x,
                                        float y,
                                        const float *limits,
                                        bool colliding,
                                        uint64_t *id);

// Keeps a point of the first thing and a point of the second at most `length` apart.
ClawfinStatus clawfin_world_spawn_cable(ClawfinWorld *world,
                                        uint64_t first,
                                        uint64_t second,
                                        float x,
                                        float y,
                                        float to_x,
                                        float to_y,
                                        float length,
                                        bool colliding,
                                        uint64_t *id);

// How far the second thing has turned against the first since they were joined.
ClawfinStatus clawfin_world_hinge_angle(const ClawfinWorld *world, uint64_t hinge, float *angle);

// How much of a cable is paid out, slack included.
ClawfinStatus clawfin_world_cable_length(const ClawfinWorld *world, uint64_t cable, float *length);

// Drives a hinge toward `speed`, in radians a second, with no more than `max_torque`.
ClawfinStatus clawfin_world_set_motor(ClawfinWorld *world, uint64_t hinge, float speed, float max_torque);

// Pays a cable out at `speed`, or winds it in if that is negative.
ClawfinStatus clawfin_world_set_winch(ClawfinWorld *world, uint64_t cable, float speed);

// Removes a body or a wall, with its joints, or one joint.
ClawfinStatus clawfin_world_despawn(ClawfinWorld *world, uint64_t id);

// Puts a body somewhere else at once, through any walls.
ClawfinStatus clawfin_world_set_position(ClawfinWorld *world, uint64_t body, float x, float y);

ClawfinStatus clawfin_world_set_angle(ClawfinWorld *world, uint64_t body, float angle);

ClawfinStatus clawfin_world_set_radius(ClawfinWorld *world, uint64_t disc, float radius);

ClawfinStatus clawfin_world_set_velocity(ClawfinWorld *world, uint64_t body, float x, float y);

ClawfinStatus clawfin_world_set_spin(ClawfinWorld *world, uint64_t body, float spin);

// Puts a body in other layers, and says which it meets.
ClawfinStatus clawfin_world_set_layers(ClawfinWorld *world, uint64_t body, uint32_t layers, uint32_t meets);

// Pushes on a body's centre of mass throughout the next step.
ClawfinStatus clawfin_world_apply_force(ClawfinWorld *world, uint64_t body, float x, float y);

// Twists a body throughout the next step.
ClawfinStatus clawfin_world_apply_torque(ClawfinWorld *world, uint64_t body, float torque);

// Kicks a body's centre of mass at once.
ClawfinStatus clawfin_world_apply_impulse(ClawfinWorld *world, uint64_t body, float x, float y);

// Kicks a body at a point in the world, which also spins it.
ClawfinStatus clawfin_world_apply_impulse_at(ClawfinWorld *world,
                                             uint64_t body,
                                             float x,
                                             float y,
                                             float at_x,
                                             float at_y);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CLAWFIN_H */
