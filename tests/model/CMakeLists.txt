sinew_add_test(tangents)
