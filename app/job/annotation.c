// The JSON beside a picture: its camera, its joints, and what the numbers in its masks stand for.
#include "job/shot.h"

#include "base/json_writer.h"

#include <sinew/pick.h>

#include <math.h>

// As OpenCV has it: X is to the right, Y down and Z ahead.
typedef struct pinhole {
    sn_vec3 eye, axes[3];
    bool is_orthographic;
    float focal_length; // in pixels; orthographic: pixels a metre
    sn_vec2 center;
} pinhole;

static sn_vec3 get_axis(sn_ray from, sn_ray to) {
    sn_vec3 axis = sn_vec3_sub(to.direction, from.direction);
    sn_vec3_normalize(&axis);
    return axis;
}

// The axes come from the rays of a wide view, so they are the renderer's own even when it looks straight
// down.
static pinhole get_pinhole(const sn_view* view) {
    sn_view wide = *view;
    wide.projection = SN_PERSPECTIVE;
    wide.fov_y = SN_PI / 2;
    wide.width = wide.height = 2;
    pinhole camera = {
        .eye = view->eye,
        .axes = {get_axis(sn_view_get_ray(&wide, 0, 1), sn_view_get_ray(&wide, 2, 1)),
                 get_axis(sn_view_get_ray(&wide, 1, 0), sn_view_get_ray(&wide, 1, 2))},
        .is_orthographic = view->projection == SN_ORTHOGRAPHIC,
        .center = {(float)view->width / 2, (float)view->height / 2},
    };
    camera.axes[2] = sn_vec3_cross(camera.axes[0], camera.axes[1]);
    camera.focal_length =
        camera.center.y / (camera.is_orthographic ? view->half_height : tanf(view->fov_y / 2));
    return camera;
}

static void write_rows(sn_json_writer* json, const char* key, const float* numbers, size_t side) {
    sn_json_begin_array(json, key);
    for (size_t row = 0; row < side; row++) {
        sn_json_write_floats(json, NULL, numbers + row * side, side);
    }
    sn_json_end_array(json);
}

static void write_matrix(sn_json_writer* json, const char* key, const sn_mat4* matrix) {
    float rows[16];
    for (int i = 0; i < 16; i++) {
        rows[i] = matrix->m[i % 4 * 4 + i / 4];
    }
    write_rows(json, key, rows, 4);
}

static void write_camera(sn_json_writer* json, const sn_view* view, const pinhole* camera) {
    // Read as columns, the axes lead to the world; read as rows, from it.
    sn_mat4 to_world = {{[12] = camera->eye.x, camera->eye.y, camera->eye.z, 1}};
    float from_world[16] = {[15] = 1};
    for (size_t i = 0; i < 3; i++) {
        sn_vec3 axis = camera->axes[i];
        to_world.m[4 * i] = from_world[4 * i] = axis.x;
        to_world.m[4 * i + 1] = from_world[4 * i + 1] = axis.y;
        to_world.m[4 * i + 2] = from_world[4 * i + 2] = axis.z;
        from_world[4 * i + 3] = -sn_vec3_dot(axis, camera->eye);
    }
    float focal = camera->focal_length;
    sn_json_begin_object(json, "camera");
    sn_json_write_string(json, "projection", camera->is_orthographic ? "orthographic" : "perspective");
    sn_json_write_integer(json, "width", view->width);
    sn_json_write_integer(json, "height", view->height);
    write_rows(json, "intrinsics", (float[]){focal, 0, camera->center.x, 0, focal, camera->center.y, 0, 0, 1},
               3);
    write_matrix(json, "camera_to_world", &to_world);
    write_rows(json, "world_to_camera", from_world, 4);
    sn_json_end_object(json);
}

static void write_index(sn_json_writer* json, const char* key, uint32_t index) {
    if (index == SN_NONE) {
        sn_json_write_null(json, key);
    } else {
        sn_json_write_integer(json, key, index);
    }
}

static void write_position(sn_json_writer* json, const pinhole* camera, sn_vec3 position) {
    sn_vec3 offset = sn_vec3_sub(position, camera->eye);
    float depth = sn_vec3_dot(offset, camera->axes[2]);
    float scale = camera->focal_length / (camera->is_orthographic ? 1 : depth);
    float pixel[] = {camera->center.x + scale * sn_vec3_dot(offset, camera->axes[0]),
                     camera->center.y + scale * sn_vec3_dot(offset, camera->axes[1])};
    sn_json_write_floats(json, "position", (float[]){position.x, position.y, position.z}, 3);
    if (depth > 0) {
        sn_json_write_floats(json, "pixel", pixel, 2);
    } else {
        sn_json_write_null(json, "pixel");
    }
    sn_json_write_float(json, "depth", depth);
}

