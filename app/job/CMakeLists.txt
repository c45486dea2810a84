pkg_check_modules(JOB_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libwebp libwebpmux stb)

target_sources(sinew PRIVATE
    annotation.c ffmpeg.c framing.c job.c options.c passes.c plan.c result.c sheet.c webp.c writer.c)
target_link_libraries(sinew PRIVATE PkgConfig::JOB_LIBRARIES)
