# The extension module of the Python package. pyproject.toml builds it, with the library inside.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS arguments.cpp operators.cpp
                    tensors.cpp)
# So that each keyword is compared with a constant.
set_target_properties(_core PROPERTIES UNITY_BUILD ON)
target_link_libraries(_core PRIVATE poolpack poolpack_internal Threads::Threads)
target_compile_definitions(_core PRIVATE POOLPACK_VERSION="${PROJECT_VERSION}")

install(TARGETS _core LIBRARY DESTINATION poolpack)
