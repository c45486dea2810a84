sinew_add_test(window WINDOW LIBRARIES sinew_test_user)
