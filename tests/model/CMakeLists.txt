sinew_add_test(tangents)
sinew_add_test(builder SOURCES draft.c)
sinew_add_test(geometry SOURCES draft.c)
sinew_add_test(validator SOURCES draft.c)
