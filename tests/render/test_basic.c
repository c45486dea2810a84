// In a window: an animated, textured model from files that lie away from the working folder.
#include "base/file.h"
#include "render/scenario.h"

#include <sinew/load.h>

#include <sys/stat.h>
#include <unistd.h>

// A tile that slides from x = -1 to x = 1 in a second.
static const char document[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},\"mode\":5,\"material\":"
    "0}]}],"
    "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0},\"roughnessFactor\":0}}],"
    "\"textures\":[{\"source\":0,\"sampler\":0}],\"samplers\":[{\"magFilter\":9728}],"
    "\"images\":[{\"uri\":\"parts/quarters.png\"}],"
    "\"animations\":[{\"samplers\":[{\"input\":2,\"output\":3}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],"
    "\"buffers\":[{\"uri\":\"parts/tile.bin\",\"byteLength\":112}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48},{\"buffer\":0,\"byteOffset\":48,\"byteLength\":32},"
    "{\"buffer\":0,\"byteOffset\":80,\"byteLength\":8},{\"buffer\":0,\"byteOffset\":88,\"byteLength\":24}],"
    "\"accessors\":["
    "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":4,\"min\":[-1,-1,0],\"max\":[1,1,0]"
    "},"
    "{\"bufferView\":1,\"componentType\":5126,\"type\":\"VEC2\",\"count\":4},"
    "{\"bufferView\":2,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":2,\"min\":[0],\"max\":[1]},"
    "{\"bufferView\":3,\"componentType\":5126,\"type\":\"VEC3\",\"count\":2}]}";

static const struct {
    sn_vec3 positions[4];
    sn_vec2 uvs[4];
    float times[2];
    sn_vec3 translations[2];
} buffer = {
    {{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}},
    {{0, 1}, {1, 1}, {0, 0}, {1, 0}},
    {0, 1},
    {{-1, 0, 0}, {1, 0, 0}},
};

static sn_model* load_from_elsewhere(void) {
    assert_int_equal(chdir(canvas.fixture->folder), 0);
    assert_int_equal(mkdir("model", 0700) + mkdir("model/parts", 0700) + mkdir("elsewhere", 0700), 0);
    assert_succeeds(sn_file_write("model/tile.gltf", document, sizeof document - 1, canvas.error));
    assert_succeeds(sn_file_write("model/parts/tile.bin", &buffer, sizeof buffer, canvas.error));
    sn_image quarters = tile_get_quarters();
    assert_succeeds(sn_image_save_png(canvas.context, &quarters, "model/parts/quarters.png", canvas.error));

    assert_int_equal(chdir("elsewhere"), 0);
    sn_model* model;
    assert_succeeds(sn_model_load(canvas.context, "../model/tile.gltf", NULL, &model, canvas.error));
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    return model;
}

static void a_loaded_model_plays(void** state) {
    (void)state;
    scenario_open(0);
    sn_model* model = load_from_elsewhere();
    tile_place_model(model, 0, 0, 0);
    sn_model_release(model);
    scenario_draw();
    canvas_read();
    tile_check_quarters(-1, 0);
    assert_shows(0.5f, 0.5f, 0, 0, 0);

    sn_renderer_stats first = canvas_get_stats();
    for (int i = 0; i < 24; i++) {
        sn_scene_update(canvas.scene, 1.0 / 32);
        scenario_draw();
    }
    canvas_read();
    tile_check_quarters(0.5f, 0);
    assert_shows(-1, 0.5f, 0, 0, 0);
    assert_no_new_content(first);
    assert_int_equal(canvas_get_stats().swapchain_count, 1);
    scenario_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_loaded_model_plays),
    };
    return run_picture_tests(tests);
}
