// Weights in a blend space, by gradient bands (Johansen, "Automated Semi-Procedural Animation for Character
// Locomotion", 2009): a point's influence falls from 1 to 0 on the way to each other point, and the least
// counts.
#include <sinew/layers.h>

#include "base/memory.h"

#include <math.h>

static float get_influence(uint32_t count, const sn_vec2* points, sn_vec2 point, sn_vec2 at) {
    double least = 1.0;
    for (const sn_vec2* other = points; other < points + count; other++) {
        double x = (double)other->x - point.x;
        double y = (double)other->y - point.y;
        double squared = x * x + y * y;
        if (squared > 0.0) {
            double left = (((double)other->x - at.x) * x + ((double)other->y - at.y) * y) / squared;
            least = SN_MIN(left, least);
        }
    }
    return (float)SN_MAX(least, 0.0);
}

void sn_blend_space_weigh(uint32_t count, const sn_vec2* points, sn_vec2 at, float* weights) {
    at = (sn_vec2){isfinite(at.x) ? at.x : 0.0f, isfinite(at.y) ? at.y : 0.0f};
    float total = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = get_influence(count, points, points[i], at);
        total += weights[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = total > 0.0f ? weights[i] / total : 1.0f / (float)count;
    }
}
