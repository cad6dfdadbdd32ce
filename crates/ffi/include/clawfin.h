// Clawfin, a deterministic 2D simulation engine. Made by cbindgen: edit the Rust instead.
//
// ERRORS. A call that can fail returns a status. One that fails changes nothing, and
// `clawfin_last_error` says why. No pointer may be null, unless its function says so or its length is 0.
//
// HANDLES that a call stores through a pointer to a pointer are yours, and are null if it fails. Give each back
// to its `_free` function, which accepts null. Only an index from an `_index` call is lent instead. Any number of threads may use a handle through const pointers,
// or one through a pointer that is not const.
//
// COLUMNS are a pointer and a length. Yours are used only during the call, and a buffer that is written must
// overlap no other argument. What the engine lends, columns or an index, lasts until its owner next changes.
//
// RESULTS go to the last parameters. Where those are `result`, `capacity` and `result_len`, the call sets
// `result_len` to the number of entries, and returns CLAWFIN_NO_ROOM if that is over `capacity`. An id of 0 in a
// result means none, and a key of -1 is UINT64_MAX.
//
// POINTS in an array of floats are two numbers each, and its length or capacity counts points. A goal is one or
// more shapes, of which agents go to the nearest; a point is a circle of radius 0.
//
// OPTIONS are structs that start with a `size`. Fill one with its `_init` call, and change what you like. A call
// takes every field of it, so to change an agent or settings, start from `clawfin_crowd_agent` or a `_settings` call.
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

// Rigid bodies of any convex shape, with joints and characters, among walls. Ids are never reused, short of a restore.
typedef struct ClawfinWorld ClawfinWorld;
typedef struct ClawfinWorldSnapshot ClawfinWorldSnapshot;

// A grid of square tiles. A tile is its cost: 0 for a wall, 1 for open ground, and up to 255 for ground that agents
// avoid. All around it is wall. A crowd or a flow field keeps a copy of the map that it is given.
typedef struct ClawfinTileMap ClawfinTileMap;

// The way to a goal from everywhere on a map, for agents that you move yourself.
typedef struct ClawfinFlowField ClawfinFlowField;

// Agents that find their ways over a tile map, keep apart, pick targets and are hit by projectiles.
typedef struct ClawfinCrowd ClawfinCrowd;
typedef struct ClawfinCrowdSnapshot ClawfinCrowdSnapshot;

// Big fish eat small fish. Ids are never reused, short of a restore.
typedef struct ClawfinOcean ClawfinOcean;
typedef struct ClawfinOceanSnapshot ClawfinOceanSnapshot;

// Turns the time that frames take into whole steps.
typedef struct ClawfinFixedStep ClawfinFixedStep;

// In place of a key or a target, when there is none.
#define CLAWFIN_NONE 18446744073709551615ull

// A crowd's event: `agent` has another `target`, which is 0 for none.
#define CLAWFIN_EVENT_TARGET_CHANGED 6

// A crowd's event: a blast with `tag` reached `agent`, with a `strength` from 1 at its centre to 0 at its rim.
#define CLAWFIN_EVENT_BLASTED 7

// A crowd's event: `agent` has reached its goal, or the group that stands around that.
#define CLAWFIN_EVENT_ARRIVED 8

// A crowd's event: `agent` has no way to its goal.
#define CLAWFIN_EVENT_UNREACHABLE 9

// A crowd's event: `projectile`, with `tag`, hit `agent` at `position`.
#define CLAWFIN_EVENT_HIT 10

// A crowd's event: `projectile`, with `tag`, ended at `position`. `wall` is the tile that stopped it, or -1 twice.
#define CLAWFIN_EVENT_SPENT 11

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

// An order: stand, and face the target.
#define CLAWFIN_ORDER_HOLD 0

// An order: walk to `point`, round any walls.
#define CLAWFIN_ORDER_GO_TO 1

// An order: walk to the goal of `field`.
#define CLAWFIN_ORDER_FOLLOW 2

// An order: walk straight at the target, and stand while there is none.
#define CLAWFIN_ORDER_CHASE 3

// An order: chase the target, and follow `field` while there is none.
#define CLAWFIN_ORDER_CHASE_OR_FOLLOW 4

// An order: walk straight away from the target, and stand while there is none.
#define CLAWFIN_ORDER_FLEE 5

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

// What moves a body: forces, only the velocity that you set, or nothing.
#define CLAWFIN_BODY_TYPE_DYNAMIC 0

#define CLAWFIN_BODY_TYPE_KINEMATIC 1

#define CLAWFIN_BODY_TYPE_STATIC 2

// How an agent stands to the field or the point of its order.
#define CLAWFIN_STATUS_IDLE 0

#define CLAWFIN_STATUS_WALKING 1

#define CLAWFIN_STATUS_ARRIVED 2

#define CLAWFIN_STATUS_UNREACHABLE 3

// What a line or a circle of a drawing shows.
#define CLAWFIN_MARK_ITEM 0

#define CLAWFIN_MARK_REGION 1

#define CLAWFIN_MARK_WALL 2

#define CLAWFIN_MARK_AWAKE 3

#define CLAWFIN_MARK_ASLEEP 4

#define CLAWFIN_MARK_KINEMATIC 5

#define CLAWFIN_MARK_SENSOR 6

#define CLAWFIN_MARK_CONTACT 7

#define CLAWFIN_MARK_JOINT 8

#define CLAWFIN_MARK_HEADING 9

#define CLAWFIN_MARK_PROJECTILE 10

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

// What a thing is made of, and how it starts. Start from `clawfin_blueprint_init`.
typedef struct ClawfinBlueprint {
    size_t size;
    // A number of yours, which comes back with the body: 0.
    uint64_t tag;
    // 0, for that of `density`, or else 1 for a disc or an arm and the area of any other shape. Bodies in one pile should be within about 1:30 of each other.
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
    // Its mass for each unit of its area: 0, for none.
    float density;
    // Grows every part by this all round, which rounds its corners: 0.
    float rounded;
    // Puts it this far from where its shape was given: 0.
    float moved[2];
    // Turns it about its centre of mass, in radians from +x toward +y: 0.
    float angle;
    // The share of gravity that pulls on it: 1.
    float gravity_scale;
    // Unless it is zero, a platform that stops only what comes down on the side that faces this way.
    float one_way[2];
    // CLAWFIN_BODY_TYPE_DYNAMIC.
    uint32_t body_type;
    // Whether it keeps its angle, whatever pushes it: false.
    bool fixed_rotation;
    // Whether it is a wall, which never moves: false.
    bool into_wall;
} ClawfinBlueprint;

