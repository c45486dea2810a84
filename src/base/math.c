// Vectors, quaternions, matrices and boxes. Where a float's square could overflow or vanish, the work is done
// in double, whose range holds any product of a few floats.
#include <sinew/math.h>

#include "base/memory.h"

#include <float.h>
#include <math.h>

static double get_length(double x, double y, double z, double w) {
    return sqrt(x * x + y * y + z * z + w * w);
}

static bool has_direction(double length) {
    return length > 0 && isfinite(length);
}

float sn_vec3_length(sn_vec3 v) {
    return (float)get_length(v.x, v.y, v.z, 0);
}

bool sn_vec3_normalize(sn_vec3* v) {
    double length = get_length(v->x, v->y, v->z, 0);
    if (!has_direction(length)) {
        return false;
    }
    *v = (sn_vec3){(float)(v->x / length), (float)(v->y / length), (float)(v->z / length)};
    return true;
}

bool sn_quat_normalize(sn_quat* q) {
    double length = get_length(q->x, q->y, q->z, q->w);
    if (!has_direction(length)) {
        return false;
    }
    *q = (sn_quat){(float)(q->x / length), (float)(q->y / length), (float)(q->z / length),
                   (float)(q->w / length)};
    return true;
}

sn_quat sn_quat_from_axis_angle(sn_vec3 axis, float radians) {
    if (!sn_vec3_normalize(&axis)) {
        return (sn_quat)SN_QUAT_IDENTITY;
    }
    sn_vec3 v = sn_vec3_scale(axis, sinf(radians / 2));
    return (sn_quat){v.x, v.y, v.z, cosf(radians / 2)};
}

sn_quat sn_quat_look_along(sn_vec3 direction) {
    float level = hypotf(direction.x, direction.z);
    float yaw = level > 0 ? atan2f(-direction.x, -direction.z) : 0;
    return sn_quat_mul(sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, yaw),
                       sn_quat_from_axis_angle((sn_vec3){1, 0, 0}, atan2f(direction.y, level)));
}

