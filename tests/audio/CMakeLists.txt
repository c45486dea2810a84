sinew_add_test(sound SOURCES listen.c LIBRARIES sinew_world)