// What an agent is like. The defaults suit tiles that are 1 wide: scale the first three with yours.
// Start from `clawfin_agent_init`.
typedef struct ClawfinAgent {
    size_t size;
    // 0.4.
    float radius;
    // How fast it walks, in units a second: 5.
    float speed;
    // How fast its velocity can change, in units a second squared: 50. It may be infinite.
    float acceleration;
    // Of two agents, the lighter gives way more: 1. One of infinite weight cannot be pushed.
    float weight;
    // From 0 to 31. It decides who is an enemy, and nothing else: 0.
    uint8_t team;
    // Two agents collide if they share a bit: 1.
    uint32_t layers;
    // How far it looks for a target, from centre to centre: 0, which is not at all.
    float range;
    // The whole angle of its view, in radians: a full turn.
    float cone;
    // A number of yours: 0.
    uint64_t tag;
    // The velocity that it walks with: zero.
    float velocity[2];
    // The direction that it faces: +x.
    float heading[2];
} ClawfinAgent;

// Every agent, as columns of `len` rows. Any tick may reorder them.
typedef struct ClawfinAgents {
    size_t len;
    const uint64_t *ids;
    const uint64_t *tags;
    const float *xs;
    const float *ys;
    // From before the last tick, to draw between ticks.
    const float (*previous_positions)[2];
    const float *radii;
    const float (*velocities)[2];
    // The unit direction that each faces.
    const float (*headings)[2];
    const uint8_t *teams;
    // The id of the nearest enemy that each saw at the start of the last tick, or else 0.
    const uint64_t *targets;
    // CLAWFIN_STATUS_ constants.
    const uint8_t *statuses;
    // The length of all the moves of each, to animate its walk.
    const float *walked;
} ClawfinAgents;

// Every projectile in flight, as columns of `len` rows.
typedef struct ClawfinProjectiles {
    size_t len;
    const uint64_t *ids;
    const uint64_t *tags;
    const float (*positions)[2];
    const float (*previous_positions)[2];
    const float (*velocities)[2];
} ClawfinProjectiles;

// Something that happened in a tick. Its kind says which other fields count, and the rest are 0.
typedef struct ClawfinCrowdEvent {
    uint32_t kind;
    float strength;
    uint64_t agent;
    uint64_t target;
    uint64_t projectile;
    uint64_t tag;
    float position[2];
    int32_t wall[2];
} ClawfinCrowdEvent;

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
    // The ticks for which nothing can eat them yet.
    uint32_t grace;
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

// Every body, as columns of `len` rows, in no promised order.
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

// A change in what touches what.
typedef struct ClawfinWorldEvent {
    uint32_t kind;
    // How hard they met.
    float impulse;
    // Lower first.
    uint64_t ids[2];
} ClawfinWorldEvent;

// How two things began to touch.
typedef struct ClawfinImpact {
    // Lower first.
    uint64_t ids[2];
    float point[2];
    // The unit vector from the first toward the second.
    float normal[2];
    // How fast they were closing along that.
    float approach_speed;
    // How hard they met.
    float impulse;
} ClawfinImpact;

// How a character moves.
// Start from `clawfin_character_init`.
typedef struct ClawfinCharacter {
    size_t size;
    // The steepest floor that it stands on and walks up, in radians: 50 degrees.
    float max_slope;
    // The highest step that it walks up, and down without leaving the floor: 0.
    float step_height;
    // The greatest force with which it pushes a dynamic body that it walks into: 0.
    float push_force;
    // Whether it falls through one-way platforms in this step: false.
    bool drop_through;
} ClawfinCharacter;

// What a crowd is made from.
// Start from `clawfin_crowd_settings_init`.
typedef struct ClawfinCrowdSettings {
    size_t size;
    // The length of a tick: 1/60.
    float step_seconds;
    // How many tiles of fields and routes a tick may work out: 65,536.
    uint32_t tiles_per_tick;
} ClawfinCrowdSettings;

// What a projectile is like.
// Start from `clawfin_projectile_init`.
typedef struct ClawfinProjectile {
    size_t size;
    // 0.
    float radius;
    // The seconds that it flies for: 10. It may be infinite.
    float lifetime;
    // How many agents it passes through before one stops it: 0.
    uint32_t piercing;
    // It hits the enemies of this team: 0.
    uint8_t team;
    // The id of an agent that it never hits: 0, which is none.
    uint64_t owner;
    // The speed that a hit gives an agent of weight 1, along its flight: 0.
    float knock_back;
    // A number of yours, such as its damage, which comes back in its events: 0.
    uint64_t tag;
} ClawfinProjectile;

// What a blast does.
// Start from `clawfin_blast_init`.
typedef struct ClawfinBlast {
    size_t size;
    // The speed that it gives an agent of weight 1 at its centre: 0. That falls to nothing at its rim.
    float knock_back;
    // The teams that it reaches, one a bit: all.
    uint32_t teams;
    // A number of yours, which comes back in its events: 0.
    uint64_t tag;
} ClawfinBlast;

// What moves along each ray of a batch, and how far.
// Start from `clawfin_sweep_init`.
typedef struct ClawfinSweep {
    size_t size;
    // Infinity.
    float max_distance;
    // Of a circle that moves along it: 0.
    float radius;
    // Half the width and the height of a box that moves along it: zero, for no box.
    float half[2];
    // The turn of that box, in radians: 0.
    float angle;
} ClawfinSweep;

// Where a ray first meets an item of an index.
typedef struct ClawfinFirstHit {
    // The item's key, or -1 for a miss.
    uint64_t key;
    // How far the ray travelled. It is infinite for a miss.
    float distance;
    // The unit normal out of the item.
    float normal[2];
    // Where the ray stops, just clear of the item. Start a ricochet here.
    float position[2];
} ClawfinFirstHit;

// A line of a drawing.
typedef struct ClawfinDrawnLine {
    // One end.
    float from[2];
    // The other.
    float to[2];
    // What it shows. It is a CLAWFIN_MARK_ constant.
    uint32_t mark;
    // A colour for that mark on a dark ground, as 0xRRGGBB.
    uint32_t colour;
} ClawfinDrawnLine;

// A circle of a drawing.
typedef struct ClawfinDrawnCircle {
    // Its middle.
    float centre[2];
    // It is 0 for a point.
    float radius;
    // What it shows. It is a CLAWFIN_MARK_ constant.
    uint32_t mark;
    // A colour for that mark on a dark ground, as 0xRRGGBB.
    uint32_t colour;
} ClawfinDrawnCircle;

// Your two buffers for a drawing. The call sets both counts, also if either does not fit.
typedef struct ClawfinDrawing {
    struct ClawfinDrawnLine *lines;
    size_t line_capacity;
    size_t line_count;
    struct ClawfinDrawnCircle *circles;
    size_t circle_capacity;
    size_t circle_count;
} ClawfinDrawing;

// One convex piece of a body: all that is within `radius` of its first `len` corners. A circle has one, a capsule two, and a
// polygon 3 to 8, in order either way round.
typedef struct ClawfinPart {
    float corners[8][2];
    uint32_t len;
    float radius;
} ClawfinPart;

