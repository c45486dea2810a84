sinew_add_test(image)
sinew_add_test(jpeg LIBRARIES PkgConfig::IMAGE_CODECS)
sinew_add_test(levels)
sinew_add_test(png LIBRARIES PkgConfig::IMAGE_CODECS)
