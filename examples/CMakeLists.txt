add_executable(cerca_example nearby.cpp)
target_link_libraries(cerca_example PRIVATE cerca::cerca)

add_test(NAME example COMMAND cerca_example)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "^Plomería El Tubo, 0.6 km\nDestapes Lozano, 3.2 km\n")

if(CERCA_BUILD_FILES AND CERCA_BUILD_LEARNING)
  add_executable(cerca_operate_example operate.cpp)
  target_link_libraries(cerca_operate_example PRIVATE cerca::files cerca::learn)
  add_test(NAME operate_example COMMAND cerca_operate_example)
  set_tests_properties(operate_example PROPERTIES PASS_REGULAR_EXPRESSION "undecided.\nSearches with a contact: 1.\n")
endif()