// What comes of a character's move.
typedef struct ClawfinSlide {
    // Where the next step takes it.
    float position[2];
    // The velocity that was asked for, less what went into floors, walls and ceilings. Start the next from this.
    float velocity[2];
    // The thing that it then stands on, if any.
    uint64_t floor;
    // Out of that floor, or zero.
    float floor_normal[2];
    // A wall that stopped it, or a slope that was too steep, if any.
    uint64_t wall;
    // Out of that wall, or zero.
    float wall_normal[2];
    // What it hit its head on, if anything.
    uint64_t ceiling;
    // A moving thing that leaves it no room, if any.
    uint64_t crushed_by;
} ClawfinSlide;

// A copy of one body's fields.
typedef struct ClawfinBody {
    // Its id.
    uint64_t id;
    // Your number for it.
    uint64_t tag;
    // Its centre of mass.
    float position[2];
    // In units a second.
    float velocity[2];
    // Of the circle around it.
    float radius;
    // In radians from +x toward +y, within pi either way.
    float angle;
    // In radians a second.
    float spin;
    // Whether steps leave it out, as it is at rest.
    bool asleep;
} ClawfinBody;

// What a body or a wall is made of.
typedef struct ClawfinProperties {
    // A wall is static. It is a CLAWFIN_BODY_TYPE_ constant.
    uint32_t body_type;
    // A wall's is infinite.
    float mass;
    // About its centre of mass.
    float inertia;
    // Two things use the geometric mean of theirs.
    float friction;
    // The slope on which a disc just fails to roll.
    float rolling_resistance;
    // The share of its speed that an impact gives back.
    float restitution;
    // On its velocity, and on its spin.
    float damping[2];
    // The share of gravity that pulls on it.
    float gravity_scale;
    // The layers that it is in.
    uint32_t layers;
    // The layers that it meets.
    uint32_t meets;
    // Whether nothing can turn it.
    bool fixed_rotation;
    // Whether it lets everything through.
    bool sensor;
} ClawfinProperties;

// Something that never moves.
typedef struct ClawfinWall {
    // Its id.
    uint64_t id;
    // Your number for it.
    uint64_t tag;
} ClawfinWall;

// One place where a body touches a solid thing.
typedef struct ClawfinContactPoint {
    // The id of that thing.
    uint64_t other;
    // Where they touch.
    float point[2];
    // The unit vector from the other thing toward the body.
    float normal[2];
    // How far they overlap.
    float depth;
    // Along the normal, in the last step that the body was awake.
    float impulse;
} ClawfinContactPoint;

// Where a ray first meets a wall of a map.
typedef struct ClawfinTileHit {
    // The wall's column and row. They are -1 for the map's edge, and for a miss.
    int32_t tile[2];
    // How far the ray travelled. It is infinite for a miss.
    float distance;
    // The unit normal out of the wall.
    float normal[2];
    // Where the ray stops, just clear of the wall. Start a ricochet here.
    float position[2];
} ClawfinTileHit;

// A copy of one agent's fields.
typedef struct ClawfinAgentState {
    // Its centre.
    float position[2];
    // The velocity that it walks with. Walls and other agents may let it move less.
    float velocity[2];
    // The unit direction that it faces.
    float heading[2];
    // Its size.
    float radius;
    // How fast it walks.
    float speed;
    // How fast its velocity can change.
    float acceleration;
    // Of two agents, the lighter gives way more.
    float weight;
    // How far it looks for a target.
    float range;
    // The whole angle of its view.
    float cone;
    // The length of all its moves.
    float walked;
    // Two agents collide if they share a bit.
    uint32_t layers;
    // Your number for it.
    uint64_t tag;
    // The nearest enemy that it saw at the start of the last tick, or else 0.
    uint64_t target;
    // How it stands to its goal. It is a CLAWFIN_STATUS_ constant.
    uint32_t status;
    // From 0 to 31.
    uint8_t team;
    // Whether it has come to rest at the end of its way.
    bool is_settled;
} ClawfinAgentState;

// What an agent does. Its kind says which other field counts.
typedef struct ClawfinOrder {
    uint32_t kind;
    float point[2];
    uint64_t field;
} ClawfinOrder;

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

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_blueprint_init(struct ClawfinBlueprint *blueprint, size_t size);

// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the next failure.
const char *clawfin_last_error(void);

// The library's version, such as "0.1.0".
const char *clawfin_version(void);

// Adds such an agent at each of `len` positions, which are two numbers each. `ids` has room for `len`. A null `agent`
// has the defaults.
ClawfinStatus clawfin_crowd_spawn_many(ClawfinCrowd *crowd,
                                       const float *positions,
                                       size_t len,
                                       const struct ClawfinAgent *agent,
                                       uint64_t *ids);

// Fills `agent` from the one with this id, for you to change and give to `clawfin_crowd_update`. Pass `sizeof` the struct.
ClawfinStatus clawfin_crowd_agent(const ClawfinCrowd *crowd,
                                  uint64_t id,
                                  struct ClawfinAgent *agent,
                                  size_t size);

// Lends the columns of the agents.
ClawfinStatus clawfin_crowd_agents(const ClawfinCrowd *crowd, struct ClawfinAgents *agents);

// Lends the columns of the projectiles.
ClawfinStatus clawfin_crowd_projectiles(const ClawfinCrowd *crowd, struct ClawfinProjectiles *projectiles);

// What happened in the last tick, in an order that is the same everywhere. `count` gets the number of events.
ClawfinStatus clawfin_crowd_events(const ClawfinCrowd *crowd,
                                   struct ClawfinCrowdEvent *events,
                                   size_t capacity,
                                   size_t *count);

// Lends the agents as an index to query, whose keys are their ids. Team `n` is the layer `1 << n`.
ClawfinStatus clawfin_crowd_index(const ClawfinCrowd *crowd, const ClawfinIndex **index);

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

// The map coordinates that its positions are measured from. They are 0 unless it was saved from a scene far from zero.
ClawfinStatus clawfin_ocean_origin(const ClawfinOcean *ocean,
                                   double (*origin)[2]);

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

