pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libturbojpeg spng stb)

target_sources(sinew_core PRIVATE hdr.c image.c jpeg.c levels.c png_fast.c png_read.c png_rows.c png_write.c)
target_link_libraries(sinew_core PRIVATE PkgConfig::IMAGE_CODECS)
