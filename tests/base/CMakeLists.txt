sinew_add_test(json)
sinew_add_test(json_writer)
sinew_add_test(path)
