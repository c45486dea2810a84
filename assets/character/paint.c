// The markings. Most depend on position alone, so they cross from sheet to sheet with no seam.
#include "paint.h"
#include "shape.h"

static const sn_vec3 rust = {226, 108, 42};
static const sn_vec3 ember = {178, 68, 32};
static const sn_vec3 apricot = {246, 176, 104};
static const sn_vec3 cream = {253, 240, 218};
static const sn_vec3 cocoa = {84, 46, 38};
static const sn_vec3 ink = {32, 20, 22};
static const sn_vec3 pink = {240, 142, 134};
static const sn_vec3 teal = {22, 150, 160};
static const sn_vec3 gold = {255, 206, 92};
static const sn_vec3 white = {255, 255, 255};

// Paints where `distance` is negative, with an edge about one texel wide.
static sn_vec3 fill(sn_vec3 under, sn_vec3 over, float distance) {
    return sn_vec3_lerp(under, over, ramp(0.0013f, -0.0013f, distance));
}

// About the distance to an ellipse whose top leans towards +x; negative inside.
static float oval(sn_vec2 at, sn_vec2 center, sn_vec2 radii, float lean) {
    float y = at.y - center.y;
    float x = at.x - center.x - lean * y;
    return (sqrtf(square(x / radii.x) + square(y / radii.y)) - 1) * fminf(radii.x, radii.y);
}

// A row of pointed locks, from 0 to 1, that breaks up the edge of a marking.
static float locks(float place) {
    return powf(fabsf(2 * fraction(place) - 1), 1.5f);
}

static sn_vec3 paint_mouth_line(sn_vec3 color, sn_vec2 at) {
    float x = fminf(at.x, MOUTH_WIDTH);
    float slope = (lip_height(x + 0.001f) - lip_height(x)) / 0.001f;
    float lip = hypotf(at.x - x, (at.y - lip_height(x)) / hypotf(1, slope));
    float groove = hypotf(at.x, fmaxf(0, fabsf(at.y - 0.929f) - 0.015f));
    return fill(color, cocoa, fminf(lip, groove) - 0.003f);
}

static sn_vec3 paint_head(const spot* at) {
    sn_vec3 p = at->position;
    sn_vec2 face = {fabsf(p.x), p.y};
    sn_vec3 color = sn_vec3_lerp(rust, ember, 0.6f * ramp(0.1f, -0.25f, p.z));
    color = sn_vec3_lerp(color, apricot, 0.4f * ramp(0.12f, 0.22f, p.z));

    float socket = oval(face, (sn_vec2){EYE_X, EYE_Y}, (sn_vec2){0.056f, 0.066f}, 0);
    color = sn_vec3_lerp(color, ember, 0.22f * ramp(0.03f, -0.01f, socket) * ramp(0, 0.1f, p.z));

    // The cheeks' cream rises beside the eyes and ends in locks behind the tufts.
    float cheek_line = 0.940f + 0.088f * saturate(square(fmaxf(face.x - 0.10f, 0) / 0.125f));
    float behind = -0.06f + 0.025f * locks(p.y / 0.05f) - p.z;
    color = fill(color, cream, fmaxf(p.y - cheek_line, behind));
    if (p.z < 0) {
        return color;
    }
    color = fill(color, cream, oval(face, (sn_vec2){0, 0.912f}, (sn_vec2){0.088f, 0.074f}, 0));
    color = fill(color, cream, oval(face, (sn_vec2){0.092f, 1.114f}, (sn_vec2){0.033f, 0.019f}, -0.5f));
    float blush = oval(face, (sn_vec2){0.170f, 0.922f}, (sn_vec2){0.040f, 0.024f}, 0);
    color = sn_vec3_lerp(color, pink, 0.55f * ramp(0.012f, -0.02f, blush));
    return paint_mouth_line(color, face);
}

static sn_vec3 paint_fur(sn_vec3 p) {
    return sn_vec3_lerp(rust, ember, 0.6f * ramp(0.02f, -0.16f, p.z));
}

