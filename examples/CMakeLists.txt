add_executable(cerca_example nearby.cpp)
target_link_libraries(cerca_example PRIVATE cerca::cerca)

add_test(NAME example COMMAND cerca_example)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "^Plomería El Tubo, 0.6 km\nDestapes Lozano, 3.2 km\n")
