// The scenes that every host plays. tests/tests/pins.rs has them in Rust.

#include "check.h"

ClawfinOcean *pinned_ocean(uint32_t backend, const char *config) {
    ClawfinOceanSettings settings;
    OK(clawfin_ocean_settings_init(&settings, sizeof settings));
    settings.count = 2500;
    settings.crowding = 10;
    settings.seed = 7;
    settings.backend = backend;
    settings.config = config;
    ClawfinOcean *ocean;
    ClawfinPlayerId player;
    OK(clawfin_ocean_new(&settings, &ocean));
    OK(clawfin_ocean_join_at(ocean, 1000, 1000, 45, 3, &player));
    OK(clawfin_ocean_steer(ocean, player, 1, 0.5f, 0.75f));
    for (int tick = 0; tick < 100; tick++) OK(clawfin_ocean_step(ocean));
    return ocean;
}

ClawfinWorld *pinned_world(uint32_t backend) {
    ClawfinWorldSettings settings;
    OK(clawfin_world_settings_init(&settings, sizeof settings));
    settings.backend = backend;
    ClawfinWorld *world;
    OK(clawfin_world_new(&settings, &world));

    uint64_t floor, paddle, hinge, disc = 0, cable;
    ClawfinShape blade = clawfin_capsule(-6, 5, 6, 5, 0.25f);
    OK(clawfin_world_spawn_wall(world, clawfin_rect(-40, 12, 40, 14), NULL, &floor));
    OK(clawfin_world_spawn_arm(world, &blade, 1, NULL, &paddle));
    OK(clawfin_world_spawn_hinge(world, floor, paddle, 0, 5, NULL, false, &hinge));
    OK(clawfin_world_set_motor(world, hinge, 2, 5000));

    ClawfinBlueprint ball;
    OK(clawfin_blueprint_init(&ball, sizeof ball));
    ball.restitution = 0.25f;
    for (int nth = 0; nth < 300; nth++) {
        float x = 1.25f * (float)(nth % 20) + 0.125f * (float)(nth % 3) - 12, y = -1.25f * (float)(nth / 20);
        ball.mass = (float)(1 + nth % 4);
        OK(clawfin_world_spawn_disc(world, x, y, 0.5f, &ball, &disc));
    }
    OK(clawfin_world_spawn_cable(world, floor, disc, 0, -20, 12, -17.5f, 15, true, &cable));

    uint64_t chest, roof, joint, hero;
    ClawfinBlueprint light, driven;
    OK(clawfin_blueprint_init(&light, sizeof light));
    driven = light;
    light.density = 0.5f;
    driven.kinematic = true;
    OK(clawfin_world_spawn_rect(world, 24, 10, 26, 12, NULL, &chest));
    OK(clawfin_world_spawn_polygon(world, (float[]){24, 10, 26, 10, 25, 8.5f}, 3, &light, &roof));
    OK(clawfin_world_spawn_weld(world, chest, roof, false, &joint));
    OK(clawfin_world_spawn_spring(world, floor, chest, 20, 11, 25, 11, 5, 0.5f, 0.25f, true, &joint));
    OK(clawfin_world_spawn_compound(world, &(ClawfinPart){{{30, 10}, {30, 11}}, 2, 0.5f}, 1, &driven, &hero));

    ClawfinCharacter character;
    ClawfinSlide slide;
    OK(clawfin_character_init(&character, sizeof character));
    character.push_force = 200;
    for (int step = 0; step < 200; step++) {
        OK(clawfin_world_move_and_slide(world, hero, -2, 4, &character, &slide));
        OK(clawfin_world_step(world));
    }
    EXPECT(slide.floor == floor && slide.ceiling == 0);
    return world;
}

ClawfinCrowd *pinned_crowd(uint32_t backend) {
    ClawfinTileMap *map;
    ClawfinCrowd *crowd;
    OK(clawfin_tile_map_new(48, 32, NULL, 0, &map));
    OK(clawfin_tile_map_fill(map, 24, 0, 24, 31, 0));
    OK(clawfin_tile_map_fill(map, 24, 14, 24, 17, 1));
    OK(clawfin_tile_map_fill(map, 28, 12, 30, 16, 5));
    OK(clawfin_crowd_new(map, NULL, &crowd));
    OK(clawfin_crowd_set_backend(crowd, backend));
    clawfin_tile_map_free(map);

    float places[2 * 600];
    uint64_t horde[600], id;
    for (int nth = 0; nth < 600; nth++) {
        places[2 * nth] = 2 + 0.875f * (float)(nth % 20);
        places[2 * nth + 1] = 2 + 0.875f * (float)(nth / 20);
    }
    OK(clawfin_crowd_spawn_many(crowd, places, 600, NULL, horde));
    ClawfinAgent guard;
    OK(clawfin_agent_init(&guard, sizeof guard));
    guard.team = 1;
    guard.range = 12;
    guard.weight = 8;
    OK(clawfin_crowd_spawn(crowd, 40, 16, &guard, &id));
    ClawfinShape goal = clawfin_circle(42, 16, 0);
    ClawfinOrder follow = {.kind = CLAWFIN_ORDER_FOLLOW};
    OK(clawfin_crowd_add_field(crowd, &goal, 1, &follow.field));
    OK(clawfin_crowd_order(crowd, horde, 600, follow));

    ClawfinProjectile shot;
    ClawfinBlast blast;
    OK(clawfin_projectile_init(&shot, sizeof shot));
    OK(clawfin_blast_init(&blast, sizeof blast));
    shot.team = 1;
    shot.piercing = 2;
    shot.knock_back = 4;
    blast.knock_back = 6;
    for (int tick = 0; tick < 300; tick++) {
        if (tick == 100) {
            OK(clawfin_crowd_fire(crowd, 40, 16, -60, 0, &shot, &id));
            OK(clawfin_crowd_blast(crowd, 22, 16, 3, &blast));
        }
        OK(clawfin_crowd_step(crowd));
    }
    return crowd;
}
