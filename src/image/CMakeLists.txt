pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libjpeg libwebp libzstd spng stb)

# Of OpenEXR, only the C library: the others would slow every start.
pkg_check_modules(OPENEXR REQUIRED OpenEXR>=3.1.5)
list(FILTER OPENEXR_LINK_LIBRARIES INCLUDE REGEX "libOpenEXRCore")
add_library(OpenEXRCore UNKNOWN IMPORTED GLOBAL)
set_target_properties(OpenEXRCore PROPERTIES IMPORTED_LOCATION "${OPENEXR_LINK_LIBRARIES}"
                                             INTERFACE_INCLUDE_DIRECTORIES "${OPENEXR_INCLUDE_DIRS}")

target_sources(sinew_core PRIVATE etc1s.c hdr.c huffman.c image.c jpeg.c jpeg_store.c ktx2.c levels.c png_fast.c
                                  png_read.c png_rows.c png_write.c uastc.c webp.c)
target_sources(sinew_core PRIVATE bc5.c bc7_block.c bc7_encode.c bc7_fit.c bc7_tables.c blocks.c mips.c)
target_sources(sinew_core PRIVATE exr_read.c exr_write.c panorama.c)
target_link_libraries(sinew_core PRIVATE PkgConfig::IMAGE_CODECS OpenEXRCore)
