// The orbit camera.
#include "viewer/orbit.h"

#include <math.h>

#define ZOOM_PER_STEP 0.88f

// Short of the poles, where the view would spin.
#define MAX_PITCH (89 * SN_PI / 180)

static bool is_used(const sn_input* input, sn_key key) {
    return input->down[key] || input->pressed[key];
}

void orbit_update(orbit* camera, sn_view* view, const sn_input* input) {
    // The end of a drag arrives together with the button's release, and must do what the rest of it did.
    bool pan_button = is_used(input, SN_KEY_MOUSE_RIGHT) || is_used(input, SN_KEY_MOUSE_MIDDLE);
    if (pan_button || is_used(input, SN_KEY_MOUSE_LEFT)) {
        camera->pans = pan_button || is_used(input, SN_KEY_SHIFT);
    }
    sn_vec2 drag = {input->drag.x / (float)input->height, input->drag.y / (float)input->height};
    if (drag.x == 0 && drag.y == 0 && input->scroll == 0) {
        return;
    }

    sn_vec3 offset = sn_vec3_sub(view->eye, view->target);
    float yaw = atan2f(offset.x, offset.z);
    float pitch = atan2f(offset.y, hypotf(offset.x, offset.z));
    float distance =
        fminf(fmaxf(sn_vec3_length(offset) * powf(ZOOM_PER_STEP, input->scroll), camera->nearest),
              camera->farthest);
    if (!camera->pans) {
        // A drag over the window's height is half a turn.
        yaw -= SN_PI * drag.x;
        pitch = fminf(fmaxf(pitch + SN_PI * drag.y, -MAX_PITCH), MAX_PITCH);
    }

    sn_vec3 back = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    if (camera->pans) {
        // What is at the target's distance stays under the cursor.
        float visible_height = 2 * distance * tanf(view->fov_y / 2);
        sn_vec3 right = {cosf(yaw), 0, -sinf(yaw)};
        sn_vec3 slide =
            sn_vec3_add(sn_vec3_scale(right, -drag.x), sn_vec3_scale(sn_vec3_cross(back, right), drag.y));
        view->target = sn_vec3_add(view->target, sn_vec3_scale(slide, visible_height));
    }
    view->eye = sn_vec3_add(view->target, sn_vec3_scale(back, distance));
}
