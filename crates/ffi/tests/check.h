// What the C tests share.

#include "clawfin.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(truth)                                                                                       \
    do {                                                                                                    \
        if (!(truth)) {                                                                                     \
            fprintf(stderr, "%s:%d: not so: %s\nlast error: %s\n", __FILE__, __LINE__, #truth, clawfin_last_error()); \
            exit(1);                                                                                        \
        }                                                                                                   \
    } while (0)
#define OK(call) EXPECT((call) == CLAWFIN_OK)
#define REFUSED(call, status, words) EXPECT((call) == (status) && strstr(clawfin_last_error(), words))

// The scenes of tests/data/pins.txt, played to their ends.
ClawfinOcean *pinned_ocean(uint32_t backend, const char *config);
ClawfinWorld *pinned_world(uint32_t backend);
ClawfinCrowd *pinned_crowd(uint32_t backend);

// In engine.c.
void a_crowd_reports_its_events_and_columns(void);
void a_world_reports_an_impact_and_takes_an_earlier_blueprint(void);
void an_index_has_polygons_and_wraps(void);
