// A process that forks while the library has threads. A child that hangs is ended by its alarm.

#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t expected;

static uint64_t played(void) {
    ClawfinOceanSettings settings;
    ClawfinOcean *ocean;
    uint64_t hash;
    clawfin_ocean_settings_init(&settings, sizeof settings);
    settings.count = 3000;
    OK(clawfin_ocean_new(&settings, &ocean));
    OK(clawfin_ocean_step(ocean));
    OK(clawfin_ocean_hash(ocean, &hash));
    clawfin_ocean_free(ocean);
    return hash;
}

static void in_a_child(void (*job)(void)) {
    int status;
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0) {
        alarm(120);
        job();
        _exit(0);
    }
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
}

static void play(void) { EXPECT(played() == expected); }

static void play_alone(void) {
    OK(clawfin_set_threads(1));
    play();
}

static void play_and_fork(void) {
    play();
    in_a_child(play);
    play_alone();
}

static void *churn(void *unused) {
    for (uint32_t turn = 0; turn < 100; turn++) {
        OK(clawfin_set_threads(2 + turn % 2));
        play();
    }
    return unused;
}

int main(void) {
    pthread_t other;
    expected = played();
    OK(clawfin_set_threads(3));
    in_a_child(play);
    in_a_child(play_alone);
    in_a_child(play_and_fork);

    // Another thread is inside the library at the moment of each fork.
    EXPECT(pthread_create(&other, NULL, churn, NULL) == 0);
    for (int turn = 0; turn < 50; turn++) in_a_child(play);
    EXPECT(pthread_join(other, NULL) == 0);
    play_alone();
    return 0;
}
