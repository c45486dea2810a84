// Steers a crowd of a model after a goal that circles, until the window is closed or FRAMES have been shown.
// The program only moves the members; the GPU plays their clips. Space starts the next clip on all of them.
#include "check.h"

#include <limits.h>
#include <math.h>

enum {
    SIDE = 40,
    COUNT = SIDE * SIDE
};

#define WALKING_SPEED 1.0f // in lengths of the model a second
#define TURNING_SPEED 1.5f // radians a second

static sn_member members[COUNT];
static sn_transform transforms[COUNT];
static float headings[COUNT]; // radians from +Z, which a glTF model faces

// From 0 to 1, and far from its neighbours' values.
static float scatter(int member) {
    return fmodf(0.618034f * (float)member, 1);
}

// Each member has its own place in the formation, which is centred on the goal.
static sn_vec3 get_place(int member, sn_vec3 goal) {
    int row = member / SIDE - SIDE / 2, column = member % SIDE - SIDE / 2;
    return sn_vec3_add(goal, (sn_vec3){(float)column, 0, (float)row});
}

static void line_up(sn_scene* scene, sn_entity crowd, const sn_model* model) {
    sn_member_pose rest;
    sn_measure measure;
    check(sn_scene_pose_member(scene, crowd, 0, &rest, &error));
    check(sn_pose_measure(rest.pose, rest.node_matrices, (sn_scene_id){SN_NONE}, &measure, &error));
    float scale = 1.3f / fmaxf(sn_box_get_diagonal(measure.bounds), 1e-9f);

    for (int i = 0; i < COUNT; i++) {
        transforms[i] =
            (sn_transform){get_place(i, (sn_vec3){0, 0, 0}), SN_QUAT_IDENTITY, {scale, scale, scale}};
        members[i] = (sn_member)SN_MEMBER_INIT;
        members[i].transform = transforms[i];
        members[i].animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
        members[i].animation.first.time = 10 * scatter(i);
        members[i].tint = (sn_vec4){1, 0.4f + 0.6f * scatter(i), 1 - 0.6f * scatter(i), 1};
    }
    check(sn_scene_set_members(scene, crowd, 0, COUNT, members, &error));
}

static void steer(sn_scene* scene, sn_entity crowd, sn_vec3 goal, float seconds) {
    for (int i = 0; i < COUNT; i++) {
        sn_vec3 way = sn_vec3_sub(get_place(i, goal), transforms[i].translation);
        float turn = remainderf(atan2f(way.x, way.z) - headings[i], 2 * SN_PI);
        float most = TURNING_SPEED * (0.5f + scatter(i)) * seconds;
        headings[i] += fminf(fmaxf(turn, -most), most);
        sn_vec3 ahead = {sinf(headings[i]), 0, cosf(headings[i])};
        transforms[i].translation =
            sn_vec3_add(transforms[i].translation, sn_vec3_scale(ahead, WALKING_SPEED * seconds));
        transforms[i].rotation = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, headings[i]);
    }
    check(sn_scene_move_members(scene, crowd, 0, COUNT, transforms, &error));
}

// Times are those of now, so a time of 0 starts a clip.
static void start_next_clip(sn_scene* scene, sn_entity crowd, uint32_t clip_count) {
    check(sn_scene_get_members(scene, crowd, 0, COUNT, members, &error));
    for (int i = 0; i < COUNT; i++) {
        sn_playback* playback = &members[i].animation.first;
        playback->clip.index = (playback->clip.index + 1) % clip_count;
        playback->time = 0;
        playback->speed = 0.8f + 0.4f * scatter(i);
    }
    check(sn_scene_set_members(scene, crowd, 0, COUNT, members, &error));
}

int main(int argc, char** argv) {
    check_usage(argc == 2 || argc == 3, "crowd MODEL [FRAMES]");
    sn_context* context;
    sn_model* model;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));

    sn_scene* scene;
    sn_entity crowd;
    sn_entity_options placing = SN_ENTITY_OPTIONS_INIT;
    placing.model = model;
    check(sn_scene_create(context, &scene, &error));
    check(sn_scene_add_crowd(scene, &placing, COUNT, &crowd, &error));
    line_up(scene, crowd, model);

    sn_window* window;
    sn_renderer* renderer;
    sn_frame* frame;
    sn_renderer_options drawing = SN_RENDERER_OPTIONS_INIT;
    check(sn_window_create(context, NULL, &window, &error));
    drawing.surface = sn_window_get_surface(window);
    check(sn_renderer_create(context, &drawing, &renderer, &error));
    check(sn_frame_create(context, &frame, &error));

    sn_view view = SN_VIEW_INIT;
    view.eye = (sn_vec3){0, 0.4f * SIDE, SIDE};
    float angle = 0;
    for (long left = argc == 3 ? strtol(argv[2], NULL, 10) : LONG_MAX; left > 0; left--) {
        const sn_input* input = sn_window_poll(window);
        if (!input || input->pressed[SN_KEY_ESCAPE]) {
            break;
        }
        if (input->pressed[SN_KEY_SPACE] && sn_model_get_counts(model)->clips > 0) {
            start_next_clip(scene, crowd, sn_model_get_counts(model)->clips);
        }
        float seconds = fminf((float)input->seconds, 0.1f);
        angle += 0.2f * seconds;
        steer(scene, crowd, (sn_vec3){6 * sinf(angle), 0, 6 * cosf(angle)}, seconds);
        sn_scene_update(scene, seconds);

        view.width = input->width;
        view.height = input->height;
        check(sn_scene_extract(scene, &view, frame, &error));
        check(sn_renderer_draw(renderer, frame, &error));
    }
    printf("%d members, %llu frames shown\n", COUNT,
           (unsigned long long)sn_renderer_get_stats(renderer)->presented_count);

    sn_frame_destroy(frame);
    sn_renderer_destroy(renderer);
    sn_window_destroy(window);
    sn_scene_destroy(scene);
    sn_model_release(model);
    sn_context_destroy(context);
}
