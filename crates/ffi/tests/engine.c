// Crowds, polygons and wrapping, as a C program sees them.

#include "check.h"
#include <math.h>

void a_crowd_reports_its_events_and_columns(void) {
    ClawfinTileMap *map;
    ClawfinCrowd *crowd, *twin;
    const uint8_t row[12] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0};
    REFUSED(clawfin_tile_map_new(12, 2, row, 12, &map), CLAWFIN_BAD_ARGUMENT, "`tiles` is 12 long");
    OK(clawfin_tile_map_new(12, 1, row, 12, &map));
    OK(clawfin_crowd_new(map, NULL, &crowd));

    uint64_t ids[2], shot, hash, twin_hash;
    REFUSED(clawfin_crowd_spawn_many(crowd, (float[]){2, 0.5f, 11.5f, 0.5f}, 2, NULL, ids), CLAWFIN_BAD_ARGUMENT, "positions[1]");
    OK(clawfin_crowd_spawn_many(crowd, (float[]){2, 0.5f, 8, 0.5f}, 2, NULL, ids));
    EXPECT(ids[0] == 1 && ids[1] == 2);
    ClawfinAgent agent;
    OK(clawfin_crowd_agent(crowd, ids[1], &agent, sizeof agent));
    agent.team = 3;
    OK(clawfin_crowd_update(crowd, ids[1], &agent));
    OK(clawfin_crowd_fire(crowd, 3, 0.5f, 900, 0, NULL, &shot));
    OK(clawfin_crowd_step(crowd));

    ClawfinCrowdEvent events[2];
    size_t count;
    REFUSED(clawfin_crowd_events(crowd, events, 1, &count), CLAWFIN_NO_ROOM, "needs 2");
    OK(clawfin_crowd_events(crowd, events, 2, &count));
    EXPECT(events[0].kind == CLAWFIN_EVENT_HIT && events[0].agent == ids[1] && events[0].projectile == shot);
    EXPECT(events[1].kind == CLAWFIN_EVENT_SPENT && events[1].wall[0] == -1);

    ClawfinOrder order = {.kind = CLAWFIN_ORDER_GO_TO, .point = {5, 0.5f}};
    REFUSED(clawfin_crowd_order(crowd, (uint64_t[]){ids[0], 99}, 2, order), CLAWFIN_UNKNOWN_ID, "99");
    REFUSED(clawfin_crowd_order(crowd, ids, 1, (ClawfinOrder){.kind = 77}), CLAWFIN_BAD_ARGUMENT, "`order.kind`");
    OK(clawfin_crowd_order(crowd, ids, 1, order));
    OK(clawfin_crowd_step(crowd));
    ClawfinAgents all;
    ClawfinAgentState state;
    OK(clawfin_crowd_agents(crowd, &all));
    OK(clawfin_crowd_get(crowd, ids[0], &state));
    size_t own = all.ids[0] == ids[0] ? 0 : 1;
    EXPECT(all.len == 2 && all.xs[own] == state.position[0] && all.xs[own] > 2 && all.teams[1 - own] == 3);
    EXPECT(all.statuses[own] == CLAWFIN_STATUS_WALKING && state.status == CLAWFIN_STATUS_WALKING);
    REFUSED(clawfin_crowd_get(crowd, shot, &state), CLAWFIN_UNKNOWN_ID, "id");

    ClawfinDrawnLine lines[64];
    ClawfinDrawnCircle circles[2];
    ClawfinDrawing drawing = {.lines = lines, .line_capacity = 64, .circles = circles, .circle_capacity = 1};
    REFUSED(clawfin_crowd_debug_draw(crowd, NULL, &drawing), CLAWFIN_NO_ROOM, "`drawing.circles`");
    drawing.circle_capacity = drawing.circle_count;
    OK(clawfin_crowd_debug_draw(crowd, NULL, &drawing));
    EXPECT(drawing.circle_count == 2 && circles[0].radius == 0.4f && drawing.line_count > 4);

    ClawfinTileHit hit;
    OK(clawfin_tile_map_casts(map, (float[]){1, 0.5f}, 1, (float[]){1, 0}, 1, NULL, &hit, 1, &count));
    EXPECT(hit.tile[0] == 11 && hit.distance == 10);

    uint8_t bytes[4096];
    OK(clawfin_crowd_to_bytes(crowd, bytes, sizeof bytes, &count));
    REFUSED(clawfin_crowd_from_bytes(bytes, count - 1, &twin), CLAWFIN_BAD_FILE, "");
    OK(clawfin_crowd_from_bytes(bytes, count, &twin));
    OK(clawfin_crowd_hash(crowd, &hash));
    OK(clawfin_crowd_hash(twin, &twin_hash));
    EXPECT(hash == twin_hash);
    clawfin_crowd_free(twin);
    clawfin_crowd_free(crowd);
    clawfin_tile_map_free(map);
}

