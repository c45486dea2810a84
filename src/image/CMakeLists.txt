pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libturbojpeg libwebp libzstd spng stb)

target_sources(sinew_core PRIVATE etc1s.c hdr.c huffman.c image.c jpeg.c ktx2.c levels.c png_fast.c png_read.c
                                  png_rows.c png_write.c uastc.c webp.c)
target_link_libraries(sinew_core PRIVATE PkgConfig::IMAGE_CODECS)
