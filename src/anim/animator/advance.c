// Moving an animator on in time: parameters ease, strands play, and transitions are taken at their moments.
#include "anim/animator/animator.h"

// In cycles. An exit time that a step misses by only its rounding counts as reached.
#define EXIT_TOLERANCE 1e-9

// In one layer and one advance, so that a frame of years ends. After them the state plays on.
#define MAX_TRANSITIONS 65536u

// One layer's way through an advance.
typedef struct course {
    sn_animator* animator;
    sn_player* player;
    uint32_t layer;
    double direction; // 1 or -1
    double now;       // on the animator's clock
    sn_motion motion;
    double sounding; // the seconds so far, each weighed by the share of the layer that plays clips
} course;

// The fade does not end within these seconds.
static void play_stretch(course* way, double seconds, double faded) {
    sn_animator* animator = way->animator;
    const sn_graph* graph = animator->graph;
    sn_player* player = way->player;
    float layer_weight = sn_animator_get_layer_weight(animator, way->layer);
    sn_motion mean = {0};
    way->sounding += seconds;
    for (uint32_t i = 0; i < player->strand_count; i++) {
        sn_strand* strand = &player->strands[i];
        double cycles = strand->rate * seconds * way->direction;
        sn_cycle_step step = sn_cycle_step_make(strand->phase, cycles, strand->loop);
        float before = sn_player_get_weight(player, i, player->faded);
        float after = sn_player_get_weight(player, i, faded);
        if (strand->state->clip_count == 0) {
            way->sounding -= seconds * (before + after) / 2.0;
        } else if (graph->event_count > 0) {
            sn_stretch stretch = {
                way->layer, way->now, seconds, {before * layer_weight, after * layer_weight}};
            sn_animator_collect_events(animator, strand, &step, &stretch);
        }
        if (graph->root) {
            sn_motion_accumulate(&mean, sn_strand_measure_motion(strand, graph->root, &step),
                                 (before + after) / 2);
        }
        strand->phase = step.to;
        strand->played += fabs(cycles);
    }
    if (graph->root) {
        way->motion = sn_motion_chain(way->motion, mean);
    }
    player->faded = faded;
    way->now += seconds;
}

static void play(course* way, double seconds) {
    sn_player* player = way->player;
    if (seconds > 0.0 && player->faded < 1.0) {
        double left = (1.0 - player->faded) * player->fade_seconds;
        if (seconds < left) {
            play_stretch(way, seconds, player->faded + seconds / player->fade_seconds);
        } else {
            play_stretch(way, left, 1.0);
        }
        if (player->faded >= 1.0) {
            sn_player_end_fade(player);
        }
        seconds -= left;
    }
    if (seconds > 0.0) {
        play_stretch(way, seconds, 1.0);
    }
}

static bool applies(const course* way, const sn_graph_transition* transition, const sn_graph_state* state) {
    if (transition->from ? transition->from != state : transition->to == state && !transition->has_trigger) {
        return false;
    }
    for (uint32_t i = 0; i < transition->test_count; i++) {
        const sn_graph_test* test = &transition->tests[i];
        const sn_parameter_value* parameter = &way->animator->values[test->parameter];
        float value = parameter->spent_in == way->layer + 1 ? 0.0f : parameter->value;
        uint32_t relation = value < test->value ? SN_LESS : value > test->value ? SN_GREATER : SN_EQUAL;
        if (!(test->relations & relation)) {
            return false;
        }
    }
    return true;
}

// Seconds until the exit time, or infinity if that is not within `seconds`.
static double find_wait(const course* way, const sn_strand* strand, float exit_time, double seconds) {
    double cycles = exit_time - strand->played;
    if (strand->loop && exit_time > 0.0f && exit_time <= 1.0f) {
        cycles = exit_time - sn_strand_get_progress(strand, way->direction);
        cycles += cycles < -EXIT_TOLERANCE ? 1.0 : 0.0;
    }
    if (cycles <= 0.0) {
        return 0.0;
    }
    double rate = fabs(strand->rate);
    return rate > 0.0 && cycles <= rate * seconds + EXIT_TOLERANCE ? cycles / rate : INFINITY;
}

static const sn_graph_transition* find_transition(const course* way, double seconds, double* wait) {
    const sn_graph_layer* layer = &way->animator->graph->layers[way->layer];
    const sn_strand* strand = sn_player_get_current(way->player);
    const sn_graph_transition* first = NULL;
    *wait = INFINITY;
    for (uint32_t i = 0; i < layer->transition_count; i++) {
        const sn_graph_transition* transition = &layer->transitions[i];
        double own = applies(way, transition, strand->state)
                         ? find_wait(way, strand, transition->exit_time, seconds)
                         : INFINITY;
        if (own < *wait) {
            *wait = own;
            first = transition;
        }
    }
    return first;
}