void a_world_reports_an_impact_and_takes_an_earlier_blueprint(void) {
    ClawfinWorldSettings settings;
    ClawfinWorld *world;
    OK(clawfin_world_settings_init(&settings, sizeof settings));
    settings.gravity[1] = 0;
    OK(clawfin_world_new(&settings, &world));

    // As a program that was built with the header of 0.1.0 has it. Nothing may read or write past its end.
    const size_t earlier = offsetof(ClawfinBlueprint, density);
    ClawfinBlueprint thrown;
    memset(&thrown, 0xff, sizeof thrown);
    OK(clawfin_blueprint_init(&thrown, earlier));
    EXPECT(isnan(thrown.density) && (sizeof(size_t) != 8 || earlier == 64));
    thrown.velocity[0] = 6;

    uint64_t wall, box;
    OK(clawfin_world_spawn_wall(world, clawfin_rect(3, -5, 4, 5), NULL, &wall));
    OK(clawfin_world_spawn_rect(world, 0, 0, 2, 1, &thrown, &box));
    ClawfinProperties made_of;
    OK(clawfin_world_properties(world, box, &made_of));
    EXPECT(made_of.mass == 2 && made_of.gravity_scale == 1 && made_of.body_type == CLAWFIN_BODY_TYPE_DYNAMIC);
    REFUSED(clawfin_world_set_body_type(world, box, 3), CLAWFIN_BAD_ARGUMENT, "`body_type`");
    REFUSED(clawfin_world_spawn_compound(world, &(ClawfinPart){.len = 9}, 1, NULL, &box), CLAWFIN_BAD_ARGUMENT, "`parts[0].len`");

    ClawfinImpact impact;
    size_t count = 0;
    for (int step = 0; step < 60 && count == 0; step++) {
        OK(clawfin_world_step(world));
        OK(clawfin_world_impacts(world, &impact, 1, &count));
    }
    EXPECT(count == 1 && impact.ids[1] == box && impact.normal[0] == -1 && fabsf(impact.approach_speed - 6) < 0.01f);
    clawfin_world_free(world);
}

void an_index_has_polygons_and_wraps(void) {
    ClawfinIndex *index;
    OK(clawfin_index_new(CLAWFIN_BACKEND_GRID, &index));
    OK(clawfin_index_set_wrap(index, clawfin_rect(0, 0, 100, 100)));
    OK(clawfin_index_rebuild(index, (float[]){1, 99}, (float[]){50, 50}, NULL, NULL, NULL, 2));
    OK(clawfin_index_insert_polygon(index, 7, (float[]){60, 40, 70, 50, 60, 60}, 3, 4));

    size_t starts[4], count;
    ClawfinNearestHit found[3];
    OK(clawfin_index_nearest_neighbours(index, 1, INFINITY, (uint32_t[]){1, 4, 0}, NULL, 0, starts, found, 3));
    EXPECT(starts[3] == 2 && found[0].key == 1 && found[0].distance == 2 && found[1].key == 7);
    uint64_t key;
    OK(clawfin_index_touching_polygon(index, (float[]){45, 45, 61, 50, 45, 55}, 3, CLAWFIN_ALL_LAYERS, &key, 1, &count));
    EXPECT(count == 1 && key == 7);
    ClawfinFirstHit hits[2];
    OK(clawfin_index_casts(index, (float[]){50, 50, 50, 5}, 2, (float[]){1, 0, 1, 0}, 2, 4, NULL, hits, 2, &count));
    EXPECT(hits[0].key == 7 && hits[0].distance == 10 && hits[1].key == UINT64_MAX);
    clawfin_index_free(index);
}
