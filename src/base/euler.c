// Rotations as three angles in degrees, so that what a person typed comes back as it was.
#include <sinew/math.h>

#include <math.h>

#define RADIANS_PER_DEGREE (M_PI / 180)

// What rounding leaves of a zero, as for the cosine of a right angle, is dropped.
static float tidy(double component) {
    return fabs(component) < 1e-15 ? 0 : (float)component;
}

sn_quat sn_quat_from_euler_degrees(const double degrees[3]) {
    double s[3], c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = sin(degrees[i] * RADIANS_PER_DEGREE / 2);
        c[i] = cos(degrees[i] * RADIANS_PER_DEGREE / 2);
    }
    return (sn_quat){
        tidy(s[0] * c[1] * c[2] + c[0] * s[1] * s[2]), tidy(c[0] * s[1] * c[2] - s[0] * c[1] * s[2]),
        tidy(c[0] * c[1] * s[2] - s[0] * s[1] * c[2]), tidy(c[0] * c[1] * c[2] + s[0] * s[1] * s[2])};
}

static bool gives(const double degrees[3], sn_quat rotation) {
    sn_quat q = sn_quat_from_euler_degrees(degrees);
    return q.x == rotation.x && q.y == rotation.y && q.z == rotation.z && q.w == rotation.w;
}

bool sn_quat_to_euler_degrees(sn_quat rotation, double degrees[3]) {
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    double sine = 2 * (w * x - y * z), across = 2 * (x * z + w * y), along = w * w - x * x - y * y + z * z;
    double angles[3] = {atan2(sine, hypot(across, along)), atan2(across, along),
                        atan2(2 * (x * y + w * z), w * w - x * x + y * y - z * z)};
    if (hypot(across, along) < 1e-6) { // it looks straight up or down, so one angle does for two
        angles[1] = atan2(2 * (w * y - x * z), w * w + x * x - y * y - z * z);
        angles[2] = 0;
    }
    for (int i = 0; i < 3; i++) {
        degrees[i] = round(1000 * angles[i] / RADIANS_PER_DEGREE) / 1000 + 0.0; // the sum turns -0 into 0
    }
    if (gives(degrees, rotation)) {
        return true;
    }
    // A whole turn more negates the quaternion.
    double turned[3] = {degrees[0], round(1000 * (degrees[1] + (degrees[1] > 0 ? -360 : 360))) / 1000,
                        degrees[2]};
    bool is_exact = gives(turned, rotation);
    degrees[1] = is_exact ? turned[1] : degrees[1];
    return is_exact;
}
