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
    for (int step = 0; step < 200; step++) OK(clawfin_world_step(world));
    return world;
}
