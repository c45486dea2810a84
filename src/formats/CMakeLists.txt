target_sources(sinew_core PRIVATE
    accessor.c
    gltf/accessors.c gltf/animations.c gltf/asset.c gltf/buffers.c gltf/container.c gltf/images.c gltf/load.c
    gltf/material_fields.c gltf/materials.c
    gltf/meshes.c gltf/nodes.c gltf/properties.c gltf/report.c gltf/uri.c gltf/uri_text.c
    gltf/sources.c gltf/vertices.c)

# Compressed geometry.
pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET GLOBAL draco)
target_sources(sinew_core PRIVATE
    draco/draco.cpp gltf/compressed_views.c gltf/draco_primitives.c gltf/draco_streams.c
    meshopt/attributes.c meshopt/colors.c meshopt/meshopt.c)
# The C++ library is named for hosts whose own project enables only C.
target_link_libraries(sinew_core PRIVATE PkgConfig::DRACO stdc++)

target_sources(sinew_core PRIVATE gltf/instancing.c gltf/lights.c gltf/pointers.c gltf/variants.c gltf/xmp.c)

target_sources(sinew_core PRIVATE
    load.c
    cooked/archive.c cooked/bulk.c cooked/container.c cooked/members.c cooked/read.c cooked/sections.c
    cooked/write.c
    forge/bind.c forge/clips.c forge/files.c forge/load.c forge/materials.c forge/mesh.c forge/scene.c)
