# The Python package. It is assembled in build/python/octavo/ for work in a checkout, and installed
# as the component `wheel` by scikit-build-core.
option(OCTAVO_PYTHON "Build the Python package" OFF)
if(NOT OCTAVO_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

# Sets `variable` to the folder of an installed Python package, without importing it.
function(find_python_package variable package)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
      "import importlib.util as u; print(*u.find_spec('${package}').submodule_search_locations)"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY
  )
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

find_python_package(nanobind_ROOT nanobind)
find_package(nanobind CONFIG REQUIRED)

set(package "${CMAKE_CURRENT_BINARY_DIR}/octavo")
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(octavo_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(octavo_python PRIVATE octavo_internal)
set_property(SOURCE src/module.cpp PROPERTY
  COMPILE_DEFINITIONS "OCTAVO_VERSION=\"${PROJECT_VERSION}\""
)
set_target_properties(octavo_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY "${package}"
  INSTALL_RPATH "$ORIGIN/lib"
)

# Links, so that an edit to a Python file needs no build.
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS octavo/*.py octavo/*.pyi octavo/py.typed octavo/_extras)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK "${module}" "${package}/${name}" SYMBOLIC)
endforeach()

set(stubs "${package}/stages.pyi" "${package}/_fields.pyi" "${package}/__init__.pyi")
add_custom_command(OUTPUT ${stubs}
  COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}"
    "${Python_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/tools/write_stubs.py" "${package}"
  DEPENDS octavo octavo_python tools/write_stubs.py ${modules}
  VERBATIM
)
add_custom_target(python_package ALL DEPENDS ${stubs})

if(SKBUILD)
  install(TARGETS octavo_python COMPONENT wheel DESTINATION octavo)
  install(TARGETS octavo COMPONENT wheel DESTINATION octavo/lib)
  install(PROGRAMS "$<TARGET_FILE:octavo-pdf>" COMPONENT wheel DESTINATION octavo/lib)
  install(TARGETS octavo_cli COMPONENT wheel DESTINATION octavo/bin)
  # The label font is compiled into the library, and its licence asks for this notice.
  install(FILES /usr/share/doc/fonts-dejavu-core/copyright
    COMPONENT wheel DESTINATION octavo/lib RENAME DejaVu-LICENSE OPTIONAL
  )
  install(FILES ${stubs} COMPONENT wheel DESTINATION octavo)
  install(PROGRAMS tools/octavo COMPONENT wheel DESTINATION "${SKBUILD_SCRIPTS_DIR}")

  # To require the onnxruntime package would overwrite a user's onnxruntime-gpu, which has the same
  # files. So the wheel carries the library, for when neither is installed.
  find_python_package(runtime onnxruntime)
  install(DIRECTORY "${runtime}/capi" COMPONENT wheel DESTINATION octavo/lib/onnxruntime
    FILES_MATCHING PATTERN "libonnxruntime.so*" PATTERN __pycache__ EXCLUDE
  )
  install(FILES "${runtime}/LICENSE" "${runtime}/ThirdPartyNotices.txt"
    COMPONENT wheel DESTINATION octavo/lib/onnxruntime
  )
endif()
