# Only their headers are used here: both libraries are loaded at run time.
pkg_check_modules(AUDIO REQUIRED openal>=1.19 sndfile>=1.1)

target_sources(sinew_world PRIVATE decode.c encode.c mixer.c output.c sound.c)
target_include_directories(sinew_world SYSTEM PRIVATE ${AUDIO_INCLUDE_DIRS})