// Lists, for each item by rising key, the `count` others whose centres are nearest to its own and within `radius`, by
// distance and then key. `radius` may be INFINITY, and `starts` has room for one more than the number of items.
//
// `seeking` is null, or has a mask for each item, of the layers that it looks for. `headings` is null, or has two numbers
// for each item: the direction about which it sees a cone of `angle` radians.
ClawfinStatus clawfin_index_nearest_neighbours(const ClawfinIndex *index,
                                               size_t count,
                                               float radius,
                                               const uint32_t *seeking,
                                               const float *headings,
                                               float angle,
                                               size_t *starts,
                                               struct ClawfinNearestHit *found,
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

// Sets the number of threads that large jobs run on, for the whole library: up to 256, or 0 for one on
// each core. No result depends on it.
//
// It starts at 1, which is the calling thread alone. Set that again to end the library's threads, as you
// must before you unload it. The child of a `fork` starts as many of its own, when it first needs them.
ClawfinStatus clawfin_set_threads(uint32_t threads);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_world_settings_init(struct ClawfinWorldSettings *settings, size_t size);

// Fills in a world's present settings, and CLAWFIN_BACKEND_GRID. Pass `sizeof` the struct.
ClawfinStatus clawfin_world_settings(const ClawfinWorld *world,
                                     struct ClawfinWorldSettings *settings,
                                     size_t size);

// Makes an empty world.
ClawfinStatus clawfin_world_new(const struct ClawfinWorldSettings *settings, ClawfinWorld **world);

// Changes the settings, and wakes everything.
ClawfinStatus clawfin_world_set_settings(ClawfinWorld *world, const struct ClawfinWorldSettings *settings);

// Lends the columns of the bodies.
ClawfinStatus clawfin_world_bodies(const ClawfinWorld *world, struct ClawfinBodies *bodies);

// What began and ended in the last step, in order of the two ids. `count` gets their number.
ClawfinStatus clawfin_world_events(const ClawfinWorld *world,
                                   struct ClawfinWorldEvent *events,
                                   size_t capacity,
                                   size_t *count);

// The events of the last step that are CLAWFIN_EVENT_BEGAN, in the same order and with all their details. `count` gets
// their number.
ClawfinStatus clawfin_world_impacts(const ClawfinWorld *world,
                                    struct ClawfinImpact *impacts,
                                    size_t capacity,
                                    size_t *count);

// Lends the bodies and walls as an index to query, whose keys are their ids.
ClawfinStatus clawfin_world_index(const ClawfinWorld *world, const ClawfinIndex **index);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_character_init(struct ClawfinCharacter *character, size_t size);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_crowd_settings_init(struct ClawfinCrowdSettings *crowd_settings, size_t size);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_agent_init(struct ClawfinAgent *agent, size_t size);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_projectile_init(struct ClawfinProjectile *projectile, size_t size);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_blast_init(struct ClawfinBlast *blast, size_t size);

// Fills in the defaults. Pass `sizeof` the struct.
ClawfinStatus clawfin_sweep_init(struct ClawfinSweep *sweep, size_t size);

// The number of items.
ClawfinStatus clawfin_index_len(const ClawfinIndex *index, size_t *len);

// Adds an item, in the first layer unless you give others, one a bit.
ClawfinStatus clawfin_index_insert(ClawfinIndex *index,
                                   uint64_t key,
                                   struct ClawfinShape shape,
                                   uint32_t layers);

// Moves an item, or gives it another shape.
ClawfinStatus clawfin_index_update(ClawfinIndex *index, uint64_t key, struct ClawfinShape shape);

// Like `insert`, for a convex polygon of 3 to 8 corners, in order either way round.
ClawfinStatus clawfin_index_insert_polygon(ClawfinIndex *index,
                                           uint64_t key,
                                           const float *corners,
                                           size_t corners_len,
                                           uint32_t layers);

// Makes an item this polygon.
ClawfinStatus clawfin_index_update_polygon(ClawfinIndex *index,
                                           uint64_t key,
                                           const float *corners,
                                           size_t corners_len);

// Puts an item in other layers.
ClawfinStatus clawfin_index_set_layers(ClawfinIndex *index, uint64_t key, uint32_t layers);

// Takes an item out.
ClawfinStatus clawfin_index_remove(ClawfinIndex *index, uint64_t key);

// Joins the opposite edges of a box, as on a torus, through every later rebuild and edit. Each query then sees the nearest
// image of each item.
// `bounds` is from `clawfin_rect`.
ClawfinStatus clawfin_index_set_wrap(ClawfinIndex *index,
                                     struct ClawfinShape bounds);

// Like `set_wrap`, from left to right only.
ClawfinStatus clawfin_index_set_wrap_x(ClawfinIndex *index, float min, float max);

// Like `set_wrap`, from top to bottom only.
ClawfinStatus clawfin_index_set_wrap_y(ClawfinIndex *index, float min, float max);

// Stops wrapping.
ClawfinStatus clawfin_index_clear_wrap(ClawfinIndex *index);

// The keys of the items that touch a convex polygon, rising.
// `layers` may be CLAWFIN_ALL_LAYERS.
ClawfinStatus clawfin_index_touching_polygon(const ClawfinIndex *index,
                                             const float *corners,
                                             size_t corners_len,
                                             uint32_t layers,
                                             uint64_t *result,
                                             size_t capacity,
                                             size_t *result_len);

// The keys of the items whose centres are in a convex polygon, rising.
// `layers` may be CLAWFIN_ALL_LAYERS.
ClawfinStatus clawfin_index_centred_in_polygon(const ClawfinIndex *index,
                                               const float *corners,
                                               size_t corners_len,
                                               uint32_t layers,
                                               uint64_t *result,
                                               size_t capacity,
                                               size_t *result_len);

// For each ray, the first item that it meets, of those in `layers`. A direction may have any length.
// `layers` may be CLAWFIN_ALL_LAYERS. Every field of `sweep` counts, unless it is null.
ClawfinStatus clawfin_index_casts(const ClawfinIndex *index,
                                  const float *origins,
                                  size_t origins_len,
                                  const float *directions,
                                  size_t directions_len,
                                  uint32_t layers,
                                  const struct ClawfinSweep *sweep,
                                  struct ClawfinFirstHit *result,
                                  size_t capacity,
                                  size_t *result_len);

// For each start and its end, whether the straight line between them touches no item in `layers`.
// `layers` may be CLAWFIN_ALL_LAYERS.
ClawfinStatus clawfin_index_lines_of_sight(const ClawfinIndex *index,
                                           const float *starts,
                                           size_t starts_len,
                                           const float *ends,
                                           size_t ends_len,
                                           uint32_t layers,
                                           bool *result,
                                           size_t capacity,
                                           size_t *result_len);

// Its items and its backend's boxes as lines and circles: those that touch `area`, or else all.
// `area` is from `clawfin_rect`, or null.
ClawfinStatus clawfin_index_debug_draw(const ClawfinIndex *index,
                                       const struct ClawfinShape *area,
                                       struct ClawfinDrawing *drawing);

void clawfin_index_free(ClawfinIndex *index);

// The world in a file from `to_bytes`, of this release or an earlier one.
ClawfinStatus clawfin_world_from_bytes(const uint8_t *bytes, size_t bytes_len, ClawfinWorld **world);

// Advances by `step_seconds`.
ClawfinStatus clawfin_world_step(ClawfinWorld *world);

// The number of steps so far.
ClawfinStatus clawfin_world_steps(const ClawfinWorld *world, uint64_t *result);

// The number of bodies. Walls are not among them.
ClawfinStatus clawfin_world_len(const ClawfinWorld *world, size_t *len);

// Puts its index on another backend. No result changes.
// `backend` is a CLAWFIN_BACKEND_ constant.
ClawfinStatus clawfin_world_set_backend(ClawfinWorld *world, uint32_t backend);

// Adds a solid disc, and returns its id.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_spawn_disc(ClawfinWorld *world,
                                       float centre_x,
                                       float centre_y,
                                       float radius,
                                       const struct ClawfinBlueprint *blueprint,
                                       uint64_t *id);