static void mark_joints(const sn_model* model, bool* is_joint) {
    for (uint32_t i = 0; i < sn_model_get_counts(model)->skins; i++) {
        const sn_skin* skin = sn_model_get_skin(model, (sn_skin_id){i});
        for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
            is_joint[skin->joints[joint].index] = true;
        }
    }
}

static void write_joints(sn_json_writer* json, const subject* model, const pinhole* camera,
                         const bool* is_joint) {
    const sn_model_scene* scene = sn_model_get_scene(model->model, model->model_scene);
    const sn_mat4* matrices = sn_scene_get_node_matrices(model->scene, model->entity);
    sn_json_begin_array(json, "joints");
    for (uint32_t i = 0; i < scene->node_count; i++) {
        sn_node_id id = scene->nodes[i];
        if (!is_joint[id.index]) {
            continue;
        }
        const sn_node* node = sn_model_get_node(model->model, id);
        sn_node_id parent = node->parent;
        while (parent.index != SN_NONE && !is_joint[parent.index]) {
            parent = sn_model_get_node(model->model, parent)->parent;
        }
        sn_json_begin_object(json, NULL);
        sn_json_write_integer(json, "node", id.index);
        sn_json_write_string(json, "name", node->name);
        write_index(json, "parent", parent.index);
        write_position(json, camera, sn_mat4_transform_point(&matrices[id.index], (sn_vec3){0, 0, 0}));
        sn_json_end_object(json);
    }
    sn_json_end_array(json);
}

static void write_instances(sn_json_writer* json, const subject* model, const uint32_t* numbers) {
    const sn_model_scene* scene = sn_model_get_scene(model->model, model->model_scene);
    sn_json_begin_array(json, "instances");
    for (uint32_t i = 0; i < scene->node_count; i++) {
        sn_node_id id = scene->nodes[i];
        const sn_node* node = sn_model_get_node(model->model, id);
        if (numbers[id.index] > 0) {
            sn_json_begin_object(json, NULL);
            sn_json_write_integer(json, "id", numbers[id.index]);
            sn_json_write_integer(json, "count", SN_MAX(node->copy_count, 1));
            sn_json_write_integer(json, "node", id.index);
            sn_json_write_string(json, "name", node->name);
            sn_json_end_object(json);
        }
    }
    sn_json_end_array(json);
}

static void write_materials(sn_json_writer* json, const sn_model* model) {
    uint32_t count = sn_model_get_counts(model)->materials;
    sn_json_begin_array(json, "materials");
    for (uint32_t i = 0; i <= count; i++) {
        sn_json_begin_object(json, NULL);
        sn_json_write_integer(json, "id", i + 1);
        sn_json_write_string(json, "name",
                             i < count ? sn_model_get_material(model, (sn_material_id){i})->name : NULL);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);
}

static void write_moment(sn_json_writer* json, const plan* p, job_moment moment) {
    const subject* model = &p->job->model;
    const sn_clip* clip = sn_model_get_clip(model->model, model->clip);
    sn_json_write_integer(json, "view", moment.take);
    sn_json_write_integer(json, "frame", moment.frame);
    write_index(json, "clip", model->clip.index);
    sn_json_write_string(json, "clip_name", clip ? clip->name : NULL);
    sn_json_write_double(json, "time", plan_get_time(p, moment));
    write_matrix(json, "model_to_world", sn_scene_get_matrix(model->scene, model->entity));
}

sn_status shot_annotate(shot* s, const plan* p, const uint32_t* instance_numbers, sn_diagnostic* error) {
    const subject* model = &p->job->model;
    bool* is_joint =
        sn_alloc_zeroed(model->context, sn_model_get_counts(model->model)->nodes, sizeof *is_joint);
    sn_json_writer json = {.stream = is_joint ? open_memstream(&s->annotation, &s->annotation_size) : NULL};
    bool is_written = false;
    if (json.stream) {
        pinhole camera = get_pinhole(&p->job->stage.view);
        mark_joints(model->model, is_joint);
        sn_json_begin_object(&json, NULL);
        write_moment(&json, p, s->moment);
        write_camera(&json, &p->job->stage.view, &camera);
        write_joints(&json, model, &camera, is_joint);
        write_instances(&json, model, instance_numbers);
        write_materials(&json, model->model);
        sn_json_end_object(&json);
        is_written = !ferror(json.stream);
        is_written &= fclose(json.stream) == 0;
    }
    sn_free(model->context, is_joint);
    return is_written ? SN_OK : sn_fail_memory(error);
}
