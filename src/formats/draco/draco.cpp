// The adapter over libdraco, which is C++ only. No exception leaves this file.
#include "formats/draco/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <unordered_map>

struct sn_draco_geometry {
    draco::Mesh mesh; // with no faces for a point cloud
    std::unordered_map<uint32_t, const draco::PointAttribute*> attributes;
};

namespace {

// The library's working memory: corner tables, and for each point an order and each attribute as integers.
constexpr uint64_t bytes_a_triangle = 48;
constexpr uint64_t bytes_a_point = 8;
constexpr uint64_t extra_bytes_a_component = 4;

uint64_t read_varint(draco::DecoderBuffer& buffer) {
    uint32_t value = 0;
    return draco::DecodeVarint(&value, &buffer) ? value : 0;
}

// A decoder that looks at the stream's counts before the library allocates by them.
template <class Decoder> class limited_decoder final : public Decoder {
  public:
    limited_decoder(uint64_t most_bytes, uint64_t& byte_count) : most(most_bytes), needed(byte_count) {
    }

  protected:
    bool DecodeGeometryData() override {
        needed = peek_geometry_size(*this->buffer());
        return needed <= most && Decoder::DecodeGeometryData();
    }

    // By now the attributes are described, and have no storage yet.
    bool DecodeAllAttributes() override {
        const draco::PointCloud& cloud = *this->point_cloud();
        uint64_t point_size = 0;
        for (int32_t i = 0; i < cloud.num_attributes(); i++) {
            const draco::PointAttribute& attribute = *cloud.attribute(i);
            point_size += static_cast<uint64_t>(attribute.byte_stride()) +
                          attribute.num_components() * extra_bytes_a_component;
        }
        needed += std::min<uint64_t>(point_size, INT32_MAX) * cloud.num_points();
        return needed <= most && has_one_point_count() && Decoder::DecodeAllAttributes();
    }

  private:
    // The counts that open the connectivity data, as the Draco bitstream specification lays them out.
    static uint64_t peek_geometry_size(draco::DecoderBuffer buffer) {
        if constexpr (std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>) {
            buffer.Advance(1); // the kind of traversal
            uint64_t point_bytes = read_varint(buffer) * bytes_a_point;
            return point_bytes + read_varint(buffer) * bytes_a_triangle;
        } else if constexpr (std::is_same_v<Decoder, draco::MeshSequentialDecoder>) {
            uint64_t triangle_bytes = read_varint(buffer) * bytes_a_triangle;
            return triangle_bytes + read_varint(buffer) * bytes_a_point;
        } else {
            uint32_t point_count = 0;
            return buffer.Decode(&point_count) ? point_count * bytes_a_point : 0;
        }
    }

    // A k-d tree repeats the count after its level and depth, and the library loops that often unchecked.
    bool has_one_point_count() {
        if constexpr (std::is_same_v<Decoder, draco::PointCloudKdTreeDecoder>) {
            draco::DecoderBuffer buffer = *this->buffer();
            buffer.Advance(sizeof(uint8_t) + sizeof(uint32_t));
            uint32_t count = 0;
            return this->num_attributes_decoders() == 1 && buffer.Decode(&count) &&
                   count == this->point_cloud()->num_points();
        }
        return true;
    }

    uint64_t most;
    uint64_t& needed;
};

template <class Decoder>
draco::Status decode_with(draco::DecoderBuffer& buffer, uint64_t most_bytes, uint64_t& byte_count,
                          draco::Mesh& mesh) {
    return limited_decoder<Decoder>(most_bytes, byte_count).Decode(draco::DecoderOptions(), &buffer, &mesh);
}

draco::Status decode(draco::DecoderBuffer& buffer, uint64_t most_bytes, uint64_t& byte_count,
                     draco::Mesh& mesh) {
    // By the header's type of geometry, then its method.
    static constexpr decltype(&decode_with<draco::MeshSequentialDecoder>) decoders[2][2] = {
        {decode_with<draco::PointCloudSequentialDecoder>, decode_with<draco::PointCloudKdTreeDecoder>},
        {decode_with<draco::MeshSequentialDecoder>, decode_with<draco::MeshEdgebreakerDecoder>}};
    draco::DecoderBuffer start = buffer;
    draco::DracoHeader header;
    draco::Status status = draco::PointCloudDecoder::DecodeHeader(&start, &header);
    if (!status.ok()) {
        return status;
    }
    if (header.encoder_type > 1 || header.encoder_method > 1) {
        return draco::ErrorStatus("Unknown encoding method.");
    }
    // glTF's version is 2.2. Older layouts hold further counts, which the library allocates by unchecked.
    bool is_kd_tree = header.encoder_type == draco::POINT_CLOUD &&
                      header.encoder_method == draco::POINT_CLOUD_KD_TREE_ENCODING;
    if (header.version_major != 2 || header.version_minor < (is_kd_tree ? 3 : 2)) {
        return {draco::Status::UNSUPPORTED_VERSION,
                "Its version is neither 2.2 for a mesh nor 2.3 for a point cloud."};
    }
    return decoders[header.encoder_type][header.encoder_method](buffer, most_bytes, byte_count, mesh);
}

void fail(sn_draco_result& result, sn_status status, const char* reason) {
    result.status = status;
    std::snprintf(result.reason, sizeof result.reason, "%s", reason);
}

void decode_into(sn_draco_result& result, const uint8_t* bytes, size_t size, uint64_t most_bytes) {
    auto geometry = std::make_unique<sn_draco_geometry>();
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes), size);
    draco::Status status = decode(buffer, most_bytes, result.byte_count, geometry->mesh);
    if (result.byte_count > most_bytes) {
        result.status = SN_ERROR_LIMIT;
    } else if (!status.ok()) {
        bool is_version = status.code() == draco::Status::UNKNOWN_VERSION ||
                          status.code() == draco::Status::UNSUPPORTED_VERSION;
        fail(result, is_version ? SN_ERROR_UNSUPPORTED_VERSION : SN_ERROR_INVALID_VALUE, status.error_msg());
    } else {
        const draco::Mesh& mesh = geometry->mesh;
        for (int32_t i = 0; i < mesh.num_attributes(); i++) {
            geometry->attributes.emplace(mesh.attribute(i)->unique_id(), mesh.attribute(i));
        }
        result.point_count = mesh.num_points();
        result.triangle_count = mesh.num_faces();
        result.geometry = geometry.release();
    }
}