// The torso and the tops of the limbs.
static sn_vec3 paint_trunk(sn_vec3 p) {
    float belly =
        oval((sn_vec2){p.x, p.y}, (sn_vec2){0, 0.55f}, (sn_vec2){0.122f - 0.16f * (p.y - 0.55f), 0.16f}, 0);
    return p.z > 0 ? fill(paint_fur(p), cream, belly) : paint_fur(p);
}

// A large pad and three small ones, on a paw that points along +y.
static sn_vec3 paint_pads(sn_vec3 color, sn_vec2 at) {
    sn_vec2 half = {fabsf(at.x), at.y};
    float pads = oval(half, (sn_vec2){0, -0.008f}, (sn_vec2){0.027f, 0.022f}, 0);
    pads = fminf(pads, oval(half, (sn_vec2){0, 0.038f}, (sn_vec2){0.0115f, 0.013f}, 0));
    pads = fminf(pads, oval(half, (sn_vec2){0.031f, 0.026f}, (sn_vec2){0.0105f, 0.013f}, 0.2f));
    return fill(color, pink, pads);
}

static sn_vec3 paint_arm(const spot* at) {
    const sn_vec3 palm = {0.361f, 0.438f, 0.017f};
    const sn_vec3 fingers = {0.57f, -0.82f, 0.08f};
    const sn_vec3 back_of_hand = {0.82f, 0.57f, 0};
    sn_vec3 offset = sn_vec3_sub(at->position, palm);
    sn_vec2 paw = {offset.z, sn_vec3_dot(offset, fingers)};
    sn_vec3 color = fill(paint_trunk(at->position), cocoa, -0.125f - 0.028f * locks(at->around * 6) - paw.y);
    bool is_palm = sn_vec3_dot(offset, back_of_hand) < 0;
    color =
        fill(color, ink, fmaxf(fabsf(fabsf(paw.x) - 0.018f) - 0.0015f, (is_palm ? 0.05f : 0.03f) - paw.y));
    return is_palm ? paint_pads(color, paw) : color;
}

static sn_vec3 paint_leg(const spot* at) {
    sn_vec3 p = at->position;
    sn_vec2 sole = {p.x - 0.109f, p.z - 0.05f};
    sn_vec3 color = fill(paint_trunk(p), cocoa, p.y - 0.17f - 0.035f * locks(at->around * 7));
    if (p.y < 0.006f) {
        return paint_pads(color, (sn_vec2){sole.x / 1.3f, sole.y / 1.3f + 0.008f});
    }
    return fill(color, ink, fmaxf(fabsf(fabsf(sole.x) - 0.024f) - 0.002f, fmaxf(0.105f - p.z, p.y - 0.1f)));
}

static sn_vec3 paint_tail(const spot* at) {
    float metres = 0.8f * at->along + 0.02f * locks(at->around * 9);
    float ring = fabsf(fraction(metres / 0.15f + 0.05f) - 0.5f) * 0.15f - 0.034f;
    sn_vec3 color =
        fill(sn_vec3_lerp(ember, rust, ramp(0.05f, 0.3f, metres)), apricot, fmaxf(ring, 0.14f - metres));
    return fill(color, cocoa, 0.63f - metres);
}

static sn_vec3 paint_ear(const spot* at) {
    float from_front = fabsf(at->around - 0.5f);
    sn_vec3 color =
        fill(sn_vec3_lerp(rust, cocoa, ramp(0.25f, 0.6f, at->along)), cream, (from_front - 0.29f) * 0.3f);
    float hollow = oval((sn_vec2){from_front * 0.45f, at->along * 0.36f}, (sn_vec2){0, 0.08f},
                        (sn_vec2){0.056f, 0.17f}, 0);
    return fill(color, sn_vec3_lerp(cocoa, pink, ramp(0.1f, 0.75f, at->along)), hollow);
}

