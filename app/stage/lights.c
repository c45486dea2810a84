// Lights and shadows.
#include "stage/topics.h"

void stage_add_light_options(stage* s, cli* line) {
    line->topic = "Lights and shadows";
    cli_add_flag(line, "no-shadows", &s->no_shadows, "Cast no shadows; this version casts none");
}
