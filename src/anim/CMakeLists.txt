target_sources(sinew_core PRIVATE
    bake.c bounds.c deform.c deform_kernel.c driven.c kernels.c measure.c packed_kernel.c playback.c pose.c
    pose_ray.c ray.c reach.c resample.c rig.c scalar.c timeline.c visibility.c)

target_sources(sinew_core PRIVATE compress/compress.c compress/curves.c compress/encode.c compress/gauge.c times.c)

target_sources(sinew_core PRIVATE
    blend_space.c cycle.c feet.c layer_kernels.c layers.c limb.c look.c mask.c root_motion.c space.c
    graph/align.c graph/condition.c graph/graph.c graph/layer.c graph/locomotion.c graph/reader.c
    animator/adjust.c animator/advance.c animator/animator.c animator/evaluate.c animator/events.c
    animator/fade.c animator/strand.c)

target_sources(sinew_core PRIVATE
    retarget/adapt.c retarget/body.c retarget/borrow.c retarget/humanoid.c retarget/match.c retarget/names.c
    retarget/retarget.c retarget/soles.c)

# The kernels a second time, for the processors that turn out to have AVX2.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    add_library(sinew_anim_avx2 OBJECT deform_kernel.c kernels.c layer_kernels.c packed_kernel.c)
    target_include_directories(sinew_anim_avx2 PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(sinew_anim_avx2 PRIVATE -mavx2)
    target_compile_definitions(sinew_anim_avx2 PRIVATE SN_COMPILING_AVX2_KERNELS)
    target_sources(sinew_core PRIVATE $<TARGET_OBJECTS:sinew_anim_avx2>)
    target_compile_definitions(sinew_core PRIVATE SN_HAS_AVX2_KERNELS)
endif()