template <class Component>
bool read_values(const draco::PointAttribute& attribute, draco::DataType type, uint32_t point_count,
                 void* values) {
    if (!attribute.IsValid() || attribute.data_type() == draco::DT_BOOL ||
        (!attribute.is_mapping_identity() && attribute.indices_map_size() < point_count)) {
        return false;
    }
    size_t width = attribute.num_components();
    size_t stored_count = attribute.buffer()->data_size() / static_cast<size_t>(attribute.byte_stride());
    auto* element = static_cast<Component*>(values);
    for (draco::PointIndex point(0); point < point_count; ++point, element += width) {
        draco::AttributeValueIndex index = attribute.mapped_index(point);
        if (index.value() >= stored_count) {
            return false;
        }
        if (attribute.data_type() == type) {
            std::memcpy(element, attribute.GetAddress(index), width * sizeof *element);
        } else if (!attribute.ConvertValue(index, element)) {
            return false;
        }
    }
    return true;
}

} // namespace

sn_draco_result sn_draco_decode(const uint8_t* bytes, size_t size, uint64_t most_bytes) {
    sn_draco_result result = {};
    try {
        decode_into(result, bytes, size, most_bytes);
    } catch (const std::bad_alloc&) {
        result.status = SN_ERROR_OUT_OF_MEMORY;
    } catch (const std::exception& exception) {
        fail(result, SN_ERROR_INVALID_VALUE, exception.what());
    }
    return result;
}

void sn_draco_destroy(sn_draco_geometry* geometry) {
    delete geometry;
}

uint32_t sn_draco_get_width(const sn_draco_geometry* geometry, uint32_t id) {
    auto found = geometry->attributes.find(id);
    return found == geometry->attributes.end() ? 0 : found->second->num_components();
}

bool sn_draco_read_attribute(const sn_draco_geometry* geometry, uint32_t id, sn_scalar component,
                             void* values) {
    const draco::PointAttribute& attribute = *geometry->attributes.find(id)->second;
    uint32_t count = geometry->mesh.num_points();
    switch (component) {
    case SN_SCALAR_I8:
        return read_values<int8_t>(attribute, draco::DT_INT8, count, values);
    case SN_SCALAR_U8:
        return read_values<uint8_t>(attribute, draco::DT_UINT8, count, values);
    case SN_SCALAR_I16:
        return read_values<int16_t>(attribute, draco::DT_INT16, count, values);
    case SN_SCALAR_U16:
        return read_values<uint16_t>(attribute, draco::DT_UINT16, count, values);
    case SN_SCALAR_U32:
        return read_values<uint32_t>(attribute, draco::DT_UINT32, count, values);
    case SN_SCALAR_F32:
        return read_values<float>(attribute, draco::DT_FLOAT32, count, values);
    }
    return false;
}

void sn_draco_read_indices(const sn_draco_geometry* geometry, uint32_t* indices) {
    for (draco::FaceIndex face(0); face < geometry->mesh.num_faces(); ++face) {
        for (draco::PointIndex corner : geometry->mesh.face(face)) {
            *indices++ = corner.value();
        }
    }
}
