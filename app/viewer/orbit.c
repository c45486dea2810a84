// The orbit camera.
#include "viewer/orbit.h"

#include <math.h>

#define ZOOM_PER_STEP 0.88f

// Short of the poles, where the view would spin.
#define MAX_PITCH (89 * SN_PI / 180)

void orbit_update(sn_view* view, const sn_input* input, float nearest, float farthest) {
    bool pans =
        input->down[SN_KEY_MOUSE_RIGHT] || input->down[SN_KEY_MOUSE_MIDDLE] || input->down[SN_KEY_SHIFT];
    sn_vec2 drag = {input->drag.x / (float)input->height, input->drag.y / (float)input->height};
    if (drag.x == 0 && drag.y == 0 && input->scroll == 0) {
        return;
    }

    sn_vec3 offset = sn_vec3_sub(view->eye, view->target);
    float yaw = atan2f(offset.x, offset.z);
    float pitch = atan2f(offset.y, hypotf(offset.x, offset.z));
    float distance =
        fminf(fmaxf(sn_vec3_length(offset) * powf(ZOOM_PER_STEP, input->scroll), nearest), farthest);
    if (!pans) {
        // A drag over the window's height is half a turn.
        yaw -= SN_PI * drag.x;
        pitch = fminf(fmaxf(pitch + SN_PI * drag.y, -MAX_PITCH), MAX_PITCH);
    }

    sn_vec3 back = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    if (pans) {
        // What is at the target's distance stays under the cursor.
        float visible_height = 2 * distance * tanf(view->fov_y / 2);
        sn_vec3 right = {cosf(yaw), 0, -sinf(yaw)};
        sn_vec3 slide =
            sn_vec3_add(sn_vec3_scale(right, -drag.x), sn_vec3_scale(sn_vec3_cross(back, right), drag.y));
        view->target = sn_vec3_add(view->target, sn_vec3_scale(slide, visible_height));
    }
    view->eye = sn_vec3_add(view->target, sn_vec3_scale(back, distance));
}