// Adds a box between its least corner and its greatest, and returns its id.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_spawn_rect(ClawfinWorld *world,
                                       float min_x,
                                       float min_y,
                                       float max_x,
                                       float max_y,
                                       const struct ClawfinBlueprint *blueprint,
                                       uint64_t *id);

// Adds a convex polygon of 3 to 8 corners, in order either way round, and returns its id.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_spawn_polygon(ClawfinWorld *world,
                                          const float *corners,
                                          size_t corners_len,
                                          const struct ClawfinBlueprint *blueprint,
                                          uint64_t *id);

// Adds one rigid body of up to 256 convex parts, and returns its id. Its position is its centre of mass.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_spawn_compound(ClawfinWorld *world,
                                           const struct ClawfinPart *parts,
                                           size_t parts_len,
                                           const struct ClawfinBlueprint *blueprint,
                                           uint64_t *id);

// Adds one rigid body of up to 256 capsules, whose mass is 1 unless you set it, and returns its id.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_spawn_arm(ClawfinWorld *world,
                                      const struct ClawfinShape *capsules,
                                      size_t capsules_len,
                                      const struct ClawfinBlueprint *blueprint,
                                      uint64_t *id);

// Adds a shape that never moves, and returns its id. For a polygon or a compound, set `into_wall` in its blueprint.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_spawn_wall(ClawfinWorld *world,
                                       struct ClawfinShape shape,
                                       const struct ClawfinBlueprint *blueprint,
                                       uint64_t *id);

// Pins two bodies, or a body and a wall, together at a point, and returns the hinge's id. `limits` are the lowest and the
// highest angle, within 3 either way. The two collide with each other only if they are `colliding`.
// `limits` is two numbers, or null.
ClawfinStatus clawfin_world_spawn_hinge(ClawfinWorld *world,
                                        uint64_t first,
                                        uint64_t second,
                                        float at_x,
                                        float at_y,
                                        const float *limits,
                                        bool colliding,
                                        uint64_t *id);

// Lets the second thing only slide along `axis`, which turns with the first, and returns the slider's id. `limits` are its
// lowest and its highest position. The two collide with each other only if they are `colliding`.
// `limits` is two numbers, or null.
ClawfinStatus clawfin_world_spawn_slider(ClawfinWorld *world,
                                         uint64_t first,
                                         uint64_t second,
                                         float axis_x,
                                         float axis_y,
                                         const float *limits,
                                         bool colliding,
                                         uint64_t *id);

// Holds two things as they stand, and returns the weld's id. They collide with each other only if they are `colliding`.
ClawfinStatus clawfin_world_spawn_weld(ClawfinWorld *world,
                                       uint64_t first,
                                       uint64_t second,
                                       bool colliding,
                                       uint64_t *id);

// Keeps a point of each thing at most `length` apart, and returns the cable's id. The two still collide with each other,
// unless `colliding` is false.
ClawfinStatus clawfin_world_spawn_cable(ClawfinWorld *world,
                                        uint64_t first,
                                        uint64_t second,
                                        float first_point_x,
                                        float first_point_y,
                                        float second_point_x,
                                        float second_point_y,
                                        float length,
                                        bool colliding,
                                        uint64_t *id);

// Pulls or pushes a point of each thing toward `length` apart, and returns the spring's id. It swings `hertz` times a
// second: longest with a `damping_ratio` of 0, and not at all with 1. The two still collide, unless `colliding` is false.
ClawfinStatus clawfin_world_spawn_spring(ClawfinWorld *world,
                                         uint64_t first,
                                         uint64_t second,
                                         float first_point_x,
                                         float first_point_y,
                                         float second_point_x,
                                         float second_point_y,
                                         float length,
                                         float hertz,
                                         float damping_ratio,
                                         bool colliding,
                                         uint64_t *id);

// Removes a body or a wall, with its joints, or one joint.
ClawfinStatus clawfin_world_despawn(ClawfinWorld *world, uint64_t id);

// Drives a hinge toward `speed`, in radians a second, with no more than `max_torque`. A slider takes units a second and
// a force. With a speed of 0 it is a brake, and with a torque of 0 it is off.
ClawfinStatus clawfin_world_set_motor(ClawfinWorld *world,
                                      uint64_t joint,
                                      float speed,
                                      float max_torque);

// Pays a cable out at `speed`, or winds it in if that is negative.
ClawfinStatus clawfin_world_set_winch(ClawfinWorld *world, uint64_t cable, float speed);

// Gives a spring another length, frequency and damping.
ClawfinStatus clawfin_world_set_spring(ClawfinWorld *world,
                                       uint64_t spring,
                                       float length,
                                       float hertz,
                                       float damping_ratio);

// How far the second thing has turned against the first since they were joined.
ClawfinStatus clawfin_world_hinge_angle(const ClawfinWorld *world, uint64_t hinge, float *result);

// How far the second thing has slid along the axis since they were joined.
ClawfinStatus clawfin_world_slider_position(const ClawfinWorld *world, uint64_t slider, float *result);

// How much of a cable is paid out, slack included.
ClawfinStatus clawfin_world_cable_length(const ClawfinWorld *world, uint64_t cable, float *result);

// Puts a body somewhere else at once, through any walls.
ClawfinStatus clawfin_world_set_position(ClawfinWorld *world,
                                         uint64_t body,
                                         float position_x,
                                         float position_y);

// Turns a body at once.
ClawfinStatus clawfin_world_set_angle(ClawfinWorld *world, uint64_t body, float angle);

// Resizes a disc. Its mass stays.
ClawfinStatus clawfin_world_set_radius(ClawfinWorld *world, uint64_t disc, float radius);

// Moves a wall at once, or gives it another shape.
ClawfinStatus clawfin_world_set_wall_shape(ClawfinWorld *world, uint64_t wall, struct ClawfinShape shape);

// Gives a body or a wall other convex parts, where they are given. A body takes the mass of a compound of them with this
// blueprint, and keeps its id, its motion, its material and its joints.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_world_set_shape(ClawfinWorld *world,
                                      uint64_t id,
                                      const struct ClawfinPart *parts,
                                      size_t parts_len,
                                      const struct ClawfinBlueprint *blueprint);

// Sets a body's velocity, in units a second.
ClawfinStatus clawfin_world_set_velocity(ClawfinWorld *world,
                                         uint64_t body,
                                         float velocity_x,
                                         float velocity_y);

// Sets a body's spin, in radians a second.
ClawfinStatus clawfin_world_set_spin(ClawfinWorld *world, uint64_t body, float spin);

// Puts a body in other layers, and says which it meets.
ClawfinStatus clawfin_world_set_layers(ClawfinWorld *world, uint64_t body, uint32_t layers, uint32_t meets);

// Sets a body's mass. Its inertia changes in the same ratio.
ClawfinStatus clawfin_world_set_mass(ClawfinWorld *world, uint64_t body, float mass);

// Sets the friction of a body or a wall.
ClawfinStatus clawfin_world_set_friction(ClawfinWorld *world, uint64_t id, float friction);

