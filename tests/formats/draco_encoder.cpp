// Making Draco streams with the library's own encoder.
#include "formats/draco_encoder.h"

#include <draco/compression/encode.h>

#include <cstring>

namespace {

void add_attribute(draco::Mesh& mesh, draco::GeometryAttribute::Type meaning, draco::DataType type,
                   uint8_t width, const void* values) {
    draco::GeometryAttribute description;
    int stride = width * draco::DataTypeLength(type);
    description.Init(meaning, nullptr, width, type, false, stride, 0);
    int id = mesh.AddAttribute(description, true, mesh.num_points());
    mesh.attribute(id)->buffer()->Write(0, values, mesh.num_points() * static_cast<size_t>(stride));
}

} // namespace

size_t test_encode_draco_square(test_draco_method method, uint8_t side, uint8_t* bytes, size_t capacity) {
    const float far = side;
    const float positions[] = {0, 0, 0, far, 0, 0, 0, far, 0, far, far, 0};
    const uint8_t joints[] = {0, 0, 0, 0, side, 0, 0, 0, 0, side, 0, 0, side, side, 0, 0};
    const float weights[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    draco::Mesh mesh;
    mesh.set_num_points(4);
    add_attribute(mesh, draco::GeometryAttribute::POSITION, draco::DT_FLOAT32, 3, positions);
    add_attribute(mesh, draco::GeometryAttribute::GENERIC, draco::DT_UINT8, 4, joints);
    add_attribute(mesh, draco::GeometryAttribute::GENERIC, draco::DT_FLOAT32, 4, weights);
    using point = draco::PointIndex;
    mesh.AddFace({point(0), point(1), point(2)});
    mesh.AddFace({point(2), point(1), point(3)});

    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 8);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::GENERIC, 8);
    encoder.SetEncodingMethod(method == TEST_DRACO_EDGEBREAKER || method == TEST_DRACO_KD_TREE);
    draco::EncoderBuffer buffer;
    draco::Status status = method <= TEST_DRACO_EDGEBREAKER ? encoder.EncodeMeshToBuffer(mesh, &buffer)
                                                            : encoder.EncodePointCloudToBuffer(mesh, &buffer);
    if (!status.ok() || buffer.size() > capacity) {
        return 0;
    }
    std::memcpy(bytes, buffer.data(), buffer.size());
    return buffer.size();
}
