// Events: finding those that a step passes, and keeping them until they are taken.
//
// However long a step is, each event makes one run. Once the spare runs are used up, a new one joins the last
// of the same event, so nothing is lost but its exact place in the order.
#include "anim/animator/animator.h"

#define SPARE_RUNS 32u

size_t sn_graph_count_event_runs(const sn_graph* graph) {
    return graph->event_count > 0 ? SPARE_RUNS + (size_t)graph->event_count * graph->layer_count : 0;
}

static void add_run(sn_animator* animator, sn_event_run run) {
    for (uint32_t i = animator->run_count; animator->run_count >= SPARE_RUNS && i-- > 0;) {
        sn_event_run* last = &animator->runs[i];
        if (last->event.index == run.event.index && last->event.layer == run.event.layer) {
            last->count += SN_MIN(run.count, UINT64_MAX - last->count);
            return;
        }
    }
    animator->runs[animator->run_count++] = run;
}

typedef struct event_list {
    const sn_graph_event *begin, *end;
    double phase; // of the clip
} event_list;

static event_list list_events(const sn_graph* graph, const sn_graph_clip* clip) {
    const uint32_t* first = &graph->first_events[clip->id.index];
    return (event_list){graph->events + first[0], graph->events + first[1], clip->phase};
}

// How far an event is from a strand, in cycles: below 0 behind it, and in a loop the shorter way round.
static double find_lead(const sn_strand* strand, const event_list* list, const sn_graph_event* event) {
    double lead = event->place - list->phase - strand->phase;
    return strand->loop ? remainder(lead, 1.0) : lead;
}

// A walk and a run have their footsteps at slightly different phases. Between the two, a change of leader
// would give the step twice or not at all.
static bool is_between_twins(const sn_graph* graph, const sn_strand* strand) {
    event_list old = list_events(graph, &strand->state->clips[strand->leader]);
    event_list new = list_events(graph, &strand->state->clips[strand->heaviest]);
    for (const sn_graph_event* event = old.begin; event < old.end; event++) {
        double lead = find_lead(strand, &old, event);
        double gap = INFINITY; // to the nearest of the same name
        for (const sn_graph_event* twin = new.begin; twin < new.end; twin++) {
            double other = find_lead(strand, &new, twin) - lead;
            other = strand->loop ? remainder(other, 1.0) : other;
            gap = fabs(other) < fabs(gap) && strcmp(twin->name, event->name) == 0 ? other : gap;
        }
        if (isfinite(gap) && lead * (lead + gap) <= 0.0) {
            return true;
        }
    }
    return false;
}

void sn_animator_collect_events(sn_animator* animator, sn_strand* strand, const sn_cycle_step* step,
                                const sn_stretch* stretch) {
    const sn_graph* graph = animator->graph;
    if (strand->leader != strand->heaviest &&
        (strand->leader == SN_NONE || !is_between_twins(graph, strand))) {
        strand->leader = strand->heaviest;
    }
    event_list list = list_events(graph, &strand->state->clips[strand->leader]);
    sn_cycle_step own = sn_cycle_step_shift(*step, list.phase);
    for (const sn_graph_event* event = list.begin; event < list.end; event++) {
        uint64_t count = sn_cycle_step_count_passes(&own, event->place);
        if (count == 0) {
            continue;
        }
        double period = 1.0 / fabs(strand->rate);
        double cycles = own.reverse ? own.from - event->place : event->place - own.from;
        cycles += cycles < 0.0 ? 1.0 : 0.0;
        double wait = fmin(cycles * period, stretch->seconds);
        float change = (stretch->weights[1] - stretch->weights[0]) * (float)(wait / stretch->seconds);
        sn_animator_event passed = {.name = event->name,
                                    .index = event->index,
                                    .layer = stretch->layer,
                                    .weight = stretch->weights[0] + change};
        add_run(animator, (sn_event_run){passed, stretch->start + wait, period, count});
    }
}

bool sn_animator_take_event(sn_animator* animator, sn_animator_event* event) {
    if (animator->run_count == 0) {
        return false;
    }
    sn_event_run* end = animator->runs + animator->run_count;
    sn_event_run* oldest = animator->runs;
    for (sn_event_run* run = oldest + 1; run < end; run++) {
        oldest = run->moment < oldest->moment ? run : oldest;
    }
    *event = oldest->event;
    oldest->moment += oldest->period;
    if (--oldest->count == 0) {
        memmove(oldest, oldest + 1, (size_t)(end - oldest - 1) * sizeof *oldest);
        animator->run_count--;
    }
    return true;
}
