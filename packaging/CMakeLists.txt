include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS osmia osmia_shared osmia_static)
install(FILES ${PROJECT_SOURCE_DIR}/include/osmia.h TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)

# Both kinds of package file find everything relative to themselves, so a tarball can go anywhere.
file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(osmia.pc.in osmia.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/osmia.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/osmia)
configure_package_config_file(osmia-config.cmake.in osmia-config.cmake
  INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(osmia-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/osmia-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/osmia-config-version.cmake add-bpf-object.cmake
        DESTINATION ${package_folder})

# The manual page takes its list of options from docs/flags.md, which a test keeps equal to --help.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/flags.md)
file(READ ${PROJECT_SOURCE_DIR}/docs/flags.md options)
string(REGEX REPLACE ".*```text\n[^\n]*\n[^\n]*\n([^`]*)\n```.*" "\\1" options "${options}")
string(REPLACE "-" "\\-" options "${options}")
string(REGEX REPLACE "\n\n?([A-Z][^\n]*):" "\n.SS \\1" options "${options}")
string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)?)  +" "\n.TP\n.B \\1\n\\\\&" options "${options}")
string(STRIP "${options}" options)
configure_file(osmia.1.in osmia.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/osmia.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
set(bash_completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
set(zsh_completions ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES osmia.bash DESTINATION ${bash_completions} RENAME osmia)
install(FILES osmia.zsh DESTINATION ${zsh_completions} RENAME _osmia)

if(OSMIA_FIELDS)
  install(TARGETS osmia-fields)
  configure_file(osmia-fields.1.in osmia-fields.1 @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/osmia-fields.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES osmia-fields.bash DESTINATION ${bash_completions} RENAME osmia-fields)
  install(FILES osmia-fields.zsh DESTINATION ${zsh_completions} RENAME _osmia-fields)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The osmia authors")
set(CPACK_PACKAGE_DESCRIPTION "Takes the place of clang -target bpf, as a command and as a library.")
set(CPACK_PACKAGE_FILE_NAME osmia-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libbpf-dev, linux-libc-dev")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