// Sets the rolling resistance of a body or a wall.
ClawfinStatus clawfin_world_set_rolling_resistance(ClawfinWorld *world, uint64_t id, float resistance);

// Sets the restitution of a body or a wall.
ClawfinStatus clawfin_world_set_restitution(ClawfinWorld *world, uint64_t id, float restitution);

// Sets the drag on a body's velocity and on its spin, each per second.
ClawfinStatus clawfin_world_set_damping(ClawfinWorld *world, uint64_t body, float linear, float angular);

// Sets the share of gravity that pulls on a body. With 0 it floats.
ClawfinStatus clawfin_world_set_gravity_scale(ClawfinWorld *world, uint64_t body, float scale);

// Sets whether a body keeps its angle, whatever pushes it.
ClawfinStatus clawfin_world_set_fixed_rotation(ClawfinWorld *world, uint64_t body, bool is_fixed);

// Makes a body dynamic, kinematic or static. It keeps its mass and its joints.
// `body_type` is a CLAWFIN_BODY_TYPE_ constant.
ClawfinStatus clawfin_world_set_body_type(ClawfinWorld *world, uint64_t body, uint32_t body_type);

// Pushes on a body's centre of mass throughout the next step.
ClawfinStatus clawfin_world_apply_force(ClawfinWorld *world, uint64_t body, float force_x, float force_y);

// Twists a body throughout the next step.
ClawfinStatus clawfin_world_apply_torque(ClawfinWorld *world, uint64_t body, float torque);

// Kicks a body's centre of mass at once.
ClawfinStatus clawfin_world_apply_impulse(ClawfinWorld *world,
                                          uint64_t body,
                                          float impulse_x,
                                          float impulse_y);

// Kicks a body at a point in the world, which also spins it.
ClawfinStatus clawfin_world_apply_impulse_at(ClawfinWorld *world,
                                             uint64_t body,
                                             float impulse_x,
                                             float impulse_y,
                                             float at_x,
                                             float at_y);

// Has the next step move a kinematic body at `velocity`, as far as it can, and slide it along what is in its way.
// Gravity is yours to add to the velocity.
// Every field of `character` counts, unless it is null.
ClawfinStatus clawfin_world_move_and_slide(ClawfinWorld *world,
                                           uint64_t body,
                                           float velocity_x,
                                           float velocity_y,
                                           const struct ClawfinCharacter *character,
                                           struct ClawfinSlide *result);

// The body with this id, unless it is gone.
ClawfinStatus clawfin_world_get(const ClawfinWorld *world, uint64_t body, struct ClawfinBody *result);

// What a body or a wall is made of.
ClawfinStatus clawfin_world_properties(const ClawfinWorld *world,
                                       uint64_t id,
                                       struct ClawfinProperties *result);

// The convex parts of a body or a wall, where they now stand.
ClawfinStatus clawfin_world_parts(const ClawfinWorld *world,
                                  uint64_t id,
                                  struct ClawfinPart *result,
                                  size_t capacity,
                                  size_t *result_len);

// Every wall, by id.
ClawfinStatus clawfin_world_walls(const ClawfinWorld *world,
                                  struct ClawfinWall *result,
                                  size_t capacity,
                                  size_t *result_len);

// Where a body or a wall touches solid things. A flat side has a point at each end.
ClawfinStatus clawfin_world_contacts(const ClawfinWorld *world,
                                     uint64_t id,
                                     struct ClawfinContactPoint *result,
                                     size_t capacity,
                                     size_t *result_len);

// The ids of each two things that touch, lower first.
ClawfinStatus clawfin_world_touching_pairs(const ClawfinWorld *world,
                                           uint64_t (*result)[2],
                                           size_t capacity,
                                           size_t *result_len);

// Its shapes, contacts and joints as lines and circles: those that touch `area`, or else all.
// `area` is from `clawfin_rect`, or null.
ClawfinStatus clawfin_world_debug_draw(const ClawfinWorld *world,
                                       const struct ClawfinShape *area,
                                       struct ClawfinDrawing *drawing);

// Copies the whole state, settings included. It is fast enough to do at every step.
ClawfinStatus clawfin_world_snapshot(const ClawfinWorld *world, ClawfinWorldSnapshot **world_snapshot);

// Takes the state of `snapshot`, and goes on from it with the same bits. The backend stays.
ClawfinStatus clawfin_world_restore(ClawfinWorld *world, const ClawfinWorldSnapshot *snapshot);

// The whole state as a file, which every host reads.
ClawfinStatus clawfin_world_to_bytes(const ClawfinWorld *world,
                                     uint8_t *result,
                                     size_t capacity,
                                     size_t *result_len);

// A hash of the state, which is the same in every host.
ClawfinStatus clawfin_world_hash(const ClawfinWorld *world, uint64_t *hash);

void clawfin_world_free(ClawfinWorld *world);

// Reads a file from `to_bytes`, of this release or an earlier one.
ClawfinStatus clawfin_world_snapshot_from_bytes(const uint8_t *bytes,
                                                size_t bytes_len,
                                                ClawfinWorldSnapshot **world_snapshot);

// As a file, which every host reads.
ClawfinStatus clawfin_world_snapshot_to_bytes(const ClawfinWorldSnapshot *snapshot,
                                              uint8_t *result,
                                              size_t capacity,
                                              size_t *result_len);

void clawfin_world_snapshot_free(ClawfinWorldSnapshot *world_snapshot);

// A map of open ground, or of these `tiles`, row by row. Its tiles are 1 wide, and the first starts at (0, 0).
// `tiles` may be null.
ClawfinStatus clawfin_tile_map_new(uint32_t width,
                                   uint32_t height,
                                   const uint8_t *tiles,
                                   size_t tiles_len,
                                   ClawfinTileMap **tile_map);

// A copy whose tiles are `tile_size` wide, and whose first tile has its low corner at `origin`.
ClawfinStatus clawfin_tile_map_placed(const ClawfinTileMap *map,
                                      float origin_x,
                                      float origin_y,
                                      float tile_size,
                                      ClawfinTileMap **tile_map);

// The number of columns, and of rows.
ClawfinStatus clawfin_tile_map_size(const ClawfinTileMap *map, uint32_t (*result)[2]);

// The width of a tile.
ClawfinStatus clawfin_tile_map_tile_size(const ClawfinTileMap *map, float *result);

// All that it covers.
ClawfinStatus clawfin_tile_map_bounds(const ClawfinTileMap *map, struct ClawfinShape *result);

// What one tile covers.
ClawfinStatus clawfin_tile_map_bounds_of(const ClawfinTileMap *map,
                                         uint32_t tile_x,
                                         uint32_t tile_y,
                                         struct ClawfinShape *result);

// The column and row of the tile under a point, if that is on the map.
ClawfinStatus clawfin_tile_map_tile_at(const ClawfinTileMap *map,
                                       float point_x,
                                       float point_y,
                                       int32_t (*result)[2]);