static sn_vec3 paint_scarf(const spot* at) {
    return fill(teal, gold, (fabsf(at->along - 0.35f) - 0.028f) * 0.2f);
}

static sn_vec3 paint_scarf_end(const spot* at) {
    return fill(teal, gold, (fabsf(at->along - 0.72f) - 0.03f) * 0.25f);
}

// Where a spot lies on a disc of the face, whose radius is taken as 0.1.
static sn_vec2 get_disc_place(const spot* at) {
    float radius = 0.1f * disc_radius(at->along);
    return (sn_vec2){-radius * sinf(TAU * at->around), -radius * cosf(TAU * at->around)};
}

// Each eye has its own paint, because the glints lie to the same side in both.
static sn_vec3 paint_eye(const spot* at) {
    float outwards = copysignf(1, at->position.x);
    sn_vec2 p = {(at->position.x - outwards * EYE_X) * 2, (at->position.y - EYE_Y) * 2};
    const sn_vec2 gaze = {-0.015f * outwards, 0.002f};
    float iris = oval(p, gaze, (sn_vec2){0.086f, 0.110f}, 0);
    sn_vec3 amber = sn_vec3_lerp((sn_vec3){70, 32, 20}, (sn_vec3){226, 142, 48}, ramp(0.02f, -0.09f, p.y));
    sn_vec3 color = sn_vec3_lerp(white, (sn_vec3){190, 180, 186}, ramp(0.02f, 0.12f, p.y));
    color = fill(color, sn_vec3_lerp(amber, ink, ramp(-0.014f, -0.002f, iris)), iris);
    color = fill(color, ink, oval(p, (sn_vec2){gaze.x, 0.012f}, (sn_vec2){0.057f, 0.072f}, 0));
    color = fill(color, white, oval(p, (sn_vec2){gaze.x - 0.028f, 0.050f}, (sn_vec2){0.026f, 0.028f}, 0));
    color = fill(color, white, oval(p, (sn_vec2){gaze.x + 0.036f, -0.040f}, (sn_vec2){0.011f, 0.011f}, 0));
    return fill(color, ink, (at->along - 0.16f) * 0.05f);
}

static sn_vec3 paint_mouth(const spot* at) {
    float tongue = oval(get_disc_place(at), (sn_vec2){0, -0.065f}, (sn_vec2){0.068f, 0.062f}, 0);
    sn_vec3 color = fill((sn_vec3){98, 26, 36}, pink, tongue / 2);
    return fill(color, cocoa, (at->along - 0.22f) * 0.03f);
}

static sn_vec3 paint_part(body_part part, const spot* at) {
    switch (part) {
    case PART_HEAD:
        return paint_head(at);
    case PART_TORSO:
        return paint_trunk(at->position);
    case PART_ARM:
        return paint_arm(at);
    case PART_THUMB:
        return cocoa;
    case PART_LEG:
        return paint_leg(at);
    case PART_TAIL:
        return paint_tail(at);
    case PART_EAR:
        return paint_ear(at);
    case PART_CHEEK_TUFT:
        return cream;
    case PART_FORELOCK:
        return rust;
    case PART_SCARF:
        return paint_scarf(at);
    case PART_KNOT:
        return teal;
    case PART_SCARF_END:
        return paint_scarf_end(at);
    case PART_LEFT_EYE:
    case PART_RIGHT_EYE:
        return paint_eye(at);
    case PART_MOUTH:
        return paint_mouth(at);
    default:
        return ink;
    }
}

// Crevices darken towards red, as light does that has bounced in warm fur.
sn_vec3 sn_paint_spot(body_part part, const spot* at) {
    sn_vec3 color = paint_part(part, at);
    float shade = is_on_face(part) ? 0 : at->occlusion;
    return sn_vec3_make(color.x * (1 - 0.30f * shade), color.y * (1 - 0.42f * shade),
                        color.z * (1 - 0.46f * shade));
}
