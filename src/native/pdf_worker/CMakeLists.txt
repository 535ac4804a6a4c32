# The program that runs PDFium. The library looks for it in its own folder.

# From an archive the linker takes only what the worker calls, which keeps it quick to start.
# Code that runs models stays out, lest one shared template pull it in.
add_library(octavo_pdf_parts STATIC protocol.cpp
  "$<FILTER:$<TARGET_OBJECTS:octavo_core>,EXCLUDE,/src/(llm|nn|ocr|stages)/>"
)
target_include_directories(octavo_pdf_parts PRIVATE
  "$<TARGET_PROPERTY:octavo_core,INTERFACE_INCLUDE_DIRECTORIES>"
)
target_link_libraries(octavo_pdf_parts PUBLIC octavo_libraries)

add_executable(octavo-pdf main.cpp file_reader.cpp)
target_include_directories(octavo-pdf PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(octavo-pdf PRIVATE "$<LINK_ONLY:octavo_pdf_parts>")
set_target_properties(octavo-pdf PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
)

target_sources(octavo PRIVATE protocol.cpp)
add_dependencies(octavo octavo-pdf)
install(TARGETS octavo-pdf DESTINATION lib)
