// How the picture is developed.
#include "stage/topics.h"

void stage_add_look_options(stage* s, cli* line) {
    s->exposure = 1;

    line->topic = "The look";
    cli_add(line, (cli_option){"exposure", 0, "FACTOR", "Multiplies the light (default: 1)",
                               "a factor from 0 to 1000000", cli_read_number, &s->exposure, 0, 1e6});
    cli_add_choice(line, "tonemap", "neutral|aces|agx|none", &s->tonemap, "Tone mapping (default: neutral)");
    stage_add_effect_options(s, line);
    cli_add_choice(line, "transparency", "material|sorted|oit", &s->look.transparency,
                   "How surfaces blend: as each material says, from back to front, or in any order");
}

exit_status stage_apply_look(stage* s) {
    s->view.exposure = (float)s->exposure;
    s->view.tonemap = (sn_tonemap)s->tonemap;
    s->view.transparency = (sn_transparency)s->look.transparency;
    return stage_apply_effects(s);
}
