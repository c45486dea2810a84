target_sources(sinew_core PRIVATE
    accessor.c
    gltf/accessors.c gltf/animations.c gltf/asset.c gltf/buffers.c gltf/container.c gltf/images.c gltf/load.c
    gltf/materials.c gltf/meshes.c gltf/nodes.c gltf/properties.c gltf/report.c gltf/uri.c gltf/uri_text.c
    gltf/vertices.c)

# Compressed geometry.
target_sources(sinew_core PRIVATE gltf/compressed_views.c meshopt/attributes.c meshopt/colors.c meshopt/meshopt.c)
