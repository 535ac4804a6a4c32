# The server behind `octavo builder`. Vite writes the site itself, to share/octavo/builder.
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)
  message(STATUS "Without cpp-httplib, there will be no `octavo builder`.")
  return()
endif()

add_executable(octavo-builder main.cpp site.cpp ../output_file.cpp ../terminal.cpp)
target_link_libraries(octavo-builder PRIVATE octavo_internal PkgConfig::httplib)
set_target_properties(octavo-builder PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
  INSTALL_RPATH "$ORIGIN"
)
add_dependencies(octavo_cli octavo-builder)
install(TARGETS octavo-builder RUNTIME DESTINATION lib)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/octavo/builder" DESTINATION share/octavo OPTIONAL)