// The cost of the tile in this column and row. Off the map, it is a wall.
ClawfinStatus clawfin_tile_map_get(const ClawfinTileMap *map,
                                   uint32_t tile_x,
                                   uint32_t tile_y,
                                   uint8_t *result);

// The cost of every tile, row by row.
ClawfinStatus clawfin_tile_map_tiles(const ClawfinTileMap *map,
                                     uint8_t *result,
                                     size_t capacity,
                                     size_t *result_len);

// Changes one tile.
ClawfinStatus clawfin_tile_map_set(ClawfinTileMap *map, uint32_t tile_x, uint32_t tile_y, uint8_t cost);

// Changes each tile from column and row `first` to `last`, both included.
ClawfinStatus clawfin_tile_map_fill(ClawfinTileMap *map,
                                    uint32_t first_x,
                                    uint32_t first_y,
                                    uint32_t last_x,
                                    uint32_t last_y,
                                    uint8_t cost);

// Whether a point is in a wall, or off the map.
ClawfinStatus clawfin_tile_map_is_wall_at(const ClawfinTileMap *map,
                                          float point_x,
                                          float point_y,
                                          bool *result);

// Whether the straight line between two points touches no wall.
ClawfinStatus clawfin_tile_map_sees(const ClawfinTileMap *map,
                                    float start_x,
                                    float start_y,
                                    float end_x,
                                    float end_y,
                                    bool *result);

// For each start and its end, whether the straight line between them touches no wall.
ClawfinStatus clawfin_tile_map_lines_of_sight(const ClawfinTileMap *map,
                                              const float *starts,
                                              size_t starts_len,
                                              const float *ends,
                                              size_t ends_len,
                                              bool *result,
                                              size_t capacity,
                                              size_t *result_len);

// For each ray, the first wall that it meets. A direction may have any length.
// Every field of `sweep` counts, unless it is null.
ClawfinStatus clawfin_tile_map_casts(const ClawfinTileMap *map,
                                     const float *origins,
                                     size_t origins_len,
                                     const float *directions,
                                     size_t directions_len,
                                     const struct ClawfinSweep *sweep,
                                     struct ClawfinTileHit *result,
                                     size_t capacity,
                                     size_t *result_len);

// So many random places where circles of this radius overlap no wall and no other: within `area`, or else anywhere.
// `area` is from `clawfin_rect`, or null.
ClawfinStatus clawfin_tile_map_scatter(const ClawfinTileMap *map,
                                       size_t count,
                                       float radius,
                                       uint64_t seed,
                                       const struct ClawfinShape *area,
                                       float *result,
                                       size_t capacity,
                                       size_t *result_len);

// Gives a physics world this map's walls and its edge, in place of those that a map gave it before.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_tile_map_sync_walls(const ClawfinTileMap *map,
                                          ClawfinWorld *world,
                                          const struct ClawfinBlueprint *blueprint);

// Like `sync_walls`, for the walls near one tile that has changed.
// Every field of `blueprint` counts, unless it is null.
ClawfinStatus clawfin_tile_map_sync_walls_at(const ClawfinTileMap *map,
                                             uint32_t tile_x,
                                             uint32_t tile_y,
                                             ClawfinWorld *world,
                                             const struct ClawfinBlueprint *blueprint);

// A hash of its tiles and its place, which is the same in every host.
ClawfinStatus clawfin_tile_map_hash(const ClawfinTileMap *map, uint64_t *hash);

void clawfin_tile_map_free(ClawfinTileMap *tile_map);

// Works out the whole field at once. The goal is a point, an area, or the nearest of several.
ClawfinStatus clawfin_flow_field_new(const ClawfinTileMap *map,
                                     const struct ClawfinShape *goal,
                                     size_t goal_len,
                                     float radius,
                                     ClawfinFlowField **flow_field);

// Gives it another goal, which it follows as you `update` it.
ClawfinStatus clawfin_flow_field_set_goal(ClawfinFlowField *field,
                                          const struct ClawfinShape *goal,
                                          size_t goal_len);

// Catches up with its goal and with `map`, by working on about so many `tiles`, or else on all. Places near the goal come
// first. It returns whether it is up to date.
ClawfinStatus clawfin_flow_field_update(ClawfinFlowField *field,
                                        const ClawfinTileMap *map,
                                        uint32_t tiles,
                                        bool *result);

// The unit direction in which to walk from a point. It is zero at the end of the way, and deep in a wall.
ClawfinStatus clawfin_flow_field_direction(const ClawfinFlowField *field,
                                           float point_x,
                                           float point_y,
                                           float (*result)[2]);

// The `direction` from each point.
ClawfinStatus clawfin_flow_field_directions(const ClawfinFlowField *field,
                                            const float *points,
                                            size_t points_len,
                                            float *result,
                                            size_t capacity,
                                            size_t *result_len);

// The length of the way from a point, with each tile counted by its cost. It is infinite if there is no way.
ClawfinStatus clawfin_flow_field_distance(const ClawfinFlowField *field,
                                          float point_x,
                                          float point_y,
                                          float *result);

// Whether there is a way from a point to the goal.
ClawfinStatus clawfin_flow_field_reaches_goal(const ClawfinFlowField *field,
                                              float point_x,
                                              float point_y,
                                              bool *result);

void clawfin_flow_field_free(ClawfinFlowField *flow_field);

// An empty crowd, on a copy of `map`.
// Every field of `settings` counts, unless it is null.
ClawfinStatus clawfin_crowd_new(const ClawfinTileMap *map,
                                const struct ClawfinCrowdSettings *settings,
                                ClawfinCrowd **crowd);

// The crowd in a file from `to_bytes`, of this release or an earlier one.
ClawfinStatus clawfin_crowd_from_bytes(const uint8_t *bytes, size_t bytes_len, ClawfinCrowd **crowd);

// Advances by `step_seconds`.
ClawfinStatus clawfin_crowd_step(ClawfinCrowd *crowd);

// Like `step`, among the bodies and walls of a world, which you step next. They block the agents, who push the dynamic ones.
ClawfinStatus clawfin_crowd_step_among(ClawfinCrowd *crowd,
                                       ClawfinWorld *world);

// The number of ticks so far.
ClawfinStatus clawfin_crowd_ticks(const ClawfinCrowd *crowd, uint64_t *result);

// The number of agents.
ClawfinStatus clawfin_crowd_len(const ClawfinCrowd *crowd, size_t *len);

// Its settings, in full.
ClawfinStatus clawfin_crowd_settings(const ClawfinCrowd *crowd,
                                     struct ClawfinCrowdSettings *result,
                                     size_t size);

// Changes the settings that you name.
// Every field of `settings` counts, unless it is null.
ClawfinStatus clawfin_crowd_set_settings(ClawfinCrowd *crowd, const struct ClawfinCrowdSettings *settings);

// Has its ticks use another backend. No result changes.
// `backend` is a CLAWFIN_BACKEND_ constant.
ClawfinStatus clawfin_crowd_set_backend(ClawfinCrowd *crowd, uint32_t backend);

