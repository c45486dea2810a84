// From curves to a packed block: which of them move, which keys are needed, and how many bits each number
// gets.
#include "anim/compress/curves.h"

#include <math.h>
#include <string.h>

// Of keys that are left out in a row. It keeps the search linear.
#define MAX_RUN 32u

// Rounding moves a point by up to half the diagonal of one step, which turns a rotation by four times that.
#define ERROR_PER_STEP 0.866f
#define RADIANS_PER_POINT 4.0f

typedef enum curve_form {
    FORM_REST, // left out
    FORM_CONSTANT,
    FORM_ROTATION,
    FORM_VECTOR,
} curve_form;

typedef struct curve_plan {
    curve_form form;
    sn_quat constant;
    float origins[3], step;
    uint32_t bits[3];
} curve_plan;

typedef struct encoder {
    const sn_curves* curves;
    curve_plan* plans;
    uint32_t* kept; // which of the times become keys
    sn_packed_header header;
} encoder;

// In the unit of the curve's tolerance.
static float measure_gap(const sn_curve* curve, sn_quat a, sn_quat b) {
    b = sn_curve_is_rotation(curve) ? sn_quat_align(b, a) : b;
    sn_quat gap = {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
    return sqrtf(sn_quat_dot(gap, gap)) * (sn_curve_is_rotation(curve) ? 2.0f : 1.0f);
}

// The levels sit in the middles of equal parts of the range. Those of a scale start at its least instead, so
// that what a scale of zero hides stays hidden.
static void choose_levels(const sn_curve* curve, curve_plan* plan) {
    float widest_step =
        curve->tolerance / ERROR_PER_STEP / (sn_curve_is_rotation(curve) ? RADIANS_PER_POINT : 1);
    bool starts_at_least = sn_packed_get_property(curve->target) == SN_PROPERTY_SCALE;
    const float *low = (const float*)&curve->range.min, *high = (const float*)&curve->range.max;
    for (size_t row = 0; row < 3; row++) {
        float parts = starts_at_least ? 0 : 1;
        while (plan->bits[row] < SN_PACKED_MAX_BITS &&
               high[row] - low[row] > widest_step * SN_MAX(parts, 0.5f)) {
            plan->bits[row]++;
            parts = 2 * parts + (starts_at_least ? 1 : 0);
        }
        // The bits are paid for, so the step shrinks until some number uses all of its levels.
        plan->step = plan->bits[row] > 0 ? fmaxf(plan->step, (high[row] - low[row]) / parts) : plan->step;
    }
    for (size_t row = 0; row < 3; row++) {
        float span = plan->step * (float)((1u << plan->bits[row]) - 1);
        plan->origins[row] = starts_at_least ? low[row] : low[row] + (high[row] - low[row] - span) / 2;
    }
}

static curve_plan plan_curve(const sn_curve* curve) {
    curve_plan plan = {.form = sn_curve_is_rotation(curve) ? FORM_ROTATION : FORM_VECTOR};
    choose_levels(curve, &plan);
    if (plan.bits[0] + plan.bits[1] + plan.bits[2] > 0) {
        return plan;
    }
    sn_vec3 point = {plan.origins[0], plan.origins[1], plan.origins[2]};
    sn_quat middle =
        sn_curve_is_rotation(curve) ? sn_packed_unproject(point) : (sn_quat){point.x, point.y, point.z, 0};
    plan.constant = curve->key_count == 1 ? curve->values[0] : middle;
    // An error that lasts all through a clip gets less room than one that comes and goes.
    plan.form =
        measure_gap(curve, plan.constant, curve->rest) <= curve->tolerance / 4 ? FORM_REST : FORM_CONSTANT;
    return plan;
}

static sn_quat interpolate(const sn_curve* curve, uint32_t from, uint32_t to, float t) {
    sn_quat a = curve->values[from], b = curve->values[to];
    if (sn_curve_is_rotation(curve)) {
        return sn_quat_slerp(a, b, t);
    }
    return (sn_quat){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, 0};
}

static bool can_bridge(const encoder* job, uint32_t from, uint32_t to) {
    const float* times = job->curves->times.items;
    for (uint32_t index = 0; index < job->curves->items.count; index++) {
        const sn_curve* curve = &job->curves->items.items[index];
        for (uint32_t key = from + 1; job->plans[index].form >= FORM_ROTATION && key < to; key++) {
            float t = (times[key] - times[from]) / (times[to] - times[from]);
            if (!(measure_gap(curve, interpolate(curve, from, to, t), curve->values[key]) <=
                  curve->tolerance / 2)) {
                return false;
            }
        }
    }
    return true;
}

static void choose_keys(encoder* job) {
    uint32_t last = job->curves->times.count - 1;
    job->kept[job->header.key_count++] = 0;
    for (uint32_t from = 0, to = 1; from < last; from = to++) {
        while (to < last && to - from <= MAX_RUN && can_bridge(job, from, to + 1)) {
            to++;
        }
        job->kept[job->header.key_count++] = to;
    }
}

static void plan_block(encoder* job) {
    uint64_t bit_count = 0;
    for (uint32_t index = 0; index < job->curves->items.count; index++) {
        curve_plan plan = job->plans[index] = plan_curve(&job->curves->items.items[index]);
        job->header.constant_count += plan.form == FORM_CONSTANT;
        job->header.rotation_count += plan.form == FORM_ROTATION;
        job->header.vector_count += plan.form == FORM_VECTOR;
        bit_count += plan.bits[0] + plan.bits[1] + plan.bits[2];
    }
    job->header.key_size = (uint32_t)((bit_count + 7) / 8);
    if (bit_count > 0) {
        choose_keys(job);
    }
}

static void write_numbers(const encoder* job, uint32_t index, size_t row, size_t bit, uint8_t* keys) {
    const curve_plan* plan = &job->plans[index];
    const sn_vec3* points = job->curves->items.items[index].points;
    for (size_t key = 0; plan->bits[row] > 0 && key < job->header.key_count; key++) {
        double level =
            ((double)((const float*)&points[job->kept[key]])[row] - plan->origins[row]) / plan->step;
        uint32_t whole = (uint32_t)fmin(fmax(level + 0.5, 0), (1u << plan->bits[row]) - 1);
        uint8_t* bytes = keys + key * job->header.key_size + bit / 8;
        for (uint32_t rest = whole << bit % 8; rest > 0; rest >>= 8) {
            *bytes++ |= (uint8_t)rest;
        }
    }
}

// Writes the group of these curves, and their bits in every key from `bit` on. Returns the bit after them.
static uint32_t write_group(const encoder* job, const uint32_t* members, uint32_t count, uint32_t bit,
                            sn_packed_group* group, uint8_t* keys) {
    group->first_bit = bit;
    for (size_t row = 0; row < 3; row++) {
        uint32_t row_start = bit;
        for (uint32_t lane = 0; lane < SN_PACKED_LANES; lane++) {
            if (lane < count) {
                const curve_plan* plan = &job->plans[members[lane]];
                group->targets[lane] = job->curves->items.items[members[lane]].target;
                group->steps[lane] = plan->step;
                group->origins[row][lane] = plan->origins[row];
                write_numbers(job, members[lane], row, bit, keys);
                bit += plan->bits[row];
            }
            group->ends[row][lane] = (uint8_t)(bit - row_start);
        }
    }
    return bit;
}

static void write_groups(const encoder* job, sn_packed_group* group, uint8_t* keys) {
    uint32_t bit = 0, curve_count = job->curves->items.count;
    for (curve_form form = FORM_ROTATION; form <= FORM_VECTOR; form++) {
        uint32_t members[SN_PACKED_LANES], count = 0;
        for (uint32_t index = 0; index < curve_count; index++) {
            if (job->plans[index].form == form) {
                members[count++] = index;
            }
            if (count == SN_PACKED_LANES || (count > 0 && index + 1 == curve_count)) {
                bit = write_group(job, members, count, bit, group++, keys);
                count = 0;
            }
        }
    }
}

// Judged by the keys as they are read back.
static uint32_t count_slerp_terms(const sn_clip* clip, const sn_packed_header* header) {
    float least_cosine = 1;
    for (uint32_t index = 0; index < header->rotation_count; index++) {
        sn_quat pair[2];
        for (uint32_t key = 0; key + 1 < header->key_count; key++) {
            sn_clip_read_keys(clip, header->constant_count + index, key, 2, (float*)pair);
            least_cosine = fminf(least_cosine, fabsf(sn_quat_dot(pair[0], pair[1])));
        }
    }
    return sn_slerp_count_terms(1.0 - least_cosine);
}

static void write_block(const encoder* job, sn_packed_header* block) {
    *block = job->header;
    sn_packed_clip parts = sn_packed_open(block);
    write_groups(job, (sn_packed_group*)parts.rotations, (uint8_t*)parts.keys);
    sn_packed_constant* constant = (sn_packed_constant*)parts.constants;
    for (uint32_t index = 0; index < job->curves->items.count; index++) {
        if (job->plans[index].form == FORM_CONSTANT) {
            sn_quat value = job->plans[index].constant;
            *constant++ = (sn_packed_constant){job->curves->items.items[index].target,
                                               {value.x, value.y, value.z, value.w}};
        }
    }
    for (uint32_t key = 0; key < block->key_count; key++) {
        ((float*)parts.times)[key] = job->curves->times.items[job->kept[key]];
    }
    block->slerp_terms = count_slerp_terms(&(sn_clip){.packed = block}, block);
}

void* sn_curves_encode(const sn_curves* curves, size_t* size) {
    sn_context* context = curves->arena.context;
    encoder job = {.curves = curves,
                   .plans = sn_alloc(context, curves->items.count, sizeof(curve_plan)),
                   .kept = sn_alloc(context, curves->times.count, sizeof(uint32_t)),
                   .header = {.duration = curves->duration}};
    void* block = NULL;
    if (job.plans && job.kept) {
        plan_block(&job);
        *size = sn_packed_get_size(&job.header);
        block = sn_alloc_zeroed(context, *size, 1);
    }
    if (block) {
        write_block(&job, block);
    }
    sn_free(context, job.plans);
    sn_free(context, job.kept);
    return block;
}