sn_quat sn_quat_mul(sn_quat a, sn_quat b) {
    return (sn_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

sn_quat sn_quat_conjugate(sn_quat q) {
    return (sn_quat){-q.x, -q.y, -q.z, q.w};
}

sn_vec3 sn_quat_rotate(sn_quat q, sn_vec3 v) {
    sn_vec3 axis = {q.x, q.y, q.z};
    sn_vec3 twice = sn_vec3_scale(sn_vec3_cross(axis, v), 2);
    return sn_vec3_add(sn_vec3_add(v, sn_vec3_scale(twice, q.w)), sn_vec3_cross(axis, twice));
}

sn_quat sn_quat_slerp(sn_quat a, sn_quat b, float t) {
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) {
        b = (sn_quat){-b.x, -b.y, -b.z, -b.w};
    }
    // Unlike the arc cosine of the dot product, this keeps its precision between near-equal rotations.
    double angle = 2 * atan2(get_length(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w),
                             get_length(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w));
    if (angle == 0) {
        return a;
    }
    double of_a = sin((1.0 - t) * angle) / sin(angle);
    double of_b = sin(t * angle) / sin(angle);
    return (sn_quat){(float)(of_a * a.x + of_b * b.x), (float)(of_a * a.y + of_b * b.y),
                     (float)(of_a * a.z + of_b * b.z), (float)(of_a * a.w + of_b * b.w)};
}

sn_mat4 sn_mat4_from_transform(const sn_transform* transform) {
    sn_quat q = transform->rotation;
    sn_vec3 s = transform->scale;
    sn_vec3 t = transform->translation;
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    // clang-format off
    return (sn_mat4){{
        (1 - yy - zz) * s.x, (xy + wz) * s.x,     (xz - wy) * s.x,     0,
        (xy - wz) * s.y,     (1 - xx - zz) * s.y, (yz + wx) * s.y,     0,
        (xz + wy) * s.z,     (yz - wx) * s.z,     (1 - xx - yy) * s.z, 0,
        t.x,                 t.y,                 t.z,                 1,
    }};
    // clang-format on
}

static sn_vec3 get_column(const sn_mat4* matrix, int column) {
    const float* m = matrix->m + 4 * column;
    return (sn_vec3){m[0], m[1], m[2]};
}

// Makes unit axes, and invents those that a zero scale has erased.
static void complete_axes(sn_vec3 axes[3]) {
    bool known[3];
    for (int i = 0; i < 3; i++) {
        known[i] = sn_vec3_normalize(&axes[i]);
    }
    for (int i = 0; i < 3; i++) {
        if (known[i]) {
            continue;
        }
        int next = (i + 1) % 3, last = (i + 2) % 3;
        if (known[next] && known[last]) {
            axes[i] = sn_vec3_cross(axes[next], axes[last]);
        } else if (known[next] || known[last]) {
            sn_vec3 other = axes[known[next] ? next : last];
            axes[i] = sn_vec3_cross(other, fabsf(other.x) < 0.5f ? (sn_vec3){1, 0, 0} : (sn_vec3){0, 1, 0});
        } else {
            axes[i] = (sn_vec3){1, 0, 0};
        }
        known[i] = sn_vec3_normalize(&axes[i]);
    }
}

// Starts from the quaternion's largest component, which keeps the result well conditioned.
static sn_quat get_rotation_of_axes(sn_vec3 x, sn_vec3 y, sn_vec3 z) {
    sn_quat q;
    if (x.x + y.y + z.z > 0) {
        q = (sn_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (sn_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (sn_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    } else {
        q = (sn_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    }
    return sn_quat_normalize(&q) ? q : (sn_quat)SN_QUAT_IDENTITY;
}

bool sn_mat4_decompose(const sn_mat4* matrix, sn_transform* transform) {
    sn_vec3 axes[3] = {get_column(matrix, 0), get_column(matrix, 1), get_column(matrix, 2)};
    transform->translation = get_column(matrix, 3);
    transform->scale = (sn_vec3){sn_vec3_length(axes[0]), sn_vec3_length(axes[1]), sn_vec3_length(axes[2])};
    if (sn_mat4_is_mirrored(matrix)) {
        transform->scale.x = -transform->scale.x;
        axes[0] = sn_vec3_scale(axes[0], -1);
    }
    complete_axes(axes);
    transform->rotation = get_rotation_of_axes(axes[0], axes[1], axes[2]);

    // Exporters print about six digits, so a true rotation comes back no closer than this.
    const float tolerance = 2e-5f;
    sn_mat4 rebuilt = sn_mat4_from_transform(transform);
    bool exact = matrix->m[15] == 1;
    for (int i = 0; i < 3; i++) {
        sn_vec3 column = get_column(matrix, i);
        float distance = sn_vec3_length(sn_vec3_sub(column, get_column(&rebuilt, i)));
        exact = exact && distance <= tolerance * sn_vec3_length(column) && matrix->m[4 * i + 3] == 0;
    }
    return exact;
}

sn_mat4 sn_mat4_mul(const sn_mat4* a, const sn_mat4* b) {
    sn_mat4 product;
    for (int column = 0; column < 4; column++) {
        const float* of = b->m + 4 * column;
        for (int row = 0; row < 4; row++) {
            product.m[4 * column + row] =
                a->m[row] * of[0] + a->m[4 + row] * of[1] + a->m[8 + row] * of[2] + a->m[12 + row] * of[3];
        }
    }
    return product;
}

typedef struct minor {
    double value;
    double magnitude; // of the products summed, which says how much of the value may be rounding
} minor;

// The determinant of what is left without one row and one column.
static minor get_minor(const sn_mat4* matrix, int without_row, int without_column) {
    double e[3][3];
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            e[column][row] =
                matrix->m[4 * (column + (column >= without_column)) + row + (row >= without_row)];
        }
    }
    minor result = {0, 0};
    for (int i = 0; i < 3; i++) {
        double added = e[1][(i + 1) % 3] * e[2][(i + 2) % 3];
        double taken = e[1][(i + 2) % 3] * e[2][(i + 1) % 3];
        result.value += e[0][i] * (added - taken);
        result.magnitude += fabs(e[0][i]) * (fabs(added) + fabs(taken));
    }
    return result;
}

bool sn_mat4_invert(const sn_mat4* matrix, sn_mat4* inverse) {
    double adjugate[16];
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 4; row++) {
            adjugate[4 * row + column] = ((row + column) % 2 ? -1 : 1) * get_minor(matrix, row, column).value;
        }
    }
    double determinant = 0, magnitude = 0;
    for (int row = 0; row < 4; row++) {
        determinant += matrix->m[row] * adjugate[4 * row];
        magnitude += fabsf(matrix->m[row]) * get_minor(matrix, row, 0).magnitude;
    }
    // Rounding seldom leaves a singular matrix's determinant at exactly zero.
    if (!(fabs(determinant) > 8 * DBL_EPSILON * magnitude)) {
        return false;
    }
    sn_mat4 result;
    for (int i = 0; i < 16; i++) {
        result.m[i] = (float)(adjugate[i] / determinant);
        if (!isfinite(result.m[i])) {
            return false;
        }
    }
    *inverse = result;
    return true;
}

sn_vec3 sn_mat4_transform_direction(const sn_mat4* matrix, sn_vec3 direction) {
    const float* m = matrix->m;
    return (sn_vec3){
        m[0] * direction.x + m[4] * direction.y + m[8] * direction.z,
        m[1] * direction.x + m[5] * direction.y + m[9] * direction.z,
        m[2] * direction.x + m[6] * direction.y + m[10] * direction.z,
    };
}

sn_vec3 sn_mat4_transform_point(const sn_mat4* matrix, sn_vec3 point) {
    return sn_vec3_add(sn_mat4_transform_direction(matrix, point), get_column(matrix, 3));
}

bool sn_mat4_is_mirrored(const sn_mat4* matrix) {
    const float* m = matrix->m;
    return m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
               m[1] * ((double)m[4] * m[10] - (double)m[6] * m[8]) +
               m[2] * ((double)m[4] * m[9] - (double)m[5] * m[8]) <
           0;
}

// The square root of Gershgorin's bound on the eigenvalues of the matrix's transpose times itself.
float sn_mat4_get_magnification(const sn_mat4* matrix) {
    double most = 0;
    for (const float* a = matrix->m; a < matrix->m + 12; a += 4) {
        double sum = 0;
        for (const float* b = matrix->m; b < matrix->m + 12; b += 4) {
            sum += fabs((double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2]);
        }
        most = fmax(most, sum);
    }
    return (float)sqrt(most);
}

bool sn_mat4_look_at(sn_vec3 eye, sn_vec3 target, sn_vec3 up, sn_mat4* view) {
    sn_vec3 back = sn_vec3_sub(eye, target);
    if (!sn_vec3_normalize(&back) || !sn_vec3_normalize(&up)) {
        return false;
    }
    sn_vec3 right = sn_vec3_cross(up, back);
    // Below this, what is left of the cross product is rounding.
    if (sn_vec3_length(right) < 1e-6f || !sn_vec3_normalize(&right)) {
        return false;
    }
    // A short cross product is not quite square to the line of sight, so it is taken again.
    up = sn_vec3_cross(back, right);
    sn_vec3_normalize(&up);
    right = sn_vec3_cross(up, back);
    // clang-format off
    *view = (sn_mat4){{
        right.x, up.x, back.x, 0,
        right.y, up.y, back.y, 0,
        right.z, up.z, back.z, 0,
        -sn_vec3_dot(right, eye), -sn_vec3_dot(up, eye), -sn_vec3_dot(back, eye), 1,
    }};
    // clang-format on
    return true;
}

sn_mat4 sn_mat4_perspective(float fov_y, float aspect, float z_near, float z_far) {
    float focal = 1 / tanf(fov_y / 2);
    float slope = z_near / (z_far - z_near); // 0 for an infinite far plane
    return (sn_mat4){
        {[0] = focal / aspect, [5] = focal, [10] = slope, [11] = -1, [14] = z_near * (1 + slope)}};
}

bool sn_box_is_empty(sn_box box) {
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

sn_box sn_box_union(sn_box a, sn_box b) {
    if (sn_box_is_empty(b)) {
        return a;
    }
    if (sn_box_is_empty(a)) {
        return b;
    }
    return (sn_box){
        {SN_MIN(b.min.x, a.min.x), SN_MIN(b.min.y, a.min.y), SN_MIN(b.min.z, a.min.z)},
        {SN_MAX(b.max.x, a.max.x), SN_MAX(b.max.y, a.max.y), SN_MAX(b.max.z, a.max.z)},
    };
}

sn_box sn_box_add_point(sn_box box, sn_vec3 point) {
    return sn_box_union(box, (sn_box){point, point});
}

sn_vec3 sn_box_get_center(sn_box box) {
    return sn_vec3_add(sn_vec3_scale(box.min, 0.5f), sn_vec3_scale(box.max, 0.5f));
}

float sn_box_get_diagonal(sn_box box) {
    return sn_box_is_empty(box) ? 0 : sn_vec3_length(sn_vec3_sub(box.max, box.min));
}

sn_box sn_box_transform(sn_box box, const sn_mat4* matrix) {
    if (sn_box_is_empty(box)) {
        return box;
    }
    sn_mat4 magnitudes;
    for (int i = 0; i < 16; i++) {
        magnitudes.m[i] = fabsf(matrix->m[i]);
    }
    sn_vec3 center = sn_box_get_center(box);
    sn_vec3 half_size = sn_mat4_transform_direction(&magnitudes, sn_vec3_sub(box.max, center));
    center = sn_mat4_transform_point(matrix, center);
    return (sn_box){sn_vec3_sub(center, half_size), sn_vec3_add(center, half_size)};
}