// Adds an agent that holds its place, and returns its id. Its centre must be on open ground.
// Every field of `agent` counts, unless it is null.
ClawfinStatus clawfin_crowd_spawn(ClawfinCrowd *crowd,
                                  float position_x,
                                  float position_y,
                                  const struct ClawfinAgent *agent,
                                  uint64_t *id);

// Removes an agent.
ClawfinStatus clawfin_crowd_despawn(ClawfinCrowd *crowd, uint64_t id);

// Removes each of these agents. An id may come twice, as it does when two projectiles hit one agent.
ClawfinStatus clawfin_crowd_despawn_many(ClawfinCrowd *crowd, const uint64_t *ids, size_t ids_len);

// The agent with this id, unless it is gone.
ClawfinStatus clawfin_crowd_get(const ClawfinCrowd *crowd, uint64_t id, struct ClawfinAgentState *result);

// Changes an agent. What you leave out of its options stays as it is, in a language that lets you leave things out.
// Every field of `agent` counts, unless it is null.
ClawfinStatus clawfin_crowd_update(ClawfinCrowd *crowd,
                                   uint64_t id,
                                   const struct ClawfinAgent *agent);

// Puts an agent on other open ground at once.
ClawfinStatus clawfin_crowd_set_position(ClawfinCrowd *crowd,
                                         uint64_t id,
                                         float position_x,
                                         float position_y);

// Adds `impulse`, over its weight, to an agent's velocity. Its acceleration then brings it back to its walk.
ClawfinStatus clawfin_crowd_knock_back(ClawfinCrowd *crowd, uint64_t id, float impulse_x, float impulse_y);

// Gives these agents an order. One that already has it goes on as it was.
ClawfinStatus clawfin_crowd_order(ClawfinCrowd *crowd,
                                  const uint64_t *ids,
                                  size_t ids_len,
                                  struct ClawfinOrder order);

// The order that an agent has.
ClawfinStatus clawfin_crowd_order_of(const ClawfinCrowd *crowd, uint64_t id, struct ClawfinOrder *result);

// Adds a field for agents to follow, and returns its id. The goal is a point, an area, or the nearest of several.
ClawfinStatus clawfin_crowd_add_field(ClawfinCrowd *crowd,
                                      const struct ClawfinShape *goal,
                                      size_t goal_len,
                                      uint64_t *id);

// Moves a field's goal. That is cheap enough for every tick.
ClawfinStatus clawfin_crowd_set_goal(ClawfinCrowd *crowd,
                                     uint64_t field,
                                     const struct ClawfinShape *goal,
                                     size_t goal_len);

// Starts to work out a field for agents of this radius before any follows it, so that the first need not wait.
ClawfinStatus clawfin_crowd_prepare_field(ClawfinCrowd *crowd,
                                          uint64_t field,
                                          float radius);

// A copy of a field as agents of this radius now see it. One of them must follow it, or you must have prepared it.
ClawfinStatus clawfin_crowd_field(const ClawfinCrowd *crowd,
                                  uint64_t field,
                                  float radius,
                                  ClawfinFlowField **flow_field);

// Removes a field. Those that followed it hold, or only chase.
ClawfinStatus clawfin_crowd_remove_field(ClawfinCrowd *crowd, uint64_t field);

// Whether any field has yet to catch up with its goal or the map, or any agent waits for a route.
ClawfinStatus clawfin_crowd_is_planning(const ClawfinCrowd *crowd, bool *result);

// Works out every field and route that agents wait for, however long that takes. Call it while a level loads.
ClawfinStatus clawfin_crowd_finish_planning(ClawfinCrowd *crowd);

// A copy of its map, which takes constant time.
ClawfinStatus clawfin_crowd_map(const ClawfinCrowd *crowd, ClawfinTileMap **tile_map);

// Changes one tile of its map: 0 is a wall, and 1 open ground. An agent that a new wall covers leaves it in the next tick.
ClawfinStatus clawfin_crowd_set_tile(ClawfinCrowd *crowd,
                                     uint32_t tile_x,
                                     uint32_t tile_y,
                                     uint8_t cost);

// Like `set_tile`, from column and row `first` to `last`, both included.
ClawfinStatus clawfin_crowd_fill_tiles(ClawfinCrowd *crowd,
                                       uint32_t first_x,
                                       uint32_t first_y,
                                       uint32_t last_x,
                                       uint32_t last_y,
                                       uint8_t cost);

// Sets the teams that `team` targets and shoots, with the bit `1 << n` for team `n`. At first they are all but itself.
ClawfinStatus clawfin_crowd_set_enemies(ClawfinCrowd *crowd,
                                        uint8_t team,
                                        uint32_t enemies);

// Adds a projectile, and returns its id. It first flies in the next tick, and no speed makes it miss.
// Every field of `projectile` counts, unless it is null.
ClawfinStatus clawfin_crowd_fire(ClawfinCrowd *crowd,
                                 float position_x,
                                 float position_y,
                                 float velocity_x,
                                 float velocity_y,
                                 const struct ClawfinProjectile *projectile,
                                 uint64_t *id);

// Removes a projectile without an event, and returns whether it was still in flight.
ClawfinStatus clawfin_crowd_remove_projectile(ClawfinCrowd *crowd, uint64_t id, bool *result);

// Sets off a blast at the start of the next tick. It reaches each agent that touches it and that no wall shields.
// Every field of `blast` counts, unless it is null.
ClawfinStatus clawfin_crowd_blast(ClawfinCrowd *crowd,
                                  float centre_x,
                                  float centre_y,
                                  float radius,
                                  const struct ClawfinBlast *blast);

// Its walls, agents, headings and projectiles as lines and circles: those that touch `area`, or else all.
// `area` is from `clawfin_rect`, or null.
ClawfinStatus clawfin_crowd_debug_draw(const ClawfinCrowd *crowd,
                                       const struct ClawfinShape *area,
                                       struct ClawfinDrawing *drawing);

// Copies the whole state. It is fast enough to do at every tick.
ClawfinStatus clawfin_crowd_snapshot(const ClawfinCrowd *crowd, ClawfinCrowdSnapshot **crowd_snapshot);

// Takes the state of `snapshot`, and goes on from it with the same bits.
ClawfinStatus clawfin_crowd_restore(ClawfinCrowd *crowd, const ClawfinCrowdSnapshot *snapshot);

// The whole state as a file, which every host reads.
ClawfinStatus clawfin_crowd_to_bytes(const ClawfinCrowd *crowd,
                                     uint8_t *result,
                                     size_t capacity,
                                     size_t *result_len);

// A hash of the state, which is the same in every host.
ClawfinStatus clawfin_crowd_hash(const ClawfinCrowd *crowd, uint64_t *hash);

void clawfin_crowd_free(ClawfinCrowd *crowd);

void clawfin_crowd_snapshot_free(ClawfinCrowdSnapshot *crowd_snapshot);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CLAWFIN_H */
