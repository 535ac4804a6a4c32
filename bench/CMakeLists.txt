# The C++ column of `./dev bench width`.
if(OCTAVO_TESTS)
  add_executable(octavo-width width/driver.cpp)
  target_link_libraries(octavo-width PRIVATE octavo_internal)
endif()