static bool play_the_same_clip(const sn_graph_state* a, const sn_graph_state* b) {
    return a->clip_count == 1 && b->clip_count == 1 && a->clips->id.index == b->clips->id.index &&
           a->clips->phase == b->clips->phase;
}

static void take_transition(course* way, const sn_graph_transition* transition) {
    sn_animator* animator = way->animator;
    for (uint32_t i = 0; i < transition->test_count; i++) {
        uint32_t parameter = transition->tests[i].parameter;
        if (animator->graph->parameters[parameter].trigger) {
            animator->values[parameter].spent_in = way->layer + 1;
        }
    }
    const sn_graph_state* state = transition->to;
    sn_strand* strand = sn_player_get_current(way->player);
    double phase = strand->phase;
    if (transition->keep_phase && play_the_same_clip(strand->state, state)) {
        sn_strand_assign(strand, state, state->loop, state->speed, animator->values); // nothing to fade
    } else {
        strand = sn_animator_start(animator, way->layer, state, transition->fade);
    }
    if (!transition->keep_phase) {
        phase = strand->rate * way->direction < 0.0 ? 1.0 - transition->start : transition->start;
    }
    sn_strand_seek(strand, phase, way->direction);
}

static void advance_layer(course* way, double seconds) {
    // States that lead round to each other at once go no further than through them all.
    uint32_t most_at_once = way->animator->graph->layers[way->layer].state_count;
    for (uint32_t taken = 0, at_once = 0; taken < MAX_TRANSITIONS && at_once <= most_at_once; taken++) {
        double wait;
        const sn_graph_transition* transition = find_transition(way, seconds, &wait);
        if (!transition) {
            break;
        }
        play(way, wait);
        seconds = fmax(seconds - wait, 0.0);
        at_once = wait > 0.0 ? 1 : at_once + 1;
        take_transition(way, transition);
    }
    play(way, seconds);
}

// A layer moves the character by as much as it poses the root joint.
static void add_layer_motion(const course* way, double seconds, sn_motion* motion) {
    const sn_graph* graph = way->animator->graph;
    const sn_graph_layer* layer = &graph->layers[way->layer];
    float share = sn_animator_get_layer_weight(way->animator, way->layer) *
                  (layer->mask ? sn_mask_get(layer->mask, sn_root_motion_get_joint(graph->root)) : 1.0f);
    sn_motion below = *motion;
    *motion = (sn_motion){0};
    sn_motion_accumulate(motion, below,
                         layer->additive ? 1.0f : 1.0f - share * (float)(way->sounding / seconds));
    sn_motion_accumulate(motion, way->motion, share);
}

static void ease_parameters(sn_animator* animator, double seconds) {
    bool moved = false;
    for (uint32_t i = 0; i < animator->graph->parameter_count; i++) {
        sn_parameter_value* parameter = &animator->values[i];
        if (parameter->eased != parameter->value) {
            float left = expf((float)-seconds / animator->graph->parameters[i].ease);
            double gap = ((double)parameter->eased - parameter->value) * left;
            parameter->eased = fabs(gap) > 1e-5 * fmax(fabsf(parameter->value), 1.0)
                                   ? (float)(parameter->value + gap)
                                   : parameter->value;
            moved = true;
        }
    }
    if (moved) {
        sn_animator_refresh(animator);
    }
}

static void spend_triggers(sn_animator* animator) {
    for (uint32_t i = 0; i < animator->graph->parameter_count; i++) {
        if (animator->values[i].spent_in > 0) {
            animator->values[i] = (sn_parameter_value){0};
        }
    }
}

void sn_animator_advance(sn_animator* animator, double seconds) {
    double span = fabs(seconds);
    if (!(span > 0.0 && span <= FLT_MAX)) {
        return;
    }
    ease_parameters(animator, span);
    const sn_graph* graph = animator->graph;
    sn_motion motion = {0};
    for (uint32_t layer = 0; layer < graph->layer_count; layer++) {
        course way = {.animator = animator,
                      .player = &animator->players[layer],
                      .layer = layer,
                      .direction = seconds < 0.0 ? -1.0 : 1.0,
                      .now = animator->clock};
        advance_layer(&way, span);
        if (graph->root) {
            add_layer_motion(&way, span, &motion);
        }
    }
    if (graph->root) {
        animator->motion = sn_motion_chain(animator->motion, motion);
    }
    spend_triggers(animator);
    animator->clock += span;
    animator->unsettled_seconds += (float)span;
    animator->changed = true;
}
