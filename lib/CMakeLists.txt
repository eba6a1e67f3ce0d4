add_subdirectory(Model)
