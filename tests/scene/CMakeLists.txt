set(support set.c ../model/draft.c)

sinew_add_test(extract SOURCES ${support} LABELS threads)
sinew_add_test(instance SOURCES ${support})
sinew_add_test(overrides SOURCES ${support})
sinew_add_test(tree SOURCES ${support})
sinew_add_test(view SOURCES ${support})
